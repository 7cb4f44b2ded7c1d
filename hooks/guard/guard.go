// Package guard rates the harm that a shell command could do.
//
// [Assess] parses the command and follows it as a shell would: through quotes,
// variables, substitutions, pipes, cd, functions, and programs that run other
// programs. It then looks up each program that would run in a table of rules. It
// runs nothing and reads no file.
//
// The guard is a safety net for mistakes, not a sandbox. It cannot see into a
// script on disk, a Makefile or another language, so [Low] means only that it
// knows of no harm.
package guard

import (
	"cmp"
	"fmt"
	"slices"
)

// A Risk is how much could be lost.
type Risk int

// The risks, lowest first.
const (
	Low      Risk = iota // nothing that the guard knows of
	Medium               // routine, but it deletes or changes something
	High                 // it can lose work, or reaches beyond the project
	Critical             // it can destroy a machine, a home folder, shared history or live data
)

// String returns the risk's name in lower case.
func (r Risk) String() string {
	if r < Low || r > Critical {
		return fmt.Sprintf("Risk(%d)", int(r))
	}
	return [...]string{"low", "medium", "high", "critical"}[r]
}

// A Concern is one way in which a command could do harm.
type Concern struct {
	Risk   Risk
	What   string // a sentence that names the program and what is at stake
	Advice string // a safer way, if there is one
}

// An Assessment is the guard's view of a command.
type Assessment struct {
	Risk     Risk      // the highest among the concerns
	Concerns []Concern // highest first
}

// ShouldProceed reports whether the risk is below [Critical].
func (a Assessment) ShouldProceed() bool { return a.Risk < Critical }

// A Place is where a command would run. Any field may be left empty.
type Place struct {
	Dir  string // the working directory, as an absolute path
	Home string // the user's home folder, likewise

	// Precious are folders, absolute or from Home, whose loss is critical, besides
	// the usual ones such as .ssh.
	Precious []string
}

// Limits keep the time for any input short. A command that cannot be followed
// to its end within them is rated at least [High]. One that cannot even be read
// is [Critical], since anything could hide in it.
const (
	MaxLength = 4 << 20 // bytes in a command

	maxDepth    = 64      // of scripts, substitutions, wrappers and calls within each other
	baseWork    = 8 << 20 // bytes parsed and expanded, with stepCost for each statement and word
	workPerByte = 8       // more work that is allowed for each byte of the command
	stepCost    = 128
	maxValue    = 4096 // bytes kept of a variable
	maxConcerns = 10
)

// Assess rates a command line or script in the syntax of bash or zsh.
func Assess(command string, at Place) Assessment {
	sh := newShell(at, len(command))
	if len(command) > MaxLength {
		sh.refuseUnread()
	} else {
		sh.script(command, unknown)
	}
	if sh.gaveUp {
		sh.skim(command)
	}
	slices.SortStableFunc(sh.concerns, func(a, b Concern) int { return cmp.Compare(b.Risk, a.Risk) })
	a := Assessment{Concerns: sh.concerns[:min(len(sh.concerns), maxConcerns)]}
	if len(a.Concerns) > 0 {
		a.Risk = a.Concerns[0].Risk
	}
	return a
}
