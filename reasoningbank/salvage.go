package reasoningbank

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// Salvaged counts what was saved from a damaged bank.
type Salvaged struct {
	Trajectories int `json:"trajectories"`
	Lessons      int `json:"lessons"`
}

// A sourceTable is where a salvaged row came from. Rows are restored in this order:
// tombstones before trajectories, so that no forgotten lesson is distilled again,
// and lessons last, so that they replace what is.
type sourceTable int

const (
	fromState sourceTable = iota
	fromTombstones
	fromTrajectories
	fromLessons
)

// A salvagedRow was found in a damaged database.
type salvagedRow struct {
	table    sourceTable
	revision int64
	id       string // or the name of a state
	project  string
	body     []byte
}

// Salvage stores in b, which is new, the trajectories, lessons and tombstones that
// can still be read in the damaged database at path, and what it knew of projects
// and of forgetting. All else is derived from them again.
func (b *Bank) Salvage(ctx context.Context, path string) (Salvaged, error) {
	var saved Salvaged
	latest := map[string]salvagedRow{}
	err := store.Salvage(path, func(row store.Row) error {
		if r, ok := recognise(row); ok && r.revision > latest[r.id].revision {
			latest[r.id] = r
		}
		return ctx.Err()
	})
	if err != nil {
		return saved, err
	}
	rows := slices.SortedFunc(maps.Values(latest), func(a, b salvagedRow) int {
		return cmp.Or(cmp.Compare(a.table, b.table), cmp.Compare(a.revision, b.revision))
	})
	// The states have a transaction of their own, since IDs depend on the moves among them.
	states := slices.IndexFunc(rows, func(r salvagedRow) bool { return r.table != fromState })
	if states < 0 {
		states = len(rows)
	}
	const rowsPerTransaction = 2000
	batches := slices.AppendSeq([][]salvagedRow{rows[:states]}, slices.Chunk(rows[states:], rowsPerTransaction))
	for _, batch := range batches {
		err := b.Update(ctx, func(tx *Tx) error {
			for _, r := range batch {
				if err := tx.restore(r, &saved); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return saved, err
		}
	}
	return saved, nil
}

// recognise tells the table of a row by its shape.
func recognise(row store.Row) (salvagedRow, bool) {
	const stateColumns, tombstoneColumns, recordColumns = 2, 4, 8
	text := func(column int) string {
		s, _ := row.Values[column].(string)
		return s
	}
	switch n := len(row.Values); {
	case n == stateColumns:
		value, _ := row.Values[1].([]byte)
		r := salvagedRow{table: fromState, revision: row.ID, id: text(0), body: slices.Clone(value)}
		return r, isSoundState(r.id, r.body)
	case n != tombstoneColumns && n != recordColumns, row.Values[0] != nil, text(1) == "":
		return salvagedRow{}, false
	case n == tombstoneColumns:
		_, dated := row.Values[3].(int64)
		return salvagedRow{table: fromTombstones, revision: row.ID, id: text(1), project: text(2)}, dated
	}
	r := salvagedRow{table: fromLessons, revision: row.ID, id: text(1), project: text(2), body: []byte(text(7))}
	if isKind(trajectories.Kind(text(3))) {
		r.table = fromTrajectories
	}
	return r, len(r.body) > 0
}

// isSoundState reports whether a state is one that cannot be derived again, and can be decoded.
func isSoundState(name string, value []byte) bool {
	switch {
	case name == movesState:
		return json.Unmarshal(value, new(moves)) == nil
	case name == erasuresState:
		return json.Unmarshal(value, new(erasures)) == nil
	case strings.HasPrefix(name, repositoryState):
		return json.Unmarshal(value, new(repository)) == nil
	}
	return false
}

// restore stores a salvaged row, unless it turns out to be damaged itself.
func (tx *Tx) restore(r salvagedRow, saved *Salvaged) error {
	var t trajectories.Trajectory
	var l trajectories.Lesson
	var err error
	switch {
	case r.table == fromState:
		err = tx.SetState(r.id, r.body)
	case r.table == fromTombstones:
		err = tx.markForgotten(r.project, r.id)
	case r.table == fromTrajectories && json.Unmarshal(r.body, &t) == nil && t.ID == r.id && check(t) == nil:
		saved.Trajectories++
		_, err = tx.put(nil, renew(t))
	case r.table == fromLessons && json.Unmarshal(r.body, &l) == nil && l.ID == r.id && checkLesson(l) == nil:
		saved.Lessons++
		_, err = tx.Remember(l)
	}
	return err
}
