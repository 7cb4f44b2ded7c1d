package judge

import (
	"slices"

	"example.com/router/trajectories"
)

// Upgrade applies today's rules to a stored trajectory, as far as they can be
// applied without its transcript. It changes nothing the second time.
//
// It drops the commands that learning does not use, heredocs and printed files.
// A failure that earlier rules found becomes unknown, unless the stored checks
// still show that it was the attempt's doing.
func Upgrade(t trajectories.Trajectory) trajectories.Trajectory {
	was := t.Steps.Commands
	t.Steps.Commands = nil
	for _, c := range was {
		c = Trim(c)
		if c.Check || t.Kind == trajectories.KindCommand {
			t.Steps.Commands = append(t.Steps.Commands, c)
		}
	}
	if t.Kind == trajectories.KindCommand {
		t.Task = withoutHeredoc(t.Task)
	}
	v := t.Verdict
	if !t.Kind.IsAttempt() || t.Kind == trajectories.KindRehearsal || v.By != "" && v.By != trajectories.ByEvidence {
		return t
	}
	// A reason may quote the start of a check that has just been cut.
	cut := slices.ContainsFunc(was, func(c trajectories.Command) bool { return c.Check && Trim(c).Line != c.Line })
	if cut && (v.Sign == trajectories.SignChecks || v.Sign == "") {
		t.Verdict.Reason = "by the checks that it ran"
	}
	if isOutdated(v) {
		t.Verdict = rejudge(t)
	}
	return t
}

// isOutdated reports whether a verdict is a failure that earlier rules found.
func isOutdated(v trajectories.Verdict) bool {
	found := v.By == trajectories.ByEvidence && v.Outcome == trajectories.Failure
	return found && v.Rules < Rules && v.Sign != trajectories.SignRevert
}

// rejudge returns what stands of a failure that earlier rules found.
func rejudge(t trajectories.Trajectory) trajectories.Verdict {
	if t.Verdict.Sign == trajectories.SignChecks {
		// With no earlier turn to compare it with, a likely failure is in doubt.
		a := attemptOf(t)
		if r, why, ok := a.worstFailure(); ok && why >= blameBroke {
			return a.byFailure(r, why)
		}
	}
	return doubt("earlier rules took it for a failure, which today's cannot confirm")
}

// attemptOf returns the evidence that a stored trajectory holds.
func attemptOf(t trajectories.Trajectory) *Attempt {
	a := Begin(t.Task, "")
	a.files = t.Steps.Files
	a.edits = t.Steps.Edits
	for _, c := range t.Steps.Commands {
		s := readScript(c.Line)
		p := readOutput(c.Error)
		r := run{Command: c, families: s.families, scope: s.scope, hidden: s.hidden, faults: p.faults(), files: p.files}
		a.runs = append(a.runs, r)
	}
	return a
}

// Trim returns what may be stored of a command: no heredoc, and of its output only
// the lines that report a check's failure. Any other command keeps its error only
// if it prints no file.
func Trim(c trajectories.Command) trajectories.Command {
	s := readScript(c.Line)
	c.Check = c.Check && s.families != 0
	if c.Check {
		c.Line = s.storedLine(c.Line)
		c.Error = s.storedError(readOutput(c.Error))
		return c
	}
	if s.printsFiles || s.holdsText {
		c.Error = ""
	}
	c.Line = withoutHeredoc(c.Line)
	return c
}
