package swarm

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"example.com/router/trajectories/redact"
)

// Limits on input, in bytes.
const (
	MaxText  = 64 << 10 // a message, pattern, question or description, or a handoff's JSON
	MaxLabel = 200      // a name, type, capability, domain or option
)

// maxLabels is the most options of a vote, or capabilities of an agent.
const maxLabels = 64

// nameMarks are the characters of a name besides letters and digits. None needs
// quoting in a shell, and none can pose as markup in a prompt.
const nameMarks = "._-@:/+"

func inName(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) || strings.ContainsRune(nameMarks, r)
}

// NameFor turns text that was not meant as an agent's name, such as a user's,
// into one.
func NameFor(s string) string {
	return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !inName(r) }), "-")
}

func checkName(name string) error {
	switch {
	case name == "":
		return refuse(ErrInvalid, "the agent's name is empty")
	case len(name) > MaxLabel:
		return refuse(ErrInvalid, "the agent's name has %d bytes: the limit is %d", len(name), MaxLabel)
	case redact.String(name) != name:
		return refuse(ErrInvalid, "the agent's name looks like a secret: choose another")
	case NameFor(name) != name:
		return refuse(ErrInvalid, "bad agent name %q: use letters, digits and %s", name, nameMarks)
	}
	return nil
}

// cleanText returns s as it may be stored, if it is neither blank nor too long.
func cleanText(what, s string, limit int) (string, error) {
	if len(s) > limit {
		return "", refuse(ErrInvalid, "the %s has %d bytes: the limit is %d", what, len(s), limit)
	}
	if strings.TrimSpace(s) == "" {
		return "", refuse(ErrInvalid, "the %s is empty", what)
	}
	return redact.String(s), nil
}

// cleanLabel is cleanText for a few words on one line.
func cleanLabel(what, s string) (string, error) {
	return cleanText(what, strings.Join(strings.Fields(s), " "), MaxLabel)
}

func cleanLabels(what string, labels []string) ([]string, error) {
	if len(labels) > maxLabels {
		return nil, refuse(ErrInvalid, "the %s list has %d entries: the limit is %d", what, len(labels), maxLabels)
	}
	clean := make([]string, len(labels))
	for i, label := range labels {
		var err error
		if clean[i], err = cleanLabel(what, label); err != nil {
			return nil, err
		}
	}
	return clean, nil
}

// choose finds s among choices in any letter case. An empty s is the fallback.
func choose[S ~string](what string, s, fallback S, choices []S) (S, error) {
	wanted := cmp.Or(strings.TrimSpace(string(s)), string(fallback))
	if i := slices.IndexFunc(choices, func(c S) bool { return strings.EqualFold(string(c), wanted) }); i >= 0 {
		return choices[i], nil
	}
	names := make([]string, len(choices))
	for i, c := range choices {
		names[i] = string(c)
	}
	return "", refuse(ErrInvalid, "unknown %s %.80q: choose from %s", what, s, strings.Join(names, ", "))
}
