package swarm

import (
	"context"
	"database/sql"
	"encoding/json"
	"math"
	"time"

	"example.com/router/store"
)

// Forget deletes all that was said or begun in a project's swarm before a time.
// An empty project is every one, and the zero time is any.
func Forget(ctx context.Context, db *store.DB, project string, before time.Time) error {
	limit := int64(math.MaxInt64)
	if !before.IsZero() {
		limit = before.Unix()
	}
	return deleteWhere(ctx, db, `?1 IN ('', project) AND
		coalesce(unixepoch(coalesce(body ->> 'timestamp', body ->> 'deadline', body ->> 'lastSeen')), 0) < ?2`, project, limit)
}

// ForgetIDs deletes the patterns, votes, handoffs and messages with these ids,
// and the messages and events that are about them.
func ForgetIDs(ctx context.Context, db *store.DB, ids ...string) error {
	list, err := json.Marshal(ids)
	if err != nil {
		return err
	}
	return deleteWhere(ctx, db, `EXISTS (SELECT 1 FROM json_each(?1) WHERE value IN
		(body ->> 'subject', body ->> 'id', body ->> 'handoffId', body ->> 'broadcastId', body ->> 'consensusId'))`, string(list))
}

// deleteWhere deletes from every table. It first adds an event that nobody sees,
// which keeps the highest seq from being used again.
func deleteWhere(ctx context.Context, db *store.DB, where string, args ...any) error {
	return db.Write(ctx, func(tx *sql.Tx) error {
		if _, err := tx.ExecContext(ctx, "INSERT INTO swarm_events (project, expires, body) VALUES ('', 0, '{}')"); err != nil {
			return err
		}
		for _, table := range tables {
			if _, err := tx.ExecContext(ctx, "DELETE FROM "+table+" WHERE project != '' AND "+where, args...); err != nil {
				return err
			}
		}
		return nil
	})
}
