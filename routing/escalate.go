package routing

import (
	"cmp"
	"fmt"
	"slices"
)

// escalate picks the route for the attempt after a failure. It always answers.
//
// The retry goes above every route that has failed and, until outcomes say
// otherwise, starts no lower than the table would. A main loop always goes above
// the table too, and makes no trials, since a person is waiting there. Elsewhere,
// outcomes may show that no stronger route is worth its price, and then the same
// one is tried again.
func escalate(options []option, s stakes) choice {
	s.failed = slices.Clone(s.failed)
	for i, failed := range s.failed {
		s.failed[i] = s.catalog.Fit(failed.Or(s.baseline)) // with no effort named, it was the table's
	}
	last := s.failed[len(s.failed)-1]
	c := choice{reason: fmt.Sprintf("escalation after %s failed", last), chance: 1}
	above := s.ordering(options)
	rises := func(o option) bool {
		return !slices.ContainsFunc(s.failed, func(failed Route) bool { return !above(o.Route, failed) })
	}
	table := s.baseline
	if s.table.Rank() > table.Effort.Rank() {
		table.Effort = s.table
	}
	higher := slices.DeleteFunc(slices.Clone(options), func(o option) bool {
		if s.mainLoop {
			return !rises(o) || !above(o.Route, table)
		}
		return !rises(o) || !s.support.informed() && above(s.baseline, o.Route)
	})
	if len(higher) == 0 {
		c.route = strongest(options, above).Route
		c.reason += "; this is the strongest candidate"
		return c
	}

	best := higher[0]
	if s.mainLoop {
		c.route = best.Route
		return c
	}
	if again, ok := first(options, func(o option) bool { return o.Route == last }); ok && s.support.broad() && again.clearlyBeats(best) {
		best = again
		c.reason += "; outcomes show no stronger route to be worth its price"
	}
	c.route = best.Route
	trial := explore(c, best, higher, s)
	if trial.explored {
		trial.reason = fmt.Sprintf("escalation after %s failed, %s", last, trial.reason)
	}
	return trial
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
func (s stakes) ordering(options []option) func(a, b Route) bool {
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
