package store

import (
	"context"
	"database/sql"
)

// A Querier is a database or a transaction.
type Querier interface {
	QueryContext(ctx context.Context, query string, args ...any) (*sql.Rows, error)
}

// A Scanner makes a value of the current row.
type Scanner[T any] func(*sql.Rows) (T, error)

// Each runs a query and calls f for each row, until f returns an error. The
// database can be asked nothing else meanwhile.
func Each(ctx context.Context, q Querier, f func(*sql.Rows) error, query string, args ...any) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	// Ending ctx would interrupt SQLite, and with it a transaction that must run to its end.
	rows, err := q.QueryContext(context.WithoutCancel(ctx), query, args...)
	if err != nil {
		return Classify(err)
	}
	defer rows.Close()
	for rows.Next() {
		if err := f(rows); err != nil {
			return err
		}
	}
	return Classify(rows.Err())
}

// All runs a query and returns what scan makes of each row. The result is empty
// rather than nil if there are none.
func All[T any](ctx context.Context, q Querier, scan Scanner[T], query string, args ...any) ([]T, error) {
	all := []T{}
	collect := func(rows *sql.Rows) error {
		v, err := scan(rows)
		all = append(all, v)
		return err
	}
	if err := Each(ctx, q, collect, query, args...); err != nil {
		return nil, err
	}
	return all, nil
}

// First is like [All] for a query of at most one row. It reports whether there was one.
func First[T any](ctx context.Context, q Querier, scan Scanner[T], query string, args ...any) (T, bool, error) {
	all, err := All(ctx, q, scan, query, args...)
	if err != nil || len(all) == 0 {
		var zero T
		return zero, false, err
	}
	return all[0], true, nil
}

// Column scans a row of one column.
func Column[T any](rows *sql.Rows) (v T, err error) {
	err = rows.Scan(&v)
	return v, err
}
