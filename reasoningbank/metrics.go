package reasoningbank

import (
	"context"
	"encoding/json"
	"math"
	"slices"
	"time"

	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// NanoUSD is money in billionths of a dollar, whose sums are exact. In JSON it
// is a number of dollars.
type NanoUSD int64

// USD returns the amount in dollars.
func (n NanoUSD) USD() float64 { return float64(n) / 1e9 }

// MarshalJSON implements [json.Marshaler].
func (n NanoUSD) MarshalJSON() ([]byte, error) { return json.Marshal(n.USD()) }

// UnmarshalJSON implements [json.Unmarshaler].
func (n *NanoUSD) UnmarshalJSON(data []byte) error {
	var usd float64
	if err := json.Unmarshal(data, &usd); err != nil {
		return err
	}
	*n = FromUSD(usd)
	return nil
}

// FromUSD returns the nearest amount to so many dollars.
func FromUSD(usd float64) NanoUSD { return NanoUSD(math.Round(usd * 1e9)) }

// Totals sums up some trajectories, or some of the router's own requests.
type Totals struct {
	Count int `json:"trajectories"`
	trajectories.Counts
	Tokens routing.Tokens `json:"tokens"`
	Cost   NanoUSD        `json:"cost"` // list price
}

func (t Totals) plus(u Totals) Totals {
	t.Count += u.Count
	t.Counts = t.Plus(u.Counts)
	t.Tokens = t.Tokens.Add(u.Tokens)
	t.Cost += u.Cost
	return t
}

// Metrics sums up the bank, or a part of it. Its own tokens and cost leave out
// rehearsals, which are under their kind, and the router's requests.
type Metrics struct {
	Totals
	Memories int                          `json:"memories"` // lessons
	Projects int                          `json:"projects"`
	Kinds    map[trajectories.Kind]Totals `json:"kinds"`
	Own      map[ledger.Kind]Spend        `json:"own"` // the router's requests

	Unpriced  []routing.Model `json:"unpriced"`  // models whose tokens the cost leaves out
	Estimated []routing.Model `json:"estimated"` // models priced like another of their family
}

// A Spend is tokens and their list price.
type Spend struct {
	Tokens   routing.Tokens  `json:"tokens"`
	Cost     NanoUSD         `json:"cost"`
	Unpriced []routing.Model `json:"unpriced,omitempty"` // as in [Metrics]
}

// Add returns the sum of s and t.
func (s Spend) Add(t Spend) Spend {
	return Spend{Tokens: s.Tokens.Add(t.Tokens), Cost: s.Cost + t.Cost, Unpriced: union(s.Unpriced, t.Unpriced...)}
}

// union returns a sorted set of models with some more in it.
func union(set []routing.Model, more ...routing.Model) []routing.Model {
	for _, model := range more {
		if i, found := slices.BinarySearch(set, model); !found {
			set = slices.Insert(slices.Clip(set), i, model)
		}
	}
	return set
}

// spendOf prices one sum.
func spendOf(prices *ledger.Prices, s *ledger.Sum) Spend {
	usd, priced := prices.Cost(s)
	spend := Spend{Tokens: s.Tokens, Cost: FromUSD(usd)}
	if !priced {
		spend.Unpriced = []routing.Model{s.Model}
	}
	return spend
}

// Metrics returns the sums for a project, or for all if project is empty, since
// a time, or ever if that is zero. It reads running sums, not trajectories.
func (b *Bank) Metrics(ctx context.Context, project string, since time.Time) (Metrics, error) {
	m := Metrics{
		Kinds:     map[trajectories.Kind]Totals{},
		Own:       map[ledger.Kind]Spend{},
		Unpriced:  []routing.Model{},
		Estimated: []routing.Model{},
	}
	counts, err := b.readCounts(ctx, project, since)
	if err != nil {
		return Metrics{}, err
	}
	m.addCounts(counts)

	view := ledger.ByTime
	if since.IsZero() {
		view = ledger.Ever
	}
	prices := b.Prices()
	err = b.Sums(ctx, view, ledger.Filter{Project: project, Since: since}, func(s *ledger.Sum) { m.addSum(prices, s) })
	if err != nil {
		return Metrics{}, err
	}
	return m, nil
}

func (m *Metrics) addCounts(counts []keyedTotals) {
	projects := map[string]bool{}
	for _, c := range counts {
		projects[c.project] = true
		if c.kind == lessonTotals {
			m.Memories += c.Count
			continue
		}
		m.Totals = m.plus(c.Totals)
		m.Kinds[c.kind] = m.Kinds[c.kind].plus(c.Totals)
	}
	m.Projects = len(projects)
}

func (m *Metrics) addSum(prices *ledger.Prices, s *ledger.Sum) {
	spend := spendOf(prices, s)
	switch {
	case s.Kind == ledger.Teammate:
		return
	case s.Kind.IsExpense():
		m.Own[s.Kind] = m.Own[s.Kind].Add(spend)
		return
	}
	totals, kind := Totals{Tokens: spend.Tokens, Cost: spend.Cost}, trajectories.Kind(s.Kind)
	m.Kinds[kind] = m.Kinds[kind].plus(totals)
	if s.Kind == ledger.Rehearsal {
		return
	}
	m.Totals = m.plus(totals)
	m.Unpriced = union(m.Unpriced, spend.Unpriced...)
	if s.Requests > 0 && prices.Rates(s.Tariff).Estimated {
		m.Estimated = union(m.Estimated, s.Model)
	}
}
