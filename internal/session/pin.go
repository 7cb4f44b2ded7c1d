package session

import (
	"cmp"
	"slices"

	"example.com/router/routing"
)

// pin returns what holds the main loop: the user's wishes, latest on top.
func (m *machine) pin() routing.Override {
	level := func(e routing.Effort, by string) routing.Override {
		return routing.Override{Route: routing.Route{Effort: e}, By: by}
	}
	var pin routing.Override
	for _, wish := range []routing.Override{
		level(m.Host.Launched, "the effort that Claude Code was started with"), m.world.Standing.Pin, m.Pin, level(m.Host.Chosen, "/effort"),
	} {
		pin = over(wish, pin)
	}
	return pin
}

// over lays one wish over another. A phase stands for a whole route, so it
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

// observe works out from the host's own route whether the user has chosen a
// level for this session, since the host does not say.
func (m *machine) observe(e Request) {
	host, was := &m.Host, m.Host.Route
	if was.Effort == "" {
		host.Launched = e.Level
	}
	if m.Main.Skewed {
		return
	}
	host.Route = e.Host
	switch {
	case was == e.Host || e.Host.Effort == "":
	case was.Model == e.Host.Model && was.Effort != "":
		host.Chosen = e.Host.Effort
	case was.Effort == "" && len(e.Saved) > 0 && !slices.Contains(e.Saved, e.Host.Effort):
		host.Launched = cmp.Or(e.Level, e.Host.Effort)
	}
}

// A Level is the user's own /effort command. Its effort is empty for "auto".
type Level struct{ Effort routing.Effort }

func (e Level) apply(m *machine) {
	// The change that follows in the host's route is accounted for.
	m.Host = Host{Route: routing.Route{Model: m.Host.Route.Model, Effort: e.Effort}, Chosen: e.Effort}
}
