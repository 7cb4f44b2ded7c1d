package routing

import (
	"math"
	"slices"
)

// What is believed before any outcome has been seen, in log odds of success.
// These are round guesses: a dozen outcomes outweigh them.
const (
	ceilingOdds  = 2.2  // even work that demands nothing is seen to fail one time in ten
	topShortfall = 0.8  // at full demand, the costliest model at high effort succeeds four times in five
	priceOdds    = 0.35 // lost each time that a model's price falls by a factor of e

	// RetryOdds is what a failed attempt says of the next: the task is hard.
	RetryOdds = -0.8
	// RepeatOdds comes on top if the next attempt is on a route that has failed.
	RepeatOdds = -0.6
)

// leastCost stands in for the price of a free model, so that ratios exist.
const leastCost = 1e-9

// effortOdds is what each effort adds to high. Each step buys less than the last.
var effortOdds = [...]float64{-0.55, -0.2, 0, 0.12, 0.2}

// demand returns how much the strength of a route matters in a phase, up to 1.
func demand(phase Phase) float64 {
	switch phase {
	case Mechanical:
		return 0.25
	case Explore, Write, Verify:
		return 0.6
	}
	return 1
}

// A Prior is what the catalogue alone says of a route.
type Prior struct {
	Price  float64 // the log of its model's price over that of the most expensive candidate
	Effort float64 // the log odds that its effort adds to high
	Cost   float64 // of a typical task, in USD; never zero
}

// Priors returns what the catalogue says of any routes, beside q's candidates.
func (q Query) Priors(routes []Route) []Prior {
	price := func(m Model) float64 { return max(q.Catalog.TypicalCost(Route{Model: m}, 0), leastCost) }
	highest := leastCost
	for _, r := range q.Routes {
		highest = max(highest, price(r.Model))
	}
	const widest = 5 // a price gap of more than e⁵ says nothing more
	priors := make([]Prior, len(routes))
	for i, r := range routes {
		priors[i].Price = min(max(math.Log(price(r.Model)/highest), -widest), widest)
		priors[i].Cost = max(q.Catalog.TypicalCost(r, 0), leastCost)
		if rank := r.Effort.Rank(); rank >= 0 {
			priors[i].Effort = effortOdds[rank]
		}
	}
	return priors
}

// Odds returns the log odds that a first attempt succeeds in a phase.
func (p Prior) Odds(phase Phase) float64 {
	return ceilingOdds - demand(phase)*(topShortfall-priceOdds*p.Price-p.Effort)
}

// Chance turns log odds into a probability.
func Chance(odds float64) float64 { return 1 / (1 + math.Exp(-odds)) }

// unlearned returns the estimates for q.Routes when nothing has been learned.
func unlearned(q Query, phase Phase) []Estimate {
	estimates := make([]Estimate, len(q.Routes))
	for i, p := range q.Priors(q.Routes) {
		first := p.Odds(phase)
		e := Estimate{
			Route:   q.Routes[i],
			Cost:    p.Cost,
			Success: Chance(first),
			Retry:   Chance(first + RetryOdds),
			Repeat:  Chance(first + RetryOdds + RepeatOdds),
		}
		switch {
		case slices.Contains(q.Failed, e.Route):
			e.Success = e.Repeat
		case len(q.Failed) > 0:
			e.Success = e.Retry
		}
		estimates[i] = e
	}
	return estimates
}
