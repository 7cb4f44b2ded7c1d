package learn

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories/history"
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

// commits stores the project's new commits, and what they say of the turns that made them.
func (r *run) commits(ctx context.Context) error {
	repo, err := history.Open(ctx, r.opts.Path)
	switch {
	case errors.Is(err, history.ErrNoRepository), errors.Is(err, history.ErrNoCommits), errors.Is(err, history.ErrNoGit):
		r.note("No commits were read: %v.", err)
		return nil
	case err != nil:
		return err
	}
	if err := r.claim(ctx, r.Project); err != nil {
		return err
	}
	repo.SetKey(r.bank.ProjectKey(r.Project))
	read, err := reasoningbank.LoadCursor[trail](ctx, r.bank, historyCursor+r.Project)
	if err != nil {
		return err
	}
	if r.opts.Force {
		read.Cursor = history.Cursor{}
	}
	if err := r.readHistory(ctx, repo, &read); err != nil {
		return err
	}
	for _, note := range repo.Notes() {
		r.note("%s", note)
	}
	if err := r.blame(ctx, read.Reverts); err != nil {
		return err
	}
	if r.Commits.Added+r.Turns.Added+r.Agents.Added == 0 {
		return nil
	}
	return r.credit(ctx)
}

func (r *run) readHistory(ctx context.Context, repo *history.Repo, read *trail) error {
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
		commits := r.admitCommits(b.Commits)
		err := r.bank.Update(ctx, func(tx *reasoningbank.Tx) error { return r.storeCommits(tx, commits, read) })
		if err != nil {
			return err
		}
		r.progress("commits", int64(b.Done), int64(b.Total))
	}
	return nil
}

func (r *run) admitCommits(commits []history.Commit) []history.Commit {
	var admitted []history.Commit
	for _, c := range commits {
		if clean, ok := r.gate.Trajectory(c.Trajectory); ok {
			c.Trajectory = clean
			admitted = append(admitted, c)
		}
	}
	return admitted
}

func (r *run) storeCommits(tx *reasoningbank.Tx, commits []history.Commit, read *trail) error {
	for _, c := range commits {
		counts, err := tx.Record(c.Trajectory)
		if err != nil {
			return err
		}
		r.Commits = r.Commits.Add(counts)
		for _, id := range c.Reverts {
			if !slices.ContainsFunc(read.Reverts, func(v revert) bool { return v.Commit == id && v.By == c.ID }) {
				read.Reverts = append(read.Reverts, revert{Commit: id, By: c.ID, Hash: c.Name().Hash})
			}
		}
	}
	return tx.SaveCursor(historyCursor+r.Project, read)
}
