package tune

import (
	"context"
	"slices"
	"time"

	"example.com/router/reasoningbank/estimate"
	"example.com/router/reasoningbank/phases"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A past is what the router could have known by the time that the replay has reached.
// It guesses phases with the shipped model alone, since the bank's own has been
// taught by later turns.
type past struct {
	habits   routing.Habits
	outcomes estimate.Memory
	phases   phases.Learned

	pending []event // soonest first

	// Every setting asks much the same about a task, so answers are kept until the next.
	guesses   map[routing.Phase]routing.Guess // by the phase before
	estimates []estimates
}

// An event is something that becomes known at a time.
type event struct {
	at     time.Time
	happen func()
}

type estimates struct {
	phase          routing.Phase
	routes, failed []routing.Route
	all            []routing.Estimate
	support        routing.Support
}

// later has something happen once the replay has reached a time.
func (p *past) later(at time.Time, happen func()) {
	i := len(p.pending)
	for i > 0 && p.pending[i-1].at.After(at) {
		i--
	}
	p.pending = slices.Insert(p.pending, i, event{at: at, happen: happen})
}

// reach moves on to the start of the next task.
func (p *past) reach(now time.Time) {
	for len(p.pending) > 0 && !p.pending[0].at.After(now) {
		p.pending[0].happen()
		p.pending = p.pending[1:]
	}
	p.guesses = map[routing.Phase]routing.Guess{}
	p.estimates = nil
}

// learn takes in a task once the prompt after it has come. It leaves out a verdict
// that may have been given later than that.
func (p *past) learn(t trajectories.Trajectory) {
	switch v := t.Verdict; {
	case v.By != trajectories.ByEvidence, v.Sign == trajectories.SignRevert, v.Sign == trajectories.SignCommitted:
		t.Verdict = trajectories.Verdict{}
	}
	p.outcomes.Add(&t)
}

// Suggest implements [routing.Suggester].
func (p *past) Suggest(_ context.Context, q routing.Query) (routing.Suggestion, error) {
	guess, guessed := p.guesses[q.Previous]
	if !guessed {
		guess = p.phases.Guess(q.Task, q.Previous, nil)
		p.guesses[q.Previous] = guess
	}
	phase := q.Settle(guess.Phase)
	i := slices.IndexFunc(p.estimates, func(e estimates) bool {
		return e.phase == phase && slices.Equal(e.routes, q.Routes) && slices.Equal(e.failed, q.Failed)
	})
	if i < 0 {
		e := estimates{phase: phase, routes: q.Routes, failed: q.Failed}
		e.all, e.support = p.outcomes.Estimate(q, phase)
		i = len(p.estimates)
		p.estimates = append(p.estimates, e)
	}
	return routing.Suggestion{Guess: guess, Estimates: p.estimates[i].all, Support: p.estimates[i].support}, nil
}
