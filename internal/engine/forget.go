package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"example.com/router/internal/audit"
	"example.com/router/reasoningbank"
	"example.com/router/store"
	"example.com/router/swarm"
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

// forgetInSessions clears the text of every session that may have seen the selection.
func (e *Engine) forgetInSessions(_ *reasoningbank.Bank, s Selection, found reasoningbank.Selected) error {
	if len(s.IDs) == 0 && !s.Below {
		return e.Sessions().Forget(s.Project)
	}
	for _, root := range found.Projects {
		if err := e.Sessions().Forget(root); err != nil {
			return err
		}
	}
	return nil
}

func forgetInSwarm(ctx context.Context, db *store.DB, s Selection) error {
	if len(s.IDs) > 0 {
		return swarm.ForgetIDs(ctx, db, s.IDs...)
	}
	if s.Origin != "" {
		return nil // a swarm holds nothing of teammates
	}
	before := s.Before
	if !before.IsZero() {
		before = before.Add(time.Second) // the swarm counts in whole seconds
	}
	roots, err := swarm.Projects(ctx, db)
	if err != nil {
		return err
	}
	for _, root := range roots {
		switch {
		case !s.Holds(root):
		case s.Text != "":
			_, err = swarm.ForgetText(ctx, db, root, s.Text)
		default:
			err = swarm.Forget(ctx, db, root, before)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// damagedBanks returns the folders of those that may hold some of a selection. If
// the bank in use has none of it, that takes the sight of what it is selected by.
func (e *Engine) damagedBanks(s Selection, inBank bool) ([]string, error) {
	dir := filepath.Join(e.Home, DamagedDir)
	entries, err := os.ReadDir(dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	folders := []string{}
	for _, entry := range entries {
		folder := filepath.Join(dir, entry.Name())
		// The home may be shared, so a folder with no database in it is not ours.
		if _, err := os.Stat(filepath.Join(folder, store.FileName)); err != nil {
			continue
		}
		if inBank || mayHold(folder, s.Project, s.Origin, s.Text) {
			folders = append(folders, folder)
		}
	}
	return folders, nil
}

// mayHold reports whether the database in a folder has all of some texts among its
// bytes, in any letter case, or cannot be read.
func mayHold(folder string, texts ...string) bool {
	var content []byte
	for _, name := range store.Files() {
		data, err := os.ReadFile(filepath.Join(folder, name))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return true
		}
		content = append(content, bytes.ToLower(data)...)
	}
	return !slices.ContainsFunc(texts, func(text string) bool {
		return !bytes.Contains(content, bytes.ToLower([]byte(text)))
	})
}
