package ledger

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"example.com/router/store"
)

// A rowKey names a row of sums.
type rowKey struct {
	view    View
	day     int64 // its start in UTC, in Unix milliseconds
	project string
}

// A sumKey names a sum within its row.
type sumKey struct {
	time    int64 // Unix seconds
	session string
	label   string // encoded
}

func (k sumKey) compare(other sumKey) int {
	return cmp.Or(
		cmp.Compare(k.time, other.time),
		cmp.Compare(k.session, other.session),
		cmp.Compare(k.label, other.label),
	)
}

// A row is the sums of one view, day and project.
type row map[sumKey]*Amounts

func (r row) add(key sumKey, amounts *Amounts, times int64) {
	sum := r[key]
	if sum == nil {
		sum = &Amounts{}
		r[key] = sum
	}
	sum.addTimes(amounts, times)
	if *sum == (Amounts{}) {
		delete(r, key)
	}
}

func (r row) sortedKeys() []sumKey { return slices.SortedFunc(maps.Keys(r), sumKey.compare) }

// sumChanges is what a transaction adds to each row of sums.
type sumChanges map[rowKey]row

// count adds a bill to every view, or takes it out if times is -1. The bill may be nil.
func (c sumChanges) count(b *Bill, times int64) {
	if b == nil {
		return
	}
	for _, s := range mergeRuns(b) {
		for view := range viewCount {
			reduced, ok := view.reduce(s)
			if !ok {
				continue
			}
			key := rowKey{view: view, day: reduced.Time.Truncate(day).UnixMilli(), project: reduced.Project}
			if c[key] == nil {
				c[key] = row{}
			}
			sum := sumKey{time: reduced.Time.Unix(), session: reduced.Session, label: reduced.encode()}
			c[key].add(sum, &s.Amounts, times)
		}
	}
}

// mergeRuns returns a bill's sums, with those that follow each other and that no view
// tells apart made one. Most of a task's requests are alike.
func mergeRuns(b *Bill) []Sum {
	var merged []Sum
	for s := range b.Sums() {
		s.Time = s.Time.Truncate(ByTime.period())
		if n := len(merged); n > 0 && merged[n-1].Time.Equal(s.Time) && *merged[n-1].Label == *s.Label {
			merged[n-1].Add(&s.Amounts)
		} else {
			merged = append(merged, s)
		}
	}
	return merged
}

func (c sumChanges) write(ctx context.Context, tx *store.Tx) error {
	const where = ` WHERE view = ? AND day = ? AND project = ?`
	for key, sums := range c {
		if len(sums) == 0 {
			continue
		}
		body, _, err := store.First(ctx, tx, store.Column[[]byte], `SELECT body FROM sums`+where,
			key.view, key.day, key.project)
		if err != nil {
			return err
		}
		err = decodeRow(body, func(s *storedSum) error {
			sums.add(sumKey{time: s.time, session: string(s.session), label: string(s.label)}, &s.Amounts, 1)
			return nil
		})
		if err != nil {
			return err
		}
		if len(sums) == 0 {
			_, err = tx.Exec(`DELETE FROM sums`+where, key.view, key.day, key.project)
		} else {
			_, err = tx.Exec(`REPLACE INTO sums VALUES (?, ?, ?, ?)`, key.view, key.day, key.project, sums.encode())
		}
		if err != nil {
			return err
		}
	}
	return nil
}
