package reasoningbank

import (
	"context"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// LatestAttempts returns the turns and sub-agent runs that were written last, in any
// project. Unlike [Bank.Trajectories] it sorts nothing, so it is quick in a large bank.
func (b *Bank) LatestAttempts(ctx context.Context, limit int) ([]trajectories.Trajectory, error) {
	const latest = `WHERE kind IN (?, ?) ORDER BY revision DESC LIMIT ?`
	return values(store.All(ctx, b.db, scanTrajectory, selectTrajectories+latest,
		trajectories.KindTurn, trajectories.KindAgent, limit))
}
