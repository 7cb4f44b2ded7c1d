package report

import (
	"context"

	"example.com/router/reasoningbank/ledger"
	"example.com/router/trajectories"
)

const assumption = "Estimates price the same requests on the other route, and let its effort change how much is " +
	"written. They assume that the task would have ended the same way."

// An Estimate compares some tasks with and without the router. One side was
// paid, and the other is worked out under the report's assumption.
type Estimate struct {
	Tasks   int     `json:"tasks"`
	Changed int     `json:"changed"` // tasks on which the two routes differ
	With    float64 `json:"with"`
	Without float64 `json:"without"`

	// ChangeWithEffortSteps is the change with the router, as a signed share, if effort
	// alters the number of steps as well as what is written.
	ChangeWithEffortSteps float64 `json:"changeWithEffortSteps"`
	// Unpriced counts the tasks that are left out, because one side has no known price.
	Unpriced int `json:"unpriced"`
}

// A comparison sums up what was paid, and what the route not taken would have cost.
type comparison struct {
	Estimate
	paid  float64
	other ledger.Estimate
}

func (c *comparison) add(prices *ledger.Prices, s *ledger.Sum) {
	other, ok := prices.On(s, s.Other)
	if !ok {
		c.Unpriced += int(s.Tasks)
		return
	}
	cost, _ := prices.Cost(s)
	c.paid += cost
	c.other.Likely += other.Likely
	c.other.Scaled += other.Scaled
	c.Tasks += int(s.Tasks)
	if s.Other != s.Route() {
		c.Changed += int(s.Tasks)
	}
}

func (c *comparison) estimate(with, without ledger.Estimate) Estimate {
	e := c.Estimate
	e.With = with.Likely
	e.Without = without.Likely
	if without.Scaled > 0 {
		e.ChangeWithEffortSteps = with.Scaled/without.Scaled - 1
	}
	return e
}

func (c *comparison) asPaid() ledger.Estimate { return ledger.Estimate{Likely: c.paid, Scaled: c.paid} }

func isRouted(mode trajectories.Mode) bool {
	return mode == trajectories.ModeRouted || mode == trajectories.ModeTrial
}

func (b *builder) addSavings(ctx context.Context) error {
	var routed, shadow comparison
	for _, s := range b.work {
		if isRouted(s.Mode) {
			routed.add(b.prices, s)
		} else if s.Mode == trajectories.ModeShadow {
			shadow.add(b.prices, s)
		}
	}
	b.report.Routed = routed.estimate(routed.asPaid(), routed.other)
	b.report.Shadow = shadow.estimate(shadow.other, shadow.asPaid())

	allowance, err := b.bank.Allowance(ctx)
	b.report.AllowanceSpent = allowance.Spent(b.Policy.Prefer)
	return err
}
