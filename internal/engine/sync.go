package engine

import (
	"context"

	"example.com/router/internal/detach"
	"example.com/router/internal/teamsync"
)

// Team returns the working folder's project as a member of a team.
func (e *Engine) Team(ctx context.Context) (teamsync.Project, error) {
	c, err := e.Config()
	if err != nil {
		return teamsync.Project{}, err
	}
	bank, err := e.Bank(ctx)
	if err != nil {
		return teamsync.Project{}, err
	}
	// Consent belongs to a repository, and another at the same path has given none.
	if !e.Excluded() {
		if err := bank.Claim(ctx, e.Project()); err != nil {
			return teamsync.Project{}, err
		}
	}
	return teamsync.Project{
		Bank:   bank,
		Gate:   e.Gate(),
		Root:   e.Project(),
		Home:   e.UserHome,
		Policy: c.Policy,
		Now:    e.Now,
	}, nil
}

// SyncInBackground starts "router sync" in a process of its own, if the project
// has opted in, and does not wait for it. That process notes how it fared, for
// "router sync status" and "router doctor" to show.
func (e *Engine) SyncInBackground(ctx context.Context) error {
	if mayRecord := e.MayRecord() == nil; !mayRecord || !e.HasBank() {
		return nil
	}
	team, err := e.Team(ctx)
	if err != nil {
		return err
	}
	status, err := team.Status(ctx)
	if err != nil || !status.Enabled {
		return err
	}
	cmd, err := detach.Command("sync")
	if err != nil {
		return err
	}
	cmd.Dir = e.Project() // a worktree may be removed with its session
	return detach.Start(cmd)
}
