package hnsw

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

func TestOneWriterAtATime(t *testing.T) {
	path := build(t, nil)
	update(t, path, func(*Writer) {
		if _, err := TryEdit(path, stamp); !errors.Is(err, ErrBusy) {
			t.Errorf("TryEdit: error %v", err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), 10*time.Millisecond)
		defer cancel()
		if _, err := Edit(ctx, path, stamp); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("Edit: error %v", err)
		}
	})
	w, err := TryEdit(path, stamp)
	must(t, err)
	must(t, w.Close())
	for _, err := range []error{w.Add(entriesOf(1, 1)...), w.Delete(1), w.Reset(), w.Compact(t.Context())} {
		if !errors.Is(err, fs.ErrClosed) {
			t.Errorf("closed writer: error %v", err)
		}
	}
}

func TestAddTakesAllOrNothing(t *testing.T) {
	update(t, build(t, entriesOf(1, 3)), func(w *Writer) {
		for _, bad := range []Entry{{3, vectorOf(3)}, {4, vectorOf(4)}, {5, []float32{1}}, {5, nil}} {
			if err := w.Add(Entry{4, vectorOf(4)}, bad); err == nil || w.Last() != 3 {
				t.Errorf("%v: error %v and Last %d", bad, err, w.Last())
			}
		}
	})
}

func TestVectorsWithNoDirection(t *testing.T) {
	nan := float32(math.NaN())
	inf := float32(math.Inf(1))
	entries := []Entry{{1, []float32{0, 0}}, {2, []float32{nan, 1}}, {3, []float32{1, inf}}, {4, []float32{1e30, 1}}}
	x := open(t, build(t, entries))
	for _, e := range entries {
		hits, err := x.Search(e.Vector, len(entries))
		must(t, err)
		if want := int(e.ID / 4); len(hits) != want {
			t.Errorf("%v finds %v, want %d hits", e.Vector, hits, want)
		}
	}
	if _, err := x.Search([]float32{1}, 1); !errors.Is(err, ErrDamaged) {
		t.Errorf("query of the wrong length: error %v", err)
	}
}

func TestDeleteWipesTheVector(t *testing.T) {
	path := build(t, []Entry{{1, []float32{'s', 'e', 'c', 'r', 'e', 't', 127}}})
	holds := func() bool {
		data, err := os.ReadFile(path)
		must(t, err)
		return bytes.Contains(data, []byte("secret"))
	}
	before := holds()
	update(t, path, func(w *Writer) { must(t, w.Delete(1)) })
	if !before || holds() {
		t.Errorf("the vector is in the file: %t before, %t after", before, holds())
	}
}

func TestLinkIsBoundedAndResumable(t *testing.T) {
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	update(t, build(t, nil), func(w *Writer) {
		expect := func(err, wantErr error, unlinked int) {
			t.Helper()
			if got := w.Stats().Unlinked; !errors.Is(err, wantErr) || got != unlinked {
				t.Errorf("error %v and %d unlinked, want %v and %d", err, got, wantErr, unlinked)
			}
		}
		expect(w.Add(entriesOf(1, minGraph-1)...), nil, 0)
		expect(w.Add(entriesOf(minGraph, minGraph)...), nil, minGraph)
		expect(w.Link(t.Context(), 200), nil, minGraph-200)
		expect(w.Link(ended, 0), context.Canceled, minGraph-200)
		expect(w.Compact(ended), context.Canceled, minGraph-200)
		expect(w.Link(t.Context(), 0), nil, 0)
	})
}

func TestGraphIsTheSameOnAnyNumberOfCores(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	var files [2][]byte
	for i := range files {
		runtime.GOMAXPROCS(1 + 4*i)
		var err error
		files[i], err = os.ReadFile(build(t, entriesOf(1, 1000)))
		must(t, err)
	}
	if !bytes.Equal(files[0], files[1]) {
		t.Error("the files differ")
	}
}

func TestMissingFile(t *testing.T) {
	if _, err := Open(filepath.Join(t.TempDir(), "none"), stamp); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("error %v", err)
	}
}
