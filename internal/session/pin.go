package session

import (
	"cmp"
	"slices"

	"example.com/router/routing"
)

// Process is what the user has told the host's present process. None of it
// outlives that process.
type Process struct {
	Unrouted routing.Route  `json:"route,omitzero"`     // what it would last have sent, by the user's setting
	Launched routing.Effort `json:"launched,omitempty"` // the level that it was started with
	Chosen   routing.Effort `json:"chosen,omitempty"`   // the level that was chosen since
	Resumed  Resumed        `json:"resumed,omitzero"`
}

// A Launch is what the host is known to have been started with.
type Launch struct {
	Effort routing.Effort
	Model  bool // one was named
}

// A Boundary is the start or the end of the host's process.
type Boundary struct{}

func (Boundary) apply(m *machine) {
	m.Process = Process{}
	m.Told = nil
}

// A Level is the user's choice of an effort in the host itself. It is empty for
// the model's default.
type Level struct{ Effort routing.Effort }

func (e Level) apply(m *machine) {
	m.Process.Launched = ""
	m.Process.Chosen = e.Effort
	m.Process.Unrouted.Effort = e.Effort // so the change that follows is accounted for
}

// pin returns what holds the main loop: the user's wishes, latest on top.
func (m *machine) pin() routing.Override {
	level := func(e routing.Effort, by string) routing.Override {
		return routing.Override{Route: routing.Route{Effort: e}, By: by}
	}
	var pin routing.Override
	for _, wish := range []routing.Override{
		level(m.Process.Launched, "the effort that the session was started with"),
		m.env.Standing.Pin,
		m.Pin,
		level(m.Process.Chosen, "/effort"),
	} {
		pin = over(wish, pin)
	}
	return pin
}

// over lays one override over another. A phase stands for a whole route, so it
// replaces what is under it; a model or an effort replaces only its like.
func over(top, under routing.Override) routing.Override {
	switch {
	case top.Phase != "":
		return top
	case top.Route == routing.Route{}:
		return under
	}
	return routing.Override{Phase: under.Phase, Route: top.Route.Or(under.Route), By: top.By}
}

// observe works out from what the host would send whether the user has chosen a
// level for this session, since the host does not say.
func (m *machine) observe(e Request) {
	process, was, now := &m.Process, m.Process.Unrouted, e.Unrouted
	if was.Effort == "" {
		process.Launched = e.Launch.Effort
	}
	if m.Main.HostMoved {
		m.followSkill(e)
		return
	}
	process.Unrouted = now
	saved := m.env.savedEfforts(now.Model)
	switch {
	case was == now || now.Effort == "":
	case was.Model == now.Model && was.Effort != "":
		process.Chosen = now.Effort
	case was.Effort == "" && len(saved) > 0 && !slices.Contains(saved, now.Effort):
		process.Launched = cmp.Or(e.Launch.Effort, now.Effort)
	}
}
