package reasoningbank

import (
	"context"
	"database/sql"
	"encoding"
	"errors"
	"fmt"
)

// A Tx is one atomic change to the bank. It holds the write lock, so its user
// does slow work such as reading files beforehand.
type Tx struct {
	ctx  context.Context // never ends: a transaction is short, and runs to its end
	bank *Bank
	sql  *sql.Tx

	// What many rows touch is kept here and written once, before the commit.
	statements map[string]*sql.Stmt
	states     map[string]encoding.BinaryMarshaler
	shelves    map[shelfID]*shelfChange
	totals     map[totalKey]Totals
}

// Update runs f in a transaction and commits it if f returns nil. Within f, use
// only tx: the bank's own methods would wait for it for ever.
func (b *Bank) Update(ctx context.Context, f func(*Tx) error) error {
	tx := &Tx{
		ctx: context.WithoutCancel(ctx), bank: b,
		statements: map[string]*sql.Stmt{}, states: map[string]encoding.BinaryMarshaler{},
		shelves: map[shelfID]*shelfChange{}, totals: map[totalKey]Totals{},
	}
	err := b.db.Write(ctx, func(sqlTx *sql.Tx) error {
		tx.sql = sqlTx
		if err := f(tx); err != nil {
			return err
		}
		return errors.Join(tx.flushStates(), tx.flushShelves(), tx.flushTotals())
	})
	if err != nil {
		return err
	}
	for _, change := range tx.shelves {
		// The rows are safe. A vector file that misses new ones catches up when it
		// is next searched; only vectors that should be gone are worth an error.
		if err := b.applyToIndex(ctx, change); err != nil && len(change.removed) > 0 {
			return fmt.Errorf("remove vectors: %w", err)
		}
	}
	return nil
}

// prepare compiles each statement once for the transaction.
func (tx *Tx) prepare(query string) (*sql.Stmt, error) {
	if stmt, ok := tx.statements[query]; ok {
		return stmt, nil
	}
	stmt, err := tx.sql.PrepareContext(tx.ctx, query)
	if err == nil {
		tx.statements[query] = stmt
	}
	return stmt, err
}

// QueryContext runs a query within the transaction. It makes tx a store.Querier.
func (tx *Tx) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	stmt, err := tx.prepare(query)
	if err != nil {
		return nil, err
	}
	return stmt.QueryContext(ctx, args...)
}

func (tx *Tx) exec(query string, args ...any) error {
	_, err := tx.insert(query, args...)
	return err
}

// insert runs a statement and returns the id of the row that it added.
func (tx *Tx) insert(query string, args ...any) (int64, error) {
	stmt, err := tx.prepare(query)
	if err != nil {
		return 0, err
	}
	result, err := stmt.ExecContext(tx.ctx, args...)
	if err != nil {
		return 0, err
	}
	return result.LastInsertId()
}

// SQL returns the transaction itself, for tables that must change with the bank's.
func (tx *Tx) SQL() *sql.Tx { return tx.sql }
