package reasoningbank

import (
	"slices"

	"example.com/router/store"
)

// Forget removes a trajectory or a lesson and what was learned from it, keeps it
// from being stored again, and reports whether there was one. Its bytes stay in
// the database's files until [Bank.Scrub].
func (tx *Tx) Forget(id string) (bool, error) {
	t, found, err := trajectoryRow(tx.ctx, tx, id)
	if err != nil {
		return false, err
	}
	if !found {
		return tx.removeLesson(id, true)
	}
	taught, err := tx.storedLessons(tx.bank.lessonsTaughtBy(&t))
	if err != nil {
		return false, err
	}
	if err := tx.replace(&t, nil); err != nil {
		return false, err
	}
	if err := tx.unlearnPhases(); err != nil {
		return false, err
	}
	standing, err := tx.storedLessons(taught)
	if err != nil {
		return false, err
	}
	// A lesson that falls with it is forgotten too, which tells a team bank to drop it.
	for _, gone := range append(taught, id) {
		if slices.Contains(standing, gone) {
			continue
		}
		if err := tx.markForgotten(t.value.Project, gone); err != nil {
			return false, err
		}
	}
	return true, nil
}

// Remove is like [Tx.Forget], but the record may be stored again.
func (tx *Tx) Remove(id string) (bool, error) {
	t, found, err := trajectoryRow(tx.ctx, tx, id)
	if err != nil {
		return false, err
	}
	if !found {
		return tx.removeLesson(id, false)
	}
	return true, tx.replace(&t, nil)
}

// lessonsTaughtBy returns the IDs of the lessons that may rest on a trajectory.
func (b *Bank) lessonsTaughtBy(t *trajectoryRecord) []string {
	ids := []string{b.insightID(&t.value)}
	for _, s := range sortedSubjects(findings(&t.value, 0)) {
		ids = append(ids, b.LessonID(s.lesson(nil)))
	}
	return ids
}

// storedLessons returns those of the IDs that a lesson has.
func (tx *Tx) storedLessons(ids []string) ([]string, error) {
	var stored []string
	for _, id := range ids {
		found, err := store.All(tx.ctx, tx, store.Column[string], `SELECT id FROM lessons WHERE id = ?`, id)
		if err != nil {
			return nil, err
		}
		stored = append(stored, found...)
	}
	return stored, nil
}

// removeLesson removes a lesson, if there is one, and may give it a tombstone.
func (tx *Tx) removeLesson(id string, forget bool) (bool, error) {
	l, found, err := lessonRow(tx.ctx, tx, id)
	if err != nil || !found {
		return false, err
	}
	if err := tx.replaceLesson(&l, nil); err != nil || !forget {
		return true, err
	}
	return true, tx.markForgotten(l.value.Project, id)
}
