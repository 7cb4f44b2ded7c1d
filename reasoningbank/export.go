package reasoningbank

import (
	"bufio"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"example.com/router/internal/textio"
	"example.com/router/store"
	"example.com/router/trajectories"
)

// An exported is one line of an export. Just one of its fields is set.
type exported struct {
	Forgotten  *Tombstone               `json:"forgotten"`
	Trajectory *trajectories.Trajectory `json:"trajectory"`
	Lesson     *trajectories.Lesson     `json:"lesson"`
}

// Exported counts the lines of an export.
type Exported struct {
	Trajectories int `json:"trajectories"`
	Lessons      int `json:"lessons"`
	Tombstones   int `json:"tombstones"`
}

// Export writes the records of a project, or of all if that is empty, as JSON
// Lines. They are all of one moment, and no writer waits for it. Everything else
// in a bank follows from them.
func (b *Bank) Export(ctx context.Context, w io.Writer, project string) (n Exported, err error) {
	snapshot, err := b.db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err != nil {
		return n, store.Classify(err)
	}
	defer snapshot.Rollback() //nolint:errcheck // nothing was written
	out := bufio.NewWriter(w)

	// Tombstones come first, so that an import distills no forgotten lesson anew.
	const where = ` WHERE ?1 = '' OR +project = ?1 ORDER BY `
	for _, part := range []struct {
		key, query string
		count      *int
	}{
		{"forgotten", `SELECT json_object('id', id, 'project', project, 'time', strftime('%Y-%m-%dT%H:%M:%fZ', time / 1000.0, 'unixepoch'))
			FROM tombstones` + where + `id`, &n.Tombstones},
		{"trajectory", `SELECT body FROM trajectories` + where + `revision`, &n.Trajectories},
		{"lesson", `SELECT body FROM lessons` + where + `id`, &n.Lessons},
	} {
		_, err := store.All(ctx, snapshot, func(rows *sql.Rows) (none struct{}, err error) {
			var body sql.RawBytes
			if err := rows.Scan(&body); err != nil {
				return none, err
			}
			*part.count++
			_, err = fmt.Fprintf(out, "{%q:%s}\n", part.key, body)
			return none, cmp.Or(err, ctx.Err())
		}, part.query, project)
		if err != nil {
			return n, err
		}
	}
	return n, out.Flush()
}

// ImportOptions tunes [Bank.Import].
type ImportOptions struct {
	Project string // if set, every record becomes this project's
	Revive  bool   // also store the records that this bank has forgotten
}

// Imported says what [Bank.Import] did.
type Imported struct {
	Trajectories WriteCounts `json:"trajectories"`
	Lessons      WriteCounts `json:"lessons"`
	Tombstones   int   `json:"tombstones"`
}

// Import stores what [Bank.Export] wrote, or the same records as one JSON list. It
// stores nothing unless every one is sound, so it copies r to disk while checking
// it. A record replaces one with the same ID, so an import that was cut short can
// be repeated. A tombstone deletes nothing.
func (b *Bank) Import(ctx context.Context, r io.Reader, o ImportOptions) (done Imported, err error) {
	checked, err := os.CreateTemp(b.db.Dir(), "import-*")
	if err != nil {
		return done, err
	}
	// With no name, the copy cannot outlive the process. Windows refuses that.
	if os.Remove(checked.Name()) != nil {
		defer os.Remove(checked.Name())
	}
	defer checked.Close()
	if err := readExport(ctx, io.TeeReader(r, checked), o.Project, func([]exported) error { return nil }); err != nil {
		return done, err
	}
	if _, err := checked.Seek(0, io.SeekStart); err != nil {
		return done, err
	}
	err = readExport(ctx, checked, o.Project, func(batch []exported) error {
		after := done
		err := b.Update(ctx, func(tx *Tx) error {
			for _, e := range batch {
				if err := tx.importRecord(e, o.Revive, &after); err != nil {
					return err
				}
			}
			return nil
		})
		if err == nil {
			done = after
		}
		return err
	})
	return done, err
}

