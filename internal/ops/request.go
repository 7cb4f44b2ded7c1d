package ops

import (
	"fmt"
	"slices"
	"strings"

	"example.com/router/trajectories/redact"
)

// Limits on requests, in bytes.
const (
	maxLabel = 256
	maxPath  = 4096
	maxText  = 1 << 20
)

// ErrInvalid is matched by the error of a request that is wrong in itself.
const ErrInvalid = invalidError("invalid request")

type invalidError string

func (e invalidError) Error() string      { return string(e) }
func (invalidError) Is(target error) bool { return target == ErrInvalid }

// Invalidf returns an error that matches [ErrInvalid].
func Invalidf(format string, args ...any) error { return invalidError(fmt.Sprintf(format, args...)) }

// choose returns the choice that value names in any letter case, or the first if
// value is empty.
func choose(what, value string, choices ...string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(value))
	switch {
	case name == "":
		return choices[0], nil
	case !slices.Contains(choices, name):
		return "", Invalidf("unknown %s %q: choose among %s", what, value, strings.Join(choices, ", "))
	}
	return name, nil
}

// need refuses a text that is missing, or longer than limit bytes.
func need(what, text string, limit int) error {
	switch {
	case strings.TrimSpace(text) == "":
		return Invalidf("no %s was given", what)
	case len(text) > limit:
		return Invalidf("the %s is over the limit of %d bytes", what, limit)
	}
	return nil
}

// checkID refuses an id that could not be stored as it is.
func checkID(what, id string) error {
	if err := need(what, id, maxLabel); err != nil {
		return err
	}
	if redact.String(id) != id {
		return Invalidf("the %s looks like a secret: choose a plainer one", what)
	}
	return nil
}

// valueOr returns what p points to, or the fallback for nil.
func valueOr[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}
