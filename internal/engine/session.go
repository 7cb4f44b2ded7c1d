package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/audit"
	"example.com/router/internal/config"
	"example.com/router/internal/hookrun"
	"example.com/router/internal/host"
	"example.com/router/internal/session"
	"example.com/router/internal/textio"
	"example.com/router/store"
)

// bankTimeout is how long a prompt waits for the bank before doing without.
const bankTimeout = 1500 * time.Millisecond

// SessionInfo is what a host says of a session along with each event.
type SessionInfo struct {
	ID         string
	Transcript string // its path, if known
	Setup      session.Setup
	MayAsk     bool // the host can carry a [host.Question], and no rule forbids it
}

// A Session answers the events of one call from a host. Its methods never fail:
// what goes wrong changes nothing, and [Session.Close] returns it for the user.
type Session struct {
	engine *Engine
	info   SessionInfo
	config config.Config // the defaults, if the file cannot be read
	env    session.Env
	hooks  *hookrun.Runner

	unrouted string // why nothing is routed here, if so
	bankErr  error  // once the bank has failed, no time is spent on it again
	faults   []string
}

// An Answer is what a host should do about an event. The zero value is nothing.
type Answer struct {
	session.Reply

	Context   []string // for the model
	Denial    string   // if not empty, why the event must not go ahead
	Confirm   string   // if not empty, why the user must first be asked
	Watch     bool     // report each tool call of this loop when it is done
	Questions []host.Question
}

// Session returns a session in the working folder. It must be closed.
func (e *Engine) Session(info SessionInfo) *Session {
	c, err := e.Config()
	s := &Session{engine: e, info: info, config: c}
	switch {
	case err != nil: // the file may hold pins, or exclude this folder
		s.stop(err)
	case e.Gate().Err() != nil:
		s.stop(e.Gate().Err())
	case e.Excluded():
		s.unrouted = "this folder is listed under exclude in the config, so nothing is routed here"
	default:
		for _, problem := range c.Problems {
			s.faults = append(s.faults, "config: "+problem)
		}
		if s.env, err = e.env(c, info.Setup); err != nil {
			s.stop(err)
		}
	}
	s.env.Mode = session.DrawMode(info.ID, c.Shadow, c.Trial)
	trail := hookrun.Gated(audit.In(e.Home), e.Gate(), e.Dir)
	if len(c.Hooks.Commands) > 0 && s.unrouted == "" && !s.peek().Enabled(s.env) {
		trail = hookrun.NoTrail{} // what those hooks print may quote a prompt
	}
	s.hooks = hookrun.New(c.Hooks, trail, e.Getenv, e.Log)
	return s
}

// stop lets every event pass through, and tells the user why.
func (s *Session) stop(cause error) {
	s.unrouted = "nothing is routed until this is mended: " + cause.Error()
	s.faults = append(s.faults, s.unrouted)
}

// Close returns all that went wrong, in lines for the user.
func (s *Session) Close() []string {
	s.fault(s.hooks.Close())
	for i, fault := range s.faults {
		s.faults[i] = textio.OneLine(fault)
	}
	return slices.Compact(s.faults)
}

// Untold returns the lines that the user has not yet heard in this session, for a
// host that cannot remember that itself: all of them, if no state can be kept.
func (s *Session) Untold(lines []string) []string {
	if len(lines) == 0 || s.engine.Gate().Err() == nil && s.engine.Excluded() {
		return lines
	}
	err := s.engine.Sessions().Update(s.info.ID, func(state session.State) (session.State, []session.Entry) {
		state, lines = state.Tell(lines)
		return state, nil
	})
	if err != nil {
		s.engine.Log.Warn("what was told cannot be kept", "error", err)
	}
	return lines
}

// fault notes an error of the router's own, if there is one.
func (s *Session) fault(err error) {
	if err == nil {
		return
	}
	s.engine.Log.Error("fault", "session", s.info.ID, "error", err)
	// One fault of the bank is told once, whichever part comes upon it.
	for _, cause := range []error{store.ErrBusy, store.ErrDamaged, store.ErrFull, store.ErrNewer, store.ErrReadOnly} {
		if errors.Is(err, cause) {
			err = cause
		}
	}
	s.faults = append(s.faults, err.Error()+" (see 'router doctor')")
}

// builtin does one named part of the router's work on an event, unless the user has
// disabled that part or nothing is routed here.
func (s *Session) builtin(ctx context.Context, name string, event hooks.Event, work func(context.Context) error) {
	if s.unrouted == "" {
		s.fault(s.hooks.Builtin(ctx, name, hooks.Input{Event: event, Session: s.info.ID}, work))
	}
}

