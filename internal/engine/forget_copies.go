package engine

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/router/internal/session"
	"example.com/router/internal/teamsync"
	"example.com/router/reasoningbank"
	"example.com/router/store"
	"example.com/router/swarm"
)

// forgetInSessions clears the text of every session that may have seen the selection.
func (e *Engine) forgetInSessions(bank *reasoningbank.Bank, s Selection, found reasoningbank.Selected) error {
	// A session names a project by the root that it had then.
	roots := slices.Clone(found.Projects)
	for _, root := range found.Projects {
		roots = append(roots, bank.FormerRoots(root)...)
	}
	concerned := func(root string) bool { return slices.Contains(roots, root) || len(s.IDs) == 0 && s.Holds(root) }
	return e.Sessions().ForgetIf(func(state session.State) bool {
		return state.Projects() == nil || slices.ContainsFunc(state.Projects(), concerned)
	})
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

// distrustSource keeps sync from fetching again what is forgotten by its source.
func (e *Engine) distrustSource(ctx context.Context, bank *reasoningbank.Bank, s Selection) error {
	source, isTeammate := strings.CutPrefix(s.Origin, reasoningbank.OriginTeam)
	if !isTeammate {
		return nil
	}
	team, err := e.Team(ctx)
	if err != nil {
		return err
	}
	roots, err := bank.Projects(ctx)
	if err != nil {
		return err
	}
	for _, root := range roots {
		if !s.Holds(root) {
			continue
		}
		team.Root = root
		if _, err := team.Distrust(ctx, source); err != nil && !errors.Is(err, teamsync.ErrUnknownSource) {
			return err
		}
	}
	return nil
}

// serverCopies says what becomes of the records that some projects have sent to a team.
func (e *Engine) serverCopies(ctx context.Context, s Selection, roots []string) ([]string, error) {
	notices := []string{}
	if s.Origin != "" {
		return notices, nil // those are not the user's to erase
	}
	team, err := e.Team(ctx)
	if err != nil {
		return nil, err
	}
	for _, root := range roots {
		team.Root = root
		notice, err := team.ServerCopy(ctx)
		if err != nil {
			return nil, err
		}
		if notice != "" {
			notices = append(notices, root+": "+notice)
		}
	}
	return notices, nil
}
