package reasoningbank

import (
	"context"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// learnRoute moves the evidence on routes from was to now, either of which may
// be nil. Both are trajectories of t, whose tally it may replace.
func (tx *Tx) learnRoute(t *text, was, now *trajectories.Trajectory) error {
	return nil
}

// estimate predicts an attempt at a task on each of the query's routes.
func (b *Bank) estimate(ctx context.Context, q routing.Query, phase routing.Phase, near []neighbour) ([]routing.Estimate, error) {
	return nil, nil
}
