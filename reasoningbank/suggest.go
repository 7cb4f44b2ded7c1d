package reasoningbank

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/router/routing"
	"example.com/router/store"
	"example.com/router/trajectories"
)

const (
	// attemptNeighbours and commitNeighbours are how many texts of each shelf a
	// suggestion weighs.
	attemptNeighbours = 32
	commitNeighbours  = 16

	// A project with fewer than youngProject distinct tasks also borrows the
	// numbers of similar tasks from the lentShelves projects last worked on.
	youngProject = 500
	lentShelves  = 3
)

// Suggest implements [routing.Suggester]. Evidence comes from every project, and
// text from the query's own alone.
func (b *Bank) Suggest(ctx context.Context, q routing.Query) (s routing.Suggestion, err error) {
	p := newProbe(q.Task)
	near, err := b.neighbourhood(ctx, q, p)
	if err != nil {
		return s, err
	}
	// Only embedding can be slow. If that used up the time, the rest still counts.
	ctx = context.WithoutCancel(ctx)
	if q.Phase == "" {
		if s.Guess, err = b.guessPhase(ctx, p, q.Previous, near); err != nil {
			return s, err
		}
	}
	alike := near
	if s.Guess.Phase == routing.Continue {
		alike = nil // one "yes" has nothing in common with another but the word
	}
	if s.Estimates, s.Support, err = b.estimate(ctx, q, q.Settle(s.Guess.Phase), alike); err != nil || q.Brief {
		return s, err
	}

	own := slices.DeleteFunc(near, func(n neighbour) bool { return n.project != q.Project })
	err = eachLatest(ctx, b, own, b.opts.RetrievalK, func(t outline, similarity float64) {
		s.Neighbours = append(s.Neighbours, routing.Neighbour{
			Text: t.Task, Similarity: similarity, Origin: string(t.Kind), From: t.Origin, Outcome: t.Verdict.Outcome.String(),
			Phase: t.Phase, Model: t.Route.Model, Effort: t.Route.Effort, ID: t.ID, Time: t.Time,
		})
	})
	return s, err
}

// An outline is the part of a trajectory that a neighbour shows. A prompt waits
// for it, and a new process decodes it in half the time of the whole.
type outline struct {
	ID, Task, Origin string
	Kind             trajectories.Kind
	Time             time.Time
	Phase            routing.Phase
	Route            routing.Route
	Verdict          struct{ Outcome trajectories.Outcome }
}

// neighbourhood returns the attempts and commits that bear on a task, best first.
func (b *Bank) neighbourhood(ctx context.Context, q routing.Query, p *probe) ([]neighbour, error) {
	shelves, err := store.All(ctx, b.db, scanShelf, selectShelves+`WHERE class IN (?, ?)`, classAttempt, classCommit)
	if err != nil {
		return nil, err
	}
	var own, others []shelf
	young := true
	for _, s := range shelves {
		switch {
		case s.class == classCommit && q.Phase != "" && q.Brief: // commits only vote on a phase, or are shown
		case s.project == q.Project:
			own = append(own, s)
			young = young && (s.class != classAttempt || s.size < youngProject)
		case s.class == classAttempt:
			others = append(others, s)
		}
	}
	if young {
		slices.SortFunc(others, func(a, b shelf) int { return cmp.Compare(b.newest, a.newest) })
		own = append(own, others[:min(len(others), lentShelves)]...)
	}

	var near []neighbour
	for _, s := range own {
		k := attemptNeighbours
		if s.class == classCommit {
			k = commitNeighbours
		}
		found, err := b.nearest(ctx, s, p, k)
		if err != nil {
			return nil, err
		}
		near = append(near, found...)
	}
	sortBySimilarity(near)
	return near, nil
}
