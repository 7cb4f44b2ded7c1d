package reasoningbank

import (
	"context"
	"fmt"

	"example.com/router/store"
)

// An invariant ties derived rows to the records. A transaction that was committed
// in part, as release 6970df9 could on a full disk, breaks some.
type invariant struct {
	breach string // what breaks it
	count  string // counts those, among at most ?1 rows
	mend   string
}

const (
	touchIsOrphan = `NOT EXISTS (SELECT 1 FROM trajectories WHERE revision = touches.revision)
		AND NOT EXISTS (SELECT 1 FROM lessons WHERE revision = touches.revision)`
	findingIsOrphan = `NOT EXISTS (SELECT 1 FROM trajectories WHERE id = findings.trajectory)`
	textIsOrphan    = `NOT EXISTS (SELECT 1 FROM trajectories WHERE text = texts.id)
		AND NOT EXISTS (SELECT 1 FROM lessons WHERE text = texts.id)`

	lastRevision = `max(
		(SELECT coalesce(max(revision), 0) FROM trajectories),
		(SELECT coalesce(max(revision), 0) FROM lessons),
		(SELECT coalesce(max(revision), 0) FROM tombstones))`
)

func invariants() []invariant {
	return []invariant{{
		breach: "changed files of records that are gone",
		count:  `SELECT count(*) FROM (SELECT revision FROM touches LIMIT ?1) AS touches WHERE ` + touchIsOrphan,
		mend:   `DELETE FROM touches WHERE ` + touchIsOrphan,
	}, {
		breach: "findings of trajectories that are gone",
		count:  `SELECT count(*) FROM (SELECT trajectory FROM findings LIMIT ?1) AS findings WHERE ` + findingIsOrphan,
		mend:   `DELETE FROM findings WHERE ` + findingIsOrphan,
	}, {
		breach: "texts of records that are gone",
		count:  `SELECT count(*) FROM (SELECT id FROM texts ORDER BY id DESC LIMIT ?1) AS texts WHERE ` + textIsOrphan,
		mend:   `DELETE FROM texts WHERE ` + textIsOrphan,
	}, {
		breach: "texts that are miscounted",
		count:  `SELECT abs((SELECT count(*) FROM texts) - (SELECT coalesce(sum(size), 0) FROM shelves))`,
		mend: `UPDATE shelves SET
				size = (SELECT count(*) FROM texts WHERE shelf = stamp),
				newest = (SELECT coalesce(max(id << 16 | digest & 0xffff), 0) FROM texts WHERE shelf = stamp);
			UPDATE shelves SET issued = max(issued, newest);
			DELETE FROM shelves WHERE size = 0`,
	}, {
		breach: "records that are miscounted",
		count: `SELECT abs((SELECT count(*) FROM trajectories) + (SELECT count(*) FROM lessons)
			- (SELECT coalesce(sum(count), 0) FROM totals WHERE hour = -1))`,
		mend: recountTotals,
	}, {
		breach: "revisions that were never issued",
		count: `SELECT max(0, ` + lastRevision + `
			- coalesce((SELECT CAST(value AS INTEGER) FROM state WHERE name = 'revision'), 0))`,
		mend: `REPLACE INTO state SELECT 'revision', CAST(max(` + lastRevision + `,
			coalesce((SELECT CAST(value AS INTEGER) FROM state WHERE name = 'revision'), 0)) AS BLOB)`,
	}}
}

const recountTotals = `DELETE FROM totals;
	WITH record (time, project, kind, outcome) AS (
		SELECT time, project, kind, body ->> '$.verdict.outcome' FROM trajectories UNION ALL
		SELECT time, project, 'lesson', NULL FROM lessons)
	INSERT INTO totals (hour, project, kind, count, successes, failures)
	SELECT iif(span.value, -1, max(time, 0) / 3600000), project, kind,
		count(*), sum(outcome IS 'success'), sum(outcome IS 'failure')
	FROM record, json_each('[0, 1]') AS span GROUP BY 1, 2, 3`

// findMismatches describes each invariant that is broken within limit rows.
func (b *Bank) findMismatches(ctx context.Context, limit int) ([]string, error) {
	mismatches := []string{}
	for _, i := range invariants() {
		n, _, err := store.First(ctx, b.db, store.Column[int], i.count, limit)
		if err != nil {
			return mismatches, err
		}
		if n > 0 {
			mismatches = append(mismatches, fmt.Sprintf("%s: %d", i.breach, n))
		}
	}
	return mismatches, nil
}

// Recount deletes derived rows that belong to no record, and counts the rest again.
// It leaves the evidence on routes and phases for [Bank.Upgrade] to learn anew.
func (b *Bank) Recount(ctx context.Context) error {
	return b.Update(ctx, func(tx *Tx) error {
		for _, i := range invariants() {
			if err := tx.exec(i.mend); err != nil {
				return fmt.Errorf("mend %s: %w", i.breach, err)
			}
		}
		return tx.restartUpgrade()
	})
}
