package reasoningbank

import (
	"context"

	"example.com/router/store"
)

// LatestSession returns the user's own session that last did something in a
// project, or "" if there is none.
func (b *Bank) LatestSession(ctx context.Context, project string) (string, error) {
	id, _, err := store.First(ctx, b.db, store.Column[string], `SELECT session FROM trajectories
		WHERE project = ? AND session IS NOT NULL AND body ->> 'origin' IS NULL`+newestFirst+` LIMIT 1`, project)
	return id, err
}
