package routing

import (
	"cmp"
	"fmt"
	"math"
	"slices"
)

// stakes is all that bears on a choice besides the estimates.
type stakes struct {
	prefer   Preference
	explore  bool
	baseline Route   // what is sent if the choice abstains
	failed   []Route // attempts at this task that have failed
	catalog  Catalog
	seed     uint64              // from the task's text
	toll     func(Route) float64 // USD of prompt cache lost by going to a route
}

// A choice is the pick among estimates.
type choice struct {
	route    Route // zero to abstain
	reason   string
	explored bool
	chance   float64
	ranking  []Candidate // best first
}

// Priors returns the estimates for q.Routes when nothing has been learned:
// a dearer route is taken to succeed more often.
func Priors(q Query) []Estimate {
	estimates := make([]Estimate, len(q.Routes))
	for i, route := range q.Routes {
		cost := q.Catalog.TypicalCost(route, 0)
		estimates[i] = Estimate{Route: route, Success: 1 / (1 + math.Exp(-2-math.Log(cost)/2)), Cost: cost}
	}
	return estimates
}

// choose picks the estimate of the best expected value. It abstains unless
// there is evidence, or a failure to answer.
func choose(estimates []Estimate, s stakes) choice {
	worth := 10 * s.catalog.TypicalCost(s.baseline, 0)
	c := choice{reason: "no outcomes bear on this task", chance: 1}
	for _, e := range estimates {
		c.ranking = append(c.ranking, Candidate{e, e.Success*worth - e.Cost - s.toll(e.Route)})
	}
	slices.SortStableFunc(c.ranking, func(a, b Candidate) int { return cmp.Compare(b.Value, a.Value) })
	for _, best := range c.ranking {
		switch {
		case len(s.failed) > 0 && best.Cost > s.catalog.TypicalCost(s.failed[len(s.failed)-1], 0):
			c.route, c.reason = best.Route, fmt.Sprintf("escalation after %s failed", s.failed[len(s.failed)-1])
			return c
		case len(s.failed) == 0 && best.Evidence > 0:
			c.route, c.reason = best.Route, "the best expected value"
			return c
		}
	}
	return c
}
