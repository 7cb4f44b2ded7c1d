package reasoningbank

import (
	"context"
	"database/sql"
	"encoding"
	"fmt"

	"example.com/router/reasoningbank/ledger"
	"example.com/router/store"
)

// A Tx is one atomic change to the bank, which stops at its first error. It holds
// the write lock, so its user does slow work such as reading files beforehand.
type Tx struct {
	ctx  context.Context // never ends: a transaction is short, and runs to its end
	bank *Bank
	db   *store.Tx

	// What many rows touch is kept here and written once, before the commit.
	states     map[string]encoding.BinaryMarshaler
	viewed     map[string]any // states that were only read
	partitions map[partitionID]*partitionChange
	totals     map[totalKey]Totals
	book       *ledger.Book // the changes to the ledger; nil until there are any

	clockRead bool // the bank's clock has had its reading
}

// Update runs f in a transaction and commits it if f returns nil. Within f, use
// only tx: the bank's own methods would wait for it for ever.
func (b *Bank) Update(ctx context.Context, f func(*Tx) error) error {
	tx := &Tx{
		ctx:        context.WithoutCancel(ctx),
		bank:       b,
		states:     map[string]encoding.BinaryMarshaler{},
		viewed:     map[string]any{},
		partitions: map[partitionID]*partitionChange{},
		totals:     map[totalKey]Totals{},
	}
	err := b.db.Update(ctx, func(dbTx *store.Tx) error {
		tx.db = dbTx
		if err := b.loadMoves(tx.ctx, tx); err != nil {
			return err
		}
		if err := tx.beginUpgrade(); err != nil {
			return err
		}
		if err := f(tx); err != nil {
			return err
		}
		return tx.flush()
	})
	if err != nil {
		return err
	}
	for _, change := range tx.partitions {
		// The rows are safe. A vector file that misses new ones catches up when it
		// is next searched; only vectors that should be gone are worth an error.
		if err := b.applyToIndex(ctx, change); err != nil && len(change.removed) > 0 {
			return fmt.Errorf("remove vectors: %w", err)
		}
	}
	return nil
}

// flush writes what the transaction has kept in memory.
func (tx *Tx) flush() error {
	if err := tx.flushStates(); err != nil {
		return err
	}
	if err := tx.flushPartitions(); err != nil {
		return err
	}
	return tx.flushTotals()
}

// QueryContext runs a query within the transaction. It makes tx a [store.Querier].
func (tx *Tx) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	return tx.db.QueryContext(ctx, query, args...)
}

func (tx *Tx) exec(query string, args ...any) error {
	_, err := tx.db.Exec(query, args...)
	return err
}

// insert runs a statement and returns the id of the row that it added.
func (tx *Tx) insert(query string, args ...any) (int64, error) {
	result, err := tx.db.Exec(query, args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}
