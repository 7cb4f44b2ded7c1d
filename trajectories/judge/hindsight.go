package judge

import (
	"path"
	"slices"
	"strings"

	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/feedback"
)

// Verdict weighs the evidence on the attempt, given the turns of its session that
// came later. What the user said or did afterwards counts for most, then the checks.
func (a *Attempt) Verdict(later []*Attempt) trajectories.Verdict {
	if a.Ending == APIError {
		return unknown(trajectories.SignAPIError, "an API error ended it, which says nothing of the route")
	}
	sequel := a.sequel(later)
	switch {
	case slices.ContainsFunc(later, a.correctedBy):
		return failure(trajectories.SignCorrection, "the next prompt corrected it")
	case a.discardedIn(sequel):
		return failure(trajectories.SignDiscarded, "its changes were thrown away")
	case a.Ending == Rejected:
		return unknown(trajectories.SignRejection, "the user rejected its last tool call, and found no fault")
	case a.Ending == Interrupted:
		return unknown(trajectories.SignInterrupt, "the user interrupted it, and found no fault")
	}
	own := unknown(trajectories.SignUnfinished, "it had not finished")
	if a.Ending == Answered {
		own = a.byChecks()
	}
	if own.Outcome == trajectories.Failure && a.clearedIn(sequel) {
		own = unknown(trajectories.SignCleared, "the check that it left failing is flaky, or was failing before")
	}
	switch {
	case own.Outcome == trajectories.Success && own.Verified():
		return own
	case len(sequel) > 0 && sequel[0].prompt.says == feedback.Approval:
		return success(trajectories.SignApproval, "the next prompt approved of it")
	case own.Outcome == trajectories.Failure || a.Ending != Answered:
		return own
	case a.committedIn(sequel):
		return Committed()
	case own.Sign != "":
		return own
	case a.didRoteStep():
		return success(trajectories.SignDone, "the rote step that it took went through")
	case len(sequel) > 0 && a.acceptedBy(sequel[0]):
		return success(trajectories.SignAccepted, "the user had its proposal carried out")
	}
	return own
}

// didRoteStep reports whether the attempt changed no file, and its last commit, push
// or other chore went through.
func (a *Attempt) didRoteStep() bool {
	isRote := a.succeeded&ships != 0 || a.Phase() == routing.Mechanical
	return isRote && len(a.files) == 0 && !a.choreFailed && len(a.failing()) == 0
}

// sequel returns the turns that build on the attempt, in order. It leaves out
// those that a rewind abandoned.
func (a *Attempt) sequel(later []*Attempt) []*Attempt {
	var sequel []*Attempt
	for _, next := range later {
		if at := slices.Index(sequel, next.Follows); at >= 0 || next.Follows == a {
			sequel = append(sequel[:at+1], next)
		}
	}
	return sequel
}

// correctedBy reports whether a later turn began by correcting the attempt. Where
// the words leave open what they are about, the lines that it changed tell.
func (a *Attempt) correctedBy(next *Attempt) bool {
	const suspicious = 0.25 // the chance of a correction that rewritten lines confirm
	p := next.prompt
	if next.Follows != a || p.changesMind || p.corrects < suspicious {
		return false
	}
	recap := a.Recap()
	returnsToIt := p.says == feedback.Correction && next.touches(a) && (recap.Checks == "" || p.saysIt)
	return recap.correctedBy(p) || !p.movesOn && (next.rewrites(a) || returnsToIt)
}

// discardedIn reports whether the attempt's changes were thrown away before any
// more were made or they were committed.
func (a *Attempt) discardedIn(sequel []*Attempt) bool {
	if len(a.files) == 0 || a.succeeded&ships != 0 {
		return false
	}
	for _, next := range sequel {
		kept := slices.ContainsFunc(a.files, func(f trajectories.File) bool { return !next.discards(f.Path) })
		switch {
		case next.prompt.changesMind || next.prompt.ships || next.succeeded&ships != 0:
			return false
		case !kept, next.prompt.undoes && next.rewrites(a):
			return true
		case len(next.files) > 0:
			return false
		}
	}
	return false
}

func (a *Attempt) discards(file string) bool {
	return slices.ContainsFunc(a.discarded, func(named string) bool {
		named = path.Clean(named)
		return named == "." || strings.HasSuffix("/"+file, "/"+named) || strings.HasSuffix(named, "/"+file) ||
			strings.HasPrefix(file, named+"/")
	})
}

// committedIn reports whether the attempt's work was committed, pushed or merged
// later on, with no complaint and no rewriting in between.
func (a *Attempt) committedIn(sequel []*Attempt) bool {
	if len(a.files) == 0 && a.succeeded&ships == 0 {
		// A sub-agent's changes cannot be seen, so only the next prompt can speak of them.
		return a.Delegated && len(sequel) > 0 && sequel[0].prompt.ships && !sequel[0].background.Retry
	}
	for _, next := range sequel {
		switch {
		case next.background.Retry || len(next.discarded) > 0 || next.prompt.undoes:
			return false
		case next.prompt.ships:
			return true
		case next.rewrites(a):
			return false
		case next.succeeded&ships != 0:
			return len(a.files) > 0
		}
	}
	return false
}

// acceptedBy reports whether the attempt changed no code, and the user then said
// yes to what it proposed and that was done.
func (a *Attempt) acceptedBy(next *Attempt) bool {
	acted := len(next.files) > 0 || next.Delegated || next.succeeded&(chores|other) != 0
	return a.edits == 0 && next.prompt.assents && acted
}

// clearedIn reports whether later runs show that a failing check was not the
// attempt's doing after all. Either it has nothing to do with the attempt and
// passed again with no fix, or it may have failed before and the user works on
// past it.
func (a *Attempt) clearedIn(sequel []*Attempt) bool {
	failed, why, _ := a.worstFailure()
	for _, next := range sequel {
		if why == blameUnmended || next.background.Retry || next.prompt.mendsChecks {
			return false
		}
		i := slices.IndexFunc(next.runs, func(r run) bool {
			return r.Outcome != trajectories.Unknown && r.scope.covers(failed.scope)
		})
		if i < 0 {
			continue
		}
		if !failed.ids().within(next.runs[i].ids()) {
			return why == blameBroke && !a.concerns(failed)
		}
		livedWith := slices.ContainsFunc(next.failing(), func(r run) bool { return failed.ids().within(r.ids()) })
		return why == blameLikely && next.edits > 0 && livedWith
	}
	return false
}
