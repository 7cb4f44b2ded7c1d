package store_test

import (
	"bytes"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"testing"
	"time"

	"example.com/router/store"
)

func open(t *testing.T, dir string) *store.DB {
	t.Helper()
	db, err := store.Open(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { db.Close() })
	return db
}

func put(ctx context.Context, db *store.DB, name string) error {
	return db.Write(ctx, func(tx *sql.Tx) error {
		_, err := tx.ExecContext(ctx, `INSERT INTO state VALUES (?, x'00')`, name)
		return err
	})
}

func count(t *testing.T, db *store.DB) int {
	t.Helper()
	n, _, err := store.First(t.Context(), db, store.Column[int], `SELECT count(*) FROM state`)
	if err != nil {
		t.Fatal(err)
	}
	return n
}

func TestRacingFirstOpens(t *testing.T) {
	const writers = 32
	dir := filepath.Join(t.TempDir(), "a b?c#d%20é")
	var wg sync.WaitGroup
	for i := range writers {
		wg.Go(func() {
			db, err := store.Open(t.Context(), dir)
			if err == nil {
				err = errors.Join(put(t.Context(), db, fmt.Sprint(i)), db.Close())
			}
			if err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
	if n := count(t, open(t, dir)); n != writers {
		t.Errorf("%d rows, want %d", n, writers)
	}
}

func TestFilesArePrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has no file modes")
	}
	dir := filepath.Join(t.TempDir(), "bank")
	open(t, dir)
	files, _ := filepath.Glob(filepath.Join(dir, "*"))
	for _, path := range append(files, dir) {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", path, info.Mode(), err)
		}
	}
}

func TestFailedWriteLeavesNothing(t *testing.T) {
	db, refusal := open(t, t.TempDir()), errors.New("no")
	err := db.Write(t.Context(), func(tx *sql.Tx) error {
		_, err := tx.Exec(`INSERT INTO state VALUES ('a', x'00')`)
		return errors.Join(err, refusal)
	})
	if n := count(t, db); !errors.Is(err, refusal) || n != 0 {
		t.Errorf("%v and %d rows", err, n)
	}
}

func TestReadersPassAWriterAndWritersGiveUp(t *testing.T) {
	dir := t.TempDir()
	err := open(t, dir).Write(t.Context(), func(*sql.Tx) error {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		other, err := store.Open(ctx, dir)
		if err != nil {
			return err
		}
		defer other.Close()
		count(t, other)
		return put(t.Context(), other, "late")
	})
	if !errors.Is(err, store.ErrBusy) {
		t.Errorf("got %v, want %v", err, store.ErrBusy)
	}
}

func TestNewerFormatIsRefused(t *testing.T) {
	dir := t.TempDir()
	if _, err := open(t, dir).Exec(`PRAGMA user_version = 9999`); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Open(t.Context(), dir); !errors.Is(err, store.ErrNewer) {
		t.Errorf("got %v, want %v", err, store.ErrNewer)
	}
}

func TestDamagedFileIsKept(t *testing.T) {
	dir, rubbish := t.TempDir(), bytes.Repeat([]byte("not a database "), 500)
	path := filepath.Join(dir, store.FileName)
	if err := os.WriteFile(path, rubbish, 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := store.Open(t.Context(), dir); !errors.Is(err, store.ErrDamaged) {
		t.Errorf("got %v, want %v", err, store.ErrDamaged)
	}
	if now, _ := os.ReadFile(path); !bytes.Equal(now, rubbish) {
		t.Error("the file was changed")
	}
}

func TestEmptyLogAndStaleSharedMemory(t *testing.T) {
	dir := t.TempDir()
	db := open(t, dir)
	path := filepath.Join(dir, store.FileName)
	if err := errors.Join(put(t.Context(), db, "before"), db.Close(),
		os.WriteFile(path+"-wal", nil, 0o600), os.WriteFile(path+"-shm", bytes.Repeat([]byte{0xAB}, 32<<10), 0o600)); err != nil {
		t.Fatal(err)
	}
	db = open(t, dir)
	if err := put(t.Context(), db, "after"); err != nil || count(t, db) != 2 {
		t.Errorf("%v and %d rows", err, count(t, db))
	}
}

func Example() {
	dir, _ := os.MkdirTemp("", "bank")
	defer os.RemoveAll(dir)
	ctx := context.Background()
	db, err := store.Open(ctx, dir)
	if err != nil {
		log.Print(err)
		return
	}
	defer db.Close()
	fmt.Println(store.First(ctx, db, store.Column[string], "PRAGMA journal_mode"))
	// Output: wal true <nil>
}

// Enough queries warm the database up, and enough distinct ones fill its cache of
// statements. Neither may change an answer, or hold on to an old snapshot.
func TestWarmDatabaseSeesEveryWrite(t *testing.T) {
	dir := t.TempDir()
	reader, writer := open(t, dir), open(t, dir)
	for i := range 400 {
		if err := put(t.Context(), writer, fmt.Sprint(i)); err != nil {
			t.Fatal(err)
		}
		left, _, err := store.First(t.Context(), reader, store.Column[int], fmt.Sprintf(`SELECT count(*) - %d FROM state`, i))
		if n := count(t, reader); err != nil || left != 1 || n != i+1 {
			t.Fatalf("after %d writes: %d and %d, %v", i+1, n, left, err)
		}
	}
	if err := writer.Scrub(t.Context()); err != nil {
		t.Errorf("the reader still holds the log: %v", err)
	}
}
