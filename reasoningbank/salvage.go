package reasoningbank

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// Salvaged counts what was saved from a damaged bank.
type Salvaged struct {
	Trajectories int `json:"trajectories"`
	Lessons      int `json:"lessons"`
}

// A relic is a record that was found in a damaged database.
type relic struct {
	revision    int64
	id, project string
	body        string // empty for a tombstone
	lesson      bool
}

// Salvage stores in b the trajectories, lessons and tombstones that can still be
// read in the damaged database at path. All else is derived from them again.
func (b *Bank) Salvage(ctx context.Context, path string) (saved Salvaged, err error) {
	latest := map[string]relic{}
	err = store.Salvage(path, func(row store.Row) error {
		if r, ok := relicOf(row); ok && r.revision > latest[r.id].revision {
			latest[r.id] = r
		}
		return ctx.Err()
	})
	if err != nil {
		return saved, err
	}
	// Tombstones go first, so that no forgotten lesson is distilled again, and
	// lessons last, so that they replace what is.
	relics := slices.SortedFunc(maps.Values(latest), func(a, b relic) int {
		return cmp.Or(cmp.Compare(a.stage(), b.stage()), cmp.Compare(a.revision, b.revision))
	})
	const batch = 2000
	for some := range slices.Chunk(relics, batch) {
		err := b.Update(ctx, func(tx *Tx) error {
			for _, r := range some {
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

func (r relic) stage() int {
	switch {
	case r.body == "":
		return 0
	case r.lesson:
		return 2
	}
	return 1
}

// relicOf recognises a row of the trajectories, the lessons or the tombstones.
func relicOf(row store.Row) (r relic, ok bool) {
	const tombstoneColumns, recordColumns = 4, 8
	text := func(i int) string { s, _ := row.Values[i].(string); return s }
	if n := len(row.Values); n != tombstoneColumns && n != recordColumns || row.Values[0] != nil || text(1) == "" {
		return r, false
	}
	r = relic{revision: row.ID, id: text(1), project: text(2)}
	if len(row.Values) == tombstoneColumns {
		_, dated := row.Values[3].(int64)
		return r, dated
	}
	r.body, r.lesson = text(7), check(trajectories.Trajectory{Kind: trajectories.Kind(text(3))}) != nil
	return r, r.body != ""
}

// restore stores a relic, unless it turns out to be damaged itself.
func (tx *Tx) restore(r relic, saved *Salvaged) error {
	var t trajectories.Trajectory
	var l trajectories.Lesson
	var err error
	switch {
	case r.body == "":
		err = tx.Bury(r.project, r.id)
	case r.lesson && json.Unmarshal([]byte(r.body), &l) == nil && l.ID == r.id && l.Text != "" && l.Kind != "":
		saved.Lessons++
		_, err = tx.Remember(l)
	case !r.lesson && json.Unmarshal([]byte(r.body), &t) == nil && t.ID == r.id && check(t) == nil:
		saved.Trajectories++
		_, err = tx.Record(t)
	}
	return err
}
