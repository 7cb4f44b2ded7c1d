package reasoningbank

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"iter"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// A Change is the present state of one record. Just one of its last three fields
// is set.
type Change struct {
	Revision   int64
	Trajectory *trajectories.Trajectory
	Lesson     *trajectories.Lesson
	Forgotten  string // an ID
}

// Changes yields, in order, every record of a project that has changed since a
// revision; of every project if project is empty. Revisions ascend in the order
// of commits, so a reader that keeps the last one it saw misses nothing. The
// bank may be used, and written, while the sequence runs. It ends after an error.
func (b *Bank) Changes(ctx context.Context, project string, since int64) iter.Seq2[Change, error] {
	// The + keeps SQLite from choosing the project's index and sorting it.
	const (
		page  = 500
		where = ` WHERE revision > ?1 AND (?2 = '' OR +project = ?2) `
		query = `SELECT revision, 'trajectory', body FROM trajectories` + where +
			`UNION ALL SELECT revision, 'lesson', body FROM lessons` + where +
			`UNION ALL SELECT revision, 'tombstone', id FROM tombstones` + where + `ORDER BY 1 LIMIT ?3`
	)
	return func(yield func(Change, error) bool) {
		for after := since; ; {
			changes, err := store.All(ctx, b.db, scanChange, query, after, project, page)
			if err != nil {
				yield(Change{}, err)
				return
			}
			for _, change := range changes {
				after = change.Revision
				if !yield(change, nil) {
					return
				}
			}
			if len(changes) < page {
				return
			}
		}
	}
}

func scanChange(rows *sql.Rows) (c Change, err error) {
	var table string
	var body sql.RawBytes
	if err := rows.Scan(&c.Revision, &table, &body); err != nil {
		return c, err
	}
	switch table {
	case "trajectory":
		err = json.Unmarshal(body, &c.Trajectory)
	case "lesson":
		err = json.Unmarshal(body, &c.Lesson)
	default:
		c.Forgotten = string(body)
	}
	if err != nil {
		return c, fmt.Errorf("%w: row %d: %w", store.ErrDamaged, c.Revision, err)
	}
	return c, nil
}
