package reasoningbank

import (
	"cmp"
	"context"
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

// ImportOptions tunes [Bank.Import].
type ImportOptions struct {
	Project string // if set, every record becomes this project's
	Revive  bool   // also store the records that this bank has forgotten
	// Excluder, if set, says which records to leave out.
	Excluder Excluder
}

// An Excluder knows what the user wants kept out of the bank, and out of its exports.
type Excluder interface {
	// ExcludesProject reports whether a whole project is.
	ExcludesProject(project string) bool
	ExcludesTrajectory(trajectories.Trajectory) bool
	ExcludesLesson(trajectories.Lesson) bool
}

// Imported says what [Bank.Import] did.
type Imported struct {
	Trajectories WriteCounts `json:"trajectories"`
	Lessons      WriteCounts `json:"lessons"`
	Tombstones   int         `json:"tombstones"`
	Excluded     int         `json:"excluded"` // records that the Excluder kept out
}

// Import stores what [Bank.Export] wrote, or the same records as one JSON list. It
// stores nothing unless every one is sound, so it copies r to disk while checking
// it. A record replaces one with the same ID, so an import that was cut short can
// be repeated. A tombstone deletes nothing. What an earlier release exported is
// stored under today's rules, as [Bank.Upgrade] would leave it.
func (b *Bank) Import(ctx context.Context, r io.Reader, o ImportOptions) (Imported, error) {
	var done Imported
	checked, err := os.CreateTemp(b.Dir(), "import-*")
	if err != nil {
		return done, err
	}
	// With no name, the copy cannot outlive the process. Windows refuses that.
	if os.Remove(checked.Name()) != nil {
		defer os.Remove(checked.Name())
	}
	defer checked.Close()
	err = readExport(ctx, io.TeeReader(r, checked), o.Project, func([]exportLine) error { return nil })
	if err != nil {
		return done, err
	}
	if _, err := checked.Seek(0, io.SeekStart); err != nil {
		return done, err
	}
	err = readExport(ctx, checked, o.Project, func(batch []exportLine) error {
		after := done
		err := b.Update(ctx, func(tx *Tx) error {
			for _, line := range batch {
				if err := tx.importLine(line, o, &after); err != nil {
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
func readExport(ctx context.Context, r io.Reader, project string, take func([]exportLine) error) error {
	const batchLines, batchBytes = 1000, 4 << 20
	var batch []exportLine
	size := 0
	for record, err := range textio.Records(r) {
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		var line exportLine
		err := record.Decode(&line)
		if bad, ok := errors.AsType[*time.ParseError](err); ok {
			return record.Wrap(fmt.Errorf("the time %.40q is not in RFC 3339 form, such as 2026-01-31T09:00:00Z", bad.Value))
		} else if err != nil {
			return err
		}
		if err := line.admit(project); err != nil {
			return record.Wrap(err)
		}
		batch = append(batch, line)
		size += len(record.Data)
		if len(batch) < batchLines && size < batchBytes {
			continue
		}
		if err := take(batch); err != nil {
			return err
		}
		batch = batch[:0]
		size = 0
	}
	return take(batch)
}

// admit checks a line, and moves its record into a project if one is given.
func (line exportLine) admit(into string) error {
	if line.keys() != 1 {
		return errors.New(`want just one of the keys "trajectory", "lesson", "bill" and "forgotten"`)
	}
	if t := line.Trajectory; t != nil {
		t.Project = cmp.Or(into, t.Project)
		return cmp.Or(need("id", t.ID), need("project", t.Project), checkTime(t.Time), check(*t), checkNumbers(*t))
	}
	if l := line.Lesson; l != nil {
		l.Project = cmp.Or(into, l.Project)
		return cmp.Or(need("project", l.Project), checkTime(l.Time), checkLesson(*l))
	}
	if bill := line.Bill; bill != nil {
		bill.Project = cmp.Or(into, bill.Project)
		return cmp.Or(need("id", bill.ID), need("project", bill.Project), checkTime(bill.Time), bill.Check())
	}
	gone := line.Forgotten
	gone.Project = cmp.Or(into, gone.Project)
	return cmp.Or(need("id", gone.ID), need("project", gone.Project), checkTime(gone.Time))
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

func (tx *Tx) importLine(line exportLine, o ImportOptions, done *Imported) error {
	switch {
	case line.isExcludedBy(o.Excluder):
		done.Excluded += line.records()
		return nil
	case line.Bill != nil:
		return tx.importBill(*line.Bill)
	case line.Trajectory != nil:
		counts, err := tx.importTrajectory(*line.Trajectory, o.Revive)
		done.Trajectories = done.Trajectories.Add(counts)
		return err
	case line.Lesson != nil:
		counts, err := tx.importLesson(*line.Lesson, o.Revive)
		done.Lessons = done.Lessons.Add(counts)
		return err
	}
	held, _, err := store.First(tx.ctx, tx, store.Column[bool], `SELECT
		EXISTS (SELECT 1 FROM trajectories WHERE id = ?1) OR EXISTS (SELECT 1 FROM lessons WHERE id = ?1)`, line.Forgotten.ID)
	if err != nil || held {
		return err
	}
	done.Tombstones++
	return tx.addTombstone(*line.Forgotten)
}

// importTrajectory stores a trajectory in the very project that it names.
func (tx *Tx) importTrajectory(t trajectories.Trajectory, revive bool) (WriteCounts, error) {
	t, old, err := tx.mergeWithStored(renew(t))
	if err != nil {
		return WriteCounts{}, err
	}
	if revive {
		if err := tx.Revive(t.ID); err != nil {
			return WriteCounts{}, err
		}
	} else if erased, err := tx.isErased(t, t.Project, old); err != nil || erased {
		return WriteCounts{Forgotten: 1}, err
	}
	return tx.put(old, t)
}

// importLesson stores a lesson, unless this bank has forgotten the trajectory
// whose words it may hold.
func (tx *Tx) importLesson(l trajectories.Lesson, revive bool) (WriteCounts, error) {
	if revive {
		if err := tx.Revive(tx.bank.LessonID(l)); err != nil {
			return WriteCounts{}, err
		}
	}
	if l.Origin == "" && len(l.Support) > 0 {
		if forgotten, err := tx.Forgotten(l.Support[0]); err != nil || forgotten {
			return WriteCounts{Forgotten: 1}, err
		}
	}
	return tx.Remember(l)
}
