package session

import (
	"context"
	"slices"
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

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

	RefreshIn time.Duration // if not zero, when to raise [RefreshDue]
	Refresh   routing.Route // if not zero, on which to refresh the prompt cache now

	// The rest is for the engine.

	Decision       *routing.Decision    // with which a turn or a sub-agent begins
	OpinionMatters bool                 // a second opinion on its phase could change its route
	Steers         bool                 // the router's own choices are sent in this session
	Verdict        trajectories.Outcome // the user's, on the last turn
	Delegated      Command              // a /route that only the bank can answer
	LostCache      routing.Model        // was seen to lose its cache on a change of effort
	Entries        []Entry              // for the journal
	Err            error                // from the suggester; the rest of the reply holds
}

// Step returns the state after an event, and the reply to it.
func Step(ctx context.Context, env Env, s State, e Event) (State, Reply) {
	s.Agents = slices.Clone(s.Agents)
	s.Cooldowns = slices.DeleteFunc(slices.Clone(s.Cooldowns), func(c Cooldown) bool { return !c.Until.After(env.Now) })
	if len(env.Limits) > 0 {
		s.Limits = env.Limits
	}
	m := &machine{ctx: ctx, env: env, State: s}
	e.apply(m)
	m.reply.Steers = m.steers()
	if m.reply.Steers && isOn(m.switches().Spinner) {
		m.reply.Spinner = m.Status()
	}
	return m.State, m.reply
}

// A machine holds one step while it is taken.
type machine struct {
	State
	ctx   context.Context
	env   Env
	reply Reply
}

// switches returns the switches in force, none of them nil.
func (m *machine) switches() Switches {
	configured := Switches{
		Enabled:     &m.env.Policy.Enabled,
		ModelSwitch: &m.env.Policy.MainModelSwitch,
		Verbose:     &m.env.Verbose,
		Spinner:     &m.env.Spinner,
	}
	return m.Switches.or(m.env.Standing.Switches).or(configured)
}

func isOn(b *bool) bool { return b != nil && *b }

// policy returns the user's policy under this session's switches.
func (m *machine) policy() routing.Policy {
	policy, on := m.env.Policy, m.switches()
	policy.Enabled = *on.Enabled
	policy.MainModelSwitch = *on.ModelSwitch
	return policy
}

func (m *machine) enabled() bool { return isOn(m.switches().Enabled) }

// steers reports whether the router's own choices are sent.
func (m *machine) steers() bool { return m.enabled() && !onlyWatches(m.env.Mode) }

// Enabled reports whether routing is on in a session, if only to watch.
func (s State) Enabled(env Env) bool { return (&machine{State: s, env: env}).enabled() }

// Steered reports whether the router may change what a session sends.
func (s State) Steered(env Env) bool { return (&machine{State: s, env: env}).steers() }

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

// log shows the user a line.
func (m *machine) log(line string) { m.reply.Log = append(m.reply.Log, line) }

// logOnce shows the user a line, unless they have seen it in this process.
func (m *machine) logOnce(line string) {
	var fresh []string
	m.State, fresh = m.Tell([]string{line})
	m.reply.Log = append(m.reply.Log, fresh...)
}

// sameModel reports whether two ids or aliases stand for one model.
func (m *machine) sameModel(a, b routing.Model) bool {
	policy := m.env.Policy
	return policy.Catalog.Canonical(policy.Resolve(a)) == policy.Catalog.Canonical(policy.Resolve(b))
}
