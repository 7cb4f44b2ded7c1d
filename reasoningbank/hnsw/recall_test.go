package hnsw

import (
	"flag"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/router/embed"
	"example.com/router/embed/embedtest"
)

var size = flag.Int("size", 6000, "number of vectors in TestRecall and the benchmarks")

// corpus embeds the comment lines of Go's own source: technical English, in which
// near and exact repeats are common. The queries are further lines.
func corpus(t testing.TB) (entries []Entry, queries [][]float32) {
	const nQueries = 200
	root, err := exec.CommandContext(t.Context(), "go", "env", "GOROOT").Output()
	must(t, err)
	var lines []string
	source := os.DirFS(filepath.Join(strings.TrimSpace(string(root)), "src"))
	must(t, fs.WalkDir(source, ".", func(path string, d fs.DirEntry, err error) error {
		if len(lines) >= *size+nQueries {
			return fs.SkipAll
		}
		if err != nil || d.IsDir() || filepath.Ext(path) != ".go" {
			return err
		}
		text, err := fs.ReadFile(source, path)
		for line := range strings.Lines(string(text)) {
			if _, comment, _ := strings.Cut(line, "// "); len(strings.Fields(comment)) >= 5 {
				lines = append(lines, comment)
			}
		}
		return err
	}))
	if len(lines) < *size+nQueries {
		t.Fatalf("Go's source has only %d comment lines", len(lines))
	}
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	vectors, err := embed.Builtin{}.Embed(t.Context(), lines[:*size+nQueries])
	must(t, err)
	for i, v := range vectors[nQueries:] {
		entries = append(entries, Entry{uint64(i + 1), v})
	}
	return entries, vectors[:nQueries]
}

// recall returns the share of the 10 nearest entries that x finds. An entry that
// ties with the tenth counts.
func recall(t testing.TB, x *Index, entries []Entry, queries [][]float32) float64 {
	const k = 10
	var found, wanted int
	for _, query := range queries {
		if embedtest.Cosine(query, query) == 0 {
			continue
		}
		hits, err := x.Search(query, k)
		must(t, err)
		scores := make([]float64, len(entries))
		var own []float64
		for i, e := range entries {
			scores[i] = embedtest.Cosine(query, e.Vector)
			if slices.ContainsFunc(hits, func(h Hit) bool { return h.ID == e.ID }) {
				own = append(own, scores[i])
			}
		}
		slices.Sort(scores)
		found += len(slices.DeleteFunc(own, func(score float64) bool { return score < scores[len(scores)-k] }))
		wanted += k
	}
	return float64(found) / float64(wanted)
}

func TestRecall(t *testing.T) {
	entries, queries := corpus(t)
	path := build(t, entries)
	measure := func(when string) {
		got := recall(t, open(t, path), entries, queries)
		t.Logf("recall@10 of %d %s: %.3f", len(entries), when, got)
		if got < 0.95 {
			t.Error("want at least 0.95")
		}
	}
	measure("as built")

	var oldest []uint64
	for _, e := range entries[:len(entries)/3] {
		oldest = append(oldest, e.ID)
	}
	entries = entries[len(oldest):]
	update(t, path, func(w *Writer) { must(t, w.Delete(oldest...)) })
	measure("after deleting a third")
}

func Benchmark(b *testing.B) {
	entries, queries := corpus(b)
	path := build(b, entries)
	name := func(what string) string { return fmt.Sprintf("%s/size=%d", what, *size) }
	b.Run(name("Search"), func(b *testing.B) {
		x := open(b, path)
		for i := 0; b.Loop(); i++ {
			_, err := x.Search(queries[i%len(queries)], 32)
			must(b, err)
		}
	})
	b.Run(name("OpenSearchClose"), func(b *testing.B) {
		for i := 0; b.Loop(); i++ {
			x, err := Open(path, stamp)
			must(b, err)
			_, err = x.Search(queries[i%len(queries)], 32)
			must(b, err)
			must(b, x.Close())
		}
	})
	b.Run(name("EditAddClose"), func(b *testing.B) {
		for b.Loop() {
			update(b, path, func(w *Writer) { must(b, w.Add(Entry{w.Last() + 1, queries[0]})) })
		}
	})
	b.Run(name("Build"), func(b *testing.B) {
		for b.Loop() {
			build(b, entries)
		}
	})
}
