package routing

import (
	"cmp"
	"fmt"
	"slices"
)

// mostLevels is how far above its first attempt a main loop's work may escalate.
const mostLevels = 2

// escalate picks the route for the attempt after a failure. It always answers.
func escalate(options []option, s situation) choice {
	s.failed = slices.Clone(s.failed)
	for i, failed := range s.failed {
		s.failed[i] = s.catalog.Fit(failed.Or(s.baseline)) // with no effort named, it was the table's
	}
	var c choice
	if s.mainLoop {
		c = escalateTurn(options, s)
	} else {
		c = escalateTask(options, s)
	}
	c.reason = fmt.Sprintf("escalation after %s failed: %s", s.lastFailed().Short(), c.reason)
	return c
}

func (s situation) lastFailed() Route { return s.failed[len(s.failed)-1] }

// escalateTurn takes a main loop one level of effort up, and back to the session's
// model if it was on a cheaper one. It starts no lower than the table would, and
// makes no trials, since a person is waiting.
func escalateTurn(options []option, s situation) choice {
	last := s.lastFailed()
	limit := higher(s.failed[0].Effort.shifted(mostLevels), s.baseline.Effort)
	wanted := higher(lower(last.Effort.shifted(1), limit), s.baseline.Effort)
	price := func(m Model) float64 { return s.catalog.TypicalCost(Route{Model: m}, 0) }
	leastPrice := max(price(last.Model), price(s.unrouted.Model))

	// The steps are the routes on no cheaper a model and within the limit, weakest first.
	steps := keep(options, func(o option) bool {
		return price(o.Model) >= leastPrice && o.Effort.Rank() <= limit.Rank()
	})
	if len(steps) == 0 {
		return abstain("no candidate is within its limits")
	}
	slices.SortFunc(steps, func(a, b option) int {
		return cmp.Or(cmp.Compare(price(a.Model), price(b.Model)), cmp.Compare(a.Effort.Rank(), b.Effort.Rank()))
	})
	if len(s.failed) > mostLevels {
		steps = keep(steps, func(o option) bool { return o.Model == steps[0].Model })
	}

	next, found := first(steps, func(o option) bool { return o.Effort.Rank() >= wanted.Rank() })
	if !found {
		next = steps[len(steps)-1]
	}
	if next.Effort.Rank() <= last.Effort.Rank() && price(next.Model) <= price(last.Model) {
		return choice{route: next.Route, reason: fmt.Sprintf("it goes no higher than %s", next.Short()), chance: 1}
	}
	return choice{route: next.Route, reason: fmt.Sprintf("up to %s", next.Short()), chance: 1}
}

// escalateTask takes a task of its own above every route that has failed and,
// until outcomes say otherwise, no lower than the table would.
func escalateTask(options []option, s situation) choice {
	above := s.ordering(options)
	stronger := keep(options, func(o option) bool {
		outdone := slices.ContainsFunc(s.failed, func(failed Route) bool { return !above(o.Route, failed) })
		return !outdone && (s.support.informed() || !above(s.baseline, o.Route))
	})
	if len(stronger) == 0 {
		return choice{route: strongest(options, above).Route, reason: "this is the strongest candidate", chance: 1}
	}

	best := stronger[0]
	const reason = "the best expected value among stronger routes"
	return orTrial(choice{route: best.Route, reason: reason, chance: 1}, best, stronger, s)
}

// strongest returns the highest effort of the model that is likeliest to succeed.
func strongest(options []option, above func(a, b Route) bool) option {
	best := slices.MaxFunc(options, func(a, b option) int { return cmp.Compare(a.Retry, b.Retry) })
	for _, o := range options {
		if o.Model == best.Model && above(o.Route, best.Route) {
			best = o
		}
	}
	return best
}

// ordering returns a test of whether one route is stronger than another: by
// effort on one model, by their estimates where both have one, else by the prior.
func (s situation) ordering(options []option) func(a, b Route) bool {
	strength := make(map[Route]float64, len(options))
	for _, o := range options {
		strength[o.Route] = o.Retry
	}
	return func(a, b Route) bool {
		if s.catalog.Canonical(a.Model) == s.catalog.Canonical(b.Model) {
			return a.Effort.Rank() > b.Effort.Rank()
		}
		ofA, knowA := strength[a]
		ofB, knowB := strength[b]
		if knowA && knowB {
			return ofA > ofB
		}
		pair := []Route{a, b}
		priors := Query{Routes: pair, Catalog: s.catalog}.Priors(pair)
		return priors[0].Odds("") > priors[1].Odds("")
	}
}
