package reasoningbank

import (
	"context"
	"time"

	"example.com/router/store"
	"example.com/router/trajectories"
)

const (
	addTouch    = `INSERT OR IGNORE INTO touches VALUES (?, ?, ?)`
	removeTouch = `DELETE FROM touches WHERE file = ? AND time = ? AND revision = ?`

	// These keep the touches of the two tables apart.
	touchedByTrajectory = "trajectory"
	touchedByLesson     = "lesson"

	whereTouching = `WHERE revision IN (SELECT revision FROM touches WHERE file = ? ORDER BY time DESC LIMIT ?)
		ORDER BY time DESC, revision DESC`
)

func (tx *Tx) touch(statement, by, project string, paths []string, at time.Time, revision int64) error {
	key := tx.bank.ProjectKey(project)
	for _, path := range paths {
		if err := tx.exec(statement, digest(by, key, path), at.UnixMilli(), revision); err != nil {
			return err
		}
	}
	return nil
}

func paths(t *trajectories.Trajectory) []string {
	all := make([]string, len(t.Steps.Files))
	for i, file := range t.Steps.Files {
		all[i] = file.Path
	}
	return all
}

// Touching returns the latest trajectories that changed a file, newest first.
// The path is from the project's root.
func (b *Bank) Touching(ctx context.Context, project, path string, limit int) ([]trajectories.Trajectory, error) {
	file := digest(touchedByTrajectory, b.ProjectKey(project), path)
	return values(store.All(ctx, b.db, scanTrajectory, selectTrajectories+whereTouching, file, limit))
}

// LessonsOn returns the latest lessons that name a file, newest first.
func (b *Bank) LessonsOn(ctx context.Context, project, path string, limit int) ([]trajectories.Lesson, error) {
	file := digest(touchedByLesson, b.ProjectKey(project), path)
	return values(store.All(ctx, b.db, scanLesson, selectLessons+whereTouching, file, limit))
}