// readExport checks the lines of r and passes them on in batches.
func readExport(ctx context.Context, r io.Reader, project string, take func([]exported) error) error {
	const batchLines, batchBytes = 1000, 4 << 20
	var batch []exported
	size := 0
	for line, err := range textio.Records(r) {
		var e exported
		if err = cmp.Or(err, ctx.Err()); err == nil {
			err = line.Decode(&e)
		}
		if err == nil {
			err = line.Wrap(e.admit(project))
		}
		if bad, ok := errors.AsType[*time.ParseError](err); ok {
			return line.Wrap(fmt.Errorf("the time %.40q is not in RFC 3339 form, such as 2026-01-31T09:00:00Z", bad.Value))
		} else if err != nil {
			return err
		}
		if batch, size = append(batch, e), size+len(line.Data); len(batch) == batchLines || size >= batchBytes {
			if err := take(batch); err != nil {
				return err
			}
			batch, size = batch[:0], 0
		}
	}
	return take(batch)
}

// admit checks a line, and moves its record into a project if one is given.
func (e exported) admit(into string) error {
	switch t, l, gone := e.Trajectory, e.Lesson, e.Forgotten; {
	case t != nil && l == nil && gone == nil:
		t.Project = cmp.Or(into, t.Project)
		return cmp.Or(need("id", t.ID), need("project", t.Project), checkTime(t.Time), check(*t), checkNumbers(*t))
	case t == nil && l != nil && gone == nil:
		l.Project = cmp.Or(into, l.Project)
		return cmp.Or(need("project", l.Project), checkTime(l.Time), checkLesson(*l))
	case t == nil && l == nil && gone != nil:
		gone.Project = cmp.Or(into, gone.Project)
		return cmp.Or(need("id", gone.ID), need("project", gone.Project), checkTime(gone.Time))
	}
	return errors.New(`want just one of the keys "trajectory", "lesson" and "forgotten"`)
}

func need(key, value string) error {
	const maxName = 4096
	if value == "" {
		return fmt.Errorf("the record has no %q", key)
	} else if len(value) > maxName {
		return fmt.Errorf("%q is over the limit of %d bytes", key, maxName)
	}
	return nil
}

func checkTime(t time.Time) error {
	if year := t.UTC().Year(); year < 1 || year > 9999 {
		return fmt.Errorf("the year %d is out of range", year)
	}
	return nil
}

// checkNumbers refuses what no session could have written, and would swamp the sums.
func checkNumbers(t trajectories.Trajectory) error {
	const maxCount = 1e12
	counts := []int64{t.Context, t.Duration, t.Tokens.Input, t.Tokens.Output, t.Tokens.CacheRead, t.Tokens.CacheWrite}
	switch {
	case min(t.Chance, t.Verdict.Quality) < 0 || max(t.Chance, t.Verdict.Quality) > 1:
		return errors.New(`"chance" and "quality" must be between 0 and 1`)
	case slices.Max(counts) > maxCount || t.Context < 0:
		return errors.New("a count of tokens or milliseconds is out of range")
	}
	return nil
}

func (tx *Tx) importRecord(e exported, revive bool, done *Imported) error {
	if e.Forgotten != nil {
		held, _, err := store.First(tx.ctx, tx, store.Column[bool],
			`SELECT EXISTS (SELECT 1 FROM trajectories WHERE id = ?1) OR EXISTS (SELECT 1 FROM lessons WHERE id = ?1)`, e.Forgotten.ID)
		if err != nil || held {
			return err
		}
		done.Tombstones++
		return tx.bury(*e.Forgotten)
	}

	var id string
	var sum *WriteCounts
	var put func() (WriteCounts, error)
	if t := e.Trajectory; t != nil {
		id, sum, put = t.ID, &done.Trajectories, func() (WriteCounts, error) { return tx.record(*t) }
	} else {
		id, sum, put = tx.bank.LessonID(*e.Lesson), &done.Lessons, func() (WriteCounts, error) { return tx.importLesson(*e.Lesson) }
	}
	if revive {
		if err := tx.Revive(id); err != nil {
			return err
		}
	}
	tally, err := put()
	*sum = sum.Add(tally)
	return err
}

// importLesson stores a lesson, unless this bank has forgotten the
// trajectory whose words it may hold.
func (tx *Tx) importLesson(l trajectories.Lesson) (WriteCounts, error) {
	if l.Origin == "" && len(l.Support) > 0 {
		if _, gone, err := tx.tombstone(l.Support[0]); err != nil || gone {
			return WriteCounts{Forgotten: 1}, err
		}
	}
	return tx.remember(l)
}
