package routing

import "cmp"

// Tokens counts what requests were billed for.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cacheRead"`
	CacheWrite int64 `json:"cacheWrite"`
}

// Add returns the sum of t and u.
func (t Tokens) Add(u Tokens) Tokens {
	t.Input += u.Input
	t.Output += u.Output
	t.CacheRead += u.CacheRead
	t.CacheWrite += u.CacheWrite
	return t
}

// Prompt is the size of one request's context.
func (t Tokens) Prompt() int64 { return t.Input + t.CacheRead + t.CacheWrite }

// Usage is every quantity that one request is billed for.
type Usage struct {
	Tokens
	HourWrites  int64 `json:"hourWrites,omitempty"` // the part of CacheWrite that lasts an hour
	WebSearches int64 `json:"webSearches,omitempty"`
	Fast        bool  `json:"fast,omitempty"`     // it was served in fast mode
	Regional    bool  `json:"regional,omitempty"` // it was kept to one region
}

// Surcharges are what a provider bills on top of the price of tokens.
type Surcharges struct {
	Fast      float64 // the share that fast mode adds
	Regional  float64 // the share that keeping to one region adds
	WebSearch float64 // USD for each
}

// Price returns the list price in USD of one request. It reports false, with no
// price, for a model that [Catalog.Lookup] does not find.
func (c Catalog) Price(m Model, u Usage) (usd float64, ok bool) {
	spec, ok := c.Lookup(m)
	if !ok {
		return 0, false
	}
	usd = spec.Price(u.Tokens, u.HourWrites)
	if u.Fast {
		usd *= 1 + c.Surcharges.Fast
	}
	if u.Regional {
		usd *= 1 + c.Surcharges.Regional
	}
	return usd + float64(u.WebSearches)*c.Surcharges.WebSearch, true
}

// Price returns the list price in USD of the tokens of one request, of whose
// cache writes hourWrites were made for an hour instead of five minutes.
func (s Spec) Price(t Tokens, hourWrites int64) float64 {
	micros := float64(t.Input)*s.Input +
		float64(t.Output)*s.Output +
		float64(t.CacheRead)*s.CacheRead +
		float64(t.CacheWrite-hourWrites)*s.CacheWrite +
		float64(hourWrites)*s.CacheWriteHour
	if s.LongAbove > 0 && t.Prompt() > int64(s.LongAbove) {
		micros *= s.LongFactor
	}
	return micros / 1e6
}

// A typical task at high effort, for pricing routes before any has been seen.
// These are round estimates: the ratios between routes matter, not the totals.
const (
	typicalSteps   = 8
	typicalOutput  = 300    // tokens a step
	typicalWrite   = 1_500  // tokens new to the cache, a step
	typicalContext = 20_000 // tokens, for a task that starts afresh
)

// typicalEffortCost stands in for a model with no [Spec.EffortCost] of its own.
var typicalEffortCost = [...]float64{0.48, 0.66, 1, 1.66, 3.44}

// EffortIndex is the cost of a task at an effort, relative to high.
func (s Spec) EffortIndex(e Effort) float64 {
	if e.Rank() < 0 {
		return 1
	}
	return cmp.Or(s.EffortCost, typicalEffortCost)[e.Rank()]
}

// TypicalCost estimates the list price in USD of a typical task on a route,
// with so many tokens of warm context; 0 stands for a task that starts afresh.
func (c Catalog) TypicalCost(r Route, context int64) float64 {
	s := c.priced(r.Model)
	step := Tokens{Output: typicalOutput, CacheWrite: typicalWrite, CacheRead: max(context, typicalContext)}
	return typicalSteps * s.Price(step, 0) * s.EffortIndex(r.Effort)
}