// userHooks runs the user's own hooks on one or more events. They may add context
// or abort, and are given no way to change a route.
func (s *Session) userHooks(ctx context.Context, in hooks.Input, events ...hooks.Event) Answer {
	in.Session = s.info.ID
	in.Dir = s.engine.Dir
	report := s.hooks.FireEach(ctx, in, events...)
	if err := report.Err(); err != nil {
		s.faults = append(s.faults, err.Error()+" (see 'router doctor')") // not for the log: it may quote a prompt
	}
	answer := Answer{Context: report.Context}
	switch {
	case !report.Aborted:
	case !events[0].IsBefore():
		answer.Context = append(answer.Context, report.Message)
	case report.Message == "":
		answer.Denial = "stopped by a hook"
	default:
		answer.Denial = report.Message
	}
	return answer
}

// withBank runs a reading of the bank that a prompt waits for.
func (s *Session) withBank(ctx context.Context, read func(context.Context) error) error {
	if s.bankErr != nil {
		return s.bankErr
	}
	ctx, cancel := context.WithTimeout(ctx, bankTimeout)
	defer cancel()
	s.bankErr = read(ctx)
	return s.bankErr
}

// peek returns the session's state as it is now.
func (s *Session) peek() session.Snapshot { return s.engine.Sessions().Peek(s.info.ID) }

// A step is an event that has been played, but whose result is not yet saved.
type step struct {
	event session.Event
	from  session.Snapshot
	to    session.State
	reply session.Reply
}

// try plays an event. No lock is held meanwhile, so that a slow bank cannot hold up
// the session's other events.
func (s *Session) try(ctx context.Context, from session.Snapshot, event session.Event) step {
	to, reply := s.play(ctx, from.State, event)
	return step{event: event, from: from, to: to, reply: reply}
}

func (s *Session) play(ctx context.Context, state session.State, event session.Event) (session.State, session.Reply) {
	state.Project = s.env.Project
	if s.info.Transcript != "" {
		state.Transcript = s.info.Transcript
	}
	ctx, cancel := context.WithTimeout(ctx, bankTimeout)
	defer cancel()
	state, reply := session.Step(ctx, s.env, state, event)
	if reply.Err != nil {
		s.env.Suggester = unavailable{reply.Err}
	}
	return state, reply
}

// save makes a step count. If another event came first, it is played again.
func (s *Session) save(ctx context.Context, step step) (session.Reply, error) {
	sessions, reply := s.engine.Sessions(), step.reply
	err := sessions.Save(s.info.ID, step.from, step.to, reply.Entries)
	if errors.Is(err, session.ErrChanged) {
		err = sessions.Update(s.info.ID, func(state session.State) (session.State, []session.Entry) {
			state, reply = s.play(ctx, state, step.event)
			return state, reply.Entries
		})
	}
	if err != nil && !errors.Is(err, session.ErrDamaged) {
		return session.Reply{}, err
	}

	s.engine.logDecision(ctx, reply.Decision)
	kind := fmt.Sprintf("%T", step.event)
	s.engine.Log.DebugContext(ctx, "step", "session", s.info.ID, "event", kind, "rewrite", reply.Rewrite)
	s.fault(err)
	s.fault(reply.Err)
	if reply.LostCache != "" {
		s.fault(s.engine.noteLostCache(reply.LostCache))
	}
	return reply, nil
}

// route takes one step of the session, as the built-in hook of that name.
func (s *Session) route(ctx context.Context, on hooks.Event, event session.Event) (reply session.Reply) {
	s.builtin(ctx, hookrun.Route, on, func(ctx context.Context) (err error) {
		reply, err = s.save(ctx, s.try(ctx, s.peek(), event))
		return err
	})
	return reply
}

// addBank is [Engine.addBank] within the time that a prompt can wait. A fault is
// told by the decision that follows.
func (s *Session) addBank(ctx context.Context, state session.State) {
	if s.unrouted != "" || s.hooks.Disabled(hookrun.Route) || !state.Enabled(s.env) {
		return
	}
	err := s.withBank(ctx, func(ctx context.Context) error { return s.engine.addBank(ctx, &s.env) })
	if err != nil {
		s.env.Suggester = unavailable{err}
	}
}

// mayAsk reports whether the host's model may be asked about this session's text.
func (s *Session) mayAsk(state session.State) bool {
	return s.info.MayAsk && s.unrouted == "" && state.Steered(s.env)
}
