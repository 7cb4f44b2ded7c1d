package reasoningbank

import (
	"bufio"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"

	"example.com/router/reasoningbank/ledger"
	"example.com/router/store"
	"example.com/router/trajectories"
)

// An exportLine is one line of an export. Just one of its fields is set.
type exportLine struct {
	Forgotten  *Tombstone               `json:"forgotten"`
	Trajectory *trajectories.Trajectory `json:"trajectory"`
	Lesson     *trajectories.Lesson     `json:"lesson"`
	Bill       *ledger.Bill             `json:"bill"` // the requests of a task, or one of the router's own
}

// keys counts the fields that are set.
func (line exportLine) keys() int {
	n := 0
	for _, set := range []bool{line.Forgotten != nil, line.Trajectory != nil, line.Lesson != nil, line.Bill != nil} {
		if set {
			n++
		}
	}
	return n
}

// records returns 1 if the line is a trajectory or a lesson, and otherwise 0.
func (line exportLine) records() int {
	if line.Trajectory != nil || line.Lesson != nil {
		return 1
	}
	return 0
}

func (line exportLine) isExcludedBy(x Excluder) bool {
	switch {
	case x == nil:
		return false
	case line.Trajectory != nil:
		return x.ExcludesTrajectory(*line.Trajectory)
	case line.Lesson != nil:
		return x.ExcludesLesson(*line.Lesson)
	case line.Bill != nil:
		return x.ExcludesProject(line.Bill.Project)
	}
	return x.ExcludesProject(line.Forgotten.Project)
}

// ExportOptions tunes [Bank.Export].
type ExportOptions struct {
	Project string // if set, only this project's records are written
	// Excluder, if set, says which records to leave out.
	Excluder Excluder
}

// Exported counts the lines of an export.
type Exported struct {
	Trajectories int `json:"trajectories"`
	Lessons      int `json:"lessons"`
	Tombstones   int `json:"tombstones"`
	Bills        int `json:"bills"`
	Excluded     int `json:"excluded"` // records that the Excluder kept out
}

// Export writes the records as JSON Lines. They are all of one moment, and no
// writer waits for it. Everything else in a bank follows from them.
func (b *Bank) Export(ctx context.Context, w io.Writer, o ExportOptions) (Exported, error) {
	snapshot, err := b.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return Exported{}, store.Classify(err)
	}
	defer snapshot.Rollback() //nolint:errcheck // nothing was written

	const (
		ofProject  = ` WHERE ?1 = '' OR +project = ?1 `
		tombstones = `SELECT json_object('id', id, 'project', project,
			'time', strftime('%Y-%m-%dT%H:%M:%fZ', time / 1000.0, 'unixepoch')) FROM tombstones`
	)
	x := exporter{snapshot: snapshot, out: bufio.NewWriter(w), ExportOptions: o}
	n := &x.counts
	// Tombstones come first, so that an import distills no forgotten lesson anew.
	if err := x.copyRows(ctx, "forgotten", tombstones+ofProject+`ORDER BY id`, &n.Tombstones); err != nil {
		return *n, err
	}
	err = x.copyRows(ctx, "trajectory", `SELECT body FROM trajectories`+ofProject+`ORDER BY revision`, &n.Trajectories)
	if err != nil {
		return *n, err
	}
	if err := x.copyRows(ctx, "lesson", `SELECT body FROM lessons`+ofProject+`ORDER BY id`, &n.Lessons); err != nil {
		return *n, err
	}
	if err := exportBills(ctx, snapshot, o.Project, x.writeBill); err != nil {
		return *n, err
	}
	return *n, x.out.Flush()
}

// An exporter is one call of [Bank.Export].
type exporter struct {
	ExportOptions
	snapshot store.Querier
	out      *bufio.Writer
	counts   Exported
}

// copyRows writes a line for each JSON value that a query gives, and counts them.
func (x *exporter) copyRows(ctx context.Context, key, query string, count *int) error {
	return store.Each(ctx, x.snapshot, func(rows *sql.Rows) error {
		body, err := store.Column[sql.RawBytes](rows)
		if err != nil {
			return err
		}
		if err := x.writeLine(key, body, count); err != nil {
			return err
		}
		return ctx.Err()
	}, query, x.Project)
}

func (x *exporter) writeBill(bill ledger.Bill) error {
	value, err := json.Marshal(bill)
	if err != nil {
		return err
	}
	return x.writeLine("bill", value, &x.counts.Bills)
}

func (x *exporter) writeLine(key string, value []byte, count *int) error {
	data := fmt.Appendf(nil, "{%q:%s}\n", key, value)
	if x.Excluder != nil {
		var line exportLine
		if err := json.Unmarshal(data, &line); err != nil {
			return fmt.Errorf("%w: %w", store.ErrDamaged, err)
		}
		if line.isExcludedBy(x.Excluder) {
			x.counts.Excluded += line.records()
			return nil
		}
	}
	*count++
	_, err := x.out.Write(data)
	return err
}
