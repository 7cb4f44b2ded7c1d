// Package feedback reads what a prompt says of the turn before it.
package feedback

import (
	"strings"

	"example.com/router/embed/words"
)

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
	text := " "
	for t := range words.Scan(prompt) {
		text += t.Text + " "
	}
	has := func(phrases string) bool {
		for p := range strings.SplitSeq(phrases, "|") {
			if strings.Contains(text, " "+p+" ") {
				return true
			}
		}
		return false
	}
	switch {
	case has("didnt work|doesnt work|not working|still fails|still failing|still broken|i meant|thats wrong|you broke|you forgot|marche pas|toujours pas"):
		return Correction
	case has("perfect|works now|that worked|looks good|lgtm|parfait|ca marche"):
		return Approval
	}
	return None
}
