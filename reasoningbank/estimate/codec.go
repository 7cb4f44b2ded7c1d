package estimate

import (
	"encoding/binary"
	"errors"
	"maps"
	"math"
	"math/bits"
	"slices"

	"example.com/router/routing"
)

// format is the first byte of every encoding.
const format = 1

var errEncoding = errors.New("not an encoding of route evidence")

// numbers lists a cell's measures in the order in which they are stored.
func (c *cell) numbers() [8]*float64 {
	return [...]*float64{&c.wins, &c.losses, &c.silent, &c.priced, &c.logCost, &c.context, &c.time, &c.step}
}

// MarshalBinary encodes the tally. An empty one takes no bytes.
func (t *Tally) MarshalBinary() ([]byte, error) {
	if len(t.cells) == 0 {
		return nil, nil
	}
	w := writer{format}
	w.count(len(t.cells))
	for i := range t.cells {
		w.cell(&t.cells[i])
	}
	return w, nil
}

// UnmarshalBinary decodes what [Tally.MarshalBinary] wrote.
func (t *Tally) UnmarshalBinary(data []byte) error {
	if *t = (Tally{}); len(data) == 0 {
		return nil
	}
	r := newReader(data)
	t.cells = make([]cell, r.length())
	for i := range t.cells {
		r.cell(&t.cells[i])
	}
	return r.end()
}

// MarshalBinary encodes the pool. An empty one takes no bytes.
func (p *Pool) MarshalBinary() ([]byte, error) {
	if len(p.cells) == 0 {
		return nil, nil
	}
	const cellBytes = 96 // about
	w := append(make(writer, 0, cellBytes*len(p.cells)+len(p.wording)), format)
	w.number(p.ticks)
	w.count(len(p.cells))
	for i := range p.cells {
		w.cell(&p.cells[i].cell)
		w.number(p.cells[i].ticks)
	}
	w.count(len(p.tasks))
	for _, phase := range slices.Sorted(maps.Keys(p.tasks)) {
		w.name(string(phase))
		w.count(p.tasks[phase])
	}
	return append(w, p.wording...), nil
}

// UnmarshalBinary decodes what [Pool.MarshalBinary] wrote.
func (p *Pool) UnmarshalBinary(data []byte) error {
	if *p = (Pool{}); len(data) == 0 {
		return nil
	}
	r := newReader(data)
	p.ticks = r.number()
	p.cells = make([]pooled, r.length())
	for i := range p.cells {
		r.cell(&p.cells[i].cell)
		p.cells[i].ticks = r.number()
	}
	p.tasks = map[routing.Phase]int{}
	for range r.length() {
		phase := routing.Phase(r.name())
		p.tasks[phase] = int(r.count())
	}
	if len(r.data) == 2*slots {
		p.wording, r.data = slices.Clone(r.data), nil
	}
	return r.end()
}

type writer []byte

func (w *writer) count(n int) { *w = binary.AppendUvarint(*w, uint64(n)) }

// number writes the exponent last, as package gob does, so that round numbers are short.
func (w *writer) number(x float64) {
	*w = binary.AppendUvarint(*w, bits.ReverseBytes64(math.Float64bits(x)))
}

func (w *writer) name(s string) {
	w.count(len(s))
	*w = append(*w, s...)
}

func (w *writer) cell(c *cell) {
	w.name(string(c.phase))
	w.name(string(c.route.Model))
	w.name(string(c.route.Effort))
	w.count(int(c.stage))
	w.count(c.attempts)
	for _, x := range c.numbers() {
		w.number(*x)
	}
}

// A reader yields zeros once it has met anything that a writer does not write.
type reader struct {
	data []byte
	bad  bool
}

func newReader(data []byte) *reader {
	r := &reader{data: data}
	r.require(r.count() == format)
	return r
}

func (r *reader) require(ok bool) bool {
	if !ok {
		r.data, r.bad = nil, true
	}
	return ok
}

func (r *reader) count() uint64 {
	n, size := binary.Uvarint(r.data)
	if !r.require(size > 0) {
		return 0
	}
	r.data = r.data[size:]
	return n
}

// length reads a count of things that take at least a byte each.
func (r *reader) length() int {
	if n := r.count(); r.require(n <= uint64(len(r.data))) {
		return int(n)
	}
	return 0
}

func (r *reader) number() float64 {
	const largest = 1e30
	if x := math.Float64frombits(bits.ReverseBytes64(r.count())); r.require(math.Abs(x) < largest) {
		return x
	}
	return 0
}

func (r *reader) name() string {
	n := r.length()
	s := string(r.data[:n])
	r.data = r.data[n:]
	return s
}

func (r *reader) cell(c *cell) {
	c.phase = routing.Phase(r.name())
	c.route = routing.Route{Model: routing.Model(r.name()), Effort: routing.Effort(r.name())}
	c.stage, c.attempts = stage(r.count()), int(r.count())
	for _, x := range c.numbers() {
		*x = r.number()
	}
}

func (r *reader) end() error {
	if r.bad || len(r.data) > 0 {
		return errEncoding
	}
	return nil
}
