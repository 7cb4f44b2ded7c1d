package store

import (
	"context"
	"database/sql"
	"fmt"
)

// A Tx is a transaction that holds the write lock. It stops at its first error:
// once a statement has failed, it refuses every other and cannot be committed.
//
// That guard is needed because SQLite rolls a transaction back by itself on some
// errors, such as a full disk. A later statement would then be committed alone.
type Tx struct {
	ctx        context.Context // never ends: a transaction is short, and runs to its end
	conn       *sql.Conn
	statements map[string]*sql.Stmt // closed with the transaction
	rows       *sql.Rows            // of the latest query, which may fail while they are read
	err        error                // the first failure
	committed  bool
}

// Update runs f in a transaction, and commits it if f returns nil and none of its
// statements has failed. A transaction that has begun is not cut short by ctx.
func (db *DB) Update(ctx context.Context, f func(*Tx) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	ctx = context.WithoutCancel(ctx)
	// A sql.Tx would start a goroutine for each query, to watch a context that never ends.
	conn, err := db.Conn(ctx)
	if err != nil {
		return fmt.Errorf("begin: %w", Classify(err))
	}
	defer conn.Close()
	if _, err := conn.ExecContext(ctx, "BEGIN IMMEDIATE"); err != nil {
		return fmt.Errorf("begin: %w", Classify(err))
	}
	tx := &Tx{ctx: ctx, conn: conn, statements: map[string]*sql.Stmt{}}
	defer tx.end()

	if err := f(tx); err != nil {
		return Classify(err)
	}
	if err := tx.failure(); err != nil {
		return err
	}
	if _, err := conn.ExecContext(ctx, "COMMIT"); err != nil {
		return fmt.Errorf("commit: %w", Classify(err))
	}
	tx.committed = true
	return nil
}

// end frees what the transaction holds, and undoes it unless it was committed. Its
// errors would only repeat the one that ended the transaction.
func (tx *Tx) end() {
	if tx.rows != nil {
		_ = tx.rows.Close()
	}
	for _, stmt := range tx.statements {
		_ = stmt.Close()
	}
	if !tx.committed {
		_, _ = tx.conn.ExecContext(tx.ctx, "ROLLBACK")
	}
}

// Exec runs a statement that returns no rows.
func (tx *Tx) Exec(query string, args ...any) (sql.Result, error) {
	stmt, err := tx.prepare(query)
	if err != nil {
		return nil, err
	}
	result, err := stmt.ExecContext(tx.ctx, args...)
	if err != nil {
		return nil, tx.fail(err)
	}
	return result, nil
}

// QueryContext implements [Querier]. Close the rows before the next statement.
func (tx *Tx) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	stmt, err := tx.prepare(query)
	if err != nil {
		return nil, err
	}
	rows, err := stmt.QueryContext(ctx, args...)
	if err != nil {
		return nil, tx.fail(err)
	}
	tx.rows = rows
	return rows, nil
}

// prepare compiles each statement once for the transaction.
func (tx *Tx) prepare(query string) (*sql.Stmt, error) {
	if err := tx.failure(); err != nil {
		return nil, err
	}
	if stmt, ok := tx.statements[query]; ok {
		return stmt, nil
	}
	stmt, err := tx.conn.PrepareContext(tx.ctx, query)
	if err != nil {
		return nil, tx.fail(err)
	}
	tx.statements[query] = stmt
	return stmt, nil
}

// fail remembers the error that ends the transaction, and returns it.
func (tx *Tx) fail(err error) error {
	tx.err = Classify(err)
	return tx.err
}

// failure returns the error that has ended the transaction, or nil.
func (tx *Tx) failure() error {
	if tx.err == nil && tx.rows != nil {
		return tx.fail(tx.rows.Err())
	}
	return tx.err
}
