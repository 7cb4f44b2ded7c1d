//go:build unix

package hnsw

import (
	"encoding/binary"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"example.com/router/embed/embedtest"
)

// sample returns a file with a graph of three levels, twins, tombstones and a tail.
func sample(t testing.TB) (path string, data []byte) {
	path = build(t, entriesOf(1, 300))
	update(t, path, func(w *Writer) {
		must(t, w.Add(entriesOf(301, 320)...))
		must(t, w.Delete(5, 17, 18, 310))
	})
	data, err := os.ReadFile(path)
	must(t, err)
	return path, data
}

// checkHits fails unless the search gives right hits or ErrDamaged.
func checkHits(t testing.TB, x *Index, id uint64) ([]Hit, error) {
	hits, err := x.Search(vectorOf(id), 10)
	if err != nil && !errors.Is(err, ErrDamaged) {
		t.Fatal(err)
	}
	for _, hit := range hits {
		if want := embedtest.Cosine(vectorOf(id), vectorOf(hit.ID)); !(math.Abs(float64(hit.Score)-want) < 0.015) {
			t.Fatalf("hit %v for %d, want a score of %v", hit, id, want)
		}
	}
	return hits, err
}

func TestDamageAtOpenStartsAnew(t *testing.T) {
	path, whole := sample(t)
	files := [][]byte{nil, whole[:10], whole[:headerSize], whole[:len(whole)/2], make([]byte, len(whole))}
	for i := range headerSize - 8 { // The last word only asks for a repair.
		files = append(files, slices.Clone(whole))
		files[len(files)-1][i] ^= 4
	}
	if _, err := Open(path, "another"); !errors.Is(err, ErrDamaged) {
		t.Errorf("another stamp: error %v", err)
	}
	for i, data := range files {
		must(t, os.WriteFile(path, data, 0o600))
		if _, err := Open(path, stamp); !errors.Is(err, ErrDamaged) {
			t.Errorf("file %d: error %v", i, err)
		}
		update(t, path, func(w *Writer) { must(t, w.Add(entriesOf(1, 1)...)) })
	}
}

func TestDamageWhileMapped(t *testing.T) {
	for name, damage := range map[string]func(f *os.File, record int64) error{
		"emptied":   func(f *os.File, _ int64) error { return f.Truncate(0) },
		"cut short": func(f *os.File, _ int64) error { return f.Truncate(4096) },
		"lost page": func(f *os.File, record int64) error { return write(f, record, make([]byte, 4096)) },
		"vector":    func(f *os.File, record int64) error { return write(f, record+int64(nodeSize), []byte{0}) },
		"id":        func(f *os.File, record int64) error { return write(f, record+int64(nodeSize)-1, []byte{1}) },
		"link":      func(f *os.File, record int64) error { return write(f, record, []byte{1, 1, 1, 1}) },
	} {
		t.Run(name, func(t *testing.T) {
			path, _ := sample(t)
			x := open(t, path)
			update(t, path, func(w *Writer) {
				must(t, damage(w.file, headerSize))
				_, err := checkHits(t, x, 1)
				for i, err := range []error{err, x.Verify(), w.Verify()} {
					if !errors.Is(err, ErrDamaged) {
						t.Errorf("call %d: error %v", i, err)
					}
				}
				must(t, w.Reset())
			})
			if !x.Stale() {
				t.Error("the old file is not stale")
			}
		})
	}
}

func write(f *os.File, at int64, data []byte) error {
	_, err := f.WriteAt(data, at)
	return err
}

// A limit on file size stands in for a full disk.
func TestNoRoomToGrow(t *testing.T) {
	path, _ := sample(t)
	var before syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_FSIZE, &before))
	update(t, path, func(w *Writer) {
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: 100_001, Max: before.Max}))
		err := w.Add(entriesOf(321, 3000)...)
		must(t, syscall.Setrlimit(syscall.RLIMIT_FSIZE, &before))
		if !errors.Is(err, syscall.EFBIG) || w.Last() != 320 {
			t.Errorf("error %v and Last %d", err, w.Last())
		}
		must(t, w.Add(entriesOf(321, 3000)...))
	})
	must(t, open(t, path).Verify())
}

func TestStaleIndexStillAnswers(t *testing.T) {
	for name, change := range map[string]func(*Writer) error{
		"grown": func(w *Writer) error {
			must(t, w.Add(entriesOf(321, 3000)...))
			return w.Link(t.Context(), 0)
		},
		"compacted": func(w *Writer) error { return w.Compact(t.Context()) },
		"reset":     (*Writer).Reset,
		"removed":   func(w *Writer) error { return os.Remove(w.path) },
	} {
		path, _ := sample(t)
		x := open(t, path)
		before := x.Stale()
		update(t, path, func(w *Writer) { must(t, change(w)) })
		if hits, err := checkHits(t, x, 7); before || !x.Stale() || err != nil || hits[0].ID != 7 {
			t.Errorf("%s: stale %t and then %t; hits %v, error %v", name, before, x.Stale(), hits, err)
		}
	}
}

// No bytes anywhere in a file may crash or hang a reader or a writer, or give a
// wrong hit.
func FuzzFile(f *testing.F) {
	_, whole := sample(f)
	for offset := uint32(0); offset < headerSize+uint32(nodeSize); offset += 8 {
		for _, n := range []uint32{0, 1, 12, 310, math.MaxUint32} {
			f.Add(offset, binary.NativeEndian.AppendUint64(nil, uint64(^n)<<32|uint64(n))) // A well-formed counter.
		}
	}
	f.Fuzz(func(t *testing.T, offset uint32, patch []byte) {
		data := slices.Clone(whole)
		copy(data[int(offset)%len(data):], patch)
		path := filepath.Join(t.TempDir(), "vectors")
		must(t, os.WriteFile(path, data, 0o600))
		if x, err := Open(path, stamp); err == nil {
			if _, err := checkHits(t, x, uint64(offset%320)); err != nil {
				t.Log(err) // Damage may be reported; checkHits fails the test on all else.
			}
			must(t, x.Close())
		}
		update(t, path, func(w *Writer) {
			if err := w.Add(Entry{ID: w.Last() + 1, Vector: vectorOf(1)}); err != nil {
				t.Log(err) // The patch may have changed the dimensions or the last ID.
			}
			check := func(err error) {
				if err != nil && !errors.Is(err, ErrDamaged) {
					t.Error(err)
				}
			}
			check(w.Verify())
			check(w.Delete(1, 10, 205))
			check(w.Link(t.Context(), 0))
			check(w.change((*view).repair))
			check(w.Compact(t.Context()))
		})
	})
}
