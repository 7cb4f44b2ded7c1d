package learn

import (
	"context"
	"slices"
	"sort"
	"time"

	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/history"
	"example.com/router/trajectories/judge"
)

// busiestDay is how many trajectories before a commit are searched for its authors.
const busiestDay = 500

// blame revises the verdicts of reverted commits, and of the attempts that made
// them. A revert that was itself reverted no longer counts.
func (r *run) blame(ctx context.Context, reverts []revert) error {
	if len(reverts) == 0 {
		return nil
	}
	// A rebase or a wrong clock can part a commit from its turn in time.
	const recentTurns = 200
	filter := reasoningbank.Filter{Project: r.Project, Kind: string(trajectories.KindTurn), Limit: recentTurns}
	recent, err := r.bank.Trajectories(ctx, filter)
	if err != nil {
		return err
	}
	undone := map[string]bool{}
	for _, v := range slices.Backward(reverts) {
		if undone[v.Commit] {
			continue
		}
		verdict := judge.Restored()
		if !undone[v.By] {
			verdict = judge.Reverted(v.Hash)
			undone[v.Commit] = true
		}
		if err := r.pronounce(ctx, v.Commit, verdict, recent); err != nil {
			return err
		}
	}
	return nil
}

// pronounce gives a verdict to a commit and its authors.
func (r *run) pronounce(
	ctx context.Context, id string, v trajectories.Verdict, recent []trajectories.Trajectory,
) error {
	commit, stored, err := r.bank.Trajectory(ctx, id)
	if err != nil || !stored {
		return err
	}
	before, err := r.bank.Trajectories(ctx, reasoningbank.Filter{
		Project: r.Project,
		Since:   commit.Time.Add(-history.Lead),
		Before:  commit.Time.Add(time.Second),
		Limit:   busiestDay,
	})
	if err != nil {
		return err
	}
	concerned := append(history.Authors(commit, append(before, recent...)), commit)
	concerned = slices.DeleteFunc(concerned, func(t trajectories.Trajectory) bool {
		nothingToRestore := v.Sign == trajectories.SignRestored && t.Verdict.Sign != trajectories.SignRevert
		return nothingToRestore || t.Verdict.Sign == v.Sign || judge.Revise(t.Verdict, v) != v
	})
	if v.Sign == trajectories.SignRevert && len(concerned) > 0 && concerned[len(concerned)-1].ID == id {
		r.Reverted++
	}
	return r.ruleAll(ctx, concerned, v)
}

// credit gives a success to the attempts with no verdict whose changes the user
// committed outside the session.
func (r *run) credit(ctx context.Context) error {
	const recentAttempts = 5000
	filter := reasoningbank.Filter{Project: r.Project, Kind: string(trajectories.KindTurn), Limit: recentAttempts}
	attempts, err := r.bank.Trajectories(ctx, filter)
	if err != nil || !slices.ContainsFunc(attempts, awaitsCommit) {
		return err
	}
	all, err := r.bank.Trajectories(ctx, reasoningbank.Filter{
		Project: r.Project,
		Since:   attempts[len(attempts)-1].Time,
		Limit:   4 * recentAttempts,
	})
	if err != nil {
		return err
	}
	var authors []trajectories.Trajectory
	for _, commit := range all {
		if commit.Kind != trajectories.KindCommit || commit.Verdict.Sign != "" || commit.Phase == routing.Mechanical {
			continue
		}
		// all has the newest first, and a commit's time is in whole seconds.
		from := sort.Search(len(all), func(i int) bool { return all[i].Time.Before(commit.Time.Add(time.Second)) })
		to := sort.Search(len(all), func(i int) bool { return all[i].Time.Before(commit.Time.Add(-history.Lead)) })
		for _, t := range history.Authors(commit, all[from:min(to, from+busiestDay)]) {
			if awaitsCommit(t) {
				authors = append(authors, t)
			}
		}
	}
	return r.ruleAll(ctx, authors, judge.Committed())
}

// awaitsCommit reports whether an attempt changed files, left the committing to the
// user, and ended with nothing else to show for it.
func awaitsCommit(t trajectories.Trajectory) bool {
	silent := t.Verdict.Outcome == trajectories.Unknown && t.Verdict.Sign == ""
	return silent && len(t.Steps.Files) > 0 && len(t.Steps.Commits) == 0
}

func (r *run) ruleAll(ctx context.Context, ts []trajectories.Trajectory, v trajectories.Verdict) error {
	for chunk := range slices.Chunk(ts, batchTurns) {
		err := r.bank.Update(ctx, func(tx *reasoningbank.Tx) error {
			for _, t := range chunk {
				if _, err := rule(tx, t.ID, v); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
