package judge

import (
	"cmp"
	"slices"

	"example.com/router/trajectories"
)

// The ranks of verdicts, from the one that yields to all others.
const (
	rankSilence = iota
	rankWeak    // evidence that a model's opinion may replace
	rankModel
	rankChecks
	rankCleared // from here on, verdicts rest on what came after the attempt
	rankKept
	rankFaulted
	rankResent
	rankRevert
	rankUser
)

func rank(v trajectories.Verdict) int {
	switch v.By {
	case trajectories.ByUser:
		return rankUser
	case trajectories.ByModel:
		return rankModel
	}
	if isOutdated(v) {
		return rankSilence
	}
	switch v.Sign {
	case trajectories.SignRevert, trajectories.SignRestored:
		return rankRevert
	case trajectories.SignResent:
		return rankResent
	case trajectories.SignCorrection, trajectories.SignDiscarded:
		return rankFaulted
	case trajectories.SignApproval, trajectories.SignCommitted:
		return rankKept
	case trajectories.SignCleared:
		return rankCleared
	case trajectories.SignChecks, trajectories.SignSummary:
		return rankChecks
	case trajectories.SignAccepted, trajectories.SignUnbroken, trajectories.SignDone:
		return rankWeak
	}
	return rankSilence
}

// Revise returns the verdict that stands when an attempt is judged again.
//
// The user's rating outranks all else. Then comes what happened after the
// attempt, which a copy of its session that breaks off early cannot show. Then
// come its checks, of which the later reading counts, since the turn may have
// gone on. A model's opinion counts only where there is none of these.
func Revise(old, fresh trajectories.Verdict) trajectories.Verdict {
	if rank(old) == rankChecks && fresh.By != trajectories.ByModel || rank(fresh) >= rank(old) {
		return fresh
	}
	return old
}

// Reread returns a second reading of a trajectory, with what must outlast it of
// the first.
func Reread(was, now trajectories.Trajectory) trajectories.Trajectory {
	if now.Time.IsZero() {
		now.Time = was.Time
	}
	now.Verdict = Revise(was.Verdict, now.Verdict)
	// A session's journal expires long before its transcript does.
	if now.Mode == "" && was.Mode != "" {
		now.Mode = was.Mode
		now.Source = was.Source
		now.Chance = was.Chance
		now.Unrouted = was.Unrouted
		now.Proposed = was.Proposed
	}
	if len(now.Offered) == 0 {
		now.Offered = was.Offered
	}
	now.Retries = cmp.Or(now.Retries, was.Retries)
	if len(now.Failed) == 0 {
		now.Failed = was.Failed
	}
	if now.Phase == "" || phaseTrust(was.PhaseSource) > phaseTrust(now.PhaseSource) {
		now.Phase = was.Phase
		now.PhaseSource = was.PhaseSource
	}
	return now
}

// phaseTrust ranks the sources of a phase that a second reading cannot repeat.
// The others share the lowest rank, so the later of them stands.
func phaseTrust(source trajectories.PhaseSource) int {
	return slices.Index([]trajectories.PhaseSource{
		trajectories.PhaseJudged, trajectories.PhaseDeclared, trajectories.PhaseRecorded,
	}, source)
}
