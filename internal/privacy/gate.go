// Package privacy holds the gate that all text passes before the router stores
// it, offers it to a model, has it judged or sends it anywhere.
//
// The gate refuses everything while the router is off or its exclude list
// cannot be read. Otherwise it refuses whatever happens in an excluded folder
// or reaches into one, and takes the secrets out of the rest.
package privacy

import (
	"errors"
	"fmt"
	"sync"

	"example.com/router/trajectories/redact"
)

// The reasons for which a gate refuses.
var (
	ErrExcluded   = errors.New("this folder is listed under exclude in the config, so nothing is recorded here")
	ErrUnreadable = errors.New("exclude in the config cannot be read, so nothing is recorded until it is mended")
	ErrOff        = errors.New(`the router is turned off ("enabled": false in the config), so nothing is recorded`)
)

// Rules are the user's wishes, with what is needed to read them.
type Rules struct {
	// Exclude lists folders as the user wrote them. Each is absolute once ~ and
	// variables are expanded, and may hold the wildcards *, ?, [a-z] and **.
	Exclude []string
	// Unreadable says that the user may have excluded more than Exclude holds.
	Unreadable bool
	Off        bool

	Home   string              // what ~ stands for
	Getenv func(string) string // gives the variables in paths; nil for none
}

// A Gate applies [Rules]. It looks at the excluded folders once, when it is
// first asked, and with none it never touches the disk. It is safe for
// concurrent use.
type Gate struct {
	rules      Rules
	patterns   []pattern
	unreadable error
	survey     func() *survey
	aliases    aliasCache
}

// New returns the gate for some rules.
func New(rules Rules) *Gate {
	if rules.Getenv == nil {
		rules.Getenv = func(string) string { return "" }
	}
	g := &Gate{rules: rules}
	if rules.Unreadable {
		g.unreadable = ErrUnreadable
	}
	for _, entry := range rules.Exclude {
		p, err := rules.parse(entry)
		if err != nil {
			g.unreadable = fmt.Errorf("%w: %q %w", ErrUnreadable, entry, err)
			continue
		}
		g.patterns = append(g.patterns, p)
	}
	g.survey = sync.OnceValue(func() *survey { return surveyOf(g.patterns) })
	return g
}

// Err returns why the exclude list cannot be read, or nil if it can.
func (g *Gate) Err() error { return g.unreadable }

// Missing returns the entries of the exclude list that name nothing that
// exists. They still apply, but may be misspelt.
func (g *Gate) Missing() []string { return g.survey().missing }

// Excluding reports whether anything is excluded. If not, every method whose
// name starts with Excludes returns false, and need not be asked.
func (g *Gate) Excluding() bool { return g.unreadable != nil || len(g.patterns) > 0 }

// Check returns why nothing may be kept of work in the folder dir, or nil.
func (g *Gate) Check(dir string) error {
	switch {
	case g.unreadable != nil:
		return g.unreadable
	case g.Excludes(dir):
		return ErrExcluded
	case g.rules.Off:
		return ErrOff
	}
	return nil
}

// Text returns prose that was written in the folder dir, without its secrets.
// It returns "" and false if none of it may be kept or sent.
func (g *Gate) Text(dir, text string) (string, bool) {
	if g.Check(dir) != nil || g.ExcludesText(dir, text) {
		return "", false
	}
	return redact.String(text), true
}
