package estimate

import (
	"maps"
	"math"
	"slices"

	"example.com/router/internal/varint"
	"example.com/router/routing"
)

// format is the first byte of every encoding.
const format = 1

// MarshalBinary encodes the tally. An empty one takes no bytes.
func (t *Tally) MarshalBinary() ([]byte, error) {
	if len(t.shared)+len(t.local) == 0 {
		return nil, nil
	}
	w := varint.Writer{format}
	for _, part := range []cells{t.shared, t.local} {
		w.Uint(uint64(len(part)))
		for i := range part {
			part[i].write(&w)
		}
	}
	return w, nil
}

// UnmarshalBinary decodes what [Tally.MarshalBinary] wrote.
func (t *Tally) UnmarshalBinary(data []byte) error {
	*t = Tally{}
	if len(data) == 0 {
		return nil
	}
	r := newReader(data)
	for _, part := range []*cells{&t.shared, &t.local} {
		*part = make(cells, r.Length())
		for i := range *part {
			(*part)[i].read(r)
		}
	}
	return r.End()
}

// MarshalBinary encodes the pool. An empty one takes no bytes.
func (p *Pool) MarshalBinary() ([]byte, error) {
	if len(p.cells) == 0 {
		return nil, nil
	}
	const cellBytes = 96 // about
	w := make(varint.Writer, 0, cellBytes*len(p.cells)+len(p.wording))
	w.Uint(format)
	w.Float(p.ticks)
	w.Uint(uint64(len(p.cells)))
	for i := range p.cells {
		p.cells[i].write(&w)
		w.Float(p.cells[i].ticks)
	}
	w.Uint(uint64(len(p.tasks)))
	for _, phase := range slices.Sorted(maps.Keys(p.tasks)) {
		w.Text(string(phase))
		w.Uint(uint64(p.tasks[phase]))
	}
	w.Raw(p.wording)
	return w, nil
}

// UnmarshalBinary decodes what [Pool.MarshalBinary] wrote.
func (p *Pool) UnmarshalBinary(data []byte) error {
	*p = Pool{}
	if len(data) == 0 {
		return nil
	}
	r := newReader(data)
	p.ticks = readMeasure(r)
	p.cells = make([]pooled, r.Length())
	for i := range p.cells {
		p.cells[i].read(r)
		p.cells[i].ticks = readMeasure(r)
	}
	p.tasks = map[routing.Phase]int{}
	for range r.Length() {
		phase := routing.Phase(r.Text())
		p.tasks[phase] = int(r.Uint())
	}
	if r.Len() > 0 {
		p.wording = slices.Clone(r.Raw(wordingBytes))
	}
	return r.End()
}

func newReader(data []byte) *varint.Reader {
	r := varint.NewReader(data)
	r.Require(r.Uint() == format)
	return r
}

// readMeasure reads a number that is small enough to compute with.
func readMeasure(r *varint.Reader) float64 {
	const largest = 1e30
	x := r.Float()
	if !r.Require(math.Abs(x) < largest) {
		return 0
	}
	return x
}

// measures lists a cell's numbers in the order in which they are stored.
func (c *cell) measures() [8]*float64 {
	return [...]*float64{&c.Successes, &c.Failures, &c.Silent, &c.priced, &c.logCost, &c.context, &c.time, &c.step}
}

func (c *cell) write(w *varint.Writer) {
	w.Text(string(c.phase))
	w.Text(string(c.route.Model))
	w.Text(string(c.route.Effort))
	w.Uint(uint64(c.stage))
	w.Uint(uint64(c.attempts))
	for _, x := range c.measures() {
		w.Float(*x)
	}
}

func (c *cell) read(r *varint.Reader) {
	c.phase = routing.Phase(r.Text())
	c.route.Model = routing.Model(r.Text())
	c.route.Effort = routing.Effort(r.Text())
	c.stage = stage(r.Uint())
	c.attempts = int(r.Uint())
	for _, x := range c.measures() {
		*x = readMeasure(r)
	}
}
