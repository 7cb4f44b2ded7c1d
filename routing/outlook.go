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
	habits, ttl := r.req.Habits, r.req.Cache.ttl()
	own := r.policy.Catalog.priced(r.req.Unrouted.Model)
	other := r.policy.Catalog.priced(m)
	ownCache := r.cacheOf(r.req.Unrouted.Model)

	var refreshes int
	if r.req.Cache.KeptWarm {
		refreshes = habits.RefreshesAfter(r.decision.Phase, other, ttl)
	}
	returnsInTime, pause := habits.pausesWithin(keptFor(ttl, refreshes))

	phases := r.phasesServedBy(m)
	next := habits.sequence(phases)
	sizes := make([]turnSize, len(phases))
	staysWarm := make([]float64, len(phases)) // the chance that another turn finds the cache
	for i, phase := range phases {
		goesOn := habits.goesOn(phase)
		staysWarm[i] = goesOn * returnsInTime
		sizes[i] = habits.size(phase)
		sizes[i].requests += habits.refreshesMade(refreshes, ttl, goesOn) // each reads the context too
	}

	var o outlook
	var elapsed time.Duration
	context := r.contextTokens()
	serves := make([]float64, len(phases)) // the chance that m serves the coming turn, by its phase
	serves[0] = 1
	for turn := 0; turn < horizon && sum(serves) > negligible; turn++ {
		size := meanSize(sizes, serves)
		o.turns += sum(serves)
		o.saving += sum(serves) * (size.cost(own, ttl, context) - size.cost(other, ttl, context))
		context += size.growth
		elapsed += size.duration + pause

		var goesBack float64
		serves, goesBack = nextTurn(serves, staysWarm, next)
		stillCached := float64(ownCache.Tokens) * chanceWithin(ttl-ownCache.Age, elapsed)
		o.wayBack += goesBack * (context - stillCached) * own.rates(ttl, context).rewrite()
	}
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

// nextTurn moves the chances that a model serves each of its phases on by one turn.
// It also returns the chance that a turn of any other phase finds the cache warm.
func nextTurn(serves, staysWarm []float64, next [][]float64) (later []float64, goesBack float64) {
	later = make([]float64, len(serves))
	for from, chance := range serves {
		chance *= staysWarm[from]
		for to, follows := range next[from] {
			later[to] += chance * follows
		}
		goesBack += chance * (1 - sum(next[from]))
	}
	return later, goesBack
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
