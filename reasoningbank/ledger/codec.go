package ledger

import (
	"fmt"
	"time"

	"example.com/router/internal/varint"
	"example.com/router/routing"
	"example.com/router/store"
	"example.com/router/trajectories"
)

// format is the first number of each stored bill and row of sums.
const format = 1

// writeFlags writes some booleans as one number.
func writeFlags(w *varint.Writer, flags ...bool) {
	var bits uint64
	for i, set := range flags {
		if set {
			bits |= 1 << i
		}
	}
	w.Uint(bits)
}

func readFlags(r *varint.Reader, flags ...*bool) {
	bits := r.Uint()
	for i, flag := range flags {
		*flag = bits&(1<<i) != 0
	}
}

func writeInts(w *varint.Writer, numbers []*int64) {
	for _, n := range numbers {
		w.Int(*n)
	}
}

func readInts(r *varint.Reader, numbers []*int64) {
	for _, n := range numbers {
		*n = r.Int()
	}
}

func writeRoute(w *varint.Writer, route routing.Route) {
	w.Text(string(route.Model))
	w.Text(string(route.Effort))
}

func readRoute(r *varint.Reader) routing.Route {
	return routing.Route{Model: routing.Model(r.Text()), Effort: routing.Effort(r.Text())}
}

func readTime(r *varint.Reader) time.Time { return time.UnixMilli(r.Int()).UTC() }

// write leaves out the kind, which a bill has as a column.
func (c *Class) write(w *varint.Writer) {
	w.Text(string(c.Phase))
	w.Text(string(c.Mode))
	w.Text(string(c.Cause))
	writeRoute(w, c.Other)
	writeFlags(w, c.Guessed, c.Retry)
}

func (c *Class) read(r *varint.Reader) {
	c.Phase = routing.Phase(r.Text())
	c.Mode = trajectories.Mode(r.Text())
	c.Cause = Cause(r.Text())
	c.Other = readRoute(r)
	readFlags(r, &c.Guessed, &c.Retry)
}

// numbers lists a bill's own numbers in the order in which they are stored.
func (b *Bill) numbers() []*int64 {
	t := &b.Tokens
	return []*int64{&t.Input, &t.Output, &t.CacheRead, &t.CacheWrite, &b.Recorded, &b.before.tokens}
}

// numbersOf lists a request's numbers in the order in which they are stored.
func numbersOf(q *trajectories.Request) []*int64 {
	u := &q.Usage
	return []*int64{&u.Input, &u.Output, &u.CacheRead, &u.CacheWrite, &u.HourWrites, &u.WebSearches, &q.Context}
}

// encode returns what the columns of a bill's row do not hold. A request's time is
// counted from the one before, and its route is written only if it has changed.
func (b *Bill) encode() []byte {
	var w varint.Writer
	w.Uint(format)
	w.Int(b.Time.UnixMilli())
	b.write(&w)
	writeRoute(&w, b.Route)
	w.Text(string(b.Outcome))
	writeInts(&w, b.numbers())
	w.Int(b.before.used.UnixMilli())
	w.Text(string(b.before.model))
	writeFlags(&w, b.before.long, b.refreshed)

	w.Uint(uint64(len(b.Requests)))
	last := &trajectories.Request{Time: b.Time, Route: b.Route}
	for i := range b.Requests {
		q := &b.Requests[i]
		rerouted := q.Route != last.Route
		w.Uint(q.ID)
		w.Int(q.Time.UnixMilli() - last.Time.UnixMilli())
		writeFlags(&w, rerouted, q.Usage.Fast, q.Usage.Regional, q.SubAgent, q.Advisor, q.AfterCompaction)
		if rerouted {
			writeRoute(&w, q.Route)
		}
		writeInts(&w, numbersOf(q))
		last = q
	}
	return w
}

func (b *Bill) decode(body []byte) error {
	r := varint.NewReader(body)
	r.Require(r.Uint() == format)
	b.Time = readTime(r)
	b.read(r)
	b.Route = readRoute(r)
	b.Outcome = trajectories.Outcome(r.Text())
	readInts(r, b.numbers())
	b.before.used = readTime(r)
	b.before.model = routing.Model(r.Text())
	readFlags(r, &b.before.long, &b.refreshed)

	b.Requests = make([]trajectories.Request, r.Length())
	last := &trajectories.Request{Time: b.Time, Route: b.Route}
	for i := range b.Requests {
		q := &b.Requests[i]
		q.ID = r.Uint()
		q.Time = time.UnixMilli(last.Time.UnixMilli() + r.Int()).UTC()
		var rerouted bool
		readFlags(r, &rerouted, &q.Usage.Fast, &q.Usage.Regional, &q.SubAgent, &q.Advisor, &q.AfterCompaction)
		q.Route = last.Route
		if rerouted {
			q.Route = readRoute(r)
		}
		readInts(r, numbersOf(q))
		last = q
	}
	return r.End()
}

func (l *Label) encode() string {
	var w varint.Writer
	w.Text(string(l.Kind))
	l.write(&w)
	writeRoute(&w, l.Route())
	w.Uint(uint64(l.Band))
	w.Uint(uint64(l.Basis))
	writeFlags(&w, l.Fast, l.Regional, l.Aside)
	return string(w)
}

func (l *Label) decode(data []byte) error {
	r := varint.NewReader(data)
	l.Kind = Kind(r.Text())
	l.read(r)
	route := readRoute(r)
	l.Model = route.Model
	l.Effort = route.Effort
	l.Band = int(r.Uint())
	l.Basis = Basis(r.Uint())
	readFlags(r, &l.Fast, &l.Regional, &l.Aside)
	return r.End()
}

func (r row) encode() []byte {
	var w varint.Writer
	w.Uint(format)
	for _, key := range r.sortedKeys() {
		w.Int(key.time)
		w.Text(key.session)
		w.Text(key.label)
		fields := r[key].fields()
		writeInts(&w, fields[:])
	}
	return w
}

// A storedSum is a sum as it stands in a row. Its bytes are the row's own.
type storedSum struct {
	time    int64
	session []byte
	label   []byte
	Amounts
}

// decodeRow passes each sum of a row to visit. An empty body has none.
func decodeRow(body []byte, visit func(*storedSum) error) error {
	if len(body) == 0 {
		return nil
	}
	r := varint.NewReader(body)
	r.Require(r.Uint() == format)
	var s storedSum
	fields := s.fields()
	for r.Len() > 0 {
		s.time = r.Int()
		s.session = r.Raw(r.Length())
		s.label = r.Raw(r.Length())
		readInts(r, fields[:])
		if err := visit(&s); err != nil {
			return damaged("sums", err)
		}
	}
	return damaged("sums", r.End())
}

// A sumReader decodes rows of sums, and each distinct label only once.
type sumReader struct {
	labels map[string]*Label
	sum    Sum
}

func (r *sumReader) read(body []byte, visit func(*Sum)) error {
	return decodeRow(body, func(stored *storedSum) error {
		label := r.labels[string(stored.label)]
		if label == nil {
			label = &Label{}
			if err := label.decode(stored.label); err != nil {
				return err
			}
			r.labels[string(stored.label)] = label
		}
		if r.sum.Session != string(stored.session) {
			r.sum.Session = string(stored.session)
		}
		r.sum.Time = time.Unix(stored.time, 0).UTC()
		r.sum.Label = label
		r.sum.Amounts = stored.Amounts
		visit(&r.sum)
		return nil
	})
}

// damaged says which part of the ledger could not be decoded, if err is not nil.
func damaged(what string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %s: %w", store.ErrDamaged, what, err)
}
