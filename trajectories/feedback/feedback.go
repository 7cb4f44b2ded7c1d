// Package feedback reads what a prompt says of the turn before it, in English
// and French and from a few set phrases of other languages.
//
// It adds up weighted cues. A plain one, such as "that didn't work", is enough
// alone; weak ones, such as "still" or a pasted error, need each other. A cue
// inside a condition or a wish ("if it fails", "make sure it works") is none.
package feedback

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

// Read returns what prompt says of the turn before it. The caller knows whether
// there was one: the first prompt of a session corrects nothing.
func Read(prompt string) Kind {
	text := sentences(prompt)
	switch complaint := weigh(text, complaints[:]); {
	case complaint >= enough, complaint == strong && terse(text):
		return Correction
	case weigh(text, praise[:])-max(complaint, 0) >= enough:
		return Approval
	}
	return None
}

// terse reports whether a prompt is a few words, so that a cue is all that it
// says. One word is not enough: "no" may well answer a question.
func terse(text []sentence) bool {
	const most = 7
	return len(text) == 1 && !text[0].asked && len(text[0].words) > 1 && len(text[0].words) <= most
}
