// Package intent reads what a prompt asks for: its phase of work, what it says of
// the turn before, and whether it states high stakes.
//
// A prompt is split into clauses, whose forms and words are the features of a
// logistic regression. The weights ship with the package and are used in place, so
// nothing is loaded. They are fitted to the model-written prompts in examples.
package intent

import (
	_ "embed" // for the weights
	"slices"

	"example.com/router/embed/words"
	"example.com/router/routing"
	"example.com/router/trajectories/intent/linear"
)

//go:generate go test -run ^TestWeightsAreCurrent$ -update

//go:embed phases.bin
var phaseRows string

func phaseWeights() linear.Table { return linear.Table{Classes: PhaseCount, Rows: phaseRows} }

// PhaseCount is how many phases have examples.
const PhaseCount = 9

// Phases returns the phases that have examples, in the order of all scores and chances.
func Phases() []routing.Phase {
	return []routing.Phase{
		routing.Continue, routing.Plan, routing.Reflect, routing.Judge, routing.Implement,
		routing.Write, routing.Explore, routing.Verify, routing.Mechanical,
	}
}

// A Prompt is a text that has been read.
type Prompt struct {
	clauses  []clause
	features []linear.Feature
}

// Read reads the start of a text.
func Read(text string) Prompt {
	all := clauses(text)
	return Prompt{clauses: all, features: features(all)}
}

// Features returns the prompt's features, which the caller must not change.
func (p Prompt) Features() []linear.Feature { return p.features }

// temperature softens the scores of phases. Real prompts are more ambiguous than the
// examples, which would otherwise make a guess overconfident.
const temperature = 1.35

// Scores returns the log-odds of each of [Phases], up to a constant.
func (p Prompt) Scores() []float64 {
	scores := phaseWeights().Scores(p.features...)
	for i := range scores {
		scores[i] /= temperature
	}
	return scores
}

// Phase returns the likeliest phase, or "" if the prompt is not [Prompt.Familiar].
func (p Prompt) Phase() routing.Phase {
	if !p.Familiar() {
		return ""
	}
	scores := p.Scores()
	return Phases()[slices.Index(scores, slices.Max(scores))]
}

// Familiar reports whether the lexicon or the examples know enough of the prompt's
// words to judge it: one in four. A number is known only on its own, as a pick.
func (p Prompt) Familiar() bool {
	var known, total, numbers int
	for _, c := range p.clauses {
		for _, word := range c.body {
			switch word {
			case ",", codeWord, quoteWord:
			case numberWord:
				numbers++
			default:
				total++
				if classOf(word) != "" || phaseWeights().Has(wordKey(word)) {
					known++
				}
			}
		}
	}
	return total+numbers > 0 && 4*known >= total
}

// Keyword returns the word that speaks most for one of [Phases], or "" if none stands
// out. It is a word of the lexicon, so it gives nothing of the prompt's subject away.
func (p Prompt) Keyword(phase routing.Phase) string {
	const minPull = 1.5 // in log-odds
	column := slices.Index(Phases(), phase)
	keyword := ""
	strongest := minPull
	for _, c := range p.clauses {
		for i, word := range c.body {
			if classOf(word) == "" || words.IsStop(word) {
				continue
			}
			traits := []linear.Feature{{Key: wordKey(word), Value: 1}}
			if i == 0 {
				traits = append(traits, linear.Feature{Key: headKey(c), Value: 1})
			}
			if pull := phaseWeights().Scores(traits...)[column]; pull > strongest {
				keyword = word
				strongest = pull
			}
		}
	}
	return keyword
}
