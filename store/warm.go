package store

import (
	"context"
	"database/sql"
	"fmt"
	"sync"
)

// Most processes ask a dozen questions and exit. To them a cache is only fresh
// memory to fault in, which costs more than reading a page twice. So a database
// starts cold: it recycles a few pages and keeps no statement. It warms up when
// it is written to or has answered many queries.
const (
	coldPages   = 20
	warmPages   = 2000
	coldQueries = 64
	// maxStatements bounds the cache, since some callers compose their queries.
	maxStatements = 256
)

// warmth is how far a database has warmed up.
type warmth struct {
	pages sync.Once

	mu         sync.Mutex
	queries    int
	statements map[string]*sql.Stmt // closed with the connection
}

// warm enlarges the cache of pages.
func (db *DB) warm(ctx context.Context) {
	db.warmth.pages.Do(func() {
		// A failure costs only time, and the statement that follows reports its cause.
		_, _ = db.ExecContext(context.WithoutCancel(ctx), fmt.Sprintf("PRAGMA cache_size = %d", warmPages))
	})
}

// QueryContext is [sql.DB.QueryContext], except that a warm database compiles
// each query only once.
func (db *DB) QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error) {
	stmt, err := db.statement(ctx, query)
	switch {
	case err != nil:
		return nil, err
	case stmt == nil:
		return db.DB.QueryContext(ctx, query, args...)
	}
	return stmt.QueryContext(ctx, args...)
}

// statement returns a query compiled, or nil if it is not to be kept.
func (db *DB) statement(ctx context.Context, query string) (*sql.Stmt, error) {
	w := &db.warmth
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.queries < coldQueries {
		w.queries++
		return nil, nil
	}
	if stmt, ok := w.statements[query]; ok || len(w.statements) == maxStatements {
		return stmt, nil
	}
	db.warm(ctx)
	stmt, err := db.PrepareContext(ctx, query)
	if err == nil {
		w.statements[query] = stmt
	}
	return stmt, err
}
