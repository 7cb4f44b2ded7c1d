package hnsw

import (
	"context"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

const (
	// buildWidth is the number of candidates that a node's links are chosen from.
	buildWidth = 128
	// batchSize is the number of records that are linked together. Each is compared
	// with the earlier ones of its batch, which adds about 5% to its search.
	batchSize = 128
	// minShare is the least number of records that is worth a goroutine.
	minShare = 8
)

// Link moves up to limit records from the tail into the graph, or all of them if
// limit is not positive. What it has done stays done if ctx ends. It does nothing
// to a file that is small enough to scan.
func (w *Writer) Link(ctx context.Context, limit int) error {
	n := w.Stats().Unlinked
	if limit > 0 {
		n = min(n, limit)
	}
	return w.link(ctx, n)
}

func (w *Writer) link(ctx context.Context, n int) error {
	linkers := make([]linker, max(1, min(runtime.GOMAXPROCS(0), min(n, batchSize)/minShare)))
	for ; n > 0; n -= batchSize {
		if err := ctx.Err(); err != nil {
			return err
		}
		err := w.change(func(v *view) error { return linkBatch(v, linkers, min(n, batchSize)) })
		if err != nil {
			return err
		}
	}
	return nil
}

// linkBatch links the first n records of the tail. First the linkers plan, each
// for its share of the records, and change nothing. Then they add the links back,
// each to its share of the nodes. So they need no locks, and the graph is the same
// however many there are.
func linkBatch(v *view, linkers []linker, n int) error {
	plans := make([]plan, n)
	err := inParallel(v, linkers, func(l *linker, share int) error {
		for i := share; i < n; i += len(linkers) {
			p, err := l.plan(v.linked + 1 + slot(i))
			if err != nil {
				return err
			}
			plans[i] = p
		}
		return nil
	})
	if err != nil {
		return err
	}
	for _, p := range plans {
		v.attach(p)
	}
	err = inParallel(v, linkers, func(l *linker, share int) error {
		for _, p := range plans {
			if err := l.linkBack(p, share, len(linkers)); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	v.header().linked.set(v.linked + uint32(n))
	return nil
}

// inParallel runs f on each linker at once.
func inParallel(v *view, linkers []linker, f func(l *linker, share int) error) error {
	var group errgroup.Group
	for i := range linkers {
		linkers[i].view = v
		group.Go(func() error { return guard(func() error { return f(&linkers[i], i) }) })
	}
	return group.Wait()
}

// A plan says where a record goes: after its twin, or in the graph.
type plan struct {
	slot  slot
	twin  slot
	links [][]slot // for each level
}

// A linker is a searcher with the buffers for choosing links.
type linker struct {
	searcher
	candidates beam
	chosen     []slot
}

// plan finds the place of a record in the tail.
func (l *linker) plan(s slot) (plan, error) {
	if live, err := l.check(s); !live {
		return plan{slot: s}, err
	}
	return l.place(s, func(c slot) bool { return l.twins(c, s) })
}

// place chooses links for s among the graph's nodes and the tail before s, or
// else the first of the very nearest that isTwin.
func (l *linker) place(s slot, isTwin func(slot) bool) (plan, error) {
	l.query = l.point(s)
	p := plan{slot: s, links: make([][]slot, levelOf(s)+1)}
	err := l.descend(levelOf(s), buildWidth, func(level int) {
		l.candidates.reset(buildWidth)
		l.candidates.best = append(l.candidates.best, l.beam.best...)
		for peer := l.linked + 1; peer < s; peer++ {
			if levelOf(peer) >= level && l.seal(peer).live() {
				l.offerPeer(peer)
			}
		}
		p.links[level] = slices.Clone(l.choose(len(l.links(s, level))))
	})
	for _, c := range l.candidates.best {
		if c.score < l.candidates.best[0].score {
			break
		}
		if isTwin(c.slot) {
			p.twin = c.slot
			break
		}
	}
	return p, err
}

// offerPeer makes a record of the same batch a candidate, unless its twin is one.
func (l *linker) offerPeer(peer slot) {
	c := candidate{score: l.query.cosine(l.point(peer)), slot: peer}
	isTwin := func(d candidate) bool { return d.score == c.score && l.twins(d.slot, peer) }
	if l.candidates.wants(c) && !slices.ContainsFunc(l.candidates.best, isTwin) {
		l.candidates.offer(c)
	}
}

func (v *view) twins(a, b slot) bool { return slices.Equal(v.vector(a), v.vector(b)) }

// choose returns up to n of the candidates, best first, passing over each that is
// nearer to one already chosen than to the node. That spreads the links in all
// directions, and is the paper's heuristic.
func (l *linker) choose(n int) []slot {
	l.chosen = l.chosen[:0]
	for _, c := range l.candidates.best {
		if len(l.chosen) == n {
			break
		}
		p := l.point(c.slot)
		if !slices.ContainsFunc(l.chosen, func(s slot) bool { return p.cosine(l.point(s)) > c.score }) {
			l.chosen = append(l.chosen, c.slot)
		}
	}
	return l.chosen
}

// attach writes a record's own side of its plan. Plans are attached in order, so
// a link to a record of the same batch that proved to be a twin is seen here.
func (v *view) attach(p plan) {
	n := v.node(p.slot)
	if p.twin != 0 {
		head := v.node(p.twin)
		n.chained.Store(true)
		n.twin.Store(head.twin.Load())
		head.twin.Store(p.slot)
		clear(p.links)
		return
	}
	for level, links := range p.links {
		p.links[level] = slices.DeleteFunc(links, func(to slot) bool { return v.node(to).chained.Load() })
		v.setLinks(p.slot, level, p.links[level])
	}
}

// linkBack links to a new node from those of its neighbours that are in one share.
func (l *linker) linkBack(p plan, share, shares int) error {
	for level, links := range p.links {
		for _, from := range links {
			if int(from)%shares != share {
				continue
			}
			if err := l.addLink(from, p.slot, level); err != nil {
				return err
			}
		}
	}
	return nil
}

// addLink adds one link. If the list is full, it is chosen afresh.
func (l *linker) addLink(from, to slot, level int) error {
	l.pending = l.appendLinks(l.pending[:0], from, level)
	if slices.Contains(l.pending, to) {
		return nil
	}
	l.pending = append(l.pending, to)
	room := len(l.links(from, level))
	if len(l.pending) <= room {
		l.setLinks(from, level, l.pending)
		return nil
	}
	origin := l.point(from)
	l.candidates.reset(len(l.pending))
	for _, s := range l.pending {
		if err := l.checkLink(s); err != nil {
			return err
		}
		if l.seal(s).live() {
			l.candidates.offer(candidate{score: origin.cosine(l.point(s)), slot: s})
		}
	}
	l.setLinks(from, level, l.choose(room))
	return nil
}
