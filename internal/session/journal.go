package session

import (
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// An Entry is one decision and what was sent on it, as kept for learning and for
// the log. It holds no text of the task.
type Entry struct {
	Key  string    `json:"key"` // the ID of the turn's prompt, or of the sub-agent
	Time time.Time `json:"time,omitzero"`

	// Off says that routing was off, so that nothing of the task may be stored. Such
	// an entry has nothing else.
	Off bool `json:"off,omitempty"`

	routing.Held
	Sent          routing.Route     `json:"sent,omitzero"`
	Reason        string            `json:"reason,omitempty"`
	Agent         string            `json:"agent,omitempty"` // the sub-agent's type
	Mode          trajectories.Mode `json:"mode,omitempty"`
	Failed        []routing.Route   `json:"failed,omitempty"`
	Lessons       []string          `json:"lessons,omitempty"`
	SecondOpinion bool              `json:"secondOpinion,omitempty"` // a model gave the phase
}

// A Journal is a session's decisions by key, oldest first.
type Journal map[string][]Entry

// record adds a loop's current decision to the journal.
func (m *machine) record(l *Loop) {
	if l.ID == "" {
		return
	}
	if !m.enabled() {
		m.reply.Entries = append(m.reply.Entries, Entry{Key: l.ID, Off: true})
		return
	}
	canonical := m.env.Policy.Canonical
	entry := Entry{
		Key:           l.ID,
		Time:          m.env.Now,
		Held:          l.Current,
		Sent:          canonical(l.Sent),
		Reason:        l.Reason,
		Agent:         l.Agent.Type,
		Mode:          m.env.Mode,
		Lessons:       l.Lessons,
		SecondOpinion: l.SecondOpinion,
	}
	entry.Route = canonical(entry.Route)
	entry.Unrouted = canonical(l.Explicit.Or(entry.Unrouted))
	for _, failed := range l.Failed {
		entry.Failed = append(entry.Failed, canonical(failed))
	}
	m.reply.Entries = append(m.reply.Entries, entry)
}

// Off reports whether routing was off at any time in a turn or a sub-agent's run.
func (j Journal) Off(key string) bool {
	for _, entry := range j[key] {
		if entry.Off {
			return true
		}
	}
	return false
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
	t.Mode = first.Mode
	t.Unrouted = first.Unrouted
	t.Offered = first.Lessons
	if len(first.Failed) > 0 {
		t.Failed = first.Failed
	}
	if onlyWatches(first.Mode) {
		t.Proposed = first.Route
	}
	for _, e := range entries {
		if e.Route == t.Route && !onlyWatches(e.Mode) {
			t.Source = e.Source
			t.Chance = e.Chance
		}
		if source := e.phaseSource(); source.Votes() || source != "" && !t.PhaseSource.Votes() {
			t.Phase = e.Phase
			t.PhaseSource = source
		}
	}
}

func (e Entry) phaseSource() trajectories.PhaseSource {
	switch {
	case e.Phase == "":
		return ""
	case !e.Guessed:
		return trajectories.PhaseDeclared
	case e.SecondOpinion:
		return trajectories.PhaseJudged
	}
	return trajectories.PhaseGuessed
}
