package routing

import "slices"

// learned offers the best of the estimates. If a stronger level has settled a
// part of the route, the other part is chosen to go with it, and the settled
// part still shows what evidence would have picked.
func (r *resolver) learned() (Route, string) {
	d := &r.decision
	if len(r.estimates) == 0 {
		return Route{}, "there is no route to choose from"
	}
	settled := d.Route
	if !d.Guessed && r.req.Scope != SubAgent {
		// Whoever names a phase that leaves the model alone wants it left alone.
		settled = settled.Or(Route{Model: r.req.Unrouted.Model})
	}
	stakes := r.stakes()
	free := choose(r.estimates, stakes)
	d.Candidates = append(d.Candidates, free.ranking...)
	if settled.Model != "" && settled.Effort != "" {
		if d.Model == "" {
			free.route.Model = ""
		}
		return free.route, free.reason
	}

	pick := free
	if settled != (Route{}) {
		fitting := slices.DeleteFunc(slices.Clone(r.estimates), func(e Estimate) bool { return !e.within(settled) })
		if len(fitting) == 0 {
			return Route{}, "no candidate goes with what is already set"
		}
		stakes.baseline = r.policy.Catalog.Fit(settled.Or(stakes.baseline))
		pick = choose(fitting, stakes)
	}
	offer := pick.route
	d.Escalated, d.Explored, d.Chance = len(r.req.Failed) > 0, pick.explored, pick.chance
	if offer == (Route{}) && free.route != (Route{}) {
		pick.reason = free.reason
	}
	switch {
	case d.Model != "":
		offer.Model = free.route.Model
	case d.Effort != "":
		offer.Effort = free.route.Effort
	case r.modelLocked():
		offer.Model = ""
	}
	return offer, pick.reason
}

// stakes gathers what bears on a choice, as if no stronger level had spoken.
func (r *resolver) stakes() stakes {
	unsettled := *r
	unsettled.decision.Route = Route{}
	builtin, _ := unsettled.builtin()

	var dearest float64
	for _, e := range r.estimates {
		dearest = max(dearest, e.Cost*r.carried(e.Route))
	}
	return stakes{
		worth:    r.policy.Prefer.Worth() * dearest,
		explore:  r.policy.Explore,
		mainLoop: r.req.Scope == MainLoop,
		baseline: unsettled.outcome(builtin),
		table:    r.policy.PhaseRoute(r.decision.Phase).Effort,
		failed:   r.req.Failed,
		support:  r.support,
		catalog:  r.policy.Catalog,
		task:     firstChars(r.req.Task, RuleWindow),
		carried:  r.carried,
		toll:     func(to Route) float64 { return r.price(to).Cost() },
	}
}

// carried is how many times dearer the conversation so far makes a task.
func (r *resolver) carried(route Route) float64 {
	return max(r.cost(route), leastCost) / max(r.policy.Catalog.TypicalCost(route, 0), leastCost)
}
