package hnsw

import (
	"slices"
	"sync/atomic"

	"example.com/router/internal/simd"
)

// descentWidth is the number of candidates kept on the way down. The paper keeps
// one, which often strands a search of clustered text in the wrong cluster.
const descentWidth = 4

// A searcher looks for the records nearest to a query. It keeps its buffers from
// one search to the next.
type searcher struct {
	*view
	query   point
	skip    slot // never found: the record that is being linked
	beam    beam
	seen    slotSet
	pending []slot // seen and not yet scored
}

// scan offers the beam every live record from first to last.
func (s *searcher) scan(first, last slot) error {
	for at := first; at <= last; at++ {
		if _, err := s.offer(at); err != nil {
			return err
		}
	}
	return nil
}

// offer scores a record for the beam, and reports whether it is live.
func (s *searcher) offer(at slot) (live bool, err error) {
	switch seal := s.seal(at); {
	case seal.live():
		p := point{elements: s.vector(at), scale: seal.scale()}
		s.beam.offer(candidate{score: s.query.cosine(p), slot: at})
		return true, nil
	case seal.deleted():
		return false, nil
	default:
		return false, damaged("bad record")
	}
}

// descend searches each level from the top down, starting from the best of the
// level above. It keeps width candidates on the levels from wide downwards, and
// calls found, if not nil, after each of those.
func (s *searcher) descend(wide, width int, found func(level int)) error {
	top := 0
	stride := slot(1) // The nodes of a level are stride apart.
	for stride <= s.linked/fanout {
		stride *= fanout
		top++
	}
	s.beam.reset(0)
	for level := top; level >= 0; level-- {
		s.seen.reset(s.linked)
		s.seen.add(s.skip)
		s.beam.next = 0
		s.beam.width = descentWidth
		if level <= wide {
			s.beam.width = width
		}
		for i, c := range s.beam.best {
			s.beam.best[i].expanded = false
			s.seen.add(c.slot)
		}
		if err := s.enter(stride); err != nil {
			return err
		}
		if err := s.explore(level); err != nil {
			return err
		}
		if found != nil && level <= wide {
			found(level)
		}
		stride /= fanout
	}
	return nil
}

// enter gives an empty beam the first live node of a level.
func (s *searcher) enter(stride slot) error {
	for at := stride; at <= s.linked && len(s.beam.best) == 0; at += stride {
		if s.node(at).chained.Load() || s.seal(at).deleted() || !s.seen.add(at) {
			continue
		}
		if _, err := s.offer(at); err != nil {
			return err
		}
	}
	return nil
}

// explore follows links on one level until no candidate in the beam has any left.
func (s *searcher) explore(level int) error {
	for from := s.beam.expand(); from != 0; from = s.beam.expand() {
		s.pending = s.pending[:0]
		if err := s.gather(from, level); err != nil {
			return err
		}
		// Step across a deleted neighbour to its own. Go further only while the
		// beam has room: deleted nodes can form a web that spans the graph.
		direct := len(s.pending)
		for i := 0; i < len(s.pending); i++ {
			live, err := s.offer(s.pending[i])
			if err == nil && !live && (i < direct || !s.beam.full()) {
				err = s.gather(s.pending[i], level)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// gather adds the unseen neighbours of a node to pending, and starts to load them.
func (s *searcher) gather(from slot, level int) error {
	if level > 0 && levelOf(from) < level {
		return damaged("link to a lower level")
	}
	list := s.links(from, level)
	s.pending = slices.Grow(s.pending, len(list))
	for i := range list {
		switch to := atomic.LoadUint32(&list[i]); {
		case to == 0:
			return nil
		case to > s.linked:
			if err := s.checkLink(to); err != nil {
				return err
			}
		case s.seen.add(to):
			simd.Prefetch(s.sealed(to))
			s.pending = append(s.pending, to)
		}
	}
	return nil
}
