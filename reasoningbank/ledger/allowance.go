package ledger

import (
	"context"
	"time"

	"example.com/router/routing"
	"example.com/router/store"
)

// AllowanceDays is how many days, today included, the allowance looks back.
const AllowanceDays = 7

const (
	freeLifts     = 5.0  // USD that lifts may add whatever else holds
	balancedShare = 0.10 // of the unrouted estimate
)

// An Allowance weighs what the router's own choices have added to the bill. Its
// amounts are estimates in USD. Since it guards against a surprise, they are the
// scaled ones, in which a higher effort costs most.
type Allowance struct {
	Unrouted float64 `json:"unrouted"` // all the work, had nothing been routed
	Lifts    float64 `json:"lifts"`    // added by the router's own lifts and trials
	Saved    float64 `json:"saved"`    // by its own steps down
}

// Count takes in a sum of work. Work with no price is left out.
func (a *Allowance) Count(prices *Prices, s *Sum) {
	cost, _ := prices.Cost(s)
	if s.Cause == "" {
		a.Unrouted += cost
		return
	}
	unrouted, ok := prices.On(s, s.Other)
	if !ok {
		return
	}
	a.Unrouted += unrouted.Scaled
	if s.Cause != Asked {
		a.Lifts += max(cost-unrouted.Scaled, 0)
		a.Saved += max(unrouted.Scaled-cost, 0)
	}
}

// Plus returns the allowance over the periods of a and b together.
func (a Allowance) Plus(b Allowance) Allowance {
	return Allowance{Unrouted: a.Unrouted + b.Unrouted, Lifts: a.Lifts + b.Lifts, Saved: a.Saved + b.Saved}
}

// Spent reports whether the router must stop lifting by itself.
func (a Allowance) Spent(prefer routing.Preference) bool {
	switch prefer {
	case routing.PreferBalanced:
		return a.Lifts >= max(freeLifts, balancedShare*a.Unrouted)
	case routing.PreferCost:
		return a.Lifts >= max(freeLifts, a.Saved)
	}
	return false
}

// ReadAllowance returns the allowance over the week that ends now. It reads one
// small row for each day.
func ReadAllowance(ctx context.Context, db store.Querier, prices *Prices, now time.Time) (Allowance, error) {
	var a Allowance
	since := now.Truncate(day).Add(-(AllowanceDays - 1) * day)
	err := ReadSums(ctx, db, byCause, Filter{Since: since}, func(s *Sum) { a.Count(prices, s) })
	return a, err
}
