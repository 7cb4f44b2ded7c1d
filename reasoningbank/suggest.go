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
	// attemptNeighbours and commitNeighbours are how many texts of each partition
	// a suggestion weighs.
	attemptNeighbours = 32
	commitNeighbours  = 16

	// A project with fewer than youngProject distinct tasks also borrows the verified
	// outcomes of similar tasks from the lendingProjects that were last worked on.
	youngProject    = 500
	lendingProjects = 3
)

// Suggest implements [routing.Suggester]. Verified outcomes come from every
// project. Other outcomes and all text come from the query's own alone.
func (b *Bank) Suggest(ctx context.Context, q routing.Query) (routing.Suggestion, error) {
	var s routing.Suggestion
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
	if err := b.estimate(ctx, q, near, &s); err != nil {
		return s, err
	}
	if q.Brief {
		return s, nil
	}
	own := slices.DeleteFunc(near, func(n neighbour) bool { return n.project != q.Project })
	err = eachLatest(ctx, b, own, b.opts.RetrievalK, func(t outline, similarity float64) {
		s.Neighbours = append(s.Neighbours, t.neighbour(similarity))
	})
	return s, err
}

// An outline is the part of a trajectory that a neighbour shows. A prompt waits
// for it, and a new process decodes it in half the time of the whole.
type outline struct {
	ID      string
	Task    string
	Origin  string
	Kind    trajectories.Kind
	Time    time.Time
	Phase   routing.Phase
	Route   routing.Route
	Verdict struct{ Outcome trajectories.Outcome }
}

func (t outline) neighbour(similarity float64) routing.Neighbour {
	return routing.Neighbour{
		Text:       t.Task,
		Similarity: similarity,
		Origin:     string(t.Kind),
		From:       t.Origin,
		Outcome:    t.Verdict.Outcome.String(),
		Phase:      t.Phase,
		Model:      t.Route.Model,
		Effort:     t.Route.Effort,
		ID:         t.ID,
		Time:       t.Time,
	}
}

// neighbourhood returns the attempts and commits that bear on a task, best first.
func (b *Bank) neighbourhood(ctx context.Context, q routing.Query, p *probe) ([]neighbour, error) {
	all, err := store.All(ctx, b.db, scanPartition, selectPartitions+`WHERE class IN (?, ?)`, classAttempt, classCommit)
	if err != nil {
		return nil, err
	}
	var near []neighbour
	for _, part := range worthSearching(all, q) {
		k := attemptNeighbours
		if part.class == classCommit {
			k = commitNeighbours
		}
		found, err := b.nearest(ctx, part, p, k)
		if err != nil {
			return nil, err
		}
		near = append(near, found...)
	}
	sortBySimilarity(near)
	return near, nil
}

// worthSearching picks the partitions of attempts and commits to search for a query.
func worthSearching(all []partition, q routing.Query) []partition {
	var own, others []partition
	young := true
	for _, part := range all {
		switch {
		case part.class == classCommit && q.Phase != "" && q.Brief: // commits only vote on a phase, or are shown
		case part.project == q.Project:
			own = append(own, part)
			young = young && (part.class != classAttempt || part.size < youngProject)
		case part.class == classAttempt:
			others = append(others, part)
		}
	}
	if !young {
		return own
	}
	slices.SortFunc(others, func(a, b partition) int { return cmp.Compare(b.newest, a.newest) })
	return append(own, others[:min(len(others), lendingProjects)]...)
}
