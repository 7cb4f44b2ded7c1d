package session

import (
	"cmp"
	"slices"

	"example.com/router/internal/textio"
	"example.com/router/routing"
)

// request returns what the session knows of a loop, for [routing.Decide].
func (m *machine) request(l *Loop, unrouted routing.Route) routing.Request {
	req := routing.Request{
		Project:        cmp.Or(m.env.ProjectInBank, m.env.Project),
		Scope:          routing.SubAgent,
		Brief:          true,
		Agent:          l.Agent,
		Explicit:       l.Explicit,
		Declared:       l.Slot,
		Unrouted:       unrouted,
		Failed:         l.Failed,
		Refused:        l.Refused,
		EffortCap:      m.env.EffortCap,
		Allowed:        m.env.Allowed,
		Limits:         m.usageLimits(),
		Habits:         m.env.Habits,
		AllowanceSpent: m.env.AllowanceSpent,
	}
	for _, cooldown := range m.Cooldowns {
		req.CoolingDown = append(req.CoolingDown, cooldown.Model)
	}
	if l != &m.Main {
		return req
	}

	req.Scope = routing.MainLoop
	req.Pin = m.pin()
	req.Cache.Tokens = m.Tokens
	// Whoever pins an id in their provider's spelling vouches for it.
	id := req.Pin.Route.Model
	if _, plain := m.env.Policy.Catalog.Specs[id]; req.Allowed != nil && !plain {
		req.Allowed = append(slices.Clone(req.Allowed), id)
	}
	return req
}

// assume adds a question's premise to a request.
func (p Premise) assume(req routing.Request) routing.Request {
	if p.Fresh {
		req.Scope = routing.Fresh
	}
	req.Brief = !p.Similar
	req.Explicit = p.Explicit.Or(req.Explicit)
	req.Previous = cmp.Or(p.Previous, req.Previous)
	req.Failed = slices.Concat(req.Failed, p.Failed)
	return req
}

// open makes the decision with which a loop begins. Only this asks the bank.
func (m *machine) open(l *Loop, req routing.Request) {
	policy := m.policy()
	req = m.env.Premise.assume(req)
	d, err := routing.Decide(m.ctx, policy, m.env.Suggester, req)
	m.reply.Err = err
	m.reply.Decision = &d
	m.Decided = m.env.Now
	m.reply.OpinionMatters = l == &m.Main && routing.OpinionMatters(policy, req, d)

	l.SecondOpinion = d.GuessedBy == routing.BySecondOpinion && d.Phase == req.Opinion
	l.Opening = d.Hold(req.Unrouted)
	m.adopt(l, d, req.Unrouted)
	if m.steers() {
		m.announce(l, d)
	}
}

// announce tells the user of what they would not expect.
func (m *machine) announce(l *Loop, d routing.Decision) {
	if d.Brake != "" {
		m.logOnce(d.Brake.String())
	}
	lifted := d.Escalated && d.Source.Effort == routing.SourceLearned
	if l == &m.Main && lifted && d.Route != l.Sent && !isOn(m.switches().Verbose) {
		m.log(brief(d.Route) + ": " + d.Reason())
	}
}

// revise decides again for a loop that is under way. What people ask for takes
// effect; what the router chose by itself stays as it was when the loop began.
func (m *machine) revise(l *Loop, unrouted routing.Route) {
	req := m.request(l, unrouted)
	req.Held = &l.Opening
	d, err := routing.Decide(m.ctx, m.policy(), nil, req)
	m.reply.Err = cmp.Or(m.reply.Err, err)

	now := d.Hold(unrouted)
	now.Chance = l.Current.Chance
	if now == l.Current {
		return
	}
	if l == &m.Main && m.TurnDecision != nil {
		d.Task = m.TurnDecision.Task
	}
	m.adopt(l, d, unrouted)
}

// adopt makes a decision a loop's current one, and keeps it for explaining.
func (m *machine) adopt(l *Loop, d routing.Decision, unrouted routing.Route) {
	m.Mode = m.env.Mode
	l.Current = d.Hold(unrouted)
	l.Reason = d.Reason()
	l.Unrecorded = true
	l.Rewrite = routing.Route{
		Model:  rewrite(m.env.Mode, d.Source.Model, d.Model, unrouted.Model),
		Effort: rewrite(m.env.Mode, d.Source.Effort, d.Effort, unrouted.Effort),
	}

	d = m.storable(d)
	if l == &m.Main {
		m.TurnDecision = &d
		m.AgentDecision = nil
	} else {
		m.AgentDecision = &d
	}
	if !slices.Contains(m.DecidedIn, m.env.Project) {
		m.DecidedIn = append(slices.Clone(m.DecidedIn), m.env.Project)
	}
}

// storable returns a decision with no more of its task than may be kept.
func (m *machine) storable(d routing.Decision) routing.Decision {
	const keptOfTask = 200 // bytes
	if m.enabled() && m.env.Keep != nil {
		if task, ok := m.env.Keep(d.Task); ok {
			d.Task = textio.Clip(task, keptOfTask)
			return d
		}
	}
	return *withoutTask(&d)
}

// withoutTask returns a copy of a decision with none of its task's words, or nil for nil.
func withoutTask(d *routing.Decision) *routing.Decision {
	if d == nil {
		return nil
	}
	bare := *d
	bare.Task = ""
	if bare.Guessed {
		bare.PhaseReason = "the task's words are not kept"
	}
	return &bare
}
