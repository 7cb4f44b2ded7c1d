package session

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/router/internal/textio"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/redact"
)

// request returns what the session knows of a loop, for [routing.Decide].
func (m *machine) request(l *Loop, host routing.Route) routing.Request {
	req := routing.Request{
		Project: m.world.Project, Scope: routing.SubAgent, Agent: l.Agent,
		Explicit: l.Explicit, Declared: l.Slot, Unrouted: host, Allowed: m.world.Allowed,
	}
	if l == &m.Main {
		req.Scope, req.Pin, req.Cache.Tokens = routing.MainLoop, m.pin(), m.Tokens
		// Whoever pins an id in their provider's spelling vouches for it.
		id := req.Pin.Route.Model
		if _, plain := m.world.Policy.Catalog.Specs[id]; req.Allowed != nil && !plain {
			req.Allowed = append(slices.Clone(req.Allowed), id)
		}
	}
	for _, rest := range m.Resting {
		req.CoolingDown = append(req.CoolingDown, rest.Model)
	}
	return req
}

// decide asks the bank, which only the start of a turn or a sub-agent does.
func (m *machine) decide(req routing.Request) routing.Decision {
	d, err := routing.Decide(m.ctx, m.policy(), m.world.Suggester, req)
	m.reply.Err = cmp.Or(err, m.reply.Err)
	return d
}

// open makes a decision the one with which a loop begins.
func (m *machine) open(l *Loop, d routing.Decision, host routing.Route) {
	l.Opening = choice(d, host)
	m.adopt(l, d, host)
}

// revise decides again for a loop that is under way. What people ask for takes
// effect; what the router chose by itself stays as it was when the loop began.
func (m *machine) revise(l *Loop, host routing.Route) {
	policy, req := m.policy(), m.request(l, host)
	policy.Explore = false
	d, _ := routing.Decide(m.ctx, policy, nil, req) // only a suggester can fail

	was := l.Opening
	same := was.Unrouted == host
	if l != &m.Main || same && !asked(d.Source.Model) && !asked(was.Source.Model) {
		d.Model, d.Source.Model = was.Model, was.Source.Model
	}
	if same && !asked(d.Source.Effort) && !asked(was.Source.Effort) {
		d.Effort, d.Source.Effort, d.Chance = was.Effort, was.Source.Effort, was.Chance
	}
	if l.Refused {
		d.Model, d.Source.Model = host.Model, routing.SourceSession
	}
	if (d.Phase == "" || d.Phase == was.Phase) && was.Guessed && l.Slot.Phase == "" && req.Pin.Phase == "" {
		d.Phase, d.Guessed, d.PhaseReason = was.Phase, true, "as guessed at the start"
	}
	d.Route = policy.Catalog.Fit(d.Route)
	if now := l.Current; d.Route == now.Route && d.Source == now.Source && d.Phase == now.Phase && host == now.Unrouted {
		return
	}

	for i := range d.Ladder {
		rung := &d.Ladder[i]
		model, effort := rung.Source == d.Source.Model, rung.Source == d.Source.Effort
		if model && !rung.WonModel || effort && !rung.WonEffort {
			rung.Route, rung.Reason = d.Route, "holds until the task ends"
		}
		rung.WonModel, rung.WonEffort = model, effort
	}
	if l == &m.Main && m.TurnDecision != nil {
		d.Task = m.TurnDecision.Task
	}
	m.adopt(l, d, host)
}

// asked reports whether a source is someone's wish, not the router's choice.
func asked(s routing.Source) bool {
	return s == routing.SourceOff || s == routing.SourceExplicit || s == routing.SourcePin || s == routing.SourceDeclared
}

func choice(d routing.Decision, host routing.Route) Choice {
	return Choice{Route: d.Route, Unrouted: host, Source: d.Source, Phase: d.Phase, Guessed: d.Guessed, Chance: d.Chance}
}

// adopt makes a decision a loop's current one, and keeps it for explaining.
func (m *machine) adopt(l *Loop, d routing.Decision, host routing.Route) {
	const keptOfTask = 200 // bytes
	l.Current, m.Mode = choice(d, host), m.world.Mode
	l.Rewrite = routing.Route{
		Model:  rewrite(m.world.Mode, d.Source.Model, d.Model, host.Model),
		Effort: rewrite(m.world.Mode, d.Source.Effort, d.Effort, host.Effort),
	}
	if l.Refused {
		l.Rewrite.Model = host.Model
	}
	m.record(l)

	d.Task = textio.Clip(redact.String(d.Task), keptOfTask)
	who := "main"
	if l == &m.Main {
		m.TurnDecision, m.AgentDecision = &d, nil
	} else {
		m.AgentDecision, who = &d, l.Agent.Type
	}
	if on := m.switches(); is(on.Verbose) && is(on.Enabled) {
		m.reply.Log = append(m.reply.Log, fmt.Sprintf("%s: %s; %s%s", who, describe(l.Current), d.Reason(), ModeNote(m.world.Mode)))
	}
}

// rewrite returns one part of a decided route if the host must be told of it.
func rewrite[P ~string](mode trajectories.Mode, source routing.Source, decided, host P) P {
	switch {
	case mode == trajectories.ModeShadow,
		mode == trajectories.ModeControl && source != routing.SourcePin,
		source == routing.SourceOff, source == routing.SourceExplicit,
		source == routing.SourceSession && (decided == host || host == ""):
		return ""
	}
	return decided
}

// next returns the route that a loop's next request will really go on. Current
// models hear of a new effort only along with new input.
func (m *machine) next(l *Loop) routing.Route {
	catalog := m.world.Policy.Catalog
	route := m.wanted(l)
	if spec, _ := catalog.Lookup(route.Model); spec.EffortByMessage && !l.Input && l.Sent.Effort != "" {
		route.Effort = l.Sent.Effort
	}
	return route
}

// wanted returns the route that a loop asks for, as far as the host allows it.
func (m *machine) wanted(l *Loop) routing.Route {
	route := l.Rewrite.Or(l.Explicit).Or(l.Current.Unrouted)
	if limit := m.world.Cap; limit.Rank() >= 0 && route.Effort.Rank() > limit.Rank() {
		route.Effort = limit
	}
	route.Model = m.world.Policy.Resolve(route.Model)
	return m.world.Policy.Catalog.Fit(route)
}
