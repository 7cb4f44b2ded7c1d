// Package feedback reads what a prompt says of the turn before it, with the model of
// package intent.
//
// A correction says that the turn was wrong, failed or did not do what was asked. New
// work, an unrelated bug report, a change of mind and an addition are no corrections.
package feedback

import "example.com/router/trajectories/intent"

// A Kind is what a prompt says of the turn before it.
type Kind int

// The kinds.
const (
	None       Kind = iota // nothing: a new request, a question or mere assent
	Correction             // it was wrong, failed or did not do what was asked
	Approval               // it was right
)

// String returns the kind's name.
func (k Kind) String() string { return [...]string{"none", "correction", "approval"}[k] }

// minChance is the chance from which a prompt is taken for a correction or an approval.
// It is over a half because a false verdict costs more than a missed one.
const minChance = 0.6

// Read returns what prompt says of the turn before it. The caller knows whether
// there was one: the first prompt of a session corrects nothing.
func Read(prompt string) Kind { return FromChances(intent.Read(prompt).Reaction()) }

// FromChances is like [Read], given the chances of [intent.Prompt.Reaction].
func FromChances(corrects, approves float64) Kind {
	switch {
	case corrects >= minChance:
		return Correction
	case approves >= minChance:
		return Approval
	}
	return None
}

// Chance returns the chance that prompt is a correction, for a caller that has other
// evidence to weigh it with.
func Chance(prompt string) float64 {
	corrects, _ := intent.Read(prompt).Reaction()
	return corrects
}
