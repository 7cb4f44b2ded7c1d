package reasoningbank

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/router/store"
	"example.com/router/trajectories"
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
	// An error may have come after the commit, from a vector file.
	if err := errors.Join(err, b.Scrub(ctx)); err != nil {
		return 0, err
	}
	return forgotten, nil
}

// Forgotten counts the records that were forgotten.
type Forgotten struct {
	Trajectories int `json:"trajectories"`
	Lessons      int `json:"lessons"`
}

// Count returns how many records [Bank.ForgetAll] would forget.
func (b *Bank) Count(ctx context.Context, project string, before time.Time) (n Forgotten, err error) {
	where, args := Filter{Project: project, Before: before}.where("", "")
	if n.Lessons, _, err = store.First(ctx, b.db, store.Column[int], `SELECT count(*) FROM lessons `+where, args...); err != nil {
		return n, err
	}
	n.Trajectories, _, err = store.First(ctx, b.db, store.Column[int], `SELECT count(*) FROM trajectories `+where, args...)
	return n, err
}

// ForgetAll is like [Bank.Forget] for the records of a project, or of all if that
// is empty, that are older than a time, or of any age if that is zero. It works in
// short transactions, so an error may leave part of it to be done again.
func (b *Bank) ForgetAll(ctx context.Context, project string, before time.Time) (n Forgotten, err error) {
	where, args := Filter{Project: project, Before: before}.where("", "")
	if project == "" {
		where += ` AND ` + everyProject
	}
	// Lessons go first, or each would be revised as its trajectories went.
	if n.Lessons, err = b.drain(ctx, (*Tx).Forget, `SELECT id FROM lessons `+where+` LIMIT ?`, args...); err != nil {
		return n, err
	}
	if n.Trajectories, err = b.drain(ctx, (*Tx).Forget, `SELECT id FROM trajectories `+where+` LIMIT ?`, args...); err != nil {
		return n, err
	}
	return n, b.Scrub(ctx)
}

// Scrub leaves no copy of a removed record in the database's files. It rewrites
// the whole database, so call it once after a run of [Tx.Forget] or [Tx.Remove].
func (b *Bank) Scrub(ctx context.Context) error {
	if err := b.Update(ctx, (*Tx).dropCopiedCues); err != nil {
		return err
	}
	if err := b.db.Scrub(ctx); err != nil {
		return fmt.Errorf("wipe the bytes of what is forgotten, which the next forgetting will also do: %w", store.Classify(err))
	}
	return nil
}

// dropCopiedCues takes out of each transferred lesson any words of a task that
// its original no longer holds. The lesson itself is the other project's now.
func (tx *Tx) dropCopiedCues() error {
	copies, err := store.All(tx.ctx, tx, scanLesson, selectLessons+`WHERE `+everyProject+` AND kind IN (?, ?, ?) AND json_extract(body, '$.origin') IS NOT NULL`,
		trajectories.LessonFix, trajectories.LessonPitfall, trajectories.LessonInsight)
	if err != nil {
		return err
	}
	for _, old := range copies {
		l := old.value
		if !isTransferred(l) || l.Cue == "" {
			continue
		}
		original, _, err := tx.Lesson(tx.bank.LessonID(trajectories.Lesson{Project: l.Origin, Kind: l.Kind, Key: l.Key}))
		if err == nil && original.Cue != l.Cue {
			l.Cue = ""
			err = tx.replaceLesson(&old, &l)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Forget removes a trajectory or a lesson and what was learned from it, keeps it
// from being stored again, and reports whether there was one.
func (tx *Tx) Forget(id string) (bool, error) { return tx.remove(id, true) }

// Remove is like [Tx.Forget], but the record may be stored again.
func (tx *Tx) Remove(id string) (bool, error) { return tx.remove(id, false) }

func (tx *Tx) remove(id string, forget bool) (bool, error) {
	t, found, err := trajectoryRow(tx.ctx, tx, id)
	switch {
	case err != nil:
		return false, err
	case !found:
		return tx.removeLesson(id, forget)
	case !forget:
		return true, tx.replace(&t, nil)
	}
	// A lesson that falls with it is forgotten too, which tells a team bank to drop it.
	taught := []string{tx.bank.insightID(&t.value)}
	for _, s := range sortedSubjects(findings(&t.value, 0)) {
		taught = append(taught, tx.bank.LessonID(s.lesson(nil)))
	}
	stood, err := tx.storedLessons(taught)
	if err := errors.Join(err, tx.replace(&t, nil)); err != nil {
		return false, err
	}
	stand, err := tx.storedLessons(stood)
	for _, gone := range append(stood, id) {
		if !slices.Contains(stand, gone) {
			err = errors.Join(err, tx.Bury(t.value.Project, gone))
		}
	}
	return true, err
}

// storedLessons returns those of the IDs that a lesson has.
func (tx *Tx) storedLessons(ids []string) (stored []string, err error) {
	for _, id := range ids {
		found, err := store.All(tx.ctx, tx, store.Column[string], `SELECT id FROM lessons WHERE id = ?`, id)
		if err != nil {
			return nil, err
		}
		stored = append(stored, found...)
	}
	return stored, nil
}

func (tx *Tx) removeLesson(id string, forget bool) (bool, error) {
	l, found, err := lessonRow(tx.ctx, tx, id)
	if err != nil || !found {
		return false, err
	}
	if err := tx.replaceLesson(&l, nil); err != nil || !forget {
		return true, err
	}
	return true, tx.Bury(l.value.Project, id)
}

// Bury keeps an ID from being stored, without looking for a record that has it.
func (tx *Tx) Bury(project, id string) error {
	return tx.bury(Tombstone{id, project, tx.bank.opts.Now()})
}

// A Tombstone is all that is kept of a forgotten record.
type Tombstone struct {
	ID      string    `json:"id"`
	Project string    `json:"project"`
	Time    time.Time `json:"time"` // when it was forgotten
}

func (tx *Tx) bury(t Tombstone) error {
	revision, err := tx.nextRevision()
	if err != nil {
		return err
	}
	return tx.exec(`INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?, ?)`, revision, t.ID, t.Project, t.Time.UnixMilli())
}

// Revive lets a forgotten ID be stored again.
func (tx *Tx) Revive(id string) error { return tx.exec(`DELETE FROM tombstones WHERE id = ?`, id) }

// Forgotten reports whether the user has had the record with an ID forgotten.
func (tx *Tx) Forgotten(id string) (bool, error) {
	_, gone, err := tx.tombstone(id)
	return gone, err
}

// tombstone returns when an ID was forgotten, and whether it was.
func (tx *Tx) tombstone(id string) (time.Time, bool, error) {
	millis, gone, err := store.First(tx.ctx, tx, store.Column[int64], `SELECT time FROM tombstones WHERE id = ?`, id)
	return time.UnixMilli(millis), gone, err
}
