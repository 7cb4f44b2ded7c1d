package engine

import (
	"context"

	"example.com/router/internal/detach"
	"example.com/router/internal/teamsync"
	"example.com/router/reasoningbank"
)

// Team returns the working folder's project as a member of a team.
func (e *Engine) Team(ctx context.Context) (teamsync.Project, error) {
	// Consent belongs to a repository, and another at the same path has given none.
	bank, err := e.ClaimedBank(ctx, e.Project())
	if err != nil {
		return teamsync.Project{}, err
	}
	return e.teamIn(bank)
}

func (e *Engine) teamIn(bank *reasoningbank.Bank) (teamsync.Project, error) {
	c, err := e.Config()
	return teamsync.Project{
		Bank:   bank,
		Gate:   e.Gate(),
		Root:   e.Project(),
		Home:   e.UserHome,
		Policy: c.Policy,
		Now:    e.Now,
	}, err
}

// SyncStatus returns how the project stands with its team. It creates no bank,
// writes nothing and waits for no writer.
func (e *Engine) SyncStatus(ctx context.Context) (teamsync.Status, error) {
	if !e.HasBank() {
		return teamsync.Status{}, nil
	}
	bank, err := e.OpenBank(ctx)
	if err != nil {
		return teamsync.Status{}, err
	}
	team, err := e.teamIn(bank)
	if err != nil {
		return teamsync.Status{}, err
	}
	return team.Status(ctx)
}

// SyncInBackground starts "router sync" in a process of its own, if the project
// has opted in, and does not wait for it. That process notes how it fared, for
// [Engine.SyncStatus] to show.
func (e *Engine) SyncInBackground(ctx context.Context) error {
	if mayRecord := e.MayRecord() == nil; !mayRecord {
		return nil
	}
	status, err := e.SyncStatus(ctx)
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
