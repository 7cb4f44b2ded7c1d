package judge

import (
	"slices"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// How much of a session's checks is remembered.
const (
	maxKnownChecks = 12
	maxKnownFaults = 2 * maxFaults
)

// A Background is what the earlier turns of a session mean for the next one: how
// the checks stood, and whether it tries again. It holds no text.
type Background struct {
	Checks []knownCheck `json:"checks,omitempty"` // the latest run of each
	Faults set          `json:"faults,omitempty"` // all that have been seen to fail
	Owed   set          `json:"owed,omitempty"`   // those that the turn is there to mend
	Retry  bool         `json:"retry,omitempty"`
}

// A knownCheck is how a check ended the last time that it ran.
type knownCheck struct {
	scope
	Passed bool `json:"passed,omitempty"`
	Listed bool `json:"listed,omitempty"` // it failed, and named all that did
	Tests  bool `json:"tests,omitempty"`  // what it named was tests
}

// After places the attempt in its session. latest is the turn that ran last, and
// [Attempt.Follows] must have been set. It returns what [Attempt.Resume] needs.
func (a *Attempt) After(latest *Attempt) Background {
	b := latest.background.with(latest.runs)
	if before := a.Follows; before != nil {
		recap := before.Recap()
		b.Retry = recap.correctedBy(a.prompt) || recap.retriedBy(a.prompt) ||
			before.Ending == APIError && before.background.Retry
		// A complaint about the work asks for no mending of a check that may always have failed.
		_, why, _ := before.worstFailure()
		beside := why == blameUnclear && recap.correctedBy(a.prompt) && a.prompt.namesChecks == 0
		if b.Retry && recap.Checks == checksFailing && !beside || before.expectsFailure() && recap.goesOnIn(a.prompt) {
			for _, r := range before.failing() {
				b.Owed = b.Owed.with(r.ids(), maxFaults)
			}
		}
	}
	a.background = b
	return b
}

// Resume places the attempt in its session, where the turns before it are not
// read again.
func (a *Attempt) Resume(b Background) { a.background = b }

// with returns how the checks stand after some runs.
func (b Background) with(runs []run) Background {
	after := Background{Checks: slices.Clone(b.Checks), Faults: b.Faults}
	for _, r := range runs {
		if r.Outcome == trajectories.Unknown {
			continue
		}
		after.Faults = after.Faults.with(r.ids(), maxKnownFaults)
		after.Checks = slices.DeleteFunc(after.Checks, func(c knownCheck) bool { return r.scope.covers(c.scope) })
		after.Checks = append(after.Checks, knownCheck{
			scope:  r.scope,
			Passed: r.Outcome == trajectories.Success,
			Listed: len(r.faults) > 0 && len(r.faults) < maxFaults && !r.hidden,
			Tests:  r.namesTests(),
		})
	}
	after.Checks = latest(after.Checks, maxKnownChecks)
	return after
}

// wouldHaveShown reports whether an earlier run would have shown the faults of r,
// had they been there.
func (b Background) wouldHaveShown(r run) bool {
	for _, c := range slices.Backward(b.Checks) {
		if c.covers(r.scope) {
			return c.Passed || c.Listed && len(r.faults) > 0 && c.Tests == r.namesTests()
		}
	}
	return false
}

// AddFailed returns the routes that have failed at a task once another has too,
// oldest first.
func AddFailed(failed []routing.Route, last routing.Route) []routing.Route {
	const kept = 8
	return latest(append(slices.Clone(failed), last), kept)
}
