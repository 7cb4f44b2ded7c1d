package routing_test

import (
	"context"
	"reflect"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/router/internal/testenv"
	"example.com/router/internal/testenv/testpolicy"
	. "example.com/router/routing" //nolint:revive // the tables would be unreadable otherwise
)

// A wildBank returns whatever phase and estimates it was drawn with.
type wildBank struct {
	phase   Phase
	stakes  string
	numbers []float64 // from 0 to 1, used in turn
}

func (w wildBank) Suggest(_ context.Context, q Query) (Suggestion, error) {
	s := Suggestion{
		Guess:   Guess{Phase: w.phase, Stakes: w.stakes},
		Support: Support{Tasks: int(500 * w.numbers[0]), Close: Outcomes{Successes: 30 * w.numbers[0]}},
	}
	for i, route := range q.Routes {
		at := func(offset int) float64 { return w.numbers[(3*i+offset)%len(w.numbers)] }
		s.Estimates = append(s.Estimates, Estimate{
			Route:    route,
			Success:  at(0),
			Cost:     0.001 + 10*at(1),
			Evidence: 200 * at(2),
			Phase:    Outcomes{Successes: 200 * at(2) * at(0), Failures: 200 * at(2) * (1 - at(0))},
			Retry:    at(0) * at(3),
			Repeat:   at(0) * at(4),
			Doubt:    []float64{at(5) / 10},
		})
	}
	return s, nil
}

func drawCase(t *rapid.T) (Policy, wildBank, Request) {
	policy := testpolicy.New()
	phase := rapid.SampledFrom(append(policy.PhaseNames(), ""))
	anyRoute := rapid.Custom(func(t *rapid.T) Route {
		model := rapid.SampledFrom([]Model{"", haiku, sonnet, opus}).Draw(t, "model")
		return route(model, rapid.SampledFrom(append(Efforts(), "")).Draw(t, "effort"))
	})
	fullRoute := rapid.Map(anyRoute, func(r Route) Route { return r.Or(route(opus, Medium)) })
	policy.MainModelSwitch = rapid.Bool().Draw(t, "switch")
	policy.Prefer = rapid.SampledFrom([]Preference{PreferCost, PreferBalanced, PreferQuality}).Draw(t, "prefer")
	policy.Candidates = rapid.SliceOfN(fullRoute, 0, 4).Draw(t, "candidates")
	policy.Phases[Implement] = anyRoute.Draw(t, "table")
	bank := wildBank{
		phase:   phase.Draw(t, "guess"),
		stakes:  rapid.SampledFrom([]string{"", "", "an outage"}).Draw(t, "stakes"),
		numbers: rapid.SliceOfN(rapid.Float64Range(0, 1), 1, 45).Draw(t, "numbers"),
	}
	return policy, bank, Request{
		Task:        rapid.SampledFrom([]string{"fix it", "ultrathink"}).Draw(t, "task"),
		Scope:       rapid.SampledFrom([]Scope{Fresh, MainLoop, SubAgent}).Draw(t, "scope"),
		Agent:       Agent{Type: "general-purpose", Builtin: true},
		Explicit:    anyRoute.Draw(t, "explicit"),
		Pin:         Override{Route: anyRoute.Draw(t, "pin")},
		Declared:    Override{Phase: phase.Draw(t, "declared")},
		Unrouted:    fullRoute.Draw(t, "session"),
		Failed:      rapid.SliceOfN(fullRoute, 0, 2).Draw(t, "failed"),
		CoolingDown: rapid.SliceOfN(rapid.SampledFrom([]Model{haiku, sonnet}), 0, 1).Draw(t, "resting"),
		Cache: Cache{
			Tokens:            rapid.Int64Range(0, 900_000).Draw(t, "tokens"),
			Route:             fullRoute.Draw(t, "last"),
			TTL:               time.Hour,
			EffortBreaksCache: rapid.Bool().Draw(t, "fragile"),
		},
		Limits: []UsageLimit{fiveHours(rapid.Float64Range(0, 1).Draw(t, "used"), time.Hour)},
	}
}

