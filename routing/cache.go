package routing

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// A Switch is the arithmetic of one change of route in a running conversation.
// Money is list price in USD.
type Switch struct {
	From    Route   `json:"from"`
	To      Route   `json:"to"`
	Tokens  int64   `json:"tokens"`
	Rewrite float64 `json:"rewrite"` // to write the context to the new cache instead of reading it
	Return  float64 `json:"return"`  // to do the same on the way back
	Gain    float64 `json:"gain"`    // estimated for one typical turn
	Made    bool    `json:"made"`
	Reason  string  `json:"reason"`
}

// Cost is all the cache that the change loses.
func (s Switch) Cost() float64 { return s.Rewrite + s.Return }

// String shows the arithmetic in one sentence.
func (s Switch) String() string {
	verdict := "held"
	if s.Made {
		verdict = "changed"
	}
	return fmt.Sprintf("%s to %s at %d tokens: rewrite $%.2f + return $%.2f against a gain of about $%.2f; %s (%s)",
		s.From, s.To, s.Tokens, s.Rewrite, s.Return, s.Gain, verdict, s.Reason)
}

// price works out what going to a route would lose and gain. The gain of a
// cheaper route is what it saves on a typical turn; a dearer one is taken to be
// worth what it costs.
func (r *resolver) price(to Route) Switch {
	cache, catalog := r.req.Cache, r.policy.Catalog
	s := Switch{From: cache.Route, To: to, Tokens: cache.Tokens}
	switch sameModel := catalog.Canonical(to.Model) == catalog.Canonical(s.From.Model); {
	case cache.Tokens == 0 || s.From.Model == "" || sameModel && to.Effort == s.From.Effort:
		return s
	case cache.Age >= cache.TTL:
		s.Reason = "the cache has expired"
	case sameModel && catalog.priced(to.Model).EffortByMessage && !cache.EffortBreaksCache:
		s.Reason = "this model keeps the cache when effort changes"
	default:
		s.Rewrite, s.Return = r.rewrite(to.Model), r.rewrite(s.From.Model)
		s.Reason = fmt.Sprintf("the change loses a cache that is %s old", cache.Age.Round(time.Second))
	}
	s.Gain = math.Abs(r.cost(to) - r.cost(s.From))
	return s
}

// rewrite is what writing the context to a model's cache costs over reading it.
func (r *resolver) rewrite(m Model) float64 {
	spec, tokens := r.policy.Catalog.priced(m), r.req.Cache.Tokens
	var hourWrites int64
	if r.req.Cache.TTL >= time.Hour {
		hourWrites = tokens
	}
	return spec.Price(Tokens{CacheWrite: tokens}, hourWrites) - spec.Price(Tokens{CacheRead: tokens}, 0)
}

// priceSwitch takes back a change that the router made by itself and that does
// not pay for the cache it loses: first of the model, then of the effort.
func (r *resolver) priceSwitch() {
	d, last := &r.decision, r.req.Cache.Route
	if r.off() || r.blind || last.Model == "" {
		return
	}
	if d.Model != last.Model && r.holds(d.Source.Model, r.bar(SourceDefault, last.Model) == "") {
		r.overrule(func(rung *Rung) *bool { return &rung.WonModel }, "model")
		d.Model, d.Source.Model = last.Model, SourceSession
	}
	effort := r.policy.Catalog.Fit(d.Route).Effort
	if d.Model == last.Model && effort != last.Effort && r.holds(d.Source.Effort, last.Effort != "") {
		r.overrule(func(rung *Rung) *bool { return &rung.WonEffort }, "effort")
		d.Effort, d.Source.Effort = last.Effort, SourceSession
	}
}

// holds prices the change to the decided route, records the arithmetic, and
// reports whether the part that source set should stay as it was.
func (r *resolver) holds(source Source, canStay bool) bool {
	s := r.price(r.policy.Catalog.Fit(r.decision.Route))
	if s.Reason == "" {
		return false
	}
	// People get what they ask for, and a learned choice has already paid.
	unpriced := slices.Contains([]Source{SourceTable, SourceDefault, SourceSession}, source)
	s.Made = !unpriced || !canStay || s.Gain >= s.Cost()
	r.decision.Switches = append(r.decision.Switches, s)
	return !s.Made
}

// overrule moves the win of one part of the route to the session's rung.
func (r *resolver) overrule(won func(*Rung) *bool, part string) {
	for i := range r.decision.Ladder {
		rung := &r.decision.Ladder[i]
		last := rung.Source == SourceSession
		if *won(rung) || last {
			rung.Reason += fmt.Sprintf("; the %s stays as last sent, to keep the prompt cache", part)
		}
		*won(rung) = last
	}
}
