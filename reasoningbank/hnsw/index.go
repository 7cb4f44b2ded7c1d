package hnsw

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"os"
	"slices"
	"sync"

	"example.com/router/internal/simd"
)

// searchWidth returns the number of candidates that a search keeps. To hold its
// recall it grows with the graph: 78 at 5,000 records and 114 at 500,000.
func searchWidth(linked uint32) int { return 6 * bits.Len32(linked) }

// An Index reads a vector file. It sees a writer's changes as they are made,
// until it is [Index.Stale]. It is safe for concurrent use, except for Close.
type Index struct {
	mapping
	path      string
	searchers sync.Pool
}

// Open opens the file at path. The stamp must be the one that the file was made
// with, or the error is [ErrDamaged]. A missing file gives [fs.ErrNotExist].
func Open(path, stamp string) (*Index, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	m, err := mapFile(f, stamp, false)
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	return &Index{mapping: m, path: path}, nil
}

// Close releases the file.
func (x *Index) Close() error { return x.unmap() }

// Len returns the number of entries that a search can find.
func (x *Index) Len() int { return x.Stats().Live }

// Stale reports whether the file has been removed, replaced or resized, and so
// should be opened again. A stale index still answers from what it has.
func (x *Index) Stale() bool {
	now, err := os.Stat(x.path)
	return err != nil || !os.SameFile(now, x.info) || now.Size() != x.info.Size()
}

// Search returns the k entries nearest to query, best first, or all of them if
// there are fewer. Among identical vectors it prefers the newest. A query of
// zeros is near nothing. Every hit has passed its checksum. A query of another
// length shows that the file is of another vector space, and gives [ErrDamaged].
func (x *Index) Search(query []float32, k int) ([]Hit, error) {
	return x.search(query, k, searchWidth)
}

func (x *Index) search(query []float32, k int, width func(linked uint32) int) (hits []Hit, err error) {
	s, ok := x.searchers.Get().(*searcher)
	if !ok {
		s = new(searcher)
	}
	defer x.searchers.Put(s)
	err = x.with(func(v *view) error {
		if v.count == 0 || k <= 0 {
			return nil
		}
		if len(query) != v.dimensions {
			return damaged(fmt.Sprintf("it has %d dimensions and the query %d", v.dimensions, len(query)))
		}
		q, ok := quantize(make([]int8, simd.Pad(len(query))), query)
		if !ok {
			return nil
		}
		s.view = v
		s.query = q
		if err := s.nearest(k, max(k, width(v.linked))); err != nil {
			return err
		}
		hits, err = s.hits()
		return err
	})
	if err != nil {
		return nil, fmt.Errorf("search %s: %w", x.path, err)
	}
	return hits, nil
}

// errOutgrown means that the graph leads beyond a stale reader's mapping.
var errOutgrown = errors.New("graph has outgrown the mapping")

// nearest leaves the k best records in the beam. Where the graph cannot be relied
// on, because it is mostly deleted, outgrown or yields too little, it scans all.
func (s *searcher) nearest(k, width int) error {
	end := min(s.count, s.capacity)
	if s.linked > 0 && s.linked <= end && s.deleted <= s.count/2 {
		err := s.searchGraph(k, width)
		if err == nil && s.beam.full() {
			return s.scan(s.linked+1, end)
		}
		if err != nil && !errors.Is(err, errOutgrown) {
			return err
		}
	}
	s.beam.reset(k)
	return s.scan(1, end)
}

func (s *searcher) searchGraph(k, width int) error {
	if err := s.descend(0, width, nil); err != nil {
		return err
	}
	nodes := slices.Clone(s.beam.best[:min(k, len(s.beam.best))])
	s.beam.reset(k)
	s.seen.reset(s.linked)
	for _, n := range nodes {
		if err := s.offerTwins(n); err != nil {
			return err
		}
	}
	return nil
}

// offerTwins offers the beam a node and as many of its twins as it could take.
func (s *searcher) offerTwins(n candidate) error {
	room := s.beam.width + 1 // The node itself may be the oldest.
	var steps uint32
	for at := n.slot; at != 0 && room > 0; at = s.node(at).twin.Load() {
		if at > s.capacity {
			return cmp.Or(s.checkLink(at), errOutgrown)
		}
		steps++
		if steps > s.capacity {
			return damaged("twins in a circle")
		}
		if at > s.linked || s.seal(at).deleted() || !s.seen.add(at) {
			continue
		}
		// Scoring it again costs little, and a damaged chain cannot then lie.
		s.beam.offer(candidate{score: s.query.cosine(s.point(at)), slot: at})
		if s.beam.full() && s.beam.worst().score > n.score {
			break
		}
		room--
	}
	return nil
}

// hits returns the beam's records that are whole and still live.
func (s *searcher) hits() ([]Hit, error) {
	hits := make([]Hit, 0, len(s.beam.best))
	for _, c := range s.beam.best {
		live, err := s.check(c.slot)
		if err != nil {
			return nil, err
		}
		if live {
			hits = append(hits, Hit{ID: s.node(c.slot).id, Score: max(-1, min(c.score, 1))})
		}
	}
	return hits, nil
}
