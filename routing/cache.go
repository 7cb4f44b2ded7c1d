package routing

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"
)

// shortTTL is how long a prompt cache lasts if nothing says otherwise.
const shortTTL = 5 * time.Minute

// A Cache is the conversation that a change of route would have to carry along.
// With no Route nothing is cached, as at the start or after a compaction.
type Cache struct {
	Tokens int64         // the size of the context
	Route  Route         // on which the last request went
	Age    time.Duration // since that request, or since it was last refreshed
	TTL    time.Duration // how long the provider keeps a cache
	Others []ModelCache  // of the models that served before

	// KeptWarm is set if an idle cache is refreshed, as [Habits.RefreshesAfter] says.
	KeptWarm bool

	// EffortBreaksCache is set for providers that lose the cache on any change of
	// effort, even with a model that could keep it.
	EffortBreaksCache bool
}

// A ModelCache is the part of a conversation that one model has cached.
type ModelCache struct {
	Model  Model
	Tokens int64         // the size of the context at its last request
	Age    time.Duration // since then
}

func (c Cache) ttl() time.Duration { return cmp.Or(c.TTL, shortTTL) }

// A Switch is the arithmetic of one change of route in a running conversation.
// Money is list price in USD.
type Switch struct {
	From    Route   `json:"from"`
	To      Route   `json:"to"`
	Tokens  int64   `json:"tokens"`
	Rewrite float64 `json:"rewrite"`         // to write the context to the new cache instead of reading it
	Return  float64 `json:"return"`          // expected, to do the same on the way back
	Gain    float64 `json:"gain"`            // expected, over the turns until then
	Turns   float64 `json:"turns,omitempty"` // how many of those are expected, if not just this one
	Made    bool    `json:"made"`
	Reason  string  `json:"reason"`
}

// Cost is all the cache that the change loses.
func (s Switch) Cost() float64 { return s.Rewrite + s.Return }

func (s Switch) net() float64 { return s.Gain - s.Cost() }

// String shows the arithmetic in one sentence.
func (s Switch) String() string {
	verdict := "held"
	if s.Made {
		verdict = "changed"
	}
	if s.Made && s.Cost() == 0 {
		return fmt.Sprintf("%s to %s loses nothing (%s)", s.From, s.To, s.Reason)
	}
	var span string
	if s.Turns > 0 {
		span = fmt.Sprintf(" over %.1f turns", s.Turns)
	}
	return fmt.Sprintf("%s to %s at %d tokens: rewrite $%.2f + return $%.2f against a gain of about $%.2f%s; %s (%s)",
		s.From, s.To, s.Tokens, s.Rewrite, s.Return, s.Gain, span, verdict, s.Reason)
}

// recordSwitch keeps the arithmetic of a change for explaining, if there is any.
func (r *resolver) recordSwitch(s Switch, made bool) {
	s.Made = made
	if s.Reason != "" && !slices.Contains(r.decision.Switches, s) {
		r.decision.Switches = append(r.decision.Switches, s)
	}
}

// mustPay reports whether what a level sets has to pay for the cache that it
// loses. People get what they ask for, the way back to the session's own setting
// is never held up, and only a main loop has a conversation to carry along.
func (r *resolver) mustPay(source Source) bool {
	return r.req.Scope == MainLoop && (source == SourceTable || source.Own())
}

func (r *resolver) escalating(source Source) bool {
	return source == SourceLearned && len(r.req.Failed) > 0
}

// modelPays reports whether a level's model is worth the cache that it loses.
func (r *resolver) modelPays(source Source, m Model) (Switch, bool) {
	if !r.mustPay(source) || r.escalating(source) || m == r.req.Unrouted.Model {
		return Switch{}, true
	}
	s := r.priceModel(m)
	cache := r.req.Cache
	if cache.Route.Model == "" || cache.Age >= cache.ttl() || r.sameModel(cache.Route.Model, m) {
		return s, s.net() >= 0
	}
	// The rewrite is certain and the gain is a forecast, so a warm cache is not left
	// for less than what one more request would cost.
	context := r.contextTokens()
	return s, s.net() >= context*r.policy.Catalog.priced(cache.Route.Model).rates(cache.ttl(), context).read
}

// effortPays reports whether a level's effort is worth the cache that it loses.
func (r *resolver) effortPays(source Source, to Route) (Switch, bool) {
	if !r.mustPay(source) || !r.effortBreaksCache(to.Model) {
		return Switch{}, true
	}
	to = r.fit(to)
	own := r.fit(Route{Model: to.Model, Effort: r.ownEffort()})
	if to == own {
		return Switch{}, true
	}
	s := r.priceEffort(to)
	switch {
	case source.Own() && to.Effort.Rank() < own.Effort.Rank():
		// The next harder task would have to come back, whatever that costs.
		return s, false
	case r.escalating(source) || source.Own() && r.decision.Stakes != "":
		return s, true
	case r.req.Cache.Route.Effort != own.Effort:
		// Refusing would lead to the session's effort, which loses the cache too.
		return s, true
	}
	return s, s.net() >= 0
}

