package store_test

import (
	"bytes"
	"context"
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

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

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
	return db.Update(ctx, func(tx *store.Tx) error {
		_, err := tx.Exec(`INSERT INTO state VALUES (?, x'00')`, name)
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
			if err != nil {
				t.Error(err)
				return
			}
			defer db.Close()
			if err := put(t.Context(), db, fmt.Sprint(i)); err != nil {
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
	files, err := filepath.Glob(filepath.Join(dir, "*"))
	must(t, err)
	for _, path := range append(files, dir) {
		if info, err := os.Stat(path); err != nil || info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s: %v, %v", path, info.Mode(), err)
		}
	}
}

func TestFailedWriteLeavesNothing(t *testing.T) {
	db, refusal := open(t, t.TempDir()), errors.New("no")
	err := db.Update(t.Context(), func(tx *store.Tx) error {
		if _, err := tx.Exec(`INSERT INTO state VALUES ('a', x'00')`); err != nil {
			return err
		}
		return refusal
	})
	if n := count(t, db); !errors.Is(err, refusal) || n != 0 {
		t.Errorf("%v and %d rows", err, n)
	}
}

func TestReadersPassAWriterAndWritersGiveUp(t *testing.T) {
	dir := t.TempDir()
	err := open(t, dir).Update(t.Context(), func(*store.Tx) error {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		other, err := store.Open(ctx, dir)
		if err != nil {
			return err
		}
		defer other.Close()
		count(t, other)
		if err := other.CheckUnlocked(t.Context()); !errors.Is(err, store.ErrBusy) {
			t.Errorf("CheckUnlocked() = %v, want %v", err, store.ErrBusy)
		}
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
	now, err := os.ReadFile(path)
	must(t, err)
	if !bytes.Equal(now, rubbish) {
		t.Error("the file was changed")
	}
}

func TestEmptyLogAndStaleSharedMemory(t *testing.T) {
	dir := t.TempDir()
	db := open(t, dir)
	path := filepath.Join(dir, store.FileName)
	must(t, put(t.Context(), db, "before"))
	must(t, db.Close())
	must(t, os.WriteFile(path+"-wal", nil, 0o600))
	must(t, os.WriteFile(path+"-shm", bytes.Repeat([]byte{0xAB}, 32<<10), 0o600))
	db = open(t, dir)
	if err := put(t.Context(), db, "after"); err != nil || count(t, db) != 2 {
		t.Errorf("%v and %d rows", err, count(t, db))
	}
}

func TestATemporaryFolderIsLocal(t *testing.T) {
	if name, err := store.NetworkFileSystem(t.TempDir()); name != "" || err != nil {
		t.Errorf("got %q, %v; want a local file system", name, err)
	}
}

func Example() {
	dir, err := os.MkdirTemp("", "bank")
	if err != nil {
		log.Print(err)
		return
	}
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

// A full database makes SQLite roll the transaction back by itself, after which
// any other statement would be committed alone.
func TestTransactionStopsAtItsFirstError(t *testing.T) {
	failures := map[string]func(*store.Tx) error{
		"a full database": func(tx *store.Tx) error {
			_, err := tx.Exec(`INSERT INTO state VALUES ('large', zeroblob(8 << 20))`)
			return err
		},
		"a broken constraint": func(tx *store.Tx) error {
			_, err := tx.Exec(`INSERT INTO state VALUES ('before', x'00')`)
			return err
		},
		"a query that fails at its second row": func(tx *store.Tx) error {
			_, err := store.All(t.Context(), tx, store.Column[string], `SELECT json(column1) FROM (VALUES ('1'), ('{'))`)
			return err
		},
	}
	for name, fail := range failures {
		t.Run(name, func(t *testing.T) {
			db := open(t, t.TempDir())
			_, err := db.Exec(`PRAGMA max_page_count = 200`)
			must(t, err)

			var first, later error
			err = db.Update(t.Context(), func(tx *store.Tx) error {
				_, err := tx.Exec(`INSERT INTO state VALUES ('before', x'00')`)
				must(t, err)
				first = fail(tx)
				_, later = tx.Exec(`INSERT INTO state VALUES ('after', x'00')`)
				return nil // as a careless caller would
			})
			if first == nil || later == nil || err == nil {
				t.Errorf("got the errors %v, %v and %v; want three", first, later, err)
			}
			if n := count(t, db); n != 0 {
				t.Errorf("got %d rows, want none", n)
			}
		})
	}
}

// Enough distinct queries fill the cache of statements. Neither a kept one nor any
// other may hold on to an old snapshot.
func TestAReaderSeesEveryWrite(t *testing.T) {
	dir := t.TempDir()
	reader, writer := open(t, dir), open(t, dir)
	for i := range 300 {
		must(t, put(t.Context(), writer, fmt.Sprint(i)))
		query := fmt.Sprintf(`SELECT count(*) - %d FROM state`, i)
		left, _, err := store.First(t.Context(), reader, store.Column[int], query)
		must(t, err)
		if n := count(t, reader); left != 1 || n != i+1 {
			t.Fatalf("after %d writes: got %d and %d, want 1 and %[1]d", i+1, left, n)
		}
	}
	if err := writer.Scrub(t.Context()); err != nil {
		t.Errorf("the reader still holds the log: %v", err)
	}
}
