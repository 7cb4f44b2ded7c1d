package intent

import (
	_ "embed" // for the weights
	"math"
	"slices"

	"example.com/router/trajectories/intent/linear"
)

// A reaction is what a prompt says of the turn before it.
type reaction int

const (
	neutral reaction = iota
	correction
	approval
	unclear // marks an example whose words do not tell; it is no class of the model
)

//go:embed reactions.bin
var reactionRows string

func reactionWeights() linear.Table { return linear.Table{Classes: int(unclear), Rows: reactionRows} }

// Reaction returns the chances that the prompt corrects the turn before it, and that it
// approves of it.
func (p Prompt) Reaction() (corrects, approves float64) {
	scores := reactionWeights().Scores(p.reactionFeatures()...)
	scores[correction] -= p.lengthPenalty()
	chances := linear.Softmax(scores)
	return chances[correction], chances[approval]
}

// lengthPenalty returns how much the prompt's length lowers the log-odds of a correction.
// Long prompts mostly think aloud or paste a review, in words that sound like a complaint.
// The penalty is bounded, so that a plain correction outweighs any paste after it.
func (p Prompt) lengthPenalty() float64 {
	const (
		short, long = 20, 80 // words
		perDoubling = 1.25
	)
	length := 0
	for _, c := range p.clauses {
		length += len(c.words)
	}
	return perDoubling * math.Log2(float64(min(max(length, short), long))/short)
}

// reactionFeatures returns the features of the prompt's start. People react first, and
// what comes late in a long prompt is a new request or a paste.
func (p Prompt) reactionFeatures() []linear.Feature {
	const maxWords = 50
	start := p.features
	length := 0
	for i, c := range p.clauses {
		if length >= maxWords {
			start = features(p.clauses[:i])
			break
		}
		length += len(c.words)
	}

	// The cues count once more at a fixed weight, so that "that's wrong" is no weaker
	// for the long explanation after it.
	const cueWeight = 0.3
	var cues group
	cues.addOpening(p.clauses)
	return slices.Concat(group(start), cues.distinct().times(cueWeight))
}
