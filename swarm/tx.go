package swarm

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"time"

	"example.com/router/store"
)

var tables = []string{"swarm_agents", "swarm_messages", "swarm_records", "swarm_events"}

// A view reads one project's rows as they stand at one moment.
type view struct {
	ctx     context.Context
	db      store.Querier
	project string
	now     time.Time
}

func (s *Swarm) view(ctx context.Context) view {
	return view{ctx: ctx, db: s.db, project: s.project, now: s.now().UTC().Truncate(time.Millisecond)}
}

// unexpired is the condition that every query starts from. Rows are invisible
// from the moment that they expire, whenever the sweep gets to them.
const unexpired = "project = ?1 AND expires > ?2"

// bind puts the project and the time before a statement's own arguments, which
// are thus numbered from ?3.
func (v view) bind(args []any) []any {
	return append([]any{v.project, v.now.UnixMilli()}, args...)
}

// query decodes the one column of each row from JSON. The result is never nil.
func query[T any](v view, stmt string, args ...any) ([]T, error) {
	all, err := store.All(v.ctx, v.db, func(rows *sql.Rows) (item T, err error) {
		body, err := store.Column[sql.RawBytes](rows)
		if err == nil {
			err = json.Unmarshal(body, &item)
		}
		return item, err
	}, stmt, v.bind(args)...)
	if err != nil {
		return nil, fmt.Errorf("read swarm: %w", err)
	}
	return all, nil
}

// A tx is a view that holds the write lock.
type tx struct {
	view
	sql *store.Tx
	me  *Agent // who is acting, if anyone; saved at the end
	seq int64  // of the latest event that it logged

	sweepDue bool
}

func (t *tx) exec(stmt string, args ...any) (sql.Result, error) {
	result, err := t.sql.Exec(stmt, t.bind(args)...)
	if err != nil {
		return nil, fmt.Errorf("write swarm: %w", err)
	}
	return result, nil
}

// put runs a statement whose ?3 is value as JSON.
func (t *tx) put(stmt string, value any, args ...any) (sql.Result, error) {
	body, err := json.Marshal(value)
	if err != nil {
		return nil, fmt.Errorf("write swarm: %w", err)
	}
	return t.exec(stmt, append([]any{string(body)}, args...)...)
}

// after returns the stored form of the time d from now.
func (v view) after(d time.Duration) int64 { return v.now.Add(d).UnixMilli() }

// write runs do in a transaction. Overdue votes are closed first, while the
// agents' rows still say who was live at the deadline.
func (s *Swarm) write(ctx context.Context, do func(*tx) error) error {
	return s.db.Update(ctx, func(sqlTx *store.Tx) error {
		t := &tx{view: s.view(context.WithoutCancel(ctx)), sql: sqlTx}
		t.db = sqlTx
		if err := t.closeOverdue(); err != nil {
			return err
		}
		if err := do(t); err != nil {
			return err
		}
		return t.sweep()
	})
}

// act runs do in a transaction on the member's behalf. If it fails, nothing has
// changed and the result is the zero value.
func act[T any](ctx context.Context, m *Member, do func(*tx) (T, error)) (T, error) {
	var result, zero T
	err := m.swarm.write(ctx, func(t *tx) (err error) {
		if t.me, err = t.enter(m.name, m.host); err != nil {
			return err
		}
		if result, err = do(t); err != nil {
			return err
		}
		return t.saveAgent(t.me)
	})
	if err != nil {
		return zero, err
	}
	return result, nil
}

// sweep deletes the expired rows of every project, and events beyond the cap.
// It scans, so it runs only when an agent registers and every sweepEvery events.
// Either has just logged an event, which stays, so a seq is never used twice.
func (t *tx) sweep() error {
	if !t.sweepDue {
		return nil
	}
	for _, table := range tables {
		if _, err := t.exec("DELETE FROM " + table + " WHERE expires <= ?2"); err != nil {
			return err
		}
	}
	_, err := t.exec("DELETE FROM swarm_events WHERE seq <= ?3", t.seq-MaxEvents)
	return err
}
