package engine

import (
	"context"
	"time"

	"example.com/router/internal/config"
	"example.com/router/internal/session"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A Simulation is a session that lives in memory alone. Its events take the same
// steps as those of a real one.
type Simulation struct {
	Env   session.Env
	State session.State
}

// NewSimulation returns an empty session that is routed under a config, on a
// provider that allows everything.
func NewSimulation(c config.Config, suggester routing.Suggester, project string) *Simulation {
	unrouted := c.Defaults.Unrouted
	unrouted.Model = c.Resolve(unrouted.Model)
	env := envOf(c, session.Setup{Policy: c.Policy, Unrouted: unrouted})
	env.Suggester = suggester
	env.Project = project
	return &Simulation{Env: env}
}

// Play takes one step at a time of the caller's choosing.
func (s *Simulation) Play(ctx context.Context, now time.Time, event session.Event) session.Reply {
	var reply session.Reply
	s.Env.Now = now
	s.State, reply = session.Step(ctx, s.Env, s.State, event)
	return reply
}

// envOf returns what a config and a host's setup say to a session that is routed.
func envOf(c config.Config, setup session.Setup) session.Env {
	return session.Env{
		Setup:    setup,
		Mode:     trajectories.ModeRouted,
		Verbose:  c.Verbose,
		Spinner:  c.Spinner,
		KeepWarm: c.KeepWarm,
	}
}
