package reasoningbank

import (
	"context"
	"strings"
	"time"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// A Filter selects trajectories or lessons. A zero field selects all.
type Filter struct {
	Project   string
	Kind      string // a trajectories.Kind or a trajectories.LessonKind
	Session   string // of trajectories
	Namespace string // of lessons
	Origin    string // exactly
	Since     time.Time
	Before    time.Time
	Limit     int
}

// where returns the filter as SQL, for a table whose own column is session or
// namespace.
func (f Filter) where(column, value string) (string, []any) {
	clauses, args := []string{"WHERE true"}, []any{}
	for _, c := range []struct {
		clause string
		arg    any
		set    bool
	}{
		{"project = ?", f.Project, f.Project != ""},
		{"kind = ?", f.Kind, f.Kind != ""},
		{column + " = ?", value, value != ""},
		{"body ->> 'origin' = ?", f.Origin, f.Origin != ""},
		{"time >= ?", f.Since.UnixMilli(), !f.Since.IsZero()},
		{"time < ?", f.Before.UnixMilli(), !f.Before.IsZero()},
	} {
		if c.set {
			clauses, args = append(clauses, c.clause), append(args, c.arg)
		}
	}
	return strings.Join(clauses, " AND "), args
}

const newestFirst = ` ORDER BY time DESC, revision DESC`

// limited adds the order and the limit to a WHERE clause and its arguments.
func (f Filter) limited(where string, args []any) (string, []any) {
	limit := f.Limit
	if limit <= 0 {
		limit = everyRow
	}
	return where + newestFirst + ` LIMIT ?`, append(args, limit)
}

// Trajectories returns those that a filter selects, newest first. To go through
// more than should be held in memory, use [Bank.Changes].
func (b *Bank) Trajectories(ctx context.Context, f Filter) ([]trajectories.Trajectory, error) {
	return f.trajectories(ctx, b.db)
}

// Trajectories is [Bank.Trajectories] within the transaction.
func (tx *Tx) Trajectories(f Filter) ([]trajectories.Trajectory, error) {
	return f.trajectories(tx.ctx, tx)
}

func (f Filter) trajectories(ctx context.Context, q store.Querier) ([]trajectories.Trajectory, error) {
	where, args := f.where("session", f.Session)
	if f.Project == "" && f.Session == "" && f.Limit > 0 {
		// Naming the projects lets SQLite take the newest of each from its index, and not sort them all.
		where += ` AND project IN (SELECT project FROM totals WHERE hour = -1 AND ? IN ('', kind))`
		args = append(args, f.Kind)
	}
	clauses, args := f.limited(where, args)
	return values(store.All(ctx, q, scanTrajectory, selectTrajectories+clauses, args...))
}

// Lessons returns those that a filter selects, newest first.
func (b *Bank) Lessons(ctx context.Context, f Filter) ([]trajectories.Lesson, error) {
	clauses, args := f.limited(f.where("namespace", f.Namespace))
	return values(store.All(ctx, b.db, scanLesson, selectLessons+clauses, args...))
}

// Repeats returns the latest trajectories of exactly this task, newest first.
func (b *Bank) Repeats(
	ctx context.Context, project string, kind trajectories.Kind, task string, limit int,
) ([]trajectories.Trajectory, error) {
	const whereText = `WHERE text = (SELECT id FROM texts WHERE digest = ?
		AND shelf = (SELECT stamp FROM shelves WHERE class = ? AND project = ?))`
	return values(store.All(ctx, b.db, scanTrajectory, selectTrajectories+whereText+newestFirst+` LIMIT ?`,
		digest(newProbe(task).text), classOf(kind), project, limit))
}

// Trajectory returns the trajectory with an ID, and whether there is one.
func (b *Bank) Trajectory(ctx context.Context, id string) (trajectories.Trajectory, bool, error) {
	r, ok, err := trajectoryRow(ctx, b.db, id)
	return r.value, ok, err
}

// Trajectory is [Bank.Trajectory] within the transaction.
func (tx *Tx) Trajectory(id string) (trajectories.Trajectory, bool, error) {
	r, ok, err := trajectoryRow(tx.ctx, tx, id)
	return r.value, ok, err
}

// Lesson returns the lesson with an ID, and whether there is one.
func (b *Bank) Lesson(ctx context.Context, id string) (trajectories.Lesson, bool, error) {
	r, ok, err := lessonRow(ctx, b.db, id)
	return r.value, ok, err
}

// Lesson is [Bank.Lesson] within the transaction.
func (tx *Tx) Lesson(id string) (trajectories.Lesson, bool, error) {
	r, ok, err := lessonRow(tx.ctx, tx, id)
	return r.value, ok, err
}
