package session

import (
	"slices"

	"example.com/router/routing"
	"example.com/router/trajectories/judge"
)

// How many sub-agents are remembered. One that is forgotten runs on unrouted.
const (
	maxEnded  = 16
	maxAgents = 256
)

// A Spawn is a sub-agent that is about to start.
type Spawn struct {
	Call     string // the ID of the tool call
	Task     string
	Agent    routing.Agent
	Explicit routing.Route
	Host     routing.Route // what it would inherit; the main loop's if empty

	RateLimit float64 // as in [routing.Request]
}

func (e Spawn) apply(m *machine) {
	if e.Agent.NeverRouted || e.Call == "" {
		return
	}
	l := &Loop{Call: e.Call, Agent: e.Agent, Explicit: e.Explicit, Task: judge.FingerprintOf(e.Task)}
	before := m.findAgent(func(a Loop) bool { return a.Agent == e.Agent && a.Task != "" && a.Task.RepeatedBy(e.Task) })
	if before != nil && before.Ending == Answered && m.world.Now.Sub(before.Ended) < judge.ResendWindow {
		l.Failed = before.attempts()
	}
	host := e.Host.Or(m.Host.Route)
	req := m.request(l, host)
	req.Task, req.Failed, req.RateLimit = e.Task, l.Failed, e.RateLimit
	d := m.decide(req)
	if d.Source.Effort == routing.SourceDeclared {
		m.matchRules(l, e.Task)
	}
	m.open(l, d, host)
	l.Sent = m.wanted(l)
	m.reply.Rewrite = l.Rewrite

	m.forgetAgents()
	m.Agents = append(m.Agents, *l)
}

func (m *machine) forgetAgents() {
	ended := 0
	for i, l := range slices.Backward(m.Agents) {
		if l.Ending == "" {
			continue
		}
		if ended++; ended > maxEnded {
			m.Agents = slices.Delete(m.Agents, i, i+1)
		}
	}
	m.Agents = latest(m.Agents, maxAgents-1)
}

// An AgentRequest is a request to the API that a sub-agent is about to send.
type AgentRequest struct {
	Agent string
	Call  string // that started it
	First bool   // of its run
}

func (e AgentRequest) apply(m *machine) {
	l := m.loop(e.Agent)
	if l == nil {
		l = m.bind(e.Call, e.Agent)
	}
	if l == nil {
		return
	}
	l.Input, l.Ending = l.Input || e.First, ""
	m.revise(l, l.Opening.Unrouted)
	m.send(l)
	if !l.Refused {
		m.reply.Rewrite.Model = "" // it was set at the spawn
	}
}

// bind gives a sub-agent its ID, which the host makes only after the spawn.
func (m *machine) bind(call, agent string) *Loop {
	l := m.findAgent(func(l Loop) bool { return l.Call == call && l.ID == "" })
	if l == nil {
		return nil
	}
	l.ID = agent
	m.record(l)
	return l
}
