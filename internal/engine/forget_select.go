package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
	"example.com/router/trajectories/project"
)

// ProjectOf returns the project that holds a path. A folder that is gone stands
// for itself, and not for a repository that happens to lie above it.
func (e *Engine) ProjectOf(path string) string {
	if _, err := os.Stat(e.Abs(path)); errors.Is(err, fs.ErrNotExist) {
		return project.Resolve(e.Abs(path))
	}
	return e.In(path).Project()
}

// ScopeOf returns the projects that a user means by a folder whose records are to
// be forgotten: a repository by its root, and otherwise every project within. It
// refuses a mere part of a repository, since the whole of that would go.
func (e *Engine) ScopeOf(ctx context.Context, path string) (reasoningbank.Scope, error) {
	folder := project.Resolve(e.Abs(path))
	root := e.ProjectOf(folder)
	bank, err := e.ClaimedBank(ctx, root)
	if err != nil {
		return reasoningbank.Scope{}, err
	}
	if root == folder && !project.Created(root).IsZero() {
		return reasoningbank.Scope{Project: root}, nil
	}
	if err := followMovesInto(ctx, bank, folder); err != nil {
		return reasoningbank.Scope{}, err
	}
	within := reasoningbank.Scope{Project: folder, Below: true}
	if root == folder {
		return within, nil
	}
	roots, err := bank.Projects(ctx)
	if err != nil || slices.ContainsFunc(roots, within.Holds) {
		return within, err
	}
	return reasoningbank.Scope{}, fmt.Errorf(
		"%s is only a part of the project %s: name that to forget all of it, or use --matching", folder, root)
}

// followMovesInto claims the repositories that were moved into a folder, down to a few
// levels below it, and that the router has not run in since.
func followMovesInto(ctx context.Context, bank *reasoningbank.Bank, folder string) error {
	const depth = 3
	pattern := ".git"
	for range depth {
		pattern = "*/" + pattern
		matches, err := fs.Glob(os.DirFS(folder), pattern)
		if err != nil {
			return err
		}
		for _, match := range matches {
			root := project.Resolve(filepath.Join(folder, filepath.Dir(match)))
			name, err := bank.ProjectFor(ctx, root)
			if err == nil && name != root {
				err = bank.Claim(ctx, root)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// A Stored is a trajectory or a lesson. Just one of its fields is set.
type Stored struct {
	Trajectory *trajectories.Trajectory
	Lesson     *trajectories.Lesson
}

// Project returns the project that the record is of.
func (s Stored) Project() string {
	if s.Lesson != nil {
		return s.Lesson.Project
	}
	return s.Trajectory.Project
}

// Find returns the record with an ID. It is an error if there is none.
func (e *Engine) Find(ctx context.Context, id string) (Stored, error) {
	bank, err := e.Bank(ctx)
	if err != nil {
		return Stored{}, err
	}
	if t, found, err := bank.Trajectory(ctx, id); err != nil || found {
		return Stored{Trajectory: &t}, err
	}
	l, found, err := bank.Lesson(ctx, id)
	if err == nil && !found {
		err = fmt.Errorf("nothing has the ID %q", id)
	}
	return Stored{Lesson: &l}, err
}

// A Selection is what to forget: the records with some IDs, or else those that
// meet some conditions.
type Selection struct {
	IDs []string
	reasoningbank.Selection
}

// find returns the records of a selection. It is an error if an ID is unknown.
func (e *Engine) find(ctx context.Context, bank *reasoningbank.Bank, s Selection) (reasoningbank.Selected, error) {
	if len(s.IDs) == 0 {
		return bank.Select(ctx, s.Selection)
	}
	var found reasoningbank.Selected
	for _, id := range s.IDs {
		r, err := e.Find(ctx, id)
		if err != nil {
			return reasoningbank.Selected{}, err
		}
		found.Projects = append(found.Projects, r.Project())
		if r.Lesson == nil {
			found.Trajectories = append(found.Trajectories, id)
			continue
		}
		found.Lessons = append(found.Lessons, id)
		transferred, err := bank.Lessons(ctx, reasoningbank.Filter{Origin: r.Project(), Kind: string(r.Lesson.Kind)})
		if err != nil {
			return reasoningbank.Selected{}, err
		}
		for _, l := range transferred {
			if l.Text == r.Lesson.Text {
				found.Lessons = append(found.Lessons, l.ID)
			}
		}
	}
	found.Trajectories = distinct(found.Trajectories)
	found.Lessons = distinct(found.Lessons)
	found.Projects = distinct(found.Projects)
	return found, nil
}

func distinct(items []string) []string { return slices.Compact(slices.Sorted(slices.Values(items))) }

// projectsBeside returns the projects that a user may have meant along with a scope:
// the repositories nested in one, and those that were there before.
func projectsBeside(ctx context.Context, bank *reasoningbank.Bank, s reasoningbank.Scope) ([]string, error) {
	roots, err := bank.Projects(ctx)
	return slices.DeleteFunc(roots, func(root string) bool {
		isBeside := project.Within(s.Project, root) || slices.ContainsFunc(bank.FormerRoots(root), s.Holds)
		return s.Holds(root) || !isBeside
	}), err
}
