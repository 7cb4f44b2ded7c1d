package hnsw

import (
	"context"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/router/embed/embedtest"
	"example.com/router/internal/testenv"
)

// The graphs here are small enough that a search must equal an exact scan of a map.
func TestAgreesWithExactScan(t *testing.T) {
	path := filepath.Join(t.TempDir(), "vectors")
	testenv.Property(t, func(t *rapid.T) {
		ctx := context.Background()
		w, err := Edit(ctx, path, stamp)
		must(t, err)
		defer func() { must(t, w.Close()) }()
		must(t, w.Reset())
		live := map[uint64][]float32{}
		var last uint64
		kinds := rapid.Uint64Range(1, rapid.SampledFrom([]uint64{2, 30, 1000}).Draw(t, "kinds"))

		t.Repeat(map[string]func(*rapid.T){
			"add": func(t *rapid.T) {
				var entries []Entry
				for _, kind := range rapid.SliceOfN(kinds, 0, 40).Draw(t, "vectors") {
					last += 1 + kind%2
					live[last] = vectorOf(kind)
					entries = append(entries, Entry{last, live[last]})
				}
				must(t, w.Add(entries...))
			},
			"add zeros": func(t *rapid.T) {
				last++
				must(t, w.Add(Entry{last, make([]float32, len(vectorOf(1)))}))
			},
			"delete": func(t *rapid.T) {
				ids := rapid.SliceOfN(rapid.Uint64Range(0, last+1), 0, 20).Draw(t, "ids")
				must(t, w.Delete(ids...))
				maps.DeleteFunc(live, func(id uint64, _ []float32) bool { return slices.Contains(ids, id) })
			},
			"link": func(t *rapid.T) {
				v, err := newView(w.data)
				must(t, err)
				tail := int(v.count - v.linked)
				must(t, w.link(ctx, tail-rapid.IntRange(0, tail).Draw(t, "left")))
			},
			"compact": func(t *rapid.T) { must(t, w.Compact(ctx)) },
			"repair":  func(t *rapid.T) { must(t, w.change((*view).repair)) },
			"": func(t *rapid.T) {
				x, err := Open(path, stamp)
				must(t, err)
				defer x.Close()
				must(t, x.Verify())
				if x.Len() != len(live) || x.Last() != last {
					t.Fatalf("Len %d and Last %d, want %d and %d", x.Len(), x.Last(), len(live), last)
				}
				if ids, err := x.IDs(); err != nil || !slices.Equal(ids, slices.Sorted(maps.Keys(live))) {
					t.Fatalf("IDs %d, error %v", ids, err)
				}
				query := vectorOf(kinds.Draw(t, "query"))
				k := rapid.IntRange(1, 20).Draw(t, "k")
				hits, err := x.search(query, k, func(linked uint32) int { return int(linked) })
				must(t, err)
				compare(t, hits, live, query, k)
			},
		})
	})
}

func compare(t failer, hits []Hit, live map[uint64][]float32, query []float32, k int) {
	const rounding = 0.015
	var scores []float64
	for _, v := range live {
		scores = append(scores, embedtest.Cosine(query, v))
	}
	slices.Sort(scores)
	slices.Reverse(scores)
	if len(hits) != min(k, len(live)) {
		t.Fatalf("%d hits of %d entries, for k = %d", len(hits), len(live), k)
	}
	seen := map[uint64]bool{}
	for i, hit := range hits {
		if live[hit.ID] == nil || seen[hit.ID] {
			t.Fatalf("hit %d is deleted or repeated: %v", i, hits)
		}
		seen[hit.ID] = true
		own := embedtest.Cosine(query, live[hit.ID])
		if score := float64(hit.Score); math.Abs(score-own) > rounding || math.Abs(score-scores[i]) > rounding {
			t.Fatalf("hit %d is %v: its cosine is %v and its rank's is %v", i, hit, own, scores[i])
		}
	}
}

func TestTwinsComeNewestFirstAndOutliveTheirNode(t *testing.T) {
	path := build(t, entriesOf(1, 1000)) // 5, 105, ... 905 are twins.
	for _, step := range []struct{ remove, want []uint64 }{
		{nil, []uint64{905, 805, 705}},
		{[]uint64{5}, []uint64{905, 805, 705}},
		{[]uint64{905, 705}, []uint64{805, 605, 505}},
	} {
		update(t, path, func(w *Writer) { must(t, w.Delete(step.remove...)) })
		hits, err := open(t, path).Search(vectorOf(5), len(step.want))
		must(t, err)
		if !slices.EqualFunc(hits, step.want, func(h Hit, id uint64) bool { return h.ID == id }) {
			t.Errorf("after deleting %d: %v, want %d", step.remove, hits, step.want)
		}
	}
}
