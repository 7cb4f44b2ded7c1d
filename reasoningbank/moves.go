package reasoningbank

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/router/store"
	"example.com/router/trajectories/project"
)

const (
	movesState = "moves"
	// maxDepartures is how many former roots are remembered.
	maxDepartures = 100
)

// moves is what the bank remembers of renamed projects. Most banks have none.
type moves struct {
	Keys       map[string]string `json:"keys"`       // by project; see [Bank.ProjectKey]
	Departures []departure       `json:"departures"` // oldest first
}

// A departure says that a project was at another root until some time.
type departure struct {
	Project string    `json:"project"`
	Root    string    `json:"root"`
	Until   time.Time `json:"until"`
}

func (m *moves) MarshalBinary() ([]byte, error) { return json.Marshal(m) }

func (m *moves) UnmarshalBinary(data []byte) error { return json.Unmarshal(data, m) }

// loadMoves refreshes the bank's copy of the moves.
func (b *Bank) loadMoves(ctx context.Context, q store.Querier) error {
	m, err := loadState[moves](ctx, q, movesState)
	if err != nil {
		return err
	}
	b.moves.Store(m)
	return nil
}

// ProjectKey returns what stands for a project in IDs and digests, which must not
// change when the project is renamed. It is the project's first root, with a
// number added if another project was there before.
func (b *Bank) ProjectKey(root string) string { return b.moves.Load().key(root) }

func (m *moves) key(root string) string {
	if key, ok := m.Keys[root]; ok {
		return key
	}
	taken := slices.Collect(maps.Values(m.Keys))
	key := root
	for n := 2; slices.Contains(taken, key); n++ {
		key = fmt.Sprint(root, "#", n)
	}
	return key
}

// ProjectAt returns the present name of the project that was at root at some time.
func (b *Bank) ProjectAt(root string, at time.Time) string {
	for _, d := range b.moves.Load().Departures {
		if d.Root == root && at.Before(d.Until) {
			return d.Project
		}
	}
	return root
}

// FormerRoots returns the other paths at which a project's repository has been.
func (b *Bank) FormerRoots(root string) []string {
	var former []string
	for _, d := range b.moves.Load().Departures {
		if d.Project == root && d.Root != root && !slices.Contains(former, d.Root) {
			former = append(former, d.Root)
		}
	}
	return former
}

// setAside frees a root whose repository has left, by adding the date to its project's name.
func (tx *Tx) setAside(root string) error {
	dated := root + "@" + tx.bank.opts.Now().Format(time.DateOnly)
	name := dated
	for n := 2; ; n++ {
		_, taken, err := loadRepository(tx.ctx, tx, name)
		if err != nil {
			return err
		}
		if !taken {
			return tx.renameProject(root, name)
		}
		name = fmt.Sprint(dated, ".", n)
	}
}

// renameProject gives a project a name that has no records. Besides the records, it
// reaches every table with a column called project, and every state whose name ends
// in a colon and the project. IDs and revisions stay as they are.
func (tx *Tx) renameProject(from, to string) error {
	if err := tx.noteMove(from, to); err != nil {
		return err
	}
	quoted, err := json.Marshal(to) // as the rest of a body is encoded
	if err != nil {
		return err
	}
	for _, statement := range []string{
		`UPDATE trajectories SET project = ?2, body = json_set(body, '$.project', json(?3)) WHERE project = ?1`,
		`UPDATE lessons SET project = ?2, body = json_set(body, '$.project', json(?3)) WHERE project = ?1`,
		`UPDATE lessons SET body = json_set(body, '$.origin', json(?3)) WHERE body ->> 'origin' = ?1`,
		`UPDATE OR REPLACE state SET name = substr(name, 1, length(name) - length(?1)) || ?2
			WHERE substr(name, -length(?1) - 1) = ':' || ?1`,
	} {
		if err := tx.exec(statement, from, to, string(quoted)); err != nil {
			return err
		}
	}
	tables, err := store.All(tx.ctx, tx, store.Column[string], `SELECT t.name
		FROM sqlite_schema AS t, pragma_table_info(t.name) AS c WHERE t.type = 'table' AND c.name = 'project'`)
	if err != nil {
		return err
	}
	for _, table := range tables {
		if err := tx.exec(`UPDATE OR REPLACE `+table+` SET project = ?2 WHERE project = ?1`, from, to); err != nil {
			return err
		}
	}
	return nil
}

// noteMove carries a project's key over to its new name, and remembers the old one.
func (tx *Tx) noteMove(from, to string) error {
	m, err := editState[moves](tx, movesState)
	if err != nil {
		return err
	}
	until, err := tx.departureTime(from)
	if err != nil {
		return err
	}
	key := m.key(from)
	if m.Keys == nil {
		m.Keys = map[string]string{}
	}
	delete(m.Keys, from)
	m.Keys[to] = key

	for i := range m.Departures {
		if m.Departures[i].Project == from {
			m.Departures[i].Project = to
		}
	}
	m.Departures = append(m.Departures, departure{Project: to, Root: from, Until: until})
	m.Departures = m.Departures[max(0, len(m.Departures)-maxDepartures):]
	return nil
}

// departureTime estimates when the project of a root left it: after its last
// record, and no later than its successor arrived.
func (tx *Tx) departureTime(root string) (time.Time, error) {
	if isMissing(root) {
		return tx.bank.opts.Now().UTC(), nil
	}
	millis, _, err := store.First(tx.ctx, tx, store.Column[int64],
		`SELECT coalesce(max(time), 0) + 1 FROM trajectories WHERE project = ?`, root)
	afterLast := time.UnixMilli(millis).UTC()
	if arrived := project.Created(root); arrived.After(afterLast) {
		return arrived, err
	}
	return afterLast, err
}
