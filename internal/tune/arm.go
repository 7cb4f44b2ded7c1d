package tune

import (
	"context"
	"time"

	"example.com/router/internal/config"
	"example.com/router/internal/engine"
	"example.com/router/internal/session"
	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

// An arm is the replay of one setting.
type arm struct {
	Option
	config config.Config
	ttl    time.Duration // of the main loop's cache

	main, agents cost
	allowances   map[time.Time]ledger.Allowance // by day, in UTC
}

const day = 24 * time.Hour

// allowanceSpent is what the ledger would have said at a time.
func (a *arm) allowanceSpent(now time.Time) bool {
	var week ledger.Allowance
	for ago := range time.Duration(ledger.AllowanceDays) {
		week = week.Plus(a.allowances[now.UTC().Truncate(day).Add(-ago*day)])
	}
	return week.Spent(a.config.Prefer)
}

// A routedSession is one session under one setting.
type routedSession struct {
	arm    *arm
	past   *past
	pricer *pricer
	engine *engine.Simulation
	cache  promptCache

	refreshAt time.Time // when the engine wants to hear of the idle cache; zero for never
}

func (a *arm) newSession(past *past, pricer *pricer, project string) *routedSession {
	simulation := engine.NewSimulation(a.config, past, project)
	simulation.Env.Unrouted = pricer.baseline
	simulation.Env.CacheTTL = a.ttl
	cache := promptCache{ttl: a.ttl, sharedOn: pricer.baseline.Model}
	return &routedSession{arm: a, past: past, pricer: pricer, engine: simulation, cache: cache}
}

// play gives the engine an event, with what it would know then.
func (s *routedSession) play(ctx context.Context, now time.Time, event session.Event) session.Reply {
	s.engine.Env.Habits = s.past.habits
	reply := s.engine.Play(ctx, now, event)
	if reply.RefreshIn > 0 {
		s.refreshAt = now.Add(reply.RefreshIn)
	}
	return reply
}

// idleUntil makes the refreshes that the engine asks for before a time.
func (s *routedSession) idleUntil(ctx context.Context, until time.Time) {
	for !s.refreshAt.IsZero() && s.refreshAt.Before(until) {
		now := s.refreshAt
		s.refreshAt = time.Time{}
		route := s.play(ctx, now, session.RefreshDue{}).Refresh
		if route.Model == "" {
			return
		}
		usage := s.cache.refresh()
		s.arm.Refreshes++
		s.arm.main.add(certain(s.pricer.request(s.cache.latest().route.Model, usage)))
		s.play(ctx, now, session.Refreshed{Tokens: usage.Tokens})
	}
	s.refreshAt = time.Time{}
}

// turn routes and prices a turn of the main loop. Its route holds to its end, so the
// engine hears of its first request and of its last.
func (s *routedSession) turn(ctx context.Context, t *task) (Turn, error) {
	baseline := s.pricer.baseline
	s.idleUntil(ctx, t.Time)
	s.engine.Env.AllowanceSpent = s.arm.allowanceSpent(t.Time)
	reply := s.play(ctx, t.Time, session.Request{
		PromptID: t.ID,
		First:    true,
		Text:     t.Task.Task,
		Recap:    t.recap,
		Unrouted: baseline,
		Tokens:   ledger.ContextOf(t.steps[0].Request),
	})
	loop := s.engine.State.Main
	t.recap = &loop.Recap
	route := s.arm.config.Canonical(loop.Sent)
	s.arm.main.add(s.charge(t, route, baseline, loop.Current.Source, &s.cache))
	switch {
	case route.Model != baseline.Model:
		s.arm.Moved++
	case route.Effort.Rank() > baseline.Effort.Rank():
		s.arm.Lifted++
	case route.Effort.Rank() < baseline.Effort.Rank():
		s.arm.Lowered++
	}

	last := t.steps[len(t.steps)-1]
	s.play(ctx, last.Time, session.End{Ending: endingOf(t.Task), Tokens: ledger.ContextOf(last.Request)})
	if v := t.Task.Verdict; v.Outcome == trajectories.Failure && v.Sign == trajectories.SignChecks {
		s.engine.State.Main.Recap.Rated = v.Outcome // a real session learns this from its transcript
	}
	return Turn{Session: t.Session, Time: t.Time, Phase: loop.Current.Phase, Route: route}, reply.Err
}

// agent routes and prices a sub-agent, which has a short-lived cache of its own.
func (s *routedSession) agent(ctx context.Context, t *task, spawn session.Spawn, unrouted routing.Route) error {
	s.engine.Env.AllowanceSpent = s.arm.allowanceSpent(t.Time)
	reply := s.play(ctx, t.Time, spawn)
	s.play(ctx, t.Time, session.AgentRequest{Agent: t.ID, Call: spawn.Call, First: true})
	agents := s.engine.State.Agents
	loop := agents[len(agents)-1]
	route := s.arm.config.Canonical(loop.Sent)
	s.arm.agents.add(s.charge(t, route, unrouted, loop.Current.Source, agentCache(unrouted)))
	if route != unrouted {
		s.arm.Agents++
	}
	s.past.later(t.ended(), func() { s.play(ctx, t.ended(), session.End{Agent: t.ID, Ending: endingOf(t.Task)}) })
	return reply.Err
}

func agentCache(unrouted routing.Route) *promptCache {
	return &promptCache{ttl: ledger.ShortCache, sharedOn: unrouted.Model}
}

// charge prices a task, and has it count against the allowance once it has ended.
func (s *routedSession) charge(t *task, route, unrouted routing.Route, by routing.Sources, cache *promptCache) cost {
	c, amounts := s.pricer.task(t, route, unrouted, cache)
	sum := ledger.Sum{Amounts: amounts, Label: &ledger.Label{
		Class:  ledger.Class{Cause: ledger.CauseOf(route, unrouted, by), Other: unrouted},
		Tariff: ledger.TariffOf(route.Model, t.steps[0].Usage),
		Effort: route.Effort,
	}}
	s.past.later(t.ended(), func() {
		today := t.ended().UTC().Truncate(day)
		allowance := s.arm.allowances[today]
		allowance.Count(s.pricer.prices, &sum)
		s.arm.allowances[today] = allowance
	})
	return c
}

// endingOf says how a task ended, as far as its verdict shows.
func endingOf(t *trajectories.Trajectory) judge.Ending {
	switch t.Verdict.Sign {
	case trajectories.SignAPIError:
		return judge.APIError
	case trajectories.SignInterrupt:
		return judge.Interrupted
	case trajectories.SignRejection:
		return judge.Rejected
	}
	return judge.Answered
}
