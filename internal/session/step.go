package session

import (
	"context"
	"hash/fnv"
	"slices"
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A World is all that a step needs besides the state and the event.
type World struct {
	Policy    routing.Policy
	Suggester routing.Suggester // may be nil
	Project   string
	Now       time.Time

	Mode     trajectories.Mode
	Verbose  bool
	Spinner  bool
	Standing Command // ROUTER_PIN, which /route overrides

	Allowed           []routing.Model // as in [routing.Request]
	EffortBreaksCache bool            // as in [routing.Cache]
	Cap               routing.Effort  // the host sends no more than this; empty for no limit
}

// An Event is something that happened in a session.
type Event interface{ apply(*machine) }

// A Reply is what should come of an event. The zero value changes nothing.
type Reply struct {
	Rewrite  routing.Route // the parts of the request or sub-agent to change
	Fallback routing.Model // to retry on, if the API refuses the model

	Text     string // the answer to a command or a tool
	Answered bool   // a skill is answered in place and need not load
	Prompt   string // to submit for the user
	Spinner  string
	Log      []string

	Steers  bool                 // the router's own choices are sent in this session
	Verdict trajectories.Outcome // the user's, on the last turn
	Entries []Entry              // for the journal
	Err     error                // from the suggester; the rest of the reply holds
}

// Step returns the state after an event, and the reply to it.
func Step(ctx context.Context, w World, s State, e Event) (State, Reply) {
	s.Agents = slices.Clone(s.Agents)
	s.Resting = slices.DeleteFunc(slices.Clone(s.Resting), func(r Rest) bool { return !r.Until.After(w.Now) })
	m := &machine{ctx: ctx, world: w, State: s}
	e.apply(m)
	if m.reply.Steers = m.steers(); m.reply.Steers && is(m.switches().Spinner) {
		m.reply.Spinner = m.Status()
	}
	return m.State, m.reply
}

// DrawMode returns the part that the router has in a session. A trial leaves
// its share of sessions unrouted, drawn by their IDs, which are random.
func DrawMode(id string, shadow bool, trial float64) trajectories.Mode {
	const lots = 10_000
	h := fnv.New64a()
	h.Write([]byte(id))
	switch {
	case shadow:
		return trajectories.ModeShadow
	case trial <= 0:
		return trajectories.ModeRouted
	case float64(h.Sum64()%lots) < trial*lots:
		return trajectories.ModeControl
	}
	return trajectories.ModeTrial
}

// A machine holds one step while it is taken.
type machine struct {
	State
	ctx   context.Context
	world World
	reply Reply
}

// switches returns the switches in force, none of them nil.
func (m *machine) switches() Switches {
	w := m.world
	return m.Switches.or(w.Standing.Switches).or(Switches{&w.Policy.Enabled, &w.Policy.MainModelSwitch, &w.Verbose, &w.Spinner})
}

func is(b *bool) bool { return b != nil && *b }

func (m *machine) policy() routing.Policy {
	return Command{Switches: m.switches()}.Apply(m.world.Policy)
}

// steers reports whether the router's own choices are sent.
func (m *machine) steers() bool { return is(m.switches().Enabled) && !unrouted(m.world.Mode) }

// Steered reports whether the router may change what a session sends.
func (s State) Steered(w World) bool { return (&machine{State: s, world: w}).steers() }

// unrouted reports whether a mode keeps the router's choices from being sent.
func unrouted(mode trajectories.Mode) bool {
	return mode == trajectories.ModeShadow || mode == trajectories.ModeControl
}

// loop returns the sub-agent with an ID, or the main loop for none. It returns
// nil for a sub-agent that the router leaves alone or never saw start.
func (m *machine) loop(agent string) *Loop {
	if agent == "" {
		return &m.Main
	}
	return m.findAgent(func(l Loop) bool { return l.ID == agent })
}

func (m *machine) findAgent(match func(Loop) bool) *Loop {
	for i, l := range slices.Backward(m.Agents) {
		if match(l) {
			return &m.Agents[i]
		}
	}
	return nil
}
