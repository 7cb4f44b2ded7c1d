// Package store opens the bank's SQLite database safely and migrates it.
//
// Any number of processes may hold the database at once. Readers never wait for
// a writer, and writers take the lock when their transaction begins, so that
// they queue instead of deadlocking. Each package that uses the store owns its
// own tables.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// FileName is the name of the database in its folder.
const FileName = "bank.db"

// Files returns the names of the database's two logs, and then its own.
func Files() []string { return []string{FileName + "-wal", FileName + "-shm", FileName} }

const (
	// lockTimeout is how long a connection waits for a lock.
	lockTimeout = 10 * time.Second
	// walLimit is the size in bytes to which the log shrinks after a checkpoint.
	walLimit = 4 << 20
)

// A DB is an open database. It has one connection, so nothing else can be asked
// of it while a transaction or a set of rows is open.
type DB struct {
	*sql.DB
	dir        string
	wait       time.Duration // for a lock
	statements statements
}

// Open opens the database in dir, creating the folder and the database if need
// be, and brings it to the latest format. If ctx has a deadline, the connection
// never waits longer for a lock than the time that is left now.
func Open(ctx context.Context, dir string) (*DB, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(dir, FileName)
	if err := create(path); err != nil {
		return nil, fmt.Errorf("create bank: %w", err)
	}
	wait := lockTimeout
	if deadline, ok := ctx.Deadline(); ok {
		wait = min(wait, time.Until(deadline))
	}
	pool, err := sql.Open("sqlite", source(path, wait))
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	pool.SetMaxOpenConns(1)
	db := &DB{DB: pool, dir: dir, wait: wait}
	if err := retryBusy(ctx, wait, func() error { return db.migrate(ctx) }); err != nil {
		return nil, errors.Join(fmt.Errorf("open %s: %w", path, Classify(err)), pool.Close())
	}
	return db, nil
}

// create makes an empty, private file, whose mode SQLite copies to its logs. It
// never opens an existing one: closing that would drop the locks which other
// connections of this process hold on it.
func create(path string) error {
	if _, err := os.Stat(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	return f.Close()
}

func source(path string, wait time.Duration) string {
	options := url.Values{"_pragma": {
		fmt.Sprintf("busy_timeout(%d)", wait.Milliseconds()),
		"synchronous(NORMAL)",
		"secure_delete(ON)", // what is forgotten leaves no trace in free pages
		fmt.Sprintf("journal_size_limit(%d)", walLimit),
	}}
	// The slash turns a Windows drive letter into the start of a URL's path.
	path = "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")
	return (&url.URL{Scheme: "file", Path: path, RawQuery: options.Encode()}).String()
}

// retryBusy repeats f while it finds the database busy. SQLite does not wait by
// itself when processes race to switch a new file to write-ahead logging.
func retryBusy(ctx context.Context, wait time.Duration, f func() error) error {
	const pause = 5 * time.Millisecond
	deadline := time.Now().Add(wait)
	for {
		err := f()
		if !errors.Is(Classify(err), ErrBusy) || ctx.Err() != nil || time.Now().After(deadline) {
			return err
		}
		time.Sleep(pause)
	}
}

// Dir returns the folder that holds the database.
func (db *DB) Dir() string { return db.dir }

// CheckUnlocked gives [ErrBusy], without waiting, if another process is writing.
func (db *DB) CheckUnlocked(ctx context.Context) error {
	conn, err := db.Conn(ctx)
	if err != nil {
		return Classify(err)
	}
	defer conn.Close()
	ctx = context.WithoutCancel(ctx) // the timeout must be put back
	_, lockErr := conn.ExecContext(ctx, "PRAGMA busy_timeout = 0; BEGIN IMMEDIATE; ROLLBACK")
	if _, err := conn.ExecContext(ctx, fmt.Sprint("PRAGMA busy_timeout = ", db.wait.Milliseconds())); err != nil {
		return Classify(err)
	}
	return Classify(lockErr)
}

// Scrub leaves no byte of a deleted row in the database's files. It rewrites the
// whole database, and gives [ErrBusy] if a reader still needs the old pages.
func (db *DB) Scrub(ctx context.Context) error {
	// secure_delete wipes a row where it stands, but not the copies that SQLite left
	// in the unused part of a page when it moved the row earlier.
	if _, err := db.ExecContext(ctx, "VACUUM"); err != nil {
		return fmt.Errorf("vacuum: %w", Classify(err))
	}
	var busy, pages, moved int
	err := db.QueryRowContext(ctx, "PRAGMA wal_checkpoint(TRUNCATE)").Scan(&busy, &pages, &moved)
	if err != nil {
		return fmt.Errorf("checkpoint: %w", Classify(err))
	}
	if busy != 0 {
		return fmt.Errorf("checkpoint: %w", ErrBusy)
	}
	return nil
}
