package hnsw

import "slices"

// A candidate is a record and its likeness to a query.
type candidate struct {
	score    float32
	slot     slot
	expanded bool // its links have been followed
}

// beats orders candidates by score, and then newest first.
func (c candidate) beats(d candidate) bool {
	return c.score > d.score || c.score == d.score && c.slot > d.slot
}

// A beam keeps the best candidates offered to it, in order. At the widths used
// here one sorted slice is faster than the paper's two heaps.
type beam struct {
	best  []candidate
	width int
	next  int // every candidate before this one is expanded
}

func (b *beam) reset(width int) {
	*b = beam{best: slices.Grow(b.best[:0], buildWidth), width: width}
}

func (b *beam) full() bool       { return len(b.best) == b.width }
func (b *beam) worst() candidate { return b.best[len(b.best)-1] }

func (b *beam) wants(c candidate) bool { return !b.full() || c.beats(b.worst()) }

func (b *beam) offer(c candidate) {
	if !b.wants(c) {
		return
	}
	if !b.full() {
		b.best = append(b.best, c)
	}
	i := len(b.best) - 1
	for ; i > 0 && c.beats(b.best[i-1]); i-- {
		b.best[i] = b.best[i-1]
	}
	b.best[i] = c
	b.next = min(b.next, i)
}

// expand marks and returns the best candidate not yet expanded, or zero.
func (b *beam) expand() slot {
	for ; b.next < len(b.best); b.next++ {
		if c := &b.best[b.next]; !c.expanded {
			c.expanded = true
			return c.slot
		}
	}
	return 0
}

// A slotSet is a set of slots, one bit for each.
type slotSet []uint64

// reset empties the set and makes room for slots up to last.
func (set *slotSet) reset(last slot) {
	words := int(last/64 + 1)
	*set = slices.Grow((*set)[:0], words)[:words]
	clear(*set)
}

// add reports whether s is new to the set.
func (set slotSet) add(s slot) bool {
	word := &set[s/64]
	bit := uint64(1) << (s % 64)
	fresh := *word&bit == 0
	*word |= bit
	return fresh
}
