package reasoningbank

import (
	"context"
	"database/sql"
	"math"
	"time"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// The table totals counts records by the hour, and over all time.
const (
	allTime                        = -1       // the hour of the counts over all time
	lessonTotals trajectories.Kind = "lesson" // the kind under which lessons are counted
)

type totalKey struct {
	hour    int64
	project string
	kind    trajectories.Kind
}

type keyedTotals struct {
	totalKey
	Totals
}

func scanTotals(rows *sql.Rows) (s keyedTotals, err error) {
	err = rows.Scan(&s.project, &s.kind, &s.Count, &s.Successes, &s.Failures)
	return s, err
}

func hourOf(t time.Time) int64 { return max(t.Unix(), 0) / 3600 }

// readCounts counts the records of each project and kind since a time, or ever.
func (b *Bank) readCounts(ctx context.Context, project string, since time.Time) ([]keyedTotals, error) {
	const query = `SELECT project, kind, sum(count), sum(successes), sum(failures) FROM totals
		WHERE hour BETWEEN ?1 AND ?2 AND (?3 = '' OR project = ?3) GROUP BY project, kind`
	if since.IsZero() {
		return store.All(ctx, b.db, scanTotals, query, allTime, allTime, project)
	}
	firstWhole := hourOf(since.Add(time.Hour - time.Millisecond))
	hours, err := store.All(ctx, b.db, scanTotals, query, firstWhole, math.MaxInt64, project)
	if err != nil {
		return nil, err
	}
	rest, err := b.countRows(ctx, project, since, time.Unix(firstWhole*3600, 0))
	return append(hours, rest...), err
}

// countRows counts a part of an hour from the records themselves.
func (b *Bank) countRows(ctx context.Context, project string, since, before time.Time) ([]keyedTotals, error) {
	if !since.Before(before) {
		return nil, nil
	}
	const (
		outcome = `json_extract(body, '$.verdict.outcome')`
		where   = ` WHERE time >= ?1 AND time < ?2
			AND project IN (SELECT project FROM totals WHERE hour = ?3 AND (?4 = '' OR project = ?4))`
	)
	return store.All(ctx, b.db, scanTotals,
		`SELECT project, kind, 1, `+outcome+` IS ?5, `+outcome+` IS ?6 FROM trajectories`+where+`
		UNION ALL SELECT project, ?7, 1, 0, 0 FROM lessons`+where,
		since.UnixMilli(), before.UnixMilli(), hourOf(since), project,
		trajectories.Success, trajectories.Failure, lessonTotals)
}

// count adds a trajectory to the counts and the ledger, or takes it out if sign is -1.
func (tx *Tx) count(t *trajectories.Trajectory, sign int) {
	totals := Totals{Count: 1}
	totals.Counts.Count(t.Verdict.Outcome)
	tx.addTotals(t.Time, t.Project, t.Kind, totals, sign)
	if sign > 0 {
		tx.ledger().Describe(t)
	} else {
		tx.ledger().Drop(t)
	}
}

func (tx *Tx) countLesson(l *trajectories.Lesson, sign int) {
	tx.addTotals(l.Time, l.Project, lessonTotals, Totals{Count: 1}, sign)
}

func (tx *Tx) addTotals(at time.Time, project string, kind trajectories.Kind, totals Totals, sign int) {
	if sign < 0 {
		totals = Totals{Count: -totals.Count, Counts: trajectories.Counts{}.Minus(totals.Counts)}
	}
	for _, hour := range []int64{allTime, hourOf(at)} {
		key := totalKey{hour: hour, project: project, kind: kind}
		tx.totals[key] = tx.totals[key].plus(totals)
	}
}

// flushTotals writes the counts and the ledger.
func (tx *Tx) flushTotals() error {
	for key, t := range tx.totals {
		if t == (Totals{}) {
			continue
		}
		err := tx.exec(`INSERT INTO totals VALUES (?1, ?2, ?3, ?4, ?5, ?6) ON CONFLICT DO UPDATE SET
			count = count + ?4, successes = successes + ?5, failures = failures + ?6`,
			key.hour, key.project, key.kind, t.Count, t.Successes, t.Failures)
		if err == nil && t.Count < 0 {
			err = tx.exec(`DELETE FROM totals WHERE hour = ? AND project = ? AND kind = ? AND count = 0`,
				key.hour, key.project, key.kind)
		}
		if err != nil {
			return err
		}
	}
	return tx.flushLedger()
}
