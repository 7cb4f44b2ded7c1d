package routing_test

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/router/internal/testenv"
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
		e.Route = route
		if tried {
			e.Evidence = 50
			e.Phase = routing.Outcomes{Successes: 50 * e.Success, Failures: 50 * (1 - e.Success)}
		} else {
			e.Cost = 1
		}
		s.Estimates = append(s.Estimates, e)
	}
	return s, nil
}

func TestAFailureEscalatesWithAnEmptyBank(t *testing.T) {
	policy := testpolicy.New()
	for _, phase := range append(policy.PhaseNames(), "") {
		for _, effort := range routing.Efforts() {
			failed := route(sonnet, effort)
			d := decide(t, policy, seasoned{phase: phase}, routing.Request{Failed: []routing.Route{failed}})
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
	for prefer, want := range map[routing.Preference]routing.Model{
		routing.PreferCost:     haiku,
		routing.PreferBalanced: sonnet,
		routing.PreferQuality:  opus,
	} {
		policy.Prefer = prefer
		if d := decide(t, policy, bank, routing.Request{}); d.Model != want {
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
		if d := decide(t, testpolicy.New(), bank, routing.Request{}); d.Model != want {
			t.Errorf("where a retry succeeds with %v, the start is %s", retry, d.Route)
		}
	}
}

func TestOutcomesMaySupportACheaperModelButItMustPayForTheCacheItLoses(t *testing.T) {
	policy, warm := testpolicy.New(), route(opus, routing.Medium)
	policy.MainModelSwitch = true
	bank := seasoned{routing.Reflect, map[routing.Route]routing.Estimate{
		warm:                          {Success: 0.9, Cost: 0.1},
		route(sonnet, routing.Medium): {Success: 0.9, Cost: 0.05},
	}}
	for age, want := range map[time.Duration]routing.Model{time.Minute: opus, time.Hour: sonnet} {
		cache := routing.Cache{Tokens: 150_000, Route: warm, Age: age, TTL: 5 * time.Minute}
		habits := habitsOf(4, age, routing.Reflect, routing.Plan)
		d := decide(t, policy, bank, routing.Request{Scope: routing.MainLoop, Cache: cache, Habits: habits})
		if d.Model != want {
			t.Errorf("with a cache %s old: %s (%s)", age, d.Route, d.Reason())
		}
	}
}

func TestAMainLoopEscalatesALevelAtATimeAndStops(t *testing.T) {
	tests := []struct {
		name     string
		prefer   routing.Preference
		phase    routing.Phase
		unrouted routing.Effort
		switches bool
		want     string // the route of each attempt
	}{
		{name: "from medium", phase: routing.Implement, want: "medium high xhigh xhigh xhigh"},
		{name: "from low", phase: routing.Mechanical, want: "low medium high high high"},
		{name: "never to max", phase: routing.Plan, want: "high xhigh xhigh xhigh xhigh"},
		{name: "but for quality", prefer: routing.PreferQuality, phase: routing.Reflect, want: "high xhigh max max max"},
		{name: "or the user's own", unrouted: routing.Max, phase: routing.Reflect, want: "high xhigh max max max"},
		{name: "back to the user's model", switches: true, phase: routing.Write, want: "sonnet high xhigh xhigh xhigh"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			policy := testpolicy.New()
			policy.Prefer = cmp.Or(tt.prefer, policy.Prefer)
			policy.MainModelSwitch = tt.switches
			req := routing.Request{Scope: routing.MainLoop, Unrouted: route("", tt.unrouted)}
			var got []string
			for range 5 {
				d := decide(t, policy, guesser(tt.phase), req)
				retry := len(req.Failed) > 0
				if d.Escalated != retry || strings.HasPrefix(d.Reason(), "escalation after") != retry {
					t.Errorf("after %d failures, escalated is %v: %s", len(req.Failed), d.Escalated, d.Reason())
				}
				if d.Model == sonnet {
					got = append(got, "sonnet")
				} else {
					got = append(got, string(d.Effort))
				}
				req.Failed = append(req.Failed, d.Route)
			}
			testenv.Equal(t, "attempts", strings.Join(got, " "), tt.want)
		})
	}
}

// A doubtful bank is a seasoned one that is unsure of every estimate.
type doubtful struct{ seasoned }

func (b doubtful) Suggest(ctx context.Context, q routing.Query) (routing.Suggestion, error) {
	s, err := b.seasoned.Suggest(ctx, q)
	for i := range s.Estimates {
		e := &s.Estimates[i]
		if e.Evidence == 0 {
			e.Success = 0.8
			e.Cost = q.Catalog.TypicalCost(e.Route, 0)
		}
		e.Doubt = make([]float64, len(s.Estimates))
		e.Doubt[i] = 0.2
	}
	return s, err
}

func TestAMainLoopWhoseDefaultWorksMakesNoTrialsOfEffort(t *testing.T) {
	policy := testpolicy.New()
	own := route(opus, routing.Medium)
	works := routing.Estimate{Success: 0.82, Cost: policy.Catalog.TypicalCost(own, 0)}
	bank := doubtful{seasoned{routing.Orchestrate, map[routing.Route]routing.Estimate{own: works}}}
	trials := map[routing.Scope]int{}
	for i := range 100 {
		for _, scope := range []routing.Scope{routing.Fresh, routing.MainLoop} {
			d := decide(t, policy, bank, routing.Request{Task: fmt.Sprint("task ", i), Scope: scope})
			if d.Route == own {
				continue
			}
			trials[scope]++
			if d.Source.String() != "trial" || !strings.HasPrefix(d.Reason(), "a trial") {
				t.Errorf("%s is put down to %s: %s", d.Route, d.Source, d.Reason())
			}
		}
	}
	if trials[routing.Fresh] == 0 || trials[routing.MainLoop] > 0 {
		t.Errorf("%d trials for fresh tasks, and %d in a main loop", trials[routing.Fresh], trials[routing.MainLoop])
	}
}
