package report

import (
	"cmp"
	"slices"

	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A Slice sums up some tasks. A task counts where it began, and each of its requests
// on the day and the route that it was made.
type Slice struct {
	Name  string `json:"name,omitempty"`
	Tasks int    `json:"tasks"`
	trajectories.Counts
	Escalations int            `json:"escalations"`       // attempts that followed a failed one
	Guessed     int            `json:"guessed,omitempty"` // tasks whose phase was read from the prompt alone
	Tokens      routing.Tokens `json:"tokens"`
	Cost        float64        `json:"cost"`

	Estimated bool `json:"estimated,omitempty"` // a model is priced like another of its family
	Unpriced  bool `json:"unpriced,omitempty"`  // the cost leaves out tokens with no known price
}

func sliceOf(prices *ledger.Prices, s *ledger.Sum) Slice {
	cost, priced := prices.Cost(s)
	slice := Slice{
		Tasks:     int(s.Tasks),
		Counts:    trajectories.Counts{Successes: int(s.Successes), Failures: int(s.Failures)},
		Tokens:    s.Tokens,
		Cost:      cost,
		Estimated: s.Requests > 0 && prices.Rates(s.Tariff).Estimated,
		Unpriced:  !priced,
	}
	if s.Retry {
		slice.Escalations = slice.Tasks
	}
	if s.Guessed {
		slice.Guessed = slice.Tasks
	}
	return slice
}

func (s *Slice) add(u Slice) {
	s.Tasks += u.Tasks
	s.Counts = s.Plus(u.Counts)
	s.Escalations += u.Escalations
	s.Guessed += u.Guessed
	s.Tokens = s.Tokens.Add(u.Tokens)
	s.Cost += u.Cost
	s.Estimated = s.Estimated || u.Estimated
	s.Unpriced = s.Unpriced || u.Unpriced
}

// A breakdown sums up tasks by some key.
type breakdown[K comparable] map[K]*Slice

func (b breakdown[K]) at(key K) *Slice {
	s := b[key]
	if s == nil {
		s = &Slice{}
		b[key] = s
	}
	return s
}

// costliestFirst returns the slices of b under their names.
func costliestFirst[K ~string](b breakdown[K]) []Slice {
	all := []Slice{}
	for key, s := range b {
		s.Name = cmp.Or(string(key), "unknown")
		all = append(all, *s)
	}
	slices.SortFunc(all, func(a, b Slice) int {
		return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(b.Tasks, a.Tasks), cmp.Compare(a.Name, b.Name))
	})
	return all
}

// keepBest adds v to the few of the highest score so far.
func keepBest[T any](best []T, v T, score func(T) float64) []T {
	i := len(best)
	for i > 0 && score(best[i-1]) < score(v) {
		i--
	}
	if i == shown {
		return best
	}
	return slices.Insert(best, i, v)[:min(len(best)+1, shown)]
}