func TestNothingMovesAnExplicitOrPinnedValue(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		policy, bank, req := drawCase(t)
		d := decide(t, policy, bank, req)
		pin := req.Pin.Route
		if req.Scope == SubAgent {
			pin = Route{}
		} else if req.Scope == MainLoop && !policy.MainModelSwitch {
			pin.Model = req.Unrouted.Model
		}
		if want := req.Explicit.Or(pin).Or(d.Route); d.Route != want {
			t.Fatalf("got %s, want %s", d.Route, want)
		}
	})
}

func TestTheLadderAccountsForTheDecision(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		policy, bank, req := drawCase(t)
		d := decide(t, policy, bank, req)
		var models, efforts []Source
		for _, rung := range d.Ladder {
			if rung.Reason == "" {
				t.Fatalf("%s has no reason", rung.Source)
			}
			if rung.WonModel {
				models = append(models, rung.Source)
			}
			if rung.WonEffort {
				efforts = append(efforts, rung.Source)
			}
		}
		if !slices.Equal(models, []Source{d.Source.Model}) || !slices.Equal(efforts, []Source{d.Source.Effort}) {
			t.Fatalf("winners %v and %v, sources %v", models, efforts, d.Source)
		}
		if again := decide(t, policy, bank, req); !reflect.DeepEqual(d, again) {
			t.Fatalf("the same request gave %s and then %s", d.Route, again.Route)
		}
	})
}

func TestTheRouterPicksOnlyCandidates(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		policy, bank, req := drawCase(t)
		d := decide(t, policy, bank, req)
		own := d.Source.Model.Own() && d.Source.Effort.Own()
		if len(policy.Candidates) > 0 && own && !slices.Contains(policy.Candidates, d.Route) {
			t.Fatalf("%s is none of %v", d.Route, policy.Candidates)
		}
	})
}

// drawUnasked draws a main loop's turn in which nobody asks for anything.
func drawUnasked(t *rapid.T) (Policy, wildBank, Request) {
	policy, bank, req := drawCase(t)
	policy.Candidates = nil
	clear(policy.Phases)
	req.Task = "fix it"
	req.Scope = MainLoop
	req.Explicit = Route{}
	req.Pin = Override{}
	req.Declared = Override{}
	return policy, bank, req
}

func TestAMainLoopStaysWithinItsLimits(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		policy, bank, req := drawUnasked(t)
		req.AllowanceSpent = rapid.Bool().Draw(t, "allowance spent")
		d := decide(t, policy, bank, req)
		lift := d.Effort.Rank() - req.Unrouted.Effort.Rank()
		if lift < 0 && req.Cache.EffortBreaksCache {
			t.Errorf("%s is below %s, and coming back would lose the cache", d.Route, req.Unrouted)
		}
		if lift > 0 && d.Effort == Max && policy.Prefer != PreferQuality {
			t.Errorf("lifted to max under %s", policy.Prefer)
		}
		if d.Brake != "" && (lift > 0 || d.Source.Trial) {
			t.Errorf("%s (%s) in spite of the brake", d.Route, d.Source)
		}
	})
}

func TestTheEffortCapIsNeverPassed(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		policy, bank, req := drawCase(t)
		req.EffortCap = rapid.SampledFrom(Efforts()).Draw(t, "cap")
		if d := decide(t, policy, bank, req); d.Effort.Rank() > req.EffortCap.Rank() {
			t.Fatalf("got %s under a cap of %s", d.Effort, req.EffortCap)
		}
	})
}

func TestADecisionHoldsUntilItsTaskEnds(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		policy, bank, req := drawCase(t)
		req.Task = "fix it"
		first := decide(t, policy, bank, req)
		held := first.Hold(req.Unrouted)
		req.Held = &held
		later := decide(t, policy, brokenBank{}, req)
		if later.Route != first.Route || later.Source != first.Source || later.Phase != first.Phase {
			t.Fatalf("began as %+v, and goes on as %+v", first.Answer, later.Answer)
		}
	})
}
