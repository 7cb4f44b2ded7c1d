package routing

import (
	"fmt"
	"math"
	"slices"
)

const (
	// outputAllowance is the room in tokens that a window must leave for a reply.
	outputAllowance = 32_000
	// rateLimitBrake is the share of a rate limit above which nothing is lifted.
	rateLimitBrake = 0.8
)

func (r *resolver) modelLocked() bool { return r.req.Scope == MainLoop && !r.policy.MainModelSwitch }

// bar returns why a level may not set a model, or "" if it may.
func (r *resolver) bar(source Source, m Model) string {
	if source == SourceOff || source == SourceExplicit || m == r.req.Unrouted.Model {
		return ""
	}
	switch {
	case r.modelLocked():
		return "the main model stays until /route switch on"
	case r.req.Allowed != nil && !slices.Contains(r.req.Allowed, m):
		return fmt.Sprintf("%s is not available here", m)
	case source == SourcePin:
		return ""
	}
	spec, _ := r.policy.Catalog.Lookup(m)
	effort := r.decision.Effort
	switch {
	case slices.Contains(r.req.CoolingDown, m):
		return fmt.Sprintf("%s rests after the API refused it", m)
	case spec.Window > 0 && r.req.Cache.Tokens+outputAllowance > int64(spec.Window):
		return fmt.Sprintf("the context does not fit the window of %s", m)
	case effort != "" && !slices.Contains(r.policy.Catalog.Efforts(m), effort):
		return fmt.Sprintf("%s does not take %s effort", m, effort)
	}
	return ""
}

// ceiling returns the highest effort that a built-in value may ask for, and why.
// Applied in full to guessed phases, the table would add about a third to the
// bill of a session at medium.
func (r *resolver) ceiling() (Effort, string) {
	own, phase := r.req.Unrouted.Effort, r.decision.Phase
	switch {
	case r.req.RateLimit > rateLimitBrake:
		return own, "a rate limit is nearly used up"
	case r.req.Scope != MainLoop || !r.decision.Guessed || r.policy.Prefer == PreferQuality:
		return Max, ""
	case r.policy.Prefer != PreferCost && (phase == Plan || phase == Judge) && own.Rank() < High.Rank():
		return High, "a guess lifts no further"
	}
	return own, "a guess does not lift the session's effort"
}

// candidateRoutes returns the routes that the router may pick by itself here.
func (r *resolver) candidateRoutes() []Route {
	var routes []Route
	for _, entry := range r.policy.CandidateList(r.req.Unrouted.Model) {
		entry = r.resolve(entry)
		if r.policy.Catalog.Canonical(entry.Model) == r.policy.Catalog.Canonical(r.req.Unrouted.Model) {
			entry.Model = r.req.Unrouted.Model
		}
		if r.bar(SourceLearned, entry.Model) != "" {
			continue
		}
		levels := r.policy.Catalog.Efforts(entry.Model)
		if entry.Effort != "" || len(levels) == 0 {
			levels = []Effort{entry.Effort}
		}
		for _, effort := range levels {
			route := r.policy.Catalog.Fit(Route{entry.Model, effort})
			if !slices.Contains(routes, route) && !r.braked(route) {
				routes = append(routes, route)
			}
		}
	}
	return routes
}

// braked reports whether a route costs more than the session's own at a time
// when a rate limit is nearly used up.
func (r *resolver) braked(route Route) bool {
	return r.req.RateLimit > rateLimitBrake &&
		(r.cost(route) > r.cost(r.req.Unrouted) || route.Effort.Rank() > r.req.Unrouted.Effort.Rank())
}

func (r *resolver) cost(route Route) float64 {
	return r.policy.Catalog.TypicalCost(route, r.req.Cache.Tokens)
}

// outcome returns the route that would be sent if offer were the last word
// before the session's.
func (r *resolver) outcome(offer Route) Route {
	if offer.Model != "" && r.bar(SourceDefault, offer.Model) != "" {
		offer.Model = ""
	}
	return r.policy.Catalog.Fit(r.decision.Or(offer).Or(r.req.Unrouted))
}

// nearestCandidate returns the user's candidate that stands in for a built-in
// offer outside their list: on the same model if there is one, else at the same
// effort, and nearest in price. With no such candidate the offer gives way to the session.
func (r *resolver) nearestCandidate(offer Route) (near Route, moved bool) {
	want := r.outcome(offer)
	if len(r.policy.Candidates) == 0 || slices.Contains(r.routes, want) {
		return offer, false
	}
	best := math.Inf(1)
	for _, route := range r.routes {
		const otherModel, otherEffort = 1000, 100 // more than any ratio of prices
		distance := math.Abs(math.Log(r.cost(route) / r.cost(want)))
		if route.Model != want.Model {
			distance += otherModel
			if route.Effort != "" && want.Effort != "" {
				distance += otherEffort * math.Abs(float64(route.Effort.Rank()-want.Effort.Rank()))
			}
		}
		if route.within(r.decision.Route) && (near == Route{} || distance < best) {
			near, best = route, distance
		}
	}
	return near, true
}
