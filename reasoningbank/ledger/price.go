package ledger

import (
	"cmp"

	"example.com/router/routing"
)

// Prices prices sums by a catalogue. It remembers what it has looked up, and is not
// safe for concurrent use.
type Prices struct {
	catalog routing.Catalog
	rates   map[Tariff]*Rates
}

// NewPrices returns the prices of a catalogue.
func NewPrices(catalog routing.Catalog) *Prices {
	return &Prices{catalog: catalog, rates: map[Tariff]*Rates{}}
}

// Rates are the prices of one tariff, in USD for each token or search.
type Rates struct {
	Input     float64
	Output    float64
	CacheRead float64
	Write     float64
	HourWrite float64
	WebSearch float64

	Known     bool // if not, every price is zero
	Estimated bool // the prices are those of another model of the family

	spec routing.Spec
}

// Rates returns the prices of a tariff. The result is shared.
func (p *Prices) Rates(t Tariff) *Rates {
	rates := p.rates[t]
	if rates == nil {
		rates = p.lookUp(t)
		p.rates[t] = rates
	}
	return rates
}

// lookUp asks the catalogue for the price of one unit of each quantity.
func (p *Prices) lookUp(t Tariff) *Rates {
	spec, known := p.catalog.Lookup(t.Model)
	if !known {
		return &Rates{}
	}
	// One token is never a long context, so the premium for that is applied here.
	premium := 1.0
	if spec.LongAbove > 0 && t.Band*BandSize >= spec.LongAbove {
		premium = spec.LongFactor
	}
	price := func(u routing.Usage) float64 {
		u.Fast = t.Fast
		u.Regional = t.Regional
		usd, _ := p.catalog.Price(t.Model, u) // the model is known
		return usd
	}
	return &Rates{
		Input:     premium * price(routing.Usage{Tokens: routing.Tokens{Input: 1}}),
		Output:    premium * price(routing.Usage{Tokens: routing.Tokens{Output: 1}}),
		CacheRead: premium * price(routing.Usage{Tokens: routing.Tokens{CacheRead: 1}}),
		Write:     premium * price(routing.Usage{Tokens: routing.Tokens{CacheWrite: 1}}),
		HourWrite: premium * price(routing.Usage{Tokens: routing.Tokens{CacheWrite: 1}, HourWrites: 1}),
		WebSearch: price(routing.Usage{WebSearches: 1}),
		Known:     true,
		Estimated: spec.Estimated,
		spec:      spec,
	}
}

// Cost returns the price of some amounts.
func (r *Rates) Cost(a *Amounts) float64 {
	return float64(a.Input)*r.Input + float64(a.Output)*r.Output + float64(a.WebSearches)*r.WebSearch + r.CacheCost(a)
}

// CacheCost returns the part of the cost that is for reading and writing the cache.
func (r *Rates) CacheCost(a *Amounts) float64 {
	return float64(a.CacheRead)*r.CacheRead + float64(a.CacheWrite)*r.writeRate(a)
}

// RewriteRate returns what a token of some amounts costs more when it is written to
// the cache than when it is read from there.
func (r *Rates) RewriteRate(a *Amounts) float64 { return r.writeRate(a) - r.CacheRead }

// writeRate is the mean price of a cache write, over both lifetimes.
func (r *Rates) writeRate(a *Amounts) float64 {
	if a.HourWrites == 0 {
		return r.Write
	}
	return r.Write + (r.HourWrite-r.Write)*float64(a.HourWrites)/float64(a.CacheWrite)
}

// EffortFactor returns what the model's published figures say that a task costs at
// one effort, relative to another. It is 1 if either is unknown.
func (r *Rates) EffortFactor(from, to routing.Effort) float64 {
	if from == "" || to == "" {
		return 1
	}
	return r.spec.EffortIndex(to) / r.spec.EffortIndex(from)
}

// Cost returns the list price of a sum in USD. It reports false, with no price, if
// the sum holds tokens whose price is unknown.
func (p *Prices) Cost(s *Sum) (usd float64, ok bool) {
	if s.Basis != Itemised {
		return float64(s.Recorded) / nanosPerUSD, s.Basis == Recorded
	}
	rates := p.Rates(s.Tariff)
	return rates.Cost(&s.Amounts), rates.Known || s.Tokens == (routing.Tokens{})
}

// A Charge is what one task came to, in USD.
type Charge struct {
	Cost   float64
	Saving float64 // the likely cost of the unrouted route, less Cost; 0 if it was not routed
	Priced bool    // if not, Cost leaves something out, and no saving is claimed
}

// Charge prices a bill, and estimates what routing saved on it.
func (p *Prices) Charge(b *Bill) Charge {
	c := Charge{Priced: true}
	for s := range b.Sums() {
		usd, priced := p.Cost(&s)
		c.Cost += usd
		c.Priced = c.Priced && priced
		if unrouted, ok := p.On(&s, b.Other); ok && b.Cause != "" {
			c.Saving += unrouted.Likely - usd
		}
	}
	if !c.Priced {
		c.Saving = 0
	}
	return c
}

// An Estimate is what some work would have cost on another route, in USD.
type Estimate struct {
	// Likely takes the same steps, and lets effort change only how much is written.
	Likely float64
	// Scaled lets effort change the number of steps too, as it does in the models'
	// published figures. It makes the most of a change of effort, up or down.
	Scaled float64
}

// On estimates what a sum would have cost had its whole session been on a route.
// It reports false if either price is unknown.
func (p *Prices) On(s *Sum, route routing.Route) (Estimate, bool) {
	cost, priced := p.Cost(s)
	route = route.Or(s.Route())
	if !priced || s.Aside || route == s.Route() {
		return Estimate{Likely: cost, Scaled: cost}, priced
	}
	tariff := s.Tariff
	tariff.Model = route.Model
	rates := p.Rates(tariff)
	if !rates.Known || !p.Rates(s.Tariff).Known {
		return Estimate{}, false
	}
	if s.Basis == Recorded {
		// With no requests to price, the cost goes by a typical task's.
		from := routing.Route{Model: s.Model, Effort: cmp.Or(s.Effort, route.Effort)}
		if typical := p.catalog.TypicalCost(p.catalog.Fit(from), 0); typical > 0 {
			cost *= p.catalog.TypicalCost(p.catalog.Fit(route), 0) / typical
		}
		return Estimate{Likely: cost, Scaled: cost}, true
	}
	rewriteRate := rates.RewriteRate(&s.Amounts)
	same := rates.Cost(&s.Amounts) - float64(s.Switched)*rewriteRate
	more := rates.EffortFactor(s.Effort, route.Effort) - 1
	return Estimate{
		Likely: same + more*float64(s.Output)*rates.Output,
		Scaled: same + more*(same-float64(s.Expired)*rewriteRate),
	}, true
}
