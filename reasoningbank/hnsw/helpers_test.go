package hnsw

import (
	"math/rand/v2"
	"path/filepath"
	"testing"

	"example.com/router/embed"
)

const stamp = "test"

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

func must(t failer, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// vectorOf returns a seeded unit vector. One ID in five shares it with others.
func vectorOf(id uint64) []float32 {
	if id%5 == 0 {
		id %= 100
	}
	random := rand.New(rand.NewPCG(id, 0))
	v := make([]float32, 12)
	for i := range v {
		v[i] = float32(random.NormFloat64())
	}
	embed.Normalize(v)
	return v
}

func entriesOf(first, last uint64) (entries []Entry) {
	for id := first; id <= last; id++ {
		entries = append(entries, Entry{id, vectorOf(id)})
	}
	return entries
}

// build writes a file that has a graph, however few its entries.
func build(t testing.TB, entries []Entry) (path string) {
	path = filepath.Join(t.TempDir(), "vectors")
	update(t, path, func(w *Writer) {
		must(t, w.Add(entries...))
		must(t, w.link(t.Context(), len(entries)))
	})
	return path
}

func update(t testing.TB, path string, f func(*Writer)) {
	w, err := Edit(t.Context(), path, stamp)
	must(t, err)
	f(w)
	must(t, w.Close())
}

func open(t testing.TB, path string) *Index {
	x, err := Open(path, stamp)
	must(t, err)
	t.Cleanup(func() { must(t, x.Close()) })
	return x
}
