package routing

// Tokens counts what requests were billed for.
type Tokens struct {
	Input      int64 `json:"input"`
	Output     int64 `json:"output"`
	CacheRead  int64 `json:"cacheRead"`
	CacheWrite int64 `json:"cacheWrite"`
}

// Add returns the sum of t and u.
func (t Tokens) Add(u Tokens) Tokens {
	return Tokens{t.Input + u.Input, t.Output + u.Output, t.CacheRead + u.CacheRead, t.CacheWrite + u.CacheWrite}
}

// Prompt is the size of one request's context.
func (t Tokens) Prompt() int64 { return t.Input + t.CacheRead + t.CacheWrite }

// Price returns the list price in USD of one request, of whose cache writes
// hourWrites were made for an hour instead of five minutes.
func (s Spec) Price(t Tokens, hourWrites int64) float64 {
	micros := float64(t.Input)*s.Input + float64(t.Output)*s.Output + float64(t.CacheRead)*s.CacheRead +
		float64(t.CacheWrite-hourWrites)*s.CacheWrite + float64(hourWrites)*2*s.Input
	if s.longAbove > 0 && t.Prompt() > s.longAbove {
		micros *= longPremium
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

// unknownSpec prices a model that the catalogue lacks like Opus 5.5, so that
// ignorance never makes a route look cheap.
var unknownSpec = Spec{Input: 4, Output: 20, CacheRead: 0.20, CacheWrite: 5}

func (c Catalog) priced(m Model) Spec {
	if s, ok := c.Lookup(m); ok {
		return s
	}
	return unknownSpec
}

// TypicalCost estimates the list price in USD of a typical task on a route,
// with so many tokens of warm context; 0 stands for a task that starts afresh.
func (c Catalog) TypicalCost(r Route, context int64) float64 {
	s := c.priced(r.Model)
	step := Tokens{Output: typicalOutput, CacheWrite: typicalWrite, CacheRead: max(context, typicalContext)}
	return typicalSteps * s.Price(step, 0) * s.EffortIndex(r.Effort)
}
