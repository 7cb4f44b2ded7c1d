package judge

import (
	"slices"
	"strings"

	"example.com/router/trajectories"
)

// A blame says whose doing it is that a check fails.
type blame int

const (
	blameOlder    blame = iota // all that fails failed before
	blameExpected              // the turn only ran it, or wrote a test that is meant to fail
	blameUnclear               // nothing shows how it stood before
	blameLikely                // nothing shows that either, but what fails is what the turn worked on
	blameBroke                 // it passed before
	blameUnmended              // the turn was there to mend it
)

// byChecks returns what the checks say of the attempt.
func (a *Attempt) byChecks() trajectories.Verdict {
	standing := a.standing()
	if len(standing) == 0 {
		return doubt("it ran no check, and nothing was said of it")
	}
	if r, why, ok := a.worstFailure(); ok {
		return a.byFailure(r, why)
	}
	var passed *run
	for i, r := range standing {
		switch {
		case r.Outcome == trajectories.Failure:
			return doubt(r.String() + " failed and was not run again after the last edit")
		case r.Outcome == trajectories.Unknown && (r.families&tests != 0 || len(r.faults) > 0):
			return doubt("it is not clear how " + r.String() + " ended")
		case r.Outcome == trajectories.Success:
			passed = &standing[i]
		}
	}
	switch {
	case passed == nil:
		return doubt("it is not clear how " + standing[0].String() + " ended")
	case passed.Edits < a.edits:
		return doubt("files changed after the last check")
	}
	return success(passed.sign(), passed.String()+" passed at the end")
}

func (a *Attempt) byFailure(r run, why blame) trajectories.Verdict {
	switch why {
	case blameUnmended:
		return failure(r.sign(), "it was to mend "+r.String()+", which still fails")
	case blameBroke:
		return failure(r.sign(), r.String()+" fails where it did not before")
	case blameLikely:
		return failure(r.sign(), r.String()+" fails on what it changed")
	case blameUnclear:
		return doubt(r.String() + " fails, and may have failed before")
	case blameExpected:
		return doubt(r.String() + " fails, as was to be expected")
	}
	tested := slices.ContainsFunc(a.standing(), func(r run) bool {
		return r.Edits == a.edits && (r.namesTests() || r.families&tests != 0 && r.Outcome == trajectories.Success)
	})
	if tested && !a.background.Retry && !a.concerns(r) {
		return success(trajectories.SignUnbroken, "all that fails in "+r.String()+" failed before")
	}
	return doubt(r.String() + " failed before, too")
}

// worstFailure returns the check that is most the attempt's doing, of those that
// it left failing.
func (a *Attempt) worstFailure() (worst run, why blame, ok bool) {
	for _, r := range a.failing() {
		if b := a.blame(r); !ok || b >= why {
			worst, why, ok = r, b, true
		}
	}
	return worst, why, ok
}

// blame compares what fails in r with what failed before the attempt's first edit.
func (a *Attempt) blame(r run) blame {
	before := a.background.with(a.runsBeforeEdits())
	switch {
	case a.wasToMend(r):
		return blameUnmended
	case a.edits == 0 || a.expectsFailure():
		return blameExpected
	case r.ids().within(before.Faults) && (len(r.faults) > 0 || !before.wouldHaveShown(r)):
		return blameOlder
	case disclaims(a.Answer):
		return blameUnclear
	case before.wouldHaveShown(r):
		return blameBroke
	case a.concerns(r):
		return blameLikely
	}
	return blameUnclear
}

// wasToMend reports whether the attempt was asked to make r pass.
func (a *Attempt) wasToMend(r run) bool {
	p := a.prompt
	named := p.namesChecks&r.families != 0 || p.namesChecks&tests != 0 && r.families&builds != 0
	switch {
	case p.wantsFailingTest || p.setsAside:
		return false
	case a.edits > 0 && r.ids().shared(a.background.Owed) > 0 && (a.background.Retry || !a.changedOnlyTests()):
		return true
	case a.edits > 0 && (p.asksToMend || p.reportsFault) && r.isAbout(p.subject):
		return true
	case named && p.mendsChecks && !a.Delegated:
		return len(p.subject) == 0 || len(r.faults) == 0 || r.isAbout(p.subject) || a.mendedNothingOf(r)
	}
	return named && p.reportsFault && len(p.subject) == 0 && a.edits > 0
}

// mendedNothingOf reports whether r failed before the attempt's first edit, and
// all that failed then still does.
func (a *Attempt) mendedNothingOf(r run) bool {
	return slices.ContainsFunc(a.runsBeforeEdits(), func(first run) bool {
		return first.Outcome == trajectories.Failure && first.scope == r.scope && first.ids().within(r.ids())
	})
}

// expectsFailure reports whether the attempt wrote tests ahead of their code.
func (a *Attempt) expectsFailure() bool {
	return a.prompt.wantsFailingTest || a.changedOnlyTests() && !a.prompt.mendsChecks && !a.background.Retry
}

// concerns reports whether what fails in r is what the attempt worked on. A
// linter warns of old lines in a file as well as of new ones.
func (a *Attempt) concerns(r run) bool {
	inChangedFile := r.families != lints && slices.ContainsFunc(r.files, a.changed)
	return inChangedFile || r.isAbout(a.prompt.subject.with(a.fileWords(), maxTopic))
}

// isAbout reports whether a failing test is named for a subject.
func (r run) isAbout(subject set) bool {
	return slices.ContainsFunc(r.faults, func(f fault) bool {
		name := subjectOf(f.name)
		shared := name.shared(subject)
		return f.isTest && (shared >= 2 || 2*shared > len(name))
	})
}

// disclaims reports whether an answer says that a failure is not its doing.
func disclaims(answer string) bool {
	return containsAny(strings.ToLower(answer),
		"pre-existing", "preexisting", "already failing", "already failed", "unrelated", "not related", "flaky")
}

func (a *Attempt) runsBeforeEdits() []run {
	end := slices.IndexFunc(a.runs, func(r run) bool { return r.Edits > 0 })
	if end < 0 {
		return a.runs
	}
	return a.runs[:end]
}

// failing returns the checks that failed after the last edit, and were left so.
func (a *Attempt) failing() []run {
	return slices.DeleteFunc(a.standing(), func(r run) bool {
		return r.Outcome != trajectories.Failure || r.Edits < a.edits
	})
}

// standing returns the checks that no later one has superseded, in order.
//
// A check supersedes those that it covers, and after an edit all of its family:
// running one test again, or all of them, is how a fix is tried. If no edit came
// between, another test that passes only puts the failure in doubt: the first
// command may have been mistyped, or the second may test something else.
func (a *Attempt) standing() []run {
	var standing []run
	for _, r := range a.runs {
		kin := r.families
		if kin&tests != 0 {
			kin |= builds
		}
		standing = slices.DeleteFunc(standing, func(old run) bool {
			if old.Edits < r.Edits {
				return old.families&kin != 0
			}
			if r.Outcome == trajectories.Unknown {
				return false // a second look at the output, through another filter
			}
			return r.scope.covers(old.scope) || old.families&kin != 0 && old.Outcome != trajectories.Failure
		})
		repeats := slices.ContainsFunc(standing, func(old run) bool { return old.families&kin != 0 })
		if r.Outcome == trajectories.Unknown && repeats {
			continue
		}
		for i, old := range standing {
			if old.families&kin != 0 && r.Outcome == trajectories.Success {
				standing[i].Outcome = trajectories.Unknown
			}
		}
		standing = append(standing, r)
	}
	return standing
}
