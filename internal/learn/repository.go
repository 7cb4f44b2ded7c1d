package learn

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
	"example.com/router/trajectories/history"
	"example.com/router/trajectories/judge"
)

const historyCursor = "history:" // and the project

// A trail is the cursor of a project's history.
type trail struct {
	history.Cursor
	Reverts []revert `json:"reverts,omitempty"` // oldest first
}

// A revert is one commit undoing another. It is kept because the turn that made
// the commit may be read later.
type revert struct {
	Commit string `json:"commit"` // the ID of the one that was undone
	By     string `json:"by"`     // the ID of the other
	Hash   string `json:"hash"`   // and its hash
}

func (r *run) commits(ctx context.Context) error {
	repo, err := history.Open(ctx, r.app.Dir)
	if errors.Is(err, history.ErrNoRepository) || errors.Is(err, history.ErrNoCommits) || errors.Is(err, history.ErrNoGit) {
		r.note("No commits were read: %v.", err)
		return nil
	} else if err != nil {
		return err
	}
	if repo.Shallow() {
		r.note("This is a shallow clone. To learn its whole history, run `git fetch --unshallow` and pretrain again.")
	}
	read, err := loadCursor[trail](ctx, r.bank, historyCursor+r.Project)
	if err != nil {
		return err
	}
	if r.opts.Force {
		read.Cursor = history.Cursor{}
	}
	limit := cmp.Or(min(r.opts.MaxCommits, history.MaxCommits), history.MaxCommits)
	for b, err := range repo.Commits(ctx, read.Cursor, limit) {
		if err != nil {
			return err
		}
		if b.Cut && b.Done == b.Total {
			r.note("Only the latest %d commits were read.", limit)
		}
		// What a low limit leaves out stays unread, for a run without one.
		if !b.Cut || limit == history.MaxCommits {
			read.Cursor = b.Cursor
		}
		if err := r.bank.Update(ctx, func(tx *reasoningbank.Tx) error { return r.storeCommits(tx, b.Commits, &read) }); err != nil {
			return err
		}
		r.progress("commits", int64(b.Done), int64(b.Total))
	}
	return r.blame(ctx, read.Reverts)
}

func (r *run) storeCommits(tx *reasoningbank.Tx, commits []history.Commit, read *trail) error {
	for _, c := range commits {
		was, _, err := tx.Trajectory(c.ID)
		if err != nil {
			return err
		}
		c.Verdict = was.Verdict
		tally, err := tx.Record(c.Trajectory)
		if err != nil {
			return err
		}
		r.Commits = r.Commits.Add(tally)
		for _, id := range c.Reverts {
			if !slices.ContainsFunc(read.Reverts, func(v revert) bool { return v.Commit == id && v.By == c.ID }) {
				read.Reverts = append(read.Reverts, revert{id, c.ID, c.Name().Hash})
			}
		}
	}
	return saveCursor(tx, historyCursor+r.Project, read)
}

// blame revises the verdicts of reverted commits, and of the attempts that made
// them. A revert that was itself reverted no longer counts.
func (r *run) blame(ctx context.Context, reverts []revert) error {
	if len(reverts) == 0 {
		return nil
	}
	// A rebase or a wrong clock can part a commit from its turn in time.
	const recentTurns = 200
	recent, err := r.bank.Trajectories(ctx, reasoningbank.Filter{Project: r.Project, Kind: string(trajectories.KindTurn), Limit: recentTurns})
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
			verdict, undone[v.Commit] = judge.Reverted(v.Hash), true
		}
		if err := r.pronounce(ctx, v.Commit, verdict, recent); err != nil {
			return err
		}
	}
	return nil
}

// pronounce gives a verdict to a commit and its authors.
func (r *run) pronounce(ctx context.Context, id string, verdict trajectories.Verdict, recent []trajectories.Trajectory) error {
	commit, stored, err := r.bank.Trajectory(ctx, id)
	if err != nil || !stored {
		return err
	}
	const busiestDay = 500
	before, err := r.bank.Trajectories(ctx, reasoningbank.Filter{
		Project: r.Project, Since: commit.Time.Add(-history.Lead), Before: commit.Time.Add(time.Second), Limit: busiestDay,
	})
	if err != nil {
		return err
	}
	concerned := slices.DeleteFunc(append(history.Authors(commit, append(before, recent...)), commit), func(t trajectories.Trajectory) bool {
		return t.Verdict.By == trajectories.ByUser || t.Verdict.Sign == verdict.Sign ||
			verdict.Outcome == trajectories.Unknown && t.Verdict.Sign != trajectories.SignRevert
	})
	if len(concerned) == 0 {
		return nil
	}
	return r.bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		for _, t := range concerned {
			changed, err := amend(tx, t.ID, func(t *trajectories.Trajectory) { t.Verdict = verdict })
			if err != nil {
				return err
			}
			if changed && t.ID == id && verdict.Outcome == trajectories.Failure {
				r.Reverted++
			}
		}
		return nil
	})
}

func (r *run) facts(ctx context.Context) error {
	lessons, faults := history.Facts(ctx, r.app.Dir)
	for _, fault := range faults {
		r.note("Skipped %v.", fault)
	}
	return r.bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		for _, l := range lessons {
			was, stored, err := tx.Lesson(r.bank.LessonID(l))
			if err != nil {
				return err
			}
			// What running a check has shown outweighs what a file declares.
			if l.Kind == trajectories.LessonCheck {
				if r.Checks = append(r.Checks, l.Key); stored {
					l = was
				}
			}
			tally, err := tx.Remember(l)
			if err != nil {
				return err
			}
			r.Facts = r.Facts.Add(tally)
		}
		return nil
	})
}
