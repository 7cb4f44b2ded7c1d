package routing

import (
	"math"
	"time"
)

// An outlook is what to expect if another model takes over the main loop now.
//
// It serves until a task comes that needs the session's own model, and then the
// way back has to be paid. The way back is free if the session ends first, or if
// a pause lets the cache expire, since either model would then start cold.
type outlook struct {
	turns   float64 // that it serves, this one included
	saving  float64 // USD over those turns; negative for a more expensive model
	wayBack float64 // USD to bring the cache of the session's model up to date
}

const (
	// horizon is how many turns an outlook covers at most.
	horizon = 30
	// negligible is the chance below which a later turn is not worth the arithmetic.
	negligible = 0.005
)

// outlook follows the session turn by turn, as the user's habits say it will go.
func (r *resolver) outlook(m Model) outlook {
	if known, ok := r.outlooks[m]; ok {
		return known
	}
	habits, ttl := r.req.Habits, r.req.Cache.ttl()
	own := r.policy.Catalog.priced(r.req.Unrouted.Model)
	other := r.policy.Catalog.priced(m)
	ownCache := r.cacheOf(r.req.Unrouted.Model)

	lifetime := ttl
	if r.req.Cache.KeptWarm {
		lifetime = keptFor(ttl, habits.Refreshes(other, ttl))
	}
	returnsInTime, pause := habits.pausesWithin(lifetime)
	staysWarm := (1 - habits.ending()) * returnsInTime

	phases := r.phasesServedBy(m)
	next := habits.sequence(phases)
	sizes := make([]turnSize, len(phases))
	for i, phase := range phases {
		sizes[i] = habits.size(phase)
	}

	var o outlook
	var elapsed time.Duration
	context := r.contextTokens()
	chances := make([]float64, len(phases)) // that m serves the coming turn, by its phase
	chances[0] = 1
	for turn, serving := 0, 1.0; turn < horizon && serving > negligible; turn++ {
		size := meanSize(sizes, chances)
		o.turns += serving
		o.saving += serving * (size.cost(own, ttl, context) - size.cost(other, ttl, context))
		context += size.growth
		elapsed += size.duration + pause

		goesOn := serving * staysWarm
		chances = step(chances, next, staysWarm)
		serving = sum(chances)
		stillCached := float64(ownCache.Tokens) * chanceWithin(ttl-ownCache.Age, elapsed)
		o.wayBack += (goesOn - serving) * (context - stillCached) * own.rates(ttl, context).rewrite()
	}
	r.outlooks[m] = o
	return o
}

// phasesServedBy returns the phases in which the main loop could stay on a
// model, starting with the present one.
func (r *resolver) phasesServedBy(m Model) []Phase {
	phases := []Phase{r.decision.Phase}
	economical := r.cheaper(m, r.req.Unrouted.Model)
	for _, phase := range r.policy.PhaseNames() {
		wanted := r.phaseRoute(phase).Model
		if phase != phases[0] && (wanted == m || economical && r.cheaper(wanted, m)) {
			phases = append(phases, phase)
		}
	}
	return phases
}

// step returns the chances of each phase one turn later, given the chance that
// there is such a turn.
func step(chances []float64, next [][]float64, goesOn float64) []float64 {
	later := make([]float64, len(chances))
	for from, chance := range chances {
		for to, follows := range next[from] {
			later[to] += chance * goesOn * follows
		}
	}
	return later
}

// chanceWithin returns the chance that a wait of some mean length ends within a limit.
func chanceWithin(limit, mean time.Duration) float64 {
	return 1 - math.Exp(-limit.Seconds()/mean.Seconds())
}

func sum(xs []float64) float64 {
	var total float64
	for _, x := range xs {
		total += x
	}
	return total
}

// A turnSize is how much a turn does, on average.
type turnSize struct {
	requests float64
	output   float64 // tokens
	growth   float64 // tokens that it adds to the context
	duration time.Duration
}

func meanSize(sizes []turnSize, weights []float64) turnSize {
	var mean turnSize
	total := sum(weights)
	for i, size := range sizes {
		share := weights[i] / total
		mean.requests += share * size.requests
		mean.output += share * size.output
		mean.growth += share * size.growth
		mean.duration += time.Duration(share * float64(size.duration))
	}
	return mean
}

// cost returns the list price in USD of a turn that starts on a warm cache.
func (t turnSize) cost(spec Spec, ttl time.Duration, context float64) float64 {
	midway := context + t.growth/2
	rates := spec.rates(ttl, midway)
	return t.requests*midway*rates.read + t.growth*rates.rewrite() + t.output*rates.output
}

// rates are a model's prices in USD for one token.
type rates struct{ read, write, output float64 }

// rewrite is what writing a token to the cache costs over reading it.
func (r rates) rewrite() float64 { return r.write - r.read }

// rates returns the prices for a cache of some lifetime and a context of some size.
func (s Spec) rates(ttl time.Duration, context float64) rates {
	tokens := max(int64(context), 1)
	var hourWrites int64
	if ttl >= time.Hour {
		hourWrites = tokens
	}
	reading := s.Price(Tokens{CacheRead: tokens}, 0)
	return rates{
		read:   reading / float64(tokens),
		write:  s.Price(Tokens{CacheWrite: tokens}, hourWrites) / float64(tokens),
		output: s.Price(Tokens{CacheRead: tokens, Output: 1}, 0) - reading,
	}
}
