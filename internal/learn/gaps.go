package learn

import (
	"slices"
	"time"

	"example.com/router/trajectories"
	"example.com/router/trajectories/turns"
)

// A gap is a turn of a main loop that may not be stored. Nor may its sub-agents,
// whose tasks it wrote, and whose transcripts are read after its own.
type gap struct {
	Session string    `json:"session"`
	Key     string    `json:"key,omitempty"`
	From    time.Time `json:"from"`
	To      time.Time `json:"to"` // its last request
}

func gapOf(t turns.Turn) gap {
	return gap{Session: t.Session, Key: t.PromptKey, From: t.Time, To: t.Requests[len(t.Requests)-1].Time}
}

// started reports whether t is a sub-agent that the turn started.
func (g gap) started(t turns.Turn) bool {
	const startUp = 5 * time.Second // of a sub-agent, after the request that asks for it
	switch {
	case t.Kind != trajectories.KindAgent || t.Session != g.Session:
		return false
	case t.PromptKey == "" || g.Key == "":
		return !t.Time.Before(g.From) && t.Time.Before(g.To.Add(startUp))
	}
	return t.PromptKey == g.Key || t.Time.After(g.From) && t.Time.Before(g.To)
}

// withGap returns the latest gaps of a transcript, each once.
func withGap(gaps []gap, g gap) []gap {
	const most = 200
	gaps = slices.DeleteFunc(slices.Clone(gaps), func(old gap) bool { return old.Key == g.Key && old.From.Equal(g.From) })
	return append(gaps[max(0, len(gaps)+1-most):], g)
}
