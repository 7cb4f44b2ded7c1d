package reasoningbank

import (
	"context"
	"database/sql"
	"encoding/json"
	"math"
	"time"

	"example.com/router/routing"
	"example.com/router/store"
	"example.com/router/trajectories"
)

// Totals sums up some trajectories.
type Totals struct {
	Count     int            `json:"trajectories"`
	Successes int            `json:"successes"`
	Failures  int            `json:"failures"`
	Tokens    routing.Tokens `json:"tokens"`
	Cost      NanoUSD        `json:"cost"` // list price
}

// NanoUSD is money in billionths of a dollar, whose sums are exact. In JSON it
// is a number of dollars.
type NanoUSD int64

// USD returns the amount in dollars.
func (n NanoUSD) USD() float64 { return float64(n) / 1e9 }

// MarshalJSON implements [json.Marshaler].
func (n NanoUSD) MarshalJSON() ([]byte, error) { return json.Marshal(n.USD()) }

// UnmarshalJSON implements [json.Unmarshaler].
func (n *NanoUSD) UnmarshalJSON(data []byte) error {
	var usd float64
	err := json.Unmarshal(data, &usd)
	*n = FromUSD(usd)
	return err
}

// FromUSD returns the nearest amount to so many dollars.
func FromUSD(usd float64) NanoUSD { return NanoUSD(math.Round(usd * 1e9)) }

// plus returns t with u added sign times.
func (t Totals) plus(u Totals, sign int) Totals {
	n := int64(sign)
	return Totals{
		Count: t.Count + sign*u.Count, Successes: t.Successes + sign*u.Successes, Failures: t.Failures + sign*u.Failures,
		Tokens: t.Tokens.Add(routing.Tokens{
			Input: n * u.Tokens.Input, Output: n * u.Tokens.Output,
			CacheRead: n * u.Tokens.CacheRead, CacheWrite: n * u.Tokens.CacheWrite,
		}),
		Cost: t.Cost + NanoUSD(n)*u.Cost,
	}
}

func totalsOf(t *trajectories.Trajectory) Totals {
	totals := Totals{Count: 1}
	if t.Origin == "" { // what a teammate spent is not the user's bill
		totals.Tokens, totals.Cost = t.Tokens, FromUSD(t.Cost)
	}
	switch t.Verdict.Outcome {
	case trajectories.Success:
		totals.Successes = 1
	case trajectories.Failure:
		totals.Failures = 1
	}
	return totals
}

// Metrics sums up the bank, or a part of it.
type Metrics struct {
	Totals
	Memories int                          `json:"memories"` // lessons
	Projects int                          `json:"projects"`
	Kinds    map[trajectories.Kind]Totals `json:"kinds"`
}

// Metrics returns the sums for a project, or for all if project is empty, since
// a time, or ever if that is zero. It reads running sums, not trajectories.
func (b *Bank) Metrics(ctx context.Context, project string, since time.Time) (Metrics, error) {
	first, last := int64(allTime), int64(allTime)
	var sums []keyedTotals
	if !since.IsZero() {
		first, last = hourOf(since.Add(time.Hour-time.Millisecond)), math.MaxInt64
		var err error
		if sums, err = b.sumRows(ctx, project, since, time.Unix(first*3600, 0)); err != nil {
			return Metrics{}, err
		}
	}
	hours, err := store.All(ctx, b.db, scanTotals,
		`SELECT ?1, project, kind, sum(count), sum(successes), sum(failures), sum(input), sum(output), sum(cache_read), sum(cache_write), sum(cost)
		FROM totals WHERE hour BETWEEN ?1 AND ?2 AND (?3 = '' OR project = ?3) GROUP BY project, kind`, first, last, project)
	if err != nil {
		return Metrics{}, err
	}

	m := Metrics{Kinds: map[trajectories.Kind]Totals{}}
	projects := map[string]bool{}
	for _, sum := range append(sums, hours...) {
		projects[sum.project] = true
		if sum.kind == lessonTotals {
			m.Memories += sum.Count
			continue
		}
		m.Totals, m.Kinds[sum.kind] = m.plus(sum.Totals, 1), m.Kinds[sum.kind].plus(sum.Totals, 1)
	}
	m.Projects = len(projects)
	return m, nil
}

// sumRows sums up a part of an hour from the records themselves.
func (b *Bank) sumRows(ctx context.Context, project string, since, before time.Time) (sums []keyedTotals, err error) {
	if !since.Before(before) {
		return nil, nil
	}
	const where = `WHERE time >= ?1 AND time < ?2 AND project IN (
		SELECT project FROM totals WHERE hour = ?3 AND (?4 = '' OR project = ?4))`
	args := []any{since.UnixMilli(), before.UnixMilli(), hourOf(since), project}
	ts, err := values(store.All(ctx, b.db, scanTrajectory, selectTrajectories+where, args...))
	if err != nil {
		return nil, err
	}
	for _, t := range ts {
		sums = append(sums, keyedTotals{totalKey{project: t.Project, kind: t.Kind}, totalsOf(&t)})
	}
	lessons, err := store.All(ctx, b.db, store.Column[string], `SELECT project FROM lessons `+where, args...)
	for _, project := range lessons {
		sums = append(sums, keyedTotals{totalKey{project: project, kind: lessonTotals}, Totals{Count: 1}})
	}
	return sums, err
}

const (
	allTime                        = -1       // the hour of the sums over all time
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
	err = rows.Scan(&s.hour, &s.project, &s.kind, &s.Count, &s.Successes, &s.Failures,
		&s.Tokens.Input, &s.Tokens.Output, &s.Tokens.CacheRead, &s.Tokens.CacheWrite, &s.Cost)
	return s, err
}

func hourOf(t time.Time) int64 { return max(t.Unix(), 0) / 3600 }

func (tx *Tx) count(t *trajectories.Trajectory, sign int) {
	tx.addTotals(t.Time, t.Project, t.Kind, totalsOf(t), sign)
}

func (tx *Tx) countLesson(l *trajectories.Lesson, sign int) {
	tx.addTotals(l.Time, l.Project, lessonTotals, Totals{Count: 1}, sign)
}

func (tx *Tx) addTotals(at time.Time, project string, kind trajectories.Kind, totals Totals, sign int) {
	for _, hour := range []int64{allTime, hourOf(at)} {
		key := totalKey{hour, project, kind}
		tx.totals[key] = tx.totals[key].plus(totals, sign)
	}
}

func (tx *Tx) flushTotals() error {
	for key, t := range tx.totals {
		if t == (Totals{}) {
			continue
		}
		err := tx.exec(`INSERT INTO totals VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11) ON CONFLICT DO UPDATE SET
			count = count + ?4, successes = successes + ?5, failures = failures + ?6, input = input + ?7, output = output + ?8,
			cache_read = cache_read + ?9, cache_write = cache_write + ?10, cost = cost + ?11`,
			key.hour, key.project, key.kind, t.Count, t.Successes, t.Failures,
			t.Tokens.Input, t.Tokens.Output, t.Tokens.CacheRead, t.Tokens.CacheWrite, t.Cost)
		if err == nil && t.Count < 0 {
			err = tx.exec(`DELETE FROM totals WHERE hour = ? AND project = ? AND kind = ? AND count = 0`, key.hour, key.project, key.kind)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
