package engine

import (
	"context"

	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
)

// spending returns the user's habits, and whether the router's own lifts and trials
// have cost all that they may this week. Writes keep both up to date, so it reads
// only a few small values.
func (e *Engine) spending(ctx context.Context) (habits routing.Habits, allowanceSpent bool, err error) {
	c, err := e.Config()
	if err != nil || !e.HasBank() {
		return habits, false, err
	}
	bank, err := e.OpenBank(ctx)
	if err != nil {
		return habits, false, err
	}
	allowance, err := bank.Allowance(ctx)
	if err != nil {
		return habits, false, err
	}
	habits, err = bank.Habits(ctx)
	return habits, allowance.Spent(c.Prefer), err
}

// recordRefresh enters a refresh of a session's prompt cache in the ledger.
func (e *Engine) recordRefresh(ctx context.Context, session string, route routing.Route, usage routing.Usage) error {
	if e.Excluded() {
		return nil
	}
	bank, err := e.OpenBank(ctx)
	if err != nil {
		return err
	}
	return bank.Spend(ctx, ledger.Expense{
		Kind:    ledger.KeepWarm,
		Project: e.Project(),
		Session: session,
		Route:   route,
		Usage:   usage,
	})
}
