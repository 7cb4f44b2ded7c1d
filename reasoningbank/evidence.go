package reasoningbank

import (
	"context"
	"fmt"
	"reflect"

	"example.com/router/reasoningbank/estimate"
	"example.com/router/routing"
	"example.com/router/store"
	"example.com/router/trajectories"
)

// poolState names the evidence on routes that is pooled over all projects.
const poolState = "routes"

// learnRoute moves the evidence on routes from was to now, either of which may
// be nil. Both are trajectories of t, whose tally it may replace.
func (tx *Tx) learnRoute(t *text, was, now *trajectories.Trajectory) error {
	from, to := attemptAt(t, was), attemptAt(t, now)
	if reflect.DeepEqual(from, to) {
		return nil
	}
	pool, err := editState[estimate.Pool](tx, poolState)
	if err != nil {
		return err
	}
	tally, err := tallyOf(t)
	if err != nil {
		return err
	}
	if from != nil {
		pool.Remove(&tally, *from)
	}
	if to != nil {
		pool.Add(&tally, *to)
	}
	t.tally, err = tally.MarshalBinary()
	return err
}

// attemptAt returns what a trajectory says of its route, or nil if it says
// nothing: git shows what was done, but not by which model.
func attemptAt(task *text, t *trajectories.Trajectory) *estimate.Attempt {
	if t == nil || !t.Kind.IsAttempt() || t.Route.Model == "" {
		return nil
	}
	return &estimate.Attempt{
		Task: task.text, Phase: t.Phase, Route: t.Route, Failed: t.Failed,
		Outcome: t.Verdict.Outcome, Cost: t.Cost, Context: t.Context,
	}
}

func tallyOf(t *text) (tally estimate.Tally, err error) {
	if err := tally.UnmarshalBinary(t.tally); err != nil {
		return tally, fmt.Errorf("%w: text %d: %w", store.ErrDamaged, t.id, err)
	}
	return tally, nil
}

// estimate predicts an attempt at a task on each of the query's routes.
func (b *Bank) estimate(ctx context.Context, q routing.Query, phase routing.Phase, near []neighbour) ([]routing.Estimate, routing.Support, error) {
	if len(q.Routes) == 0 {
		return nil, routing.Support{}, nil
	}
	pool, err := loadState[estimate.Pool](ctx, b.db, poolState)
	if err != nil {
		return nil, routing.Support{}, err
	}
	var tallies []estimate.Neighbour
	for _, n := range near {
		if n.similarity <= estimate.Unrelated || n.tally == nil {
			continue
		}
		tally, err := tallyOf(&n.text)
		if err != nil {
			return nil, routing.Support{}, err
		}
		tallies = append(tallies, estimate.Neighbour{Similarity: n.similarity, SameProject: n.project == q.Project, Tally: tally})
	}
	estimates, support := pool.Estimate(q, phase, tallies)
	return estimates, support, nil
}
