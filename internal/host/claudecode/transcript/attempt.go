package transcript

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

// An attempt is a turn that is being read.
type attempt struct {
	judge.Evidence
	draft Turn
	place place

	index  map[uint64]int  // of each reply in draft.Replies
	calls  map[string]call // that await their result, by id
	cutIn  bool
	excuse bool // the user declined a plan or a question, which is a way to answer it

	clock   time.Time // of its latest line
	elapsed time.Duration
}

func newAttempt(s *session, first *entry, p *prompt, id uint64) *attempt {
	a := &attempt{
		place: s.reader.locate(s.dir), cutIn: p.cutIn, clock: p.time,
		index: map[uint64]int{}, calls: map[string]call{},
	}
	a.Task, a.Ending = p.task, judge.Unfinished
	t := trajectories.Trajectory{
		ID: fmt.Sprintf("%016x", id), Kind: trajectories.KindTurn, Task: cmp.Or(p.task, Unprompted),
		Project: a.place.root, Time: p.time, Session: keep(first.session),
		Retries: p.start.Retries, Failed: p.start.Failed, Fingerprint: string(p.fingerprint),
	}
	if s.sidechain {
		t.Kind, t.Agent = trajectories.KindAgent, agentType(s.path)
	}
	a.draft = Turn{Trajectory: t, Key: p.key, Dir: cmp.Or(p.dir, s.dir), Start: p.start}
	return a
}

// last returns the ID of the latest reply.
func (a *attempt) last() uint64 { return a.draft.Replies[len(a.draft.Replies)-1].ID }

// bill notes the usage of a reply. Its last line has the final count.
func (a *attempt) bill(e *entry, m message, id uint64, catalog routing.Catalog) {
	i, seen := a.index[id]
	if !seen {
		i = len(a.draft.Replies)
		a.index[id] = i
		a.draft.Replies = append(a.draft.Replies, Reply{ID: id, Route: routing.Route{Model: catalog.Canonical(routing.Model(keep(m.model)))}})
	}
	reply := &a.draft.Replies[i]
	if efforts := routing.Efforts(); slices.Contains(efforts, routing.Effort(e.effort)) {
		reply.Route.Effort = efforts[routing.Effort(e.effort).Rank()]
	}
	if m.usage.IsObject() {
		var hourWrites int64
		reply.Tokens, hourWrites = m.tokens()
		reply.Cost, _ = catalog.Price(reply.Route.Model, routing.Usage{Tokens: reply.Tokens, HourWrites: hourWrites})
	}
}

// act notes what a block of a reply does.
func (a *attempt) act(e *entry, m message) {
	a.tick(e)
	a.Ending, a.excuse = judge.Unfinished, false
	if m.content.Str != "" {
		a.Ending = judge.Answered
	}
	for kind, block := range blocks(m.content) {
		switch {
		case kind == "tool_use":
			a.Ending = judge.Unfinished
			a.call(block)
		case kind == "text" && m.stop != "tool_use":
			a.Ending = judge.Answered
		}
	}
}

// stop notes that the turn was cut short. An interrupt follows each rejection.
func (a *attempt) stop(how judge.Ending) {
	if a.Ending != judge.Rejected && !a.excuse {
		a.Ending = how
	}
}

func (a *attempt) tick(e *entry) {
	now := e.time()
	if !a.clock.IsZero() && now.After(a.clock) {
		a.elapsed += now.Sub(a.clock)
	}
	if now.After(a.clock) {
		a.clock = now
	}
}

// turn sums up and judges the attempt as it stands.
func (a *attempt) turn() Turn {
	t := a.draft
	a.Steps.Requests = len(t.Replies)
	t.Steps, t.Duration, t.Context = a.Steps, a.elapsed.Milliseconds(), t.Replies[0].Tokens.Prompt()

	// The route can change within a turn. The one that did most gets the credit.
	share := map[routing.Route]int{}
	for _, r := range t.Replies {
		t.Tokens, t.Cost = t.Tokens.Add(r.Tokens), t.Cost+r.Cost
		if share[r.Route]++; share[r.Route] >= share[t.Route] {
			t.Route = r.Route
		}
	}
	if t.Task == Unprompted {
		return t
	}
	t.Verdict = judge.Verdict(a.Evidence)
	// After a prompt that cut in, the steps belong to two tasks.
	if phase := judge.Phase(a.Evidence); phase != "" && !a.cutIn {
		t.Phase, t.PhaseSource = phase, trajectories.PhaseHindsight
	}
	return t
}
