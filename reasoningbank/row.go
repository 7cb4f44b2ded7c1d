package reasoningbank

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// A row is a stored trajectory or lesson.
type row[T any] struct {
	revision int64
	text     int64  // the id of its text
	body     string // value, as JSON
	value    T
}

type trajectoryRecord = row[trajectories.Trajectory]

const (
	selectTrajectories = `SELECT revision, text, body FROM trajectories `
	selectLessons      = `SELECT revision, text, body FROM lessons `
)

// scan reads all of a row but its value.
func (r *row[T]) scan(rows *sql.Rows) error { return rows.Scan(&r.revision, &r.text, &r.body) }

// decode makes the value of the body.
func (r *row[T]) decode() error {
	if err := json.Unmarshal([]byte(r.body), &r.value); err != nil {
		return fmt.Errorf("%w: row %d: %w", store.ErrDamaged, r.revision, err)
	}
	return nil
}

func scanRow[T any](rows *sql.Rows) (r row[T], err error) {
	if err := r.scan(rows); err != nil {
		return r, err
	}
	err = r.decode()
	return r, err
}

// checkRow returns a function that scans a row only for its error.
func checkRow[T any](scan store.Scanner[T]) func(*sql.Rows) error {
	return func(rows *sql.Rows) error {
		_, err := scan(rows)
		return err
	}
}

func scanTrajectory(rows *sql.Rows) (trajectoryRecord, error) {
	return scanRow[trajectories.Trajectory](rows)
}

func scanLesson(rows *sql.Rows) (row[trajectories.Lesson], error) {
	return scanRow[trajectories.Lesson](rows)
}

func trajectoryRow(ctx context.Context, q store.Querier, id string) (trajectoryRecord, bool, error) {
	return store.First(ctx, q, scanTrajectory, selectTrajectories+`WHERE id = ?`, id)
}

// values returns the records in the rows that a query gave, and its error.
func values[T any](rows []row[T], err error) ([]T, error) {
	all := make([]T, len(rows))
	for i, r := range rows {
		all[i] = r.value
	}
	return all, err
}

// WriteCounts says what storing some records did.
type WriteCounts struct {
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	Forgotten int `json:"forgotten"` // left out, because the user had them forgotten
}

// Add returns the sum of c and other.
func (c WriteCounts) Add(other WriteCounts) WriteCounts {
	c.Added += other.Added
	c.Updated += other.Updated
	c.Unchanged += other.Unchanged
	c.Forgotten += other.Forgotten
	return c
}

// each stores records one by one and sums up what that did.
func each[T any](records []T, put func(T) (WriteCounts, error)) (WriteCounts, error) {
	var sum WriteCounts
	for _, record := range records {
		counts, err := put(record)
		if err != nil {
			return WriteCounts{}, err
		}
		sum = sum.Add(counts)
	}
	return sum, nil
}