func (r *resolver) effortBreaksCache(m Model) bool {
	return r.req.Cache.EffortBreaksCache || !r.policy.Catalog.priced(m).EffortByMessage
}

// price works out what going to a route loses and gains. The result has no
// reason if there is nothing to tell.
func (r *resolver) price(to Route) Switch {
	last := r.req.Cache.Route
	switch {
	case r.req.Scope != MainLoop || r.whyIdle() != "":
		return Switch{}
	case to.Model != r.req.Unrouted.Model:
		return r.priceModel(to.Model)
	case last.Model == "" || r.sameModel(last.Model, to.Model):
		return r.priceEffort(to)
	}
	s := r.switchTo(to)
	s.Rewrite = r.rewrite(to.Model, r.uncached(to.Model))
	s.Reason = "the way back to the session's model is never held up"
	return s
}

func (r *resolver) switchTo(to Route) Switch {
	return Switch{From: cmp.Or(r.req.Cache.Route, r.req.Unrouted), To: to, Tokens: r.req.Cache.Tokens}
}

// priceEffort prices a change of effort for one turn. The gain of a lower effort
// is what it saves, and a higher one is taken to be worth what it costs.
func (r *resolver) priceEffort(to Route) Switch {
	cache := r.req.Cache
	s := r.switchTo(to)
	switch {
	case cache.Tokens == 0 || !r.sameModel(cache.Route.Model, to.Model) || cache.Route.Effort == to.Effort:
		return s
	case cache.Age >= cache.ttl():
		s.Reason = "the cache has expired"
	case !r.effortBreaksCache(to.Model):
		s.Reason = "this model keeps the cache when effort changes"
	default:
		s.Rewrite = r.rewrite(to.Model, float64(cache.Tokens))
		if to != r.req.Unrouted {
			s.Return = s.Rewrite
		}
		s.Reason = fmt.Sprintf("the change loses a cache that is %s old", cache.Age.Round(time.Second))
	}
	s.Gain = math.Abs(r.cost(to) - r.cost(s.From))
	return s
}

// priceModel prices serving the session on another model from now on, against
// serving it on its own.
func (r *resolver) priceModel(m Model) Switch {
	if s, ok := r.modelSwitches[m]; ok {
		return s
	}
	own := r.req.Unrouted.Model
	ahead := r.outlook(m)
	s := r.switchTo(Route{Model: m})
	s.Rewrite = r.rewrite(m, r.uncached(m))
	s.Return = ahead.wayBack
	s.Gain = math.Abs(ahead.saving) + r.rewrite(own, r.uncached(own))
	s.Turns = ahead.turns

	cache := r.req.Cache
	switch {
	case cache.Route.Model == "":
		s.Reason = "nothing is cached yet"
	case cache.Age >= cache.ttl():
		s.Reason = "the cache has expired"
	case r.sameModel(cache.Route.Model, m):
		s.Reason = "this model has the cache"
	default:
		s.Reason = fmt.Sprintf("leaving a cache that is %s old takes a clear gain", cache.Age.Round(time.Second))
	}
	r.modelSwitches[m] = s
	return s
}

// betterToStay reports whether the model that served the last turn can do this
// one too, and for less than the one that the table wants.
func (r *resolver) betterToStay(last, wanted Model) bool {
	own := r.req.Unrouted.Model
	if r.req.Scope != MainLoop || !r.cheaper(last, own) || !r.cheaper(wanted, last) || !r.mayUse(SourceDefault, last) {
		return false
	}
	return !r.mayUse(SourceDefault, wanted) || r.priceModel(last).net() > r.priceModel(wanted).net()
}

// cacheOf returns what a model still has cached.
func (r *resolver) cacheOf(m Model) ModelCache {
	cache := r.req.Cache
	latest := ModelCache{Model: cache.Route.Model, Tokens: cache.Tokens, Age: cache.Age}
	for _, c := range append([]ModelCache{latest}, cache.Others...) {
		if r.sameModel(c.Model, m) && c.Age < cache.ttl() && c.Tokens <= cache.Tokens {
			return c
		}
	}
	return ModelCache{}
}

// contextTokens returns the size of the context, which a host may not know before
// its first request.
func (r *resolver) contextTokens() float64 {
	return float64(cmp.Or(r.req.Cache.Tokens, typicalContext))
}

// uncached returns how many tokens of the context a model would have to write.
func (r *resolver) uncached(m Model) float64 { return r.contextTokens() - float64(r.cacheOf(m).Tokens) }

// rewrite returns what writing tokens to a model's cache costs over reading them.
func (r *resolver) rewrite(m Model, tokens float64) float64 {
	rates := r.policy.Catalog.priced(m).rates(r.req.Cache.ttl(), r.contextTokens())
	return tokens * rates.rewrite()
}
