package routing

import (
	"fmt"
	"math"
	"slices"
)

// builtin offers the built-in table's entry for the phase, within the limits on
// what the router does by itself.
func (r *resolver) builtin() (Route, string) {
	if why := r.whyIdle(); why != "" {
		return Route{}, why
	}
	if r.bankFailed {
		return Route{}, "the bank could not be read"
	}
	d := &r.decision
	entry, listed := r.policy.Defaults.Phases[d.Phase]
	reason := fmt.Sprintf("the built-in table for %s", d.Phase)
	if !listed {
		reason = "no built-in entry applies"
		if r.req.Scope != Fresh && d.Stakes == "" {
			return Route{}, reason
		}
	}

	route := r.resolveEntry(entry)
	if r.needsStrongModel() && r.cheaper(route.Model, r.req.Unrouted.Model) {
		route.Model = ""
	}
	if last := r.req.Cache.Route.Model; r.betterToStay(last, route.Model) {
		route.Model = last
		reason += "; the model that has the prompt cache stands in"
	}
	if ceiling, why := r.tableCeiling(); route.Effort.Rank() > ceiling.Rank() {
		route.Effort = ceiling
		reason = fmt.Sprintf("%s, held to %s: %s", reason, ceiling, why)
	}
	if floor := r.floor(); route.Effort.Rank() < floor.Rank() {
		route.Effort = floor
		reason = fmt.Sprintf("the prompt states high stakes (%s)", d.Stakes)
	}
	if near, moved := r.nearestCandidate(route); moved {
		return near, reason + "; the nearest of your candidates stands in"
	}
	return route, reason
}

// tableCeiling returns the highest effort that a built-in entry may ask for, and
// why. Applied in full to guessed phases, the table would add about a third to
// the bill of a session at medium.
func (r *resolver) tableCeiling() (Effort, string) {
	d := &r.decision
	own := r.ownEffort()
	switch {
	case d.Brake != "":
		return r.ceiling(), d.Brake.cause()
	case r.req.Scope != MainLoop || !d.Guessed || r.policy.Prefer == PreferQuality:
		return Max, ""
	case r.policy.Prefer != PreferCost && (d.Phase == Plan || d.Phase == Judge) && own.Rank() < High.Rank():
		return High, "a guess lifts no further"
	}
	return own, "a guess does not lift the session's effort"
}

// nearestCandidate returns the user's candidate that stands in for a built-in
// offer outside their list: on the same model if there is one, else at the same
// effort, and nearest in price. With no such candidate the offer gives way to the session.
func (r *resolver) nearestCandidate(offer Route) (near Route, moved bool) {
	if len(r.policy.Candidates) == 0 {
		return offer, false
	}
	want := r.outcome(offer)
	if slices.Contains(r.candidates, want) {
		return offer, false
	}
	least := math.Inf(1)
	for _, route := range r.candidates {
		distance := r.distance(route, want)
		if route.within(r.decision.Route) && (near == Route{} || distance < least) {
			near = route
			least = distance
		}
	}
	return near, true
}

func (r *resolver) distance(a, b Route) float64 {
	const otherModel, otherEffort = 1000, 100 // more than any ratio of prices
	distance := math.Abs(math.Log(r.cost(a) / r.cost(b)))
	if a.Model == b.Model {
		return distance
	}
	if a.Effort != "" && b.Effort != "" {
		distance += otherEffort * math.Abs(float64(a.Effort.Rank()-b.Effort.Rank()))
	}
	return distance + otherModel
}

// outcome returns the route that would be sent if a built-in offer were the last
// word before the session's.
func (r *resolver) outcome(offer Route) Route {
	if offer.Model != "" && !r.mayUse(SourceDefault, offer.Model) {
		offer.Model = ""
	}
	route := r.decision.Or(offer).Or(r.req.Unrouted)
	if _, pays := r.effortPays(SourceDefault, route); !pays && r.decision.Effort == "" {
		route.Effort = r.req.Unrouted.Effort
	}
	return r.fit(route)
}
