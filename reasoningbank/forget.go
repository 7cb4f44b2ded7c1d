package reasoningbank

import (
	"context"
	"time"

	"example.com/router/store"
)

// Forget removes the trajectories and lessons with these IDs for good: from the
// rows, the vectors and the database's free pages and log. It returns how many
// there were.
func (b *Bank) Forget(ctx context.Context, ids ...string) (forgotten int, err error) {
	err = b.Update(ctx, func(tx *Tx) error {
		for _, id := range ids {
			found, err := tx.Forget(id)
			if err != nil {
				return err
			}
			if found {
				forgotten++
			}
		}
		return nil
	})
	if err != nil {
		return 0, err
	}
	return forgotten, b.db.Scrub(ctx)
}

// Forget removes a trajectory or a lesson and what was learned from it, keeps it
// from being stored again, and reports whether there was one.
func (tx *Tx) Forget(id string) (bool, error) {
	project, found, err := tx.remove(id)
	if err != nil || !found {
		return false, err
	}
	return true, tx.Bury(project, id)
}

// remove takes a trajectory or a lesson out, leaving no tombstone, and returns
// the project that it was of.
func (tx *Tx) remove(id string) (project string, found bool, err error) {
	t, found, err := trajectoryRow(tx.ctx, tx, id)
	if err != nil {
		return "", false, err
	} else if found {
		return t.value.Project, true, tx.replace(&t, nil, nil)
	}
	l, found, err := lessonRow(tx.ctx, tx, id)
	if err != nil || !found {
		return "", false, err
	}
	return l.value.Project, true, tx.replaceLesson(&l, nil)
}

// Bury keeps an ID from being stored, without looking for a record that has it.
func (tx *Tx) Bury(project, id string) error {
	revision, err := tx.nextRevision()
	if err != nil {
		return err
	}
	return tx.exec(`INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?, ?)`, revision, id, project, tx.bank.opts.Now().UnixMilli())
}

// Revive lets a forgotten ID be stored again.
func (tx *Tx) Revive(id string) error { return tx.exec(`DELETE FROM tombstones WHERE id = ?`, id) }

// tombstone returns when an ID was forgotten, and whether it was.
func (tx *Tx) tombstone(id string) (time.Time, bool, error) {
	millis, gone, err := store.First(tx.ctx, tx, store.Column[int64], `SELECT time FROM tombstones WHERE id = ?`, id)
	return time.UnixMilli(millis), gone, err
}
