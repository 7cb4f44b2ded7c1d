package report

import (
	"context"
	"time"

	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
)

// Context is what carrying conversations along has cost. Both amounts are parts of the total.
type Context struct {
	// ExpiredCost is what it cost to write ExpiredTokens again after a pause, over
	// reading them from a cache that was still there.
	ExpiredTokens int64   `json:"expiredTokens"`
	ExpiredCost   float64 `json:"expiredCost"`

	// LargeCost is the cost of the requests with more than [ledger.BandSize] tokens of context.
	LargeRequests int64   `json:"largeRequests"`
	LargeCost     float64 `json:"largeCost"`
}

// An Expense is what some of the router's own requests cost.
type Expense struct {
	Requests int64   `json:"requests"`
	Cost     float64 `json:"cost"`
	Unpriced bool    `json:"unpriced,omitempty"` // as in [Slice]
}

// Warmth is what keepWarm's refreshes cost, and what the rewrites that they avoided
// would have.
type Warmth struct {
	Expense
	Gain float64 `json:"gain"`
}

// excludedProjects is the name under which the projects that may not be named are counted.
const excludedProjects = "(excluded)"

// addSpending reads the ledger's sums by time, and breaks them down.
func (b *builder) addSpending(ctx context.Context) error {
	type key struct {
		label   *ledger.Label
		project string
	}
	var sums []*ledger.Sum // in the order of the ledger, so that rounding is always the same
	byKey := map[key]*ledger.Sum{}
	days := breakdown[time.Time]{}
	err := b.bank.Sums(ctx, ledger.ByTime, b.Filter, func(s *ledger.Sum) {
		sum := byKey[key{s.Label, s.Project}]
		if sum == nil {
			sum = &ledger.Sum{Label: s.Label, Project: s.Project}
			byKey[key{s.Label, s.Project}] = sum
			sums = append(sums, sum)
		}
		sum.Add(&s.Amounts)
		if s.Kind.IsWork() {
			days.at(dayOf(s.Time.In(b.Zone))).add(sliceOf(b.prices, s))
		}
	})
	if err != nil {
		return err
	}
	b.report.Period, b.report.Timeline = timeline(days)
	b.report.Days = eachDay(days)
	for _, s := range sums {
		b.sort(s)
	}
	b.breakDown()
	b.addContext()
	return nil
}

// sort counts a sum where its kind belongs.
func (b *builder) sort(s *ledger.Sum) {
	r := &b.report
	switch s.Kind {
	case ledger.Turn, ledger.Agent:
		b.work = append(b.work, s)
	case ledger.Rehearsal:
		r.Rehearsals.add(sliceOf(b.prices, s))
	case ledger.Teammate:
		r.Learned.Teammates += int(s.Tasks)
	case ledger.Judge:
		r.Judge.add(b.prices, s)
	case ledger.SecondOpinion:
		r.SecondOpinion.add(b.prices, s)
	case ledger.KeepWarm:
		r.KeepWarm.add(b.prices, s)
	}
}

func (e *Expense) add(prices *ledger.Prices, s *ledger.Sum) {
	cost, priced := prices.Cost(s)
	e.Requests += s.Requests
	e.Cost += cost
	e.Unpriced = e.Unpriced || !priced
}

func (b *builder) breakDown() {
	r := &b.report
	projects := breakdown[string]{}
	phases := breakdown[routing.Phase]{}
	models := breakdown[routing.Model]{}
	efforts := breakdown[routing.Effort]{}
	for _, s := range b.work {
		slice := sliceOf(b.prices, s)
		r.Total.add(slice)
		projects.at(s.Project).add(slice)
		phases.at(s.Phase).add(slice)
		models.at(s.Model).add(slice)
		efforts.at(s.Effort).add(slice)
		if slice.Unpriced || s.Basis == ledger.Itemised && !b.prices.Rates(s.Tariff).Known {
			r.Unpriced += slice.Tasks
		}
	}
	named := breakdown[string]{}
	for root, slice := range projects {
		named.at(b.projectName(root)).add(*slice)
	}
	r.Projects = costliestFirst(named)
	r.Phases = costliestFirst(phases)
	r.Models = costliestFirst(models)
	r.Efforts = costliestFirst(efforts)
}

func (b *builder) projectName(root string) string {
	if b.Gate.ExcludesProject(root) {
		return excludedProjects
	}
	return root
}

func (b *builder) addContext() {
	r := &b.report
	var cached, all float64
	for _, s := range b.work {
		rates := b.prices.Rates(s.Tariff)
		cached += rates.CacheCost(&s.Amounts)
		all += rates.Cost(&s.Amounts)
		r.Context.ExpiredTokens += s.Expired
		r.Context.ExpiredCost += float64(s.Expired) * rates.RewriteRate(&s.Amounts)
		r.KeepWarm.Gain += float64(s.Kept) * rates.RewriteRate(&s.Amounts)
		if s.Band > 0 {
			r.Context.LargeRequests += s.Requests
			r.Context.LargeCost += rates.Cost(&s.Amounts)
		}
	}
	if all > 0 {
		r.CacheShare = cached / all
	}
}
