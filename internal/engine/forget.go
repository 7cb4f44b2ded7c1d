package engine

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"example.com/router/internal/audit"
	"example.com/router/reasoningbank"
	"example.com/router/store"
)

// DamagedDir is the folder, in the router's home, where damaged banks are kept.
const DamagedDir = "damaged"

// A Forgetting is what [Engine.Forget] removed, or would remove.
type Forgetting struct {
	Trajectories int      `json:"trajectories"`
	Lessons      int      `json:"lessons"`
	Projects     []string `json:"projects"` // that had any of them
	// Damaged are the folders of damaged banks that may hold the text. One cannot be
	// edited, so it is deleted whole.
	Damaged []string `json:"damaged"`
	// Spared are the projects within the folder, or once at its path, that were not selected.
	Spared []string `json:"spared"`
	// Left names each copy that could not be reached, and why.
	Left []string `json:"left"`
	// Shared says, for each project that has sent records to a team, what becomes of those.
	Shared []string `json:"shared"`
}

// PlanForget returns what [Engine.Forget] would remove, and changes nothing.
func (e *Engine) PlanForget(ctx context.Context, s Selection) (Forgetting, error) {
	_, plan, err := e.planForget(ctx, s)
	return plan, err
}

func (e *Engine) planForget(ctx context.Context, s Selection) (reasoningbank.Selected, Forgetting, error) {
	bank, err := e.Bank(ctx)
	if err != nil {
		return reasoningbank.Selected{}, Forgetting{}, err
	}
	found, err := e.find(ctx, bank, s)
	if err != nil {
		return found, Forgetting{}, err
	}
	plan := Forgetting{
		Trajectories: len(found.Trajectories),
		Lessons:      len(found.Lessons),
		Projects:     append([]string{}, found.Projects...),
		Left:         []string{},
	}
	if plan.Spared, err = projectsBeside(ctx, bank, s.Scope); err != nil {
		return found, plan, err
	}
	if plan.Shared, err = e.serverCopies(ctx, s, found.Projects); err != nil {
		return found, plan, err
	}
	plan.Damaged, err = e.damagedBanks(s, plan.Trajectories+plan.Lessons > 0)
	return found, plan, err
}

// Forget removes records from the bank, and their text from every other file of the
// router's. If any ID is unknown it does nothing. A copy that it cannot reach stops
// no other from going, and is named in the result.
func (e *Engine) Forget(ctx context.Context, s Selection) (Forgetting, error) {
	found, done, err := e.planForget(ctx, s)
	if err != nil {
		return done, err
	}
	bank, err := e.Bank(ctx)
	if err != nil {
		return done, err
	}
	leave := func(what string, err error) {
		if err != nil {
			done.Left = append(done.Left, fmt.Sprintf("%s: %v", what, err))
		}
	}
	leave("the audit trail", audit.In(e.Home).Forget())
	leave("the files of sessions", e.forgetInSessions(bank, s, found))
	for _, folder := range done.Damaged {
		leave("a damaged bank", os.RemoveAll(folder))
	}

	// The records go last, since wiping the database's files covers the swarm's rows too.
	if err := forgetInSwarm(ctx, bank.DB(), s); err != nil {
		return done, err
	}
	if err := e.distrustSource(ctx, bank, s); err != nil {
		return done, err
	}
	if len(s.IDs) > 0 {
		_, err = bank.Forget(ctx, slices.Concat(found.Lessons, found.Trajectories)...)
	} else {
		_, err = bank.ForgetAll(ctx, s.Selection)
	}
	if errors.Is(err, reasoningbank.ErrNotWiped) {
		leave("the unused pages and the log of "+store.FileName, err)
		return done, nil
	}
	return done, err
}
