package reasoningbank

import (
	"context"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// learnPhase moves the evidence on phases from was to now, either of which may
// be nil. Both are trajectories of t, whose votes it may replace.
func (tx *Tx) learnPhase(t *text, was, now *trajectories.Trajectory) error {
	if now != nil && now.PhaseSource.Votes() {
		t.votes = []byte(now.Phase)
	}
	return nil
}

// guessPhase reads the phase of a task from its text and its neighbours.
func (b *Bank) guessPhase(ctx context.Context, q routing.Query, near []neighbour) (routing.Guess, error) {
	if len(near) == 0 || near[0].similarity < 0.6 {
		return routing.Guess{}, nil
	}
	return routing.Guess{Phase: routing.Phase(near[0].votes), Confidence: near[0].similarity, Reason: "like a past task"}, nil
}
