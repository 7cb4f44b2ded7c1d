package routing_test

import (
	"context"
	"maps"
	"slices"
	"testing"
	"time"

	"example.com/router/internal/testenv/testpolicy"
	"example.com/router/routing"
)

// A seasoned bank has seen many tasks of one phase, on the routes that it lists.
// Others are untried and hopeless.
type seasoned struct {
	phase routing.Phase
	seen  map[routing.Route]routing.Estimate
}

func (b seasoned) Suggest(_ context.Context, q routing.Query) (routing.Suggestion, error) {
	s := routing.Suggestion{Guess: routing.Guess{Phase: b.phase}}
	if b.seen == nil {
		return s, nil
	}
	s.Support = routing.Support{Tasks: 100}
	for _, route := range q.Routes {
		e, tried := b.seen[route]
		if e.Route = route; tried {
			e.Evidence = 50
		} else {
			e.Cost = 1
		}
		s.Estimates = append(s.Estimates, e)
	}
	return s, nil
}

func chosen(t *testing.T, policy routing.Policy, bank seasoned, req routing.Request) routing.Decision {
	t.Helper()
	req.Task = "a task"
	d, err := routing.Decide(t.Context(), policy, bank, req)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

func TestAFailureEscalatesWithAnEmptyBank(t *testing.T) {
	policy := testpolicy.New()
	for _, phase := range append(policy.PhaseNames(), "") {
		for _, effort := range routing.Efforts() {
			failed := route(sonnet, effort)
			d := chosen(t, policy, seasoned{phase: phase}, routing.Request{Failed: []routing.Route{failed}})
			if d.Model == haiku || d.Model == sonnet && d.Effort.Rank() <= effort.Rank() || !d.Escalated {
				t.Errorf("%s after %s failed: %s (%s)", phase, failed, d.Route, d.Reason())
			}
		}
	}
}

func TestPreferSetsWhatASuccessIsWorth(t *testing.T) {
	bank := seasoned{routing.Implement, map[routing.Route]routing.Estimate{
		route(haiku, routing.Low):     {Success: 0.78, Cost: 0.05},
		route(sonnet, routing.Medium): {Success: 0.87, Cost: 0.3},
		route(opus, routing.High):     {Success: 0.92, Cost: 0.9},
	}}
	policy := testpolicy.New()
	policy.Candidates = slices.Collect(maps.Keys(bank.seen))
	for prefer, want := range map[routing.Preference]routing.Model{routing.PreferCost: haiku, routing.PreferBalanced: sonnet, routing.PreferQuality: opus} {
		policy.Prefer = prefer
		if d := chosen(t, policy, bank, routing.Request{}); d.Model != want {
			t.Errorf("prefer %s picks %s from %+v", prefer, d.Route, d.Candidates)
		}
	}
}

func TestARetryThatWouldMendAFailureMakesACheapStartWorthIt(t *testing.T) {
	for retry, want := range map[float64]routing.Model{0.9: sonnet, 0.1: opus} {
		bank := seasoned{routing.Implement, map[routing.Route]routing.Estimate{
			route(sonnet, routing.Medium): {Success: 0.76, Cost: 0.55},
			route(opus, routing.High):     {Success: 0.9, Cost: 1, Retry: retry, Repeat: retry},
		}}
		if d := chosen(t, testpolicy.New(), bank, routing.Request{}); d.Model != want {
			t.Errorf("where a retry succeeds with %v, the start is %s", retry, d.Route)
		}
	}
}

func TestALearnedRouteMustPayForTheCacheItLoses(t *testing.T) {
	policy, warm := testpolicy.New(), route(opus, routing.Medium)
	policy.MainModelSwitch = true
	bank := seasoned{routing.Orchestrate, map[routing.Route]routing.Estimate{
		warm:                          {Success: 0.9, Cost: 0.1},
		route(sonnet, routing.Medium): {Success: 0.9, Cost: 0.05},
	}}
	for age, want := range map[time.Duration]routing.Model{time.Minute: opus, time.Hour: sonnet} {
		cache := routing.Cache{Tokens: 150_000, Route: warm, Age: age, TTL: 5 * time.Minute}
		if d := chosen(t, policy, bank, routing.Request{Scope: routing.MainLoop, Cache: cache}); d.Model != want {
			t.Errorf("with a cache %s old: %s (%s)", age, d.Route, d.Reason())
		}
	}
}
