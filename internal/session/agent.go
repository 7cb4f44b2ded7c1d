package session

import (
	"cmp"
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
	Unrouted routing.Route // what it would inherit; the main loop's if empty
	Lessons  []string      // the IDs of those that go with its task
}

func (e Spawn) apply(m *machine) {
	task := Task(e.Task)
	l := &Loop{Call: e.Call, Agent: e.Agent, Explicit: e.Explicit, Lessons: e.Lessons}
	if !e.Agent.NeverRouted {
		l.Task = judge.FingerprintOf(task)
		m.matchRules(l, e.Task)
		if before := m.findAgent(func(a Loop) bool { return m.retries(e, task, a) }); before != nil {
			l.Failed = judge.AddFailed(before.Failed, before.Sent)
		}
	}
	host := e.Unrouted.Or(m.Process.Unrouted).Or(m.env.Unrouted)
	if l.Explicit.Model == routing.SessionModel {
		l.Explicit.Model = host.Model
	}
	req := m.request(l, m.unrouted(host))
	req.Task = task
	if _, listed := m.env.Policy.Agents[e.Agent.Type]; !e.Agent.Builtin && !listed {
		l.Slot = routing.Override{} // a word in its task does not move an agent that is left alone
		req.Declared = l.Slot
	}
	m.open(l, req)
	l.Sent = m.wanted(l)
	if !e.Agent.NeverRouted {
		m.reply.Rewrite = l.Rewrite
		if e.Explicit.Model == "" && req.Unrouted.Model != host.Model {
			m.reply.Rewrite.Model = cmp.Or(l.Rewrite.Model, req.Unrouted.Model) // see [Resumed]
		}
	}

	m.forgetAgents()
	m.Agents = append(m.Agents, *l)
}

// retries reports whether a spawn sends the task of an earlier sub-agent again.
func (m *machine) retries(e Spawn, task string, earlier Loop) bool {
	errand := judge.Errand{Agent: earlier.Agent.Type, Task: earlier.Task, Ending: earlier.Ending, Ended: earlier.Ended}
	return errand.RetriedBy(e.Agent.Type, task, m.env.Now)
}

func (m *machine) forgetAgents() {
	ended := 0
	for i, l := range slices.Backward(m.Agents) {
		if l.Ending == "" {
			continue
		}
		ended++
		if ended > maxEnded {
			m.Agents = slices.Delete(m.Agents, i, i+1)
		}
	}
	m.Agents = latest(m.Agents, maxAgents-1)
}

// An AgentRequest is a request to the API that a sub-agent is about to send.
type AgentRequest struct {
	Agent string
	Call  string        // that started it
	First bool          // of its run
	Model routing.Model // that the host has given it, if that is known
}

func (e AgentRequest) apply(m *machine) {
	l := m.loop(e.Agent)
	if l == nil && e.Call != "" {
		// The host makes a sub-agent's ID only after the spawn.
		l = m.findAgent(func(l Loop) bool { return l.Call == e.Call && l.ID == "" })
	}
	if l == nil {
		return
	}
	l.ID = e.Agent
	l.NewInput = l.NewInput || e.First
	l.Ending = ""
	if e.Model != "" && !l.Refused && !m.sameModel(e.Model, m.wanted(l).Model) {
		m.correctModel(l, e.Model)
	}
	m.revise(l, l.Opening.Unrouted)
	m.send(l)
	switch {
	case l.Agent.NeverRouted:
		m.reply.Rewrite = routing.Route{}
	case !l.Refused:
		m.reply.Rewrite.Model = "" // it was set at the spawn
	}
}

// correctModel notes that a sub-agent runs on another model than was expected, as
// when an alias means another one to this host.
func (m *machine) correctModel(l *Loop, model routing.Model) {
	if d := m.AgentDecision; d != nil && d.Route == l.Current.Route {
		corrected := *d
		corrected.Model = model
		m.AgentDecision = &corrected
	}
	switch {
	case l.Explicit.Model != "":
		l.Explicit.Model = model
	case l.Rewrite.Model != "":
		l.Rewrite.Model = model
	default:
		l.Opening.Unrouted.Model = model
		l.Current.Unrouted.Model = model
	}
	l.Opening.Model = model
	l.Current.Model = model
}
