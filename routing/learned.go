package routing

import "slices"

// learned offers the best of the estimates. If a stronger level has settled a
// part of the route, the other part is chosen to go with it, and the settled
// part still shows what evidence would have picked.
func (r *resolver) learned() (Route, string) {
	if why := r.whyIdle(); why != "" {
		return Route{}, why
	}
	if len(r.estimates) == 0 {
		return Route{}, "there is no route to choose from"
	}
	d := &r.decision
	s := r.situation()
	options := appraise(r.estimates, s)
	for _, o := range options {
		d.Candidates = append(d.Candidates, o.Candidate)
	}
	free := choose(options, s)

	settled := d.Route
	if (!d.Guessed || d.GuessedBy == ByHostMode) && r.req.Scope != SubAgent {
		// Whoever names a phase that leaves the model alone wants it left alone.
		settled = settled.Or(Route{Model: r.req.Unrouted.Model})
	}
	r.pick = free
	switch {
	case settled.Model != "" && settled.Effort != "":
		r.pick = choice{reason: free.reason, chance: 1}
	case settled != Route{}:
		fitting := slices.DeleteFunc(slices.Clone(r.estimates), func(e Estimate) bool { return !e.within(settled) })
		if len(fitting) == 0 {
			return Route{}, "no candidate goes with what is already set"
		}
		s.baseline = r.fit(settled.Or(s.baseline))
		r.pick = choose(appraise(fitting, s), s)
	}
	d.Chance = r.pick.chance

	offer, reason := r.pick.route, r.pick.reason
	if offer == (Route{}) && free.route != (Route{}) {
		reason = free.reason
	}
	if d.Effort != "" {
		offer.Effort = free.route.Effort
	}
	switch {
	case d.Model != "":
		offer.Model = free.route.Model
	case r.modelLocked():
		offer.Model = ""
	}
	return offer, reason
}

// A situation is all that bears on a choice besides the estimates.
type situation struct {
	task     string
	worth    float64 // of solving the task, in USD
	mainLoop bool
	unrouted Route
	baseline Route   // what is sent if the choice abstains
	failed   []Route // attempts at this task that have failed
	support  Support
	catalog  Catalog

	costs   map[Route]float64 // of an attempt on each candidate, with the context that it carries
	mayPick func(Route) bool
	mayTry  func(Route) bool // as a trial
}

// situation gathers what bears on a choice, as if no stronger level had spoken.
func (r *resolver) situation() situation {
	unsettled := *r
	unsettled.decision.Route = Route{}
	builtin, _ := unsettled.builtin()

	costs := make(map[Route]float64, len(r.estimates))
	var mostExpensive float64
	for _, e := range r.estimates {
		costs[e.Route] = e.Cost * r.contextFactor(e.Route)
		mostExpensive = max(mostExpensive, costs[e.Route])
	}
	return situation{
		task:     firstChars(r.req.Task, RuleWindow),
		worth:    r.policy.Prefer.Worth() * mostExpensive,
		mainLoop: r.req.Scope == MainLoop,
		unrouted: r.req.Unrouted,
		baseline: unsettled.outcome(builtin),
		failed:   r.req.Failed,
		support:  r.decision.Support,
		catalog:  r.policy.Catalog,
		costs:    costs,
		mayPick:  r.mayPick,
		mayTry:   r.mayTry,
	}
}

// contextFactor is how many times more the conversation so far makes a task cost.
func (r *resolver) contextFactor(route Route) float64 {
	return max(r.cost(route), leastCost) / max(r.policy.Catalog.TypicalCost(route, 0), leastCost)
}

// mayTry reports whether the task may be spent on a trial of a route.
func (r *resolver) mayTry(route Route) bool {
	own := r.req.Unrouted
	switch {
	case !r.policy.Explore || r.decision.Brake != "" || r.decision.Stakes != "":
		return false
	case r.req.Scope != MainLoop:
		return true
	case r.cheaper(route.Model, own.Model):
		return !r.needsStrongModel()
	case r.effortBreaksCache(route.Model):
		return false
	}
	// Less effort hardly lowers a main loop's bill, so it is not worth the risk to a
	// person's turn unless they put cost first.
	return r.policy.Prefer == PreferCost || route.Effort.Rank() >= r.ownEffort().Rank()
}
