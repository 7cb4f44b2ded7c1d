package routing

import (
	"hash/fnv"
	"slices"
)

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
		settled = settled.Or(Route{Model: r.req.Session.Model})
	}
	free := choose(r.estimates, r.stakes())
	d.Candidates = append(d.Candidates, free.ranking...)
	if settled.Model != "" && settled.Effort != "" {
		if d.Model == "" {
			free.route.Model = ""
		}
		return free.route, free.reason
	}

	pick := free
	if !free.route.within(settled) {
		fitting := slices.DeleteFunc(slices.Clone(r.estimates), func(e Estimate) bool { return !e.within(settled) })
		if len(fitting) == 0 {
			return Route{}, "no candidate goes with what is already set"
		}
		pick = choose(fitting, r.stakes())
	}
	offer := pick.route
	if offer != (Route{}) {
		d.Escalated, d.Explored, d.Chance = len(r.req.Failed) > 0, pick.explored, pick.chance
	} else if free.route != (Route{}) {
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

func (r *resolver) stakes() stakes {
	builtin, _ := r.builtin()
	seed := fnv.New64a()
	seed.Write([]byte(firstChars(r.req.Task, RuleWindow)))
	return stakes{
		prefer:   r.policy.Prefer,
		explore:  r.policy.Explore,
		baseline: r.outcome(builtin),
		failed:   r.req.Failed,
		catalog:  r.policy.Catalog,
		seed:     seed.Sum64(),
		toll:     func(to Route) float64 { return r.price(to).Cost() },
	}
}
