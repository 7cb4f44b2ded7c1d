package reasoningbank

import (
	"database/sql"
	"encoding/json"
	"fmt"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// A row is a stored trajectory or lesson.
type row[T any] struct {
	revision int64
	text     int64 // the id of its text
	body     string
	value    T
}

const (
	selectTrajectories = `SELECT revision, text, body FROM trajectories `
	selectLessons      = `SELECT revision, text, body FROM lessons `
)

func scanRow[T any](rows *sql.Rows) (r row[T], err error) {
	if err := rows.Scan(&r.revision, &r.text, &r.body); err != nil {
		return r, err
	}
	if err := json.Unmarshal([]byte(r.body), &r.value); err != nil {
		return r, fmt.Errorf("%w: row %d: %w", store.ErrDamaged, r.revision, err)
	}
	return r, nil
}

var (
	scanTrajectory = scanRow[trajectories.Trajectory]
	scanLesson     = scanRow[trajectories.Lesson]
)

func values[T any](rows []row[T], err error) ([]T, error) {
	all := make([]T, len(rows))
	for i, r := range rows {
		all[i] = r.value
	}
	return all, err
}

// A Tally counts what storing some records did.
type Tally struct {
	Added     int `json:"added"`
	Updated   int `json:"updated"`
	Unchanged int `json:"unchanged"`
	Forgotten int `json:"forgotten"` // left out, because the user had them forgotten
}

// Add returns the sum of t and u.
func (t Tally) Add(u Tally) Tally {
	return Tally{t.Added + u.Added, t.Updated + u.Updated, t.Unchanged + u.Unchanged, t.Forgotten + u.Forgotten}
}

// each stores records one by one and sums up what that did.
func each[T any](records []T, put func(T) (Tally, error)) (sum Tally, err error) {
	for _, record := range records {
		tally, err := put(record)
		if err != nil {
			return Tally{}, err
		}
		sum = sum.Add(tally)
	}
	return sum, nil
}
