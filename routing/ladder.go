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
	return r.req.Explicit.Or(r.req.Unrouted), "routing is off"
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

func (r *resolver) grant(w Override) Route { return w.Route.Or(r.policy.PhaseRoute(w.Phase)) }

func (r *resolver) table() (Route, string) {
	phase := r.decision.Phase
	if _, ok := r.policy.Agents[r.req.Agent.Type]; ok && r.req.Scope == SubAgent && phase != "" {
		return r.policy.PhaseRoute(phase), "your agents entry for " + r.req.Agent.Type
	}
	if route, ok := r.policy.Phases[phase]; ok {
		return route, fmt.Sprintf("your phases entry for %s", phase)
	}
	return Route{}, "your config has no entry for this"
}

func (r *resolver) builtin() (Route, string) {
	phase := r.decision.Phase
	route, ok := r.policy.Defaults.Phases[phase]
	reason := fmt.Sprintf("the built-in table for %s", phase)
	switch {
	case r.leftAlone() || r.off():
		return Route{}, "the task is not routed"
	case r.blind:
		return Route{}, "the bank could not be read"
	case !ok:
		reason = "no built-in entry applies"
		if r.req.Scope != Fresh {
			return Route{}, reason
		}
	}
	route = r.resolve(route)
	if ceiling, why := r.ceiling(); route.Effort.Rank() > ceiling.Rank() {
		route.Effort, reason = ceiling, fmt.Sprintf("%s, held to %s: %s", reason, ceiling, why)
	}
	if near, moved := r.nearestCandidate(route); moved {
		return near, reason + "; the nearest of your candidates stands in"
	}
	return route, reason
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
