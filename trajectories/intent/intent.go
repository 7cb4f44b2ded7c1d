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

var (
	//go:embed phases.bin
	phaseRows string

	//go:embed reactions.bin
	reactionRows string
)

func phaseWeights() linear.Table { return linear.Table{Classes: PhaseCount, Rows: phaseRows} }

func reactionWeights() linear.Table { return linear.Table{Classes: int(unclear), Rows: reactionRows} }

// PhaseCount is how many phases have examples.
const PhaseCount = 9

// Phases returns the phases that have examples, in the order of all scores and chances.
func Phases() []routing.Phase {
	return []routing.Phase{
		routing.Continue, routing.Plan, routing.Reflect, routing.Judge, routing.Implement,
		routing.Write, routing.Explore, routing.Verify, routing.Mechanical,
	}
}

// A reaction is what a prompt says of the turn before it.
type reaction int

const (
	neutral reaction = iota
	correction
	approval
	unclear // marks an example whose words do not tell; it is no class of the model
)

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
var temperature = 1.25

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

// Reaction returns the chances that the prompt corrects the turn before it, and that
// it approves of it.
func (p Prompt) Reaction() (corrects, approves float64) {
	chances := linear.Softmax(reactionWeights().Scores(p.features...))
	return chances[correction], chances[approval]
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
