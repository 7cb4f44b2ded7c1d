package session

import (
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// An Entry is one decision, as kept for learning. It holds no text.
type Entry struct {
	Key string `json:"key"` // the ID of the turn's prompt, or of the sub-agent
	Choice
	Mode   trajectories.Mode `json:"mode,omitempty"`
	Failed []routing.Route   `json:"failed,omitempty"`
}

// A Journal is a session's decisions by key, oldest first.
type Journal map[string][]Entry

// record adds a loop's current choice to the journal.
func (m *machine) record(l *Loop) {
	if l.ID == "" || !is(m.switches().Enabled) {
		return
	}
	canonical := func(r routing.Route) routing.Route {
		return routing.Route{Model: m.world.Policy.Catalog.Canonical(m.world.Policy.Resolve(r.Model)), Effort: r.Effort}
	}
	entry := Entry{Key: l.ID, Choice: l.Current, Mode: m.world.Mode}
	entry.Route, entry.Unrouted = canonical(entry.Route), canonical(l.Explicit.Or(entry.Unrouted))
	for _, failed := range l.Failed {
		entry.Failed = append(entry.Failed, canonical(failed))
	}
	m.reply.Entries = append(m.reply.Entries, entry)
}

// Annotate adds what the router knew to a trajectory that was read from a
// transcript. The key is the ID of the turn's prompt, or of the sub-agent. The
// router is named as the source only of a route that was really sent.
func (j Journal) Annotate(t *trajectories.Trajectory, key string) {
	entries := j[key]
	if len(entries) == 0 {
		return
	}
	first := entries[0]
	t.Mode, t.Unrouted = first.Mode, first.Unrouted
	if len(first.Failed) > 0 {
		t.Failed = first.Failed
	}
	if unrouted(first.Mode) {
		t.Proposed = first.Route
	}
	for _, e := range entries {
		if e.Route == t.Route && !unrouted(e.Mode) {
			t.Source, t.Chance = e.Source, e.Chance
		}
		switch {
		case e.Phase == "":
		case !e.Guessed:
			t.Phase, t.PhaseSource = e.Phase, trajectories.PhaseDeclared
		case t.Phase == "":
			t.Phase, t.PhaseSource = e.Phase, trajectories.PhaseGuessed
		}
	}
}
