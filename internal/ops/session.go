package ops

import (
	"cmp"
	"context"
	"errors"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/engine"
	"example.com/router/internal/learn"
	"example.com/router/internal/prefault"
	"example.com/router/internal/session"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// The names of the hooks that route a session and learn from it.
const (
	routeName       = "route"
	lessonsName     = "lessons"
	learnName       = "learn"
	consolidateName = "consolidate"
)

// bankPatience is how long a prompt waits for the bank before doing without.
const bankPatience = 1500 * time.Millisecond

// A Moment is what a session adds to an event, for the hooks of this file.
type Moment struct {
	Event      session.Event // nil if the session's state has no part in it
	Transcript string
	Settings   engine.HostSettings
	Model      routing.Model // the session's, if the event shows it

	Prompt      bool // the user has entered the event's task
	Idle        bool // nothing waits for the answer
	AliasesOnly bool // the host takes no full id
}

// A Response is what the hooks make of a moment.
type Response struct {
	session.Reply
	Report hooks.Report
}

// Announce runs all hooks on an event of a session.
func (h *Handlers) Announce(ctx context.Context, in hooks.Input, m Moment) Response {
	in.Payload = m
	return respond(h.Fire(ctx, in))
}

// Steer runs only the route hook, for an event that lies within a task.
func (h *Handlers) Steer(ctx context.Context, id string, m Moment) Response {
	return h.runOnly(ctx, routeName, hooks.Input{Event: hooks.PreTask, Session: id, Payload: m})
}

// Idle runs only the learn hook, for a time at which nothing waits.
func (h *Handlers) Idle(ctx context.Context, id string, m Moment) Response {
	m.Idle = true
	return h.runOnly(ctx, learnName, hooks.Input{Event: hooks.PostTask, Session: id, Payload: m})
}

func (h *Handlers) runOnly(ctx context.Context, name string, in hooks.Input) Response {
	in.Dir = h.Engine.Dir
	return respond(h.registry.Execute(ctx, in, hooks.Only(func(other string) bool { return other == name })))
}

func respond(report hooks.Report) Response {
	reply, _ := report.Data[routeName].(session.Reply)
	return Response{reply, report}
}

// Unrouted says why no session in the working folder is routed, or is empty.
func (h *Handlers) Unrouted() string {
	switch _, err := h.Engine.Config(); {
	case err != nil:
		return "nothing is routed until this is mended: " + err.Error()
	case h.Engine.Excluded():
		return "this folder is listed under exclude in the config, so nothing is routed here"
	case h.disabled(routeName):
		return "the route hook is disabled: run 'router hooks enable route'"
	}
	return ""
}

type sessionHandler func(context.Context, *engine.Engine, hooks.Input, Moment) (hooks.Output, error)

func sessionHooks(a *engine.Engine) (all []hooks.Hook) {
	add := func(hook hooks.Hook, handle sessionHandler, events ...hooks.Event) {
		hook.Handler = func(ctx context.Context, in hooks.Input) (hooks.Output, error) {
			prefault.Stack() // each hook has a goroutine of its own
			// A config that cannot be read may hold pins, or exclude this folder.
			m, ok := in.Payload.(Moment)
			if _, err := a.Config(); !ok || err != nil || a.Excluded() {
				return hooks.Output{}, nil //nolint:nilerr // see [Handlers.Unrouted]
			}
			return handle(ctx, a, in, m)
		}
		for _, hook.Event = range events {
			all = append(all, hook)
		}
	}
	add(hooks.Hook{
		Name: routeName, Category: "routing", Priority: hooks.Critical, Timeout: 2 * bankPatience,
		Description: "Sets the model and effort of turns and sub-agents",
	}, routeSession, hooks.SessionStart, hooks.PreTask, hooks.PostTask, hooks.SessionEnd)
	add(hooks.Hook{
		Name: lessonsName, Category: "learning", Priority: hooks.Low, Timeout: bankPatience,
		Description: "Offers the model close lessons along with a prompt",
	}, offerLessons, hooks.PreTask)
	add(hooks.Hook{
		Name: learnName, Category: "learning", Timeout: learnPatience,
		Description: "Records turns and sub-agents from the transcript",
	}, learnSession, hooks.PostTask, hooks.SessionEnd)
	add(hooks.Hook{
		Name: consolidateName, Category: "learning", Priority: hooks.Low,
		Description: "Tidies the bank for a moment, and removes old sessions",
	}, consolidate, hooks.SessionEnd)
	return all
}

// routeSession takes one step of a session's state.
func routeSession(ctx context.Context, a *engine.Engine, in hooks.Input, m Moment) (hooks.Output, error) {
	if m.Event == nil {
		return hooks.Output{}, nil
	}
	world, err := worldOf(a, in.Session, m)
	if err != nil {
		return hooks.Output{}, err
	}
	var reply session.Reply
	err = a.Sessions().Update(in.Session, func(s session.State) (session.State, []session.Entry) {
		ctx, cancel := context.WithTimeout(ctx, bankPatience)
		defer cancel()
		s.Project, s.Transcript = world.Project, cmp.Or(m.Transcript, s.Transcript)
		s, reply = session.Step(ctx, world, s, m.Event)
		return s, reply.Entries
	})
	if err != nil && !errors.Is(err, session.ErrDamaged) {
		return hooks.Output{}, err
	}
	reply.Err = errors.Join(err, reply.Err)
	if reply.Verdict != trajectories.Unknown {
		ctx, cancel := context.WithTimeout(ctx, bankPatience)
		defer cancel()
		if _, err := learn.Rate(ctx, a, m.Transcript, reply.Verdict); err != nil {
			reply.Text = "the verdict holds for this session only: " + err.Error()
		}
	}
	return hooks.Output{Data: map[string]any{routeName: reply}}, nil
}

func worldOf(a *engine.Engine, id string, m Moment) (session.World, error) {
	c, _ := a.Config()
	provider := a.Provider(c.Policy, m.Settings, m.Model)
	if m.AliasesOnly {
		provider.Allowed = provider.Aliased()
	}
	standing, err := a.StandingPin(provider.Policy)
	return session.World{
		Policy: provider.Policy, Suggester: a, Project: a.Project(), Now: a.Now(),
		Mode: session.DrawMode(id, c.Shadow, c.Trial), Verbose: c.Verbose, Spinner: c.Spinner, Standing: standing,
		Allowed: provider.Allowed, EffortBreaksCache: provider.EffortBreaksCache, Cap: m.Settings.MaxEffortLevel,
	}, err
}
