package session

import (
	"cmp"
	"fmt"

	"example.com/router/routing"
)

// Resumed is set while the host takes a model that the router chose for the
// user's own. It does that when it resumes a session, whose last reply it goes by.
// The router then sends the user's model in its place, even with routing off.
type Resumed struct {
	On  routing.Route `json:"on"`  // what the host would send
	Own routing.Route `json:"own"` // what it would send on the user's model
}

// noticeResume compares the first request of a process with the last one before it.
func (m *machine) noticeResume(e Request) {
	resumed, last := &m.Process.Resumed, m.Main
	if resumed.On.Model != "" && resumed.On.Model != e.Unrouted.Model {
		*resumed = Resumed{} // the user has chosen another since
	}
	own := last.Current.Unrouted
	first := m.Process.Unrouted.Model == "" && resumed.On.Model == ""
	switched := last.Rewrite.Model != "" && !m.sameModel(last.Sent.Model, own.Model)
	if !first || !switched || e.Launch.Model || !m.sameModel(last.Sent.Model, e.Unrouted.Model) {
		return
	}
	own.Effort = cmp.Or(cmp.Or(m.env.savedEfforts(own.Model)...), own.Effort)
	*resumed = Resumed{On: e.Unrouted, Own: own}
	if saved := m.env.savedEfforts(e.Unrouted.Model); len(saved) > 0 {
		resumed.On.Effort = saved[0]
	}
	m.log(fmt.Sprintf("this session was resumed on %s, the last model that was routed to; requests go to your own %s",
		brief(routing.Route{Model: e.Unrouted.Model}), brief(routing.Route{Model: own.Model})))
}

// unrouted returns the user's own setting, given what the host would send.
func (m *machine) unrouted(host routing.Route) routing.Route {
	resumed := m.Process.Resumed
	if resumed.On.Model == "" || host.Model != resumed.On.Model {
		return host
	}
	if host.Effort == resumed.On.Effort && m.Process.Chosen == "" && m.Process.Launched == "" {
		return resumed.Own
	}
	return routing.Route{Model: resumed.Own.Model, Effort: host.Effort}
}

// restoration returns the route that the host must be told of even though the
// router changes nothing, or the zero value.
func (m *machine) restoration(sent routing.Route) routing.Route {
	if m.Process.Resumed.On.Model == "" {
		return routing.Route{}
	}
	return sent
}

// A ModelChoice is the user's choice of a model in the host itself.
type ModelChoice struct{}

func (ModelChoice) apply(m *machine) {
	m.Process.Resumed = Resumed{}
	m.Main.Rewrite.Model = "" // or the first request could still be taken for a resumed one
}
