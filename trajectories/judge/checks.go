package judge

import (
	"slices"

	"example.com/router/internal/textio"
	"example.com/router/trajectories"
)

// Failing returns the check that an attempt left failing, if there is one.
func Failing(s trajectories.Steps) (trajectories.Command, bool) {
	for _, c := range slices.Backward(standing(s.Commands)) {
		if c.Outcome == trajectories.Failure && c.Edits == s.Edits {
			return c, true
		}
	}
	return trajectories.Command{}, false
}

func byChecks(s trajectories.Steps) trajectories.Verdict {
	if c, ok := Failing(s); ok {
		return failure(trajectories.SignChecks, quote(c)+" was left failing")
	}
	checks := standing(s.Commands)
	if len(checks) == 0 {
		return unknown("it ran no check, and nothing was said of it")
	}
	for _, c := range checks {
		switch c.Outcome {
		case trajectories.Unknown:
			return unknown("it is not clear how " + quote(c) + " ended")
		case trajectories.Failure:
			return unknown(quote(c) + " failed and was not run again after the last edit")
		}
	}
	last := checks[len(checks)-1]
	if last.Edits < s.Edits {
		return unknown("files changed after the last check")
	}
	return success(trajectories.SignChecks, quote(last)+" passed at the end")
}

// standing returns the checks that no later one has superseded, in order.
//
// A check supersedes the same command line, and others of its family: running
// one test again, or all of them, is how a fix is tried. If no edit came
// between, another test that passes only puts the failure in doubt: the first
// command may have been mistyped, or the second may test something else.
func standing(commands []trajectories.Command) []trajectories.Command {
	type check struct {
		trajectories.Command
		families family
	}
	var checks []check
	for _, c := range commands {
		if !c.Check {
			continue
		}
		families := read(c.Line).families
		covered := families
		if covered&tests != 0 {
			covered |= builds
		}
		checks = slices.DeleteFunc(checks, func(old check) bool {
			return old.Line == c.Line || old.families&covered != 0 && (old.Outcome != trajectories.Failure || old.Edits < c.Edits)
		})
		for i := range checks {
			if checks[i].families&covered != 0 && c.Outcome != trajectories.Failure {
				checks[i].Outcome = trajectories.Unknown
			}
		}
		checks = append(checks, check{c, families})
	}
	commands = make([]trajectories.Command, len(checks))
	for i, c := range checks {
		commands[i] = c.Command
	}
	return commands
}

func quote(c trajectories.Command) string {
	const shown = 80
	return "`" + textio.OneLine(textio.Clip(c.Line, shown)) + "`"
}
