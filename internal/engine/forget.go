package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"time"

	"example.com/router/internal/audit"
	"example.com/router/internal/session"
	"example.com/router/reasoningbank"
	"example.com/router/swarm"
	"example.com/router/trajectories"
)

// ProjectOf returns the project that holds a path. A folder that is gone stands
// for itself, and not for a repository that happens to lie above it.
func (a *Engine) ProjectOf(path string) string {
	if _, err := os.Stat(a.Abs(path)); errors.Is(err, fs.ErrNotExist) {
		return a.Abs(path)
	}
	return a.In(path).Project()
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
func (a *Engine) Find(ctx context.Context, id string) (Stored, error) {
	bank, err := a.Bank(ctx)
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

// A Selection is what to forget: the records with some IDs, or else those of a
// project and an age.
type Selection struct {
	IDs     []string
	Project string    // empty for all
	Before  time.Time // zero for any age
}

// Count returns how many records a selection holds.
func (a *Engine) Count(ctx context.Context, s Selection) (reasoningbank.Forgotten, error) {
	if len(s.IDs) > 0 {
		n, _, err := a.findAll(ctx, s.IDs)
		return n, err
	}
	bank, err := a.Bank(ctx)
	if err != nil {
		return reasoningbank.Forgotten{}, err
	}
	return bank.Count(ctx, s.Project, s.Before)
}

func (a *Engine) findAll(ctx context.Context, ids []string) (n reasoningbank.Forgotten, projects []string, err error) {
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		r, err := a.Find(ctx, id)
		if err != nil {
			return reasoningbank.Forgotten{}, nil, err
		}
		if projects = append(projects, r.Project()); r.Lesson != nil {
			n.Lessons++
		} else {
			n.Trajectories++
		}
	}
	return n, slices.Compact(slices.Sorted(slices.Values(projects))), nil
}

// Forget removes records from the bank, and their text from every other file of
// the router's. If any ID is unknown it does nothing. The bank comes last, so
// that whatever fails can be tried again.
func (a *Engine) Forget(ctx context.Context, s Selection) (n reasoningbank.Forgotten, err error) {
	bank, err := a.Bank(ctx)
	if err != nil {
		return n, err
	}
	if len(s.IDs) == 0 {
		before := s.Before
		if !before.IsZero() {
			before = before.Add(time.Second) // the swarm counts in whole seconds
		}
		if err := errors.Join(a.forgetTraces(s.Project), swarm.Forget(ctx, bank.DB(), s.Project, before)); err != nil {
			return n, err
		}
		return bank.ForgetAll(ctx, s.Project, s.Before)
	}
	n, projects, err := a.findAll(ctx, s.IDs)
	if err == nil {
		err = errors.Join(a.forgetTraces(projects...), swarm.ForgetIDs(ctx, bank.DB(), s.IDs...))
	}
	if err == nil {
		_, err = bank.Forget(ctx, s.IDs...)
	}
	return n, err
}

func (a *Engine) forgetTraces(projects ...string) error {
	err := audit.In(a.Home).Forget()
	for _, project := range projects {
		err = errors.Join(err, session.NewStore(a.Home).Forget(project))
	}
	return err
}
