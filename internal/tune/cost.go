package tune

import (
	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// extraSteps is how many more steps a cheaper model is taken to need in the cautious figure.
const extraSteps = 0.3

// A cost is what some work comes to, under each assumption.
type cost struct {
	likely      float64 // with the same steps, unless rehearsals have measured otherwise
	moreSteps   float64 // a cheaper model needs extraSteps more
	effortSteps float64 // effort changes the number of steps
}

func certain(usd float64) cost { return cost{likely: usd, moreSteps: usd, effortSteps: usd} }

func (c *cost) add(d cost) {
	c.likely += d.likely
	c.moreSteps += d.moreSteps
	c.effortSteps += d.effortSteps
}

// A pricer prices tasks on routes that they did not take.
type pricer struct {
	catalog  routing.Catalog
	prices   *ledger.Prices
	ratios   []Ratio
	baseline routing.Route
	unpriced map[routing.Model]bool
}

func (p *pricer) rates(model routing.Model, usage routing.Usage) *ledger.Rates {
	rates := p.prices.Rates(ledger.TariffOf(model, usage))
	if !rates.Known {
		p.unpriced[model] = true
	}
	return rates
}

// request returns the price of one request.
func (p *pricer) request(model routing.Model, usage routing.Usage) float64 {
	amounts := ledger.AmountsOf(usage)
	return p.rates(model, usage).Cost(&amounts)
}

// aside returns the price of a request that no setting routes. One that ran on its
// session's model runs on the baseline's.
func (p *pricer) aside(t *task, r *trajectories.Request) float64 {
	if !r.Advisor && r.Route.Model == t.unroutedModel() {
		return p.request(p.baseline.Model, r.Usage)
	}
	return p.request(r.Route.Model, r.Usage)
}

// cachedAs returns the part of a route that a cache belongs to.
func (p *pricer) cachedAs(route routing.Route) routing.Route {
	if spec, _ := p.catalog.Lookup(route.Model); spec.EffortByMessage {
		route.Effort = ""
	}
	return route
}

// task returns the cost of a task on a route, against the one that it would take
// unrouted, and the amounts that it is billed for. It updates the cache.
func (p *pricer) task(t *task, route, unrouted routing.Route, cache *promptCache) (cost, ledger.Amounts) {
	var billed ledger.Amounts
	var loading float64 // of the context into the cache, which is the same however many steps follow
	var reading float64 // and all else but output
	var writing float64 // at the unrouted effort
	cachedAs := p.cachedAs(route)
	for i := range t.steps {
		s := &t.steps[i]
		usage, events := cache.send(s, cachedAs)
		amounts, rates := ledger.AmountsOf(usage), p.rates(route.Model, usage)
		amounts.CacheEvents = events
		billed.Add(&amounts)

		loaded := events.Expired + events.Switched
		if i == 0 {
			loaded = usage.CacheWrite
		}
		load := float64(loaded) * rates.RewriteRate(&amounts)
		output := float64(usage.Output) * rates.Output
		loading += load
		reading += rates.Cost(&amounts) - load - output
		writing += output * rates.EffortFactor(s.Route.Effort, unrouted.Effort)
	}

	rates := p.prices.Rates(ledger.Tariff{Model: route.Model})
	effort := rates.EffortFactor(unrouted.Effort, route.Effort)
	steps := p.stepRatio(route.Model, unrouted.Model)
	cautious := steps
	if rates.Output < p.prices.Rates(ledger.Tariff{Model: unrouted.Model}).Output {
		cautious = max(steps, 1+extraSteps)
	}
	return cost{
		likely:      loading + steps*(reading+effort*writing),
		moreSteps:   loading + cautious*(reading+effort*writing),
		effortSteps: loading + steps*effort*(reading+writing),
	}, billed
}

// likely is [pricer.task] for a caller that wants only the likely cost.
func (p *pricer) likely(t *task, route, unrouted routing.Route, cache *promptCache) float64 {
	c, _ := p.task(t, route, unrouted, cache)
	return c.likely
}

// stepRatio returns how much work one model was measured to need for a task, against
// another. It is 1 if that was never measured.
func (p *pricer) stepRatio(model, against routing.Model) float64 {
	if len(p.ratios) == 0 || model == against {
		return 1
	}
	a, b := familyOf(p.catalog, model), familyOf(p.catalog, against)
	for _, r := range p.ratios {
		if r.Family == a && r.Against == b {
			return r.Steps
		} else if r.Family == b && r.Against == a {
			return 1 / r.Steps
		}
	}
	return 1
}
