package ledger

import (
	"iter"
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// BandSize is the width of a band of context sizes, in tokens. A model's price may
// change from one band to the next, and not within one.
const BandSize = 100_000

// A Tariff is all that the price of a token depends on.
type Tariff struct {
	Model    routing.Model
	Band     int // the context had more than Band times [BandSize] tokens
	Fast     bool
	Regional bool
}

// TariffOf returns the tariff of one request.
func TariffOf(model routing.Model, u routing.Usage) Tariff {
	return Tariff{Model: model, Band: int(max(u.Prompt()-1, 0) / BandSize), Fast: u.Fast, Regional: u.Regional}
}

// A Basis says how the cost of a sum is known.
type Basis uint8

// The bases.
const (
	Itemised Basis = iota // from requests, at today's prices
	Recorded              // as it was stored with the task
	NoCost                // the task was stored with neither requests nor a cost
)

// A Label is what the requests of one sum have in common.
type Label struct {
	Class
	Tariff
	Effort routing.Effort
	Basis  Basis
	Aside  bool // as in [Bill.IsAside]
}

// Route returns the route that the requests went on.
func (l *Label) Route() routing.Route { return routing.Route{Model: l.Model, Effort: l.Effort} }

// Amounts are what a sum adds up. A task is counted when it begins and under its
// own route, and each request when and where it was made.
type Amounts struct {
	Tasks     int64
	Successes int64
	Failures  int64
	Requests  int64

	routing.Tokens
	HourWrites  int64
	WebSearches int64
	CacheEvents

	Recorded int64 // as in [Bill]
}

// fields lists the amounts in the order in which they are stored.
func (a *Amounts) fields() [14]*int64 {
	return [...]*int64{
		&a.Tasks, &a.Successes, &a.Failures, &a.Requests,
		&a.Input, &a.Output, &a.CacheRead, &a.CacheWrite, &a.HourWrites, &a.WebSearches,
		&a.Expired, &a.Switched, &a.Kept, &a.Recorded,
	}
}

// Add adds b to a.
func (a *Amounts) Add(b *Amounts) { a.addTimes(b, 1) }

func (a *Amounts) addTimes(b *Amounts, n int64) {
	more := b.fields()
	for i, field := range a.fields() {
		*field += n * *more[i]
	}
}

// AmountsOf returns the amounts of one request.
func AmountsOf(u routing.Usage) Amounts {
	return Amounts{Requests: 1, Tokens: u.Tokens, HourWrites: u.HourWrites, WebSearches: u.WebSearches}
}

// A Sum adds up requests with the same label. What its [View] leaves out is zero.
type Sum struct {
	Time    time.Time // the start of its period
	Project string
	Session string
	*Label  // shared by the sums of one reading, so the pointer can be a key
	Amounts
}

// Sums yields the bill as sums: one that counts the task, and one for each request.
func (b *Bill) Sums() iter.Seq[Sum] {
	return func(yield func(Sum) bool) {
		if !b.Kind.IsExpense() && !yield(b.taskSum()) {
			return
		}
		cache, refreshed := b.before, b.refreshed
		for i := range b.Requests {
			r := &b.Requests[i]
			label := &Label{
				Class:  b.Class,
				Tariff: TariffOf(r.Route.Model, r.Usage),
				Effort: r.Route.Effort,
				Aside:  b.IsAside(r),
			}
			s := Sum{Time: r.Time, Project: b.Project, Session: b.Session, Label: label, Amounts: AmountsOf(r.Usage)}
			if !label.Aside {
				s.CacheEvents = cache.events(r, refreshed)
				cache = cache.after(r)
				refreshed = false
			}
			if !yield(s) {
				return
			}
		}
	}
}

func (b *Bill) taskSum() Sum {
	label := &Label{Class: b.Class, Tariff: Tariff{Model: b.Route.Model}, Effort: b.Route.Effort}
	s := Sum{Time: b.Time, Project: b.Project, Session: b.Session, Label: label, Amounts: Amounts{Tasks: 1}}
	switch b.Outcome {
	case trajectories.Success:
		s.Successes = 1
	case trajectories.Failure:
		s.Failures = 1
	}
	if len(b.Requests) > 0 {
		return s
	}
	s.Tokens = b.Tokens
	s.Recorded = b.Recorded
	label.Basis = Recorded
	if b.Recorded == 0 && b.Tokens != (routing.Tokens{}) {
		label.Basis = NoCost
	}
	return s
}

// SumOf returns a trajectory as one sum, with the cost that was recorded with it.
func SumOf(t *trajectories.Trajectory) *Sum {
	s := billOf(t).taskSum()
	return &s
}
