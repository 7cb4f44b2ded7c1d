package reasoningbank

import (
	"context"
	"database/sql"

	"example.com/router/store"
)

// These names go once their last users have moved to the new ones.

type (
	shelf   = partition
	shelfID = partitionID
	// Tally is the former name of [WriteCounts].
	Tally = WriteCounts
)

const selectShelves = selectPartitions

func scanShelf(rows *sql.Rows) (partition, error) { return scanPartition(rows) }

func loadShelf(ctx context.Context, q store.Querier, id partitionID) (partition, bool, error) {
	return loadPartition(ctx, q, id)
}

func (tx *Tx) shelve(id partitionID, content string) (*text, error) { return tx.addText(id, content) }

func (tx *Tx) release(id partitionID, t *text) error { return tx.releaseText(id, t) }

// SQL returns the transaction without its guard.
func (tx *Tx) SQL() *sql.Tx { return tx.db.SQL() }
