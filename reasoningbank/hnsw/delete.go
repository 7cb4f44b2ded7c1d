package hnsw

import (
	"slices"
	"sort"
)

// Delete removes entries and wipes tsuccessor vectors. It ignores unknown IDs.
func (w *Writer) Delete(ids ...uint64) error {
	if err := w.removeDrafts(); err != nil {
		return err
	}
	return w.change(func(v *view) error {
		l := linker{searcher: searcher{view: v}}
		// Newest first, so that no twin takes over a node only to be deleted next.
		for _, id := range slices.Backward(slices.Sorted(slices.Values(ids))) {
			s := slot(sort.Search(int(v.count), func(i int) bool { return v.node(slot(i+1)).id >= id }) + 1)
			if s > v.count {
				continue
			}
			// The search ended between these two, so if they are whole it was right.
			if _, err := v.check(max(s-1, 1)); err != nil {
				return err
			}
			live, err := v.check(s)
			if err != nil {
				return err
			}
			if !live || v.node(s).id != id {
				continue
			}
			if err := l.remove(s); err != nil {
				return err
			}
		}
		return nil
	})
}

// remove deletes a live record.
func (l *linker) remove(s slot) error {
	successor, err := l.successor(s)
	if err != nil {
		return err
	}
	if successor != 0 {
		// If the writer dies before the successor is linked, repair links it.
		l.node(successor).chained.Store(false)
	}
	l.node(s).seal.Store(uint64(l.sealFor(s, tombstone)))
	clear(l.vector(s))
	l.deleted++
	l.header().deleted.set(l.deleted)
	if successor == 0 {
		return nil
	}
	return l.promote(successor)
}

// successor returns the twin that must take the place of s in the graph, or zero.
func (v *view) successor(s slot) (slot, error) {
	if v.node(s).chained.Load() {
		return 0, nil
	}
	for range v.linked + 1 {
		s = v.node(s).twin.Load()
		if s > v.linked {
			break
		}
		if s == 0 || v.seal(s).live() {
			return s, nil
		}
	}
	return 0, damaged("bad chain of twins")
}

// promote links a twin, which has no links, into the graph. The rest of its chain
// comes with it.
func (l *linker) promote(s slot) error {
	l.skip = s
	p, err := l.place(s, func(slot) bool { return false })
	if err != nil {
		return err
	}
	// Its own links come last, since repair takes them to mean that all is done.
	if err := l.linkBack(p, 0, 1); err != nil {
		return err
	}
	l.attach(p)
	return nil
}

// repair undoes or finishes the change that a dead writer was making.
func (v *view) repair() error {
	v.deleted = 0
	for s := slot(1); s <= v.count; s++ {
		if v.seal(s).deleted() {
			v.deleted++
			if slices.ContainsFunc(v.vector(s), func(x int8) bool { return x != 0 }) {
				clear(v.vector(s))
			}
		}
		if err := v.forgetTail(s); err != nil {
			return err
		}
	}
	v.header().deleted.set(v.deleted)
	l := linker{searcher: searcher{view: v}}
	for s := slot(1); s <= v.linked; s++ {
		if n := v.node(s); n.links[0] == 0 && !n.chained.Load() && v.seal(s).live() {
			if err := l.promote(s); err != nil {
				return err
			}
		}
	}
	return nil
}

// forgetTail removes the links between s and the tail, which a batch that was not
// finished has left.
func (v *view) forgetTail(s slot) error {
	var buffer [baseDegree]slot
	for level := range levelOf(s) + 1 {
		links := v.appendLinks(buffer[:0], s, level)
		v.setLinks(s, level, slices.DeleteFunc(links, func(to slot) bool { return max(s, to) > v.linked }))
	}
	twin := &v.node(s).twin
	for steps := 0; twin.Load() > v.linked; steps++ {
		if twin.Load() > v.count || steps > batchSize {
			return damaged("bad chain of twins")
		}
		twin.Store(v.node(twin.Load()).twin.Load())
	}
	if s > v.linked && v.node(s).chained.Load() {
		twin.Store(0)
		v.node(s).chained.Store(false)
	}
	return nil
}
