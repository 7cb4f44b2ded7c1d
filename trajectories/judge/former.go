package judge

import "example.com/router/trajectories"

// Evidence is how an attempt ended.
//
// Deprecated: use [trajectories.Verdict.CutShort].
type Evidence struct{ Ending Ending }

// Verdict returns the verdict on an attempt that was cut short.
//
// Deprecated: use [trajectories.Verdict.CutShort].
func Verdict(e Evidence) trajectories.Verdict { return (&Attempt{Ending: e.Ending}).Verdict(nil) }

// Failing returns the check that an attempt left failing, if there is one.
//
// Deprecated: use [Recap].
func Failing(s trajectories.Steps) (trajectories.Command, bool) {
	r, _, ok := attemptOf(trajectories.Trajectory{Steps: s}).worstFailure()
	return r.Command, ok
}
