package store_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/router/store"
)

func TestSalvageReadsFileAndLogWithoutTheFirstPage(t *testing.T) {
	dir := t.TempDir()
	db, want := open(t, dir), map[string]string{}
	write := func(from, to int) {
		t.Helper()
		if err := db.Update(t.Context(), func(tx *store.Tx) error {
			for i := from; i < to; i++ {
				name := fmt.Sprint("row", i)
				want[name] = strings.Repeat(fmt.Sprint(to), 1+i*i/4) // up to several pages
				if _, err := tx.Exec(`REPLACE INTO state VALUES (?, ?)`, name, want[name]); err != nil {
					return err
				}
			}
			return nil
		}); err != nil {
			t.Fatal(err)
		}
	}
	write(0, 100)
	if err := db.Scrub(t.Context()); err != nil {
		t.Fatal(err)
	}
	write(90, 150) // these are only in the log

	damaged := filepath.Join(t.TempDir(), "damaged.db")
	for _, suffix := range []string{"", "-wal"} {
		data, err := os.ReadFile(filepath.Join(dir, store.FileName+suffix))
		must(t, err)
		if suffix == "" {
			clear(data[:4096])
		}
		must(t, os.WriteFile(damaged+suffix, data, 0o600))
	}
	got := map[string]string{}
	err := store.Salvage(damaged, func(row store.Row) error {
		if name, _ := row.Values[0].(string); strings.HasPrefix(name, "row") {
			got[name], _ = row.Values[1].(string)
		}
		return nil
	})
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Errorf("%v (-want +got):\n%.2000s", err, diff)
	}
}

func FuzzSalvage(f *testing.F) {
	f.Add([]byte("\x0d\x00\x00\x00\x01\x00\x0a\x00\x00\x0a\x05\x07\x03\x01\x0f\x2aa"))
	f.Add([]byte("\x0d\x00\x00\x00\x01\x00\x0a\x00\x00\x0a\xff\x7f\x07\x03\x01\x0f"))
	path := filepath.Join(f.TempDir(), "fuzzed.db")
	f.Fuzz(func(t *testing.T, page []byte) {
		file := make([]byte, 3*4096)
		copy(file[4096:], page)
		must(t, os.WriteFile(path, file, 0o600))
		must(t, os.WriteFile(path+"-wal", page, 0o600))
		if err := store.Salvage(path, func(row store.Row) error {
			if len(row.Values) == 0 {
				t.Error("a row with no values")
			}
			return nil
		}); err != nil {
			t.Error(err)
		}
	})
}
