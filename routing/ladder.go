package routing

import "fmt"

// A level is one row of the precedence table. Its offer is a route, either part
// of which may be empty, and the reason for it.
type level struct {
	source Source
	offer  func(*resolver) (Route, string)
}

// ladder is the precedence table. The first level to offer a model sets the
// model, and the first to offer an effort sets the effort.
var ladder = []level{
	{SourceOff, (*resolver).switchedOff},
	{SourceExplicit, (*resolver).explicit},
	{SourcePin, (*resolver).pin},
	{SourceDeclared, (*resolver).declared},
	{SourceHeld, (*resolver).held}, // only within a task
	{SourceTable, (*resolver).table},
	{SourceLearned, (*resolver).learned},
	{SourceDefault, (*resolver).builtin},
	{SourceSession, (*resolver).session},
}

func (r *resolver) switchedOff() (Route, string) {
	if !r.off() {
		return Route{}, "routing is on"
	}
	// What passes through unchanged is what the caller asked for.
	route := r.req.Explicit.Or(r.req.Unrouted)
	if r.modelFixed() {
		route.Model = ""
	}
	return route, "routing is off"
}

func (r *resolver) explicit() (Route, string) {
	if r.req.Explicit == (Route{}) {
		return Route{}, "nothing was named"
	}
	return r.req.Explicit, "named by the caller"
}

func (r *resolver) pin() (Route, string) {
	switch {
	case r.req.Scope == SubAgent:
		return Route{}, "sub-agents do not inherit pins"
	case r.req.Pin.empty():
		return Route{}, "nothing is pinned"
	}
	return r.grant(r.req.Pin), "pinned by " + r.req.Pin.By
}

func (r *resolver) declared() (Route, string) {
	if r.req.Declared.empty() || r.req.Agent.NeverRouted {
		return Route{}, "nothing was declared"
	}
	route := r.grant(r.req.Declared)
	if r.req.Scope == SubAgent {
		route.Model = ""
	}
	return route, "declared by " + r.req.Declared.By
}

// grant returns the route that an override asks for.
func (r *resolver) grant(o Override) Route { return o.Route.Or(r.phaseRoute(o.Phase)) }

// phaseRoute returns the user's entry for a phase, merged over the built-in one.
func (r *resolver) phaseRoute(phase Phase) Route { return r.resolveEntry(r.policy.PhaseRoute(phase)) }

func (r *resolver) table() (Route, string) {
	if r.req.Held != nil {
		return Route{}, r.whyIdle()
	}
	phase := r.decision.Phase
	if _, ok := r.policy.Agents[r.req.Agent.Type]; ok && r.req.Scope == SubAgent && phase != "" {
		return r.phaseRoute(phase), "your agents entry for " + r.req.Agent.Type
	}
	if entry, ok := r.policy.Phases[phase]; ok {
		return r.resolveEntry(entry), fmt.Sprintf("your phases entry for %s", phase)
	}
	return Route{}, "your config has no entry for this"
}

func (r *resolver) session() (Route, string) {
	switch {
	case r.req.Agent.NeverRouted:
		return r.req.Unrouted, "forks and workflow agents keep their route"
	case r.leftAlone():
		return r.req.Unrouted, "custom agents are left alone unless listed in agents"
	}
	return r.req.Unrouted, "the session's own setting"
}
