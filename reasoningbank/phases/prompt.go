package phases

import (
	"math"
	"slices"

	"example.com/router/routing"
)

// A Prompt is a task's text, read once for guessing and for learning.
type Prompt struct {
	features []feature
	scores   []float64 // by the shipped weights, for each built-in phase
	previous routing.Phase
	familiar bool // the examples know enough of its words to judge it
}

// temperature softens the shipped scores. Real prompts are more ambiguous than
// the examples, which would otherwise make a guess overconfident.
const temperature = 1.25

// Read reads the start of a task's text.
func Read(text string) Prompt {
	all := clauses(text)
	p := Prompt{features: features(all), familiar: familiar(all)}
	p.scores = shipped.scores(p.features)
	for i := range p.scores {
		p.scores[i] /= temperature
	}
	return p
}

// After returns p as typed after a turn of the given phase. Work tends to go on
// for several turns, which settles a close call; a rote step or a check does not.
func (p Prompt) After(previous routing.Phase) Prompt {
	if previous != routing.Mechanical && previous != routing.Verify {
		p.previous = previous
	}
	return p
}

// familiar reports whether the lexicon or the examples know some of the words:
// one in four is enough. A number is known only on its own, as a pick.
func familiar(all []clause) bool {
	known, total, numbers := 0, 0, 0
	for _, c := range all {
		for _, word := range c.body {
			switch word {
			case ",", codeWord, quoteWord:
			case numberWord:
				numbers++
			default:
				if total++; classOf(word) != "" || shipped.row(wordKey(word)) != "" {
					known++
				}
			}
		}
	}
	return total+numbers > 0 && 4*known >= total
}

// assent returns the chance that the prompt has nothing of its own.
func (p Prompt) assent() float64 {
	if !p.familiar {
		return 0
	}
	return softmax(slices.Clone(p.scores))[0]
}

func (p Prompt) assents() bool { return p.assent() > 0.5 }

// A reading is how the shipped weights take a text: the square root of each
// phase's chance, in 255ths. It is all zeros if they make nothing of the text.
type reading [len(builtin)]byte

func (p Prompt) reading() (r reading) {
	if p.familiar {
		for i, chance := range softmax(slices.Clone(p.scores)) {
			r[i] = byte(255 * math.Sqrt(chance))
		}
	}
	return r
}

// overlap returns how far two texts seem to ask for the same thing, from 0 to 1:
// the Bhattacharyya coefficient of their readings.
func (r reading) overlap(s reading) (sum float64) {
	if r == (reading{}) || s == (reading{}) {
		return 1
	}
	for i := range r {
		sum += float64(r[i]) * float64(s[i])
	}
	return sum / (255 * 255)
}
