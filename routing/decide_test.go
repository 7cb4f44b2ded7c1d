package routing_test

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/testenv/testpolicy"
	. "example.com/router/routing" //nolint:revive // the tables would be unreadable otherwise
)

const (
	haiku  Model = "claude-haiku-5-5"
	sonnet Model = "claude-sonnet-5-5"
	opus   Model = "claude-opus-5-5"
)

// A guesser names one phase for every task, and knows no outcomes.
type guesser Phase

func (g guesser) Suggest(context.Context, Query) (Suggestion, error) {
	return Suggestion{Guess: Guess{Phase: Phase(g), Confidence: 0.8}}, nil
}

type brokenBank struct{}

func (brokenBank) Suggest(context.Context, Query) (Suggestion, error) {
	return Suggestion{}, errors.New("damaged")
}

func route(m Model, e Effort) Route { return Route{Model: m, Effort: e} }

func warm(tokens int64, last Route) Cache {
	return Cache{Tokens: tokens, Route: last, Age: time.Minute, TTL: 5 * time.Minute}
}

func TestDecide(t *testing.T) {
	explore := Agent{Type: "Explore", Builtin: true}
	switchOn := func(p *Policy) { p.MainModelSwitch = true }
	tests := []struct {
		name   string
		policy func(*Policy)
		guess  Phase
		req    Request
		want   string // phase, route and the two sources
	}{
		{name: "unsure", want: " claude-opus-5-5@medium session session"},
		{name: "built-in table", guess: Verify, want: "verify claude-sonnet-5-5@high default default"},
		{name: "a phase may leave the model", guess: Plan, want: "plan claude-opus-5-5@xhigh session default"},
		{name: "disabled", policy: func(p *Policy) { p.Enabled = false }, guess: Verify, req: Request{Task: "ultrathink"},
			want: " claude-opus-5-5@medium off off"},
		{name: "model and effort are separate", guess: Mechanical, req: Request{Explicit: route(models.Fable, "")},
			want: "mechanical claude-fable-5-2@low explicit default"},
		{name: "explicit beats a pin", req: Request{Explicit: route("", Low), Pin: Override{Phase: Judge}},
			want: "judge claude-opus-5-5@low pin explicit"},
		{name: "a pin beats a rule", req: Request{Task: "ultrathink", Scope: MainLoop, Pin: Override{Route: route("", Low)}},
			want: "escalate claude-opus-5-5@low session pin"},
		{name: "a rule, in any case", guess: Mechanical, req: Request{Task: "UltraThink, then commit", Scope: MainLoop},
			want: "escalate claude-opus-5-5@max session declared"},
		{name: "the slot beats a rule", req: Request{Task: "ultrathink", Declared: Override{Phase: Write}},
			want: "write claude-sonnet-5-5@medium declared declared"},
		{name: "the user's entry is merged", policy: func(p *Policy) { p.Phases[Verify] = route("", Max) }, guess: Verify,
			want: "verify claude-sonnet-5-5@max default table"},
		{name: "an entry may keep the session's", policy: func(p *Policy) { p.Phases[Verify] = route(SessionModel, SessionEffort) }, guess: Verify,
			want: "verify claude-opus-5-5@medium table table"},
		{name: "the user's table beats escalation", policy: func(p *Policy) { p.Phases[Write] = route(models.Haiku, Low) }, guess: Write,
			req: Request{Failed: []Route{route(models.Haiku, Low)}}, want: "write claude-haiku-5-5@low table table"},
		{name: "no effort for a model that takes none", guess: Verify, req: Request{Pin: Override{Route: route("claude-haiku-4-5", "")}},
			want: "verify claude-haiku-4-5 pin default"},
		{name: "the nearest effort below", guess: Plan, req: Request{Unrouted: route("claude-opus-4-5-20251101", Low)},
			want: "plan claude-opus-4-5-20251101@high session default"},

		{name: "the main model stays", guess: Mechanical, req: Request{Scope: MainLoop}, want: "mechanical claude-opus-5-5@low session default"},
		{name: "unless the switch is on", policy: switchOn, guess: Mechanical, req: Request{Scope: MainLoop},
			want: "mechanical claude-haiku-5-5@low default default"},
		{name: "a guess lifts plan to high", guess: Plan, req: Request{Scope: MainLoop}, want: "plan claude-opus-5-5@high session default"},
		{name: "a guess does not lift reflect", guess: Reflect, req: Request{Scope: MainLoop}, want: "reflect claude-opus-5-5@medium session default"},
		{name: "nor lower plan below the session", guess: Plan, req: Request{Scope: MainLoop, Unrouted: route(opus, XHigh)},
			want: "plan claude-opus-5-5@xhigh session default"},
		{name: "cost never lifts", policy: func(p *Policy) { p.Prefer = PreferCost }, guess: Plan, req: Request{Scope: MainLoop},
			want: "plan claude-opus-5-5@medium session default"},
		{name: "quality lifts in full", policy: func(p *Policy) { p.Prefer = PreferQuality }, guess: Plan, req: Request{Scope: MainLoop},
			want: "plan claude-opus-5-5@xhigh session default"},
		{name: "nothing lifts near a rate limit", guess: Plan, req: Request{Scope: MainLoop, RateLimit: 0.9},
			want: "plan claude-opus-5-5@medium session default"},
		{name: "assent starts a plan", guess: Continue, req: Request{Previous: Plan}, want: "implement claude-sonnet-5-5@medium default default"},
		{name: "assent keeps other work", guess: Continue, req: Request{Previous: Verify}, want: "verify claude-sonnet-5-5@high default default"},

		{name: "a built-in agent", guess: Plan, req: Request{Scope: SubAgent, Agent: explore, Pin: Override{Phase: Escalate}},
			want: "explore claude-sonnet-5-5@medium default default"},
		{name: "another is routed by its prompt", guess: Judge, req: Request{Scope: SubAgent, Agent: Agent{Type: "general-purpose", Builtin: true}},
			want: "judge claude-opus-5-5@xhigh default default"},
		{name: "a custom agent is left alone", guess: Judge, req: Request{Task: "ultrathink", Scope: SubAgent, Agent: Agent{Type: "Explore"}},
			want: " claude-opus-5-5@medium session session"},
		{name: "unless it is listed", policy: func(p *Policy) { p.Agents["linter"] = Mechanical }, req: Request{Scope: SubAgent, Agent: Agent{Type: "linter"}},
			want: "mechanical claude-haiku-5-5@low table table"},
		{name: "an agent declares effort only", req: Request{Scope: SubAgent, Agent: explore, Declared: Override{Phase: Judge}},
			want: "explore claude-sonnet-5-5@xhigh default declared"},
		{name: "a fork is kept", req: Request{Scope: SubAgent, Agent: Agent{Builtin: true, NeverRouted: true}, Declared: Override{Phase: Judge}},
			want: " claude-opus-5-5@medium session session"},

		{name: "a resting model", guess: Mechanical, req: Request{CoolingDown: []Model{haiku}}, want: "mechanical claude-opus-5-5@low session default"},
		{name: "a model that the provider lacks", req: Request{Pin: Override{Phase: Mechanical}, Allowed: []Model{sonnet}},
			want: "mechanical claude-opus-5-5@low session pin"},
		{name: "a window that is too small", guess: Write,
			policy: func(p *Policy) { p.MainModelSwitch, p.Models[models.Sonnet] = true, "claude-sonnet-4-6" },
			req:    Request{Scope: MainLoop, Cache: Cache{Tokens: 190_000}}, want: "write claude-opus-5-5@medium session default"},
		{name: "a default gives way to a candidate", guess: Mechanical,
			policy: func(p *Policy) { p.Candidates = []Route{route(models.Opus, High), route(models.Sonnet, Medium)} },
			want:   "mechanical claude-sonnet-5-5@medium default default"},
		{name: "as does the session, for a fresh task", policy: func(p *Policy) { p.Candidates = []Route{route(models.Sonnet, High)} },
			want: " claude-sonnet-5-5@high default default"},

		{name: "an expired cache costs nothing", policy: switchOn, guess: Mechanical,
			req:  Request{Scope: MainLoop, Cache: Cache{Tokens: 150_000, Route: route(opus, Low), Age: time.Hour, TTL: 5 * time.Minute}},
			want: "mechanical claude-haiku-5-5@low default default"},
		{name: "effort is free where the cache is kept", guess: Mechanical, req: Request{Scope: MainLoop, Cache: warm(80_000, route(opus, Medium))},
			want: "mechanical claude-opus-5-5@low session default"},
		{name: "effort holds where it is lost", guess: Mechanical,
			req:  Request{Scope: MainLoop, Unrouted: route("claude-opus-5", High), Cache: warm(80_000, route("claude-opus-5", High))},
			want: "mechanical claude-opus-5@high session session"},
		{name: "but a pin pays", req: Request{Scope: MainLoop, Unrouted: route("claude-opus-5", High), Pin: Override{Route: route("", Low)},
			Cache: warm(80_000, route("claude-opus-5", High))}, want: " claude-opus-5@low session pin"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			policy := testpolicy.New()
			if tt.policy != nil {
				tt.policy(&policy)
			}
			d, err := Decide(t.Context(), policy, guesser(tt.guess), tt.req)
			if err != nil {
				t.Fatal(err)
			}
			if got := strings.Join([]string{string(d.Phase), d.String(), string(d.Source.Model), string(d.Source.Effort)}, " "); got != tt.want {
				t.Errorf("got  %q\nwant %q\nladder %+v", got, tt.want, d.Ladder)
			}
		})
	}
}

func TestPinnedModelWaitsForTheSwitch(t *testing.T) {
	d, _ := Decide(t.Context(), testpolicy.New(), nil, Request{Scope: MainLoop, Pin: Override{Route: route(models.Haiku, "")}})
	if d.Model != opus || d.Waiting != haiku {
		t.Errorf("model %s, waiting %s; want %s and %s", d.Model, d.Waiting, opus, haiku)
	}
}

func TestHeldSwitchShowsItsArithmetic(t *testing.T) {
	last := route("claude-opus-5", High)
	d, _ := Decide(t.Context(), testpolicy.New(), guesser(Mechanical), Request{Scope: MainLoop, Unrouted: last, Cache: warm(80_000, last)})
	// 80,000 tokens written at $6.25 a million instead of read at $0.50.
	want := regexp.MustCompile(`rewrite \$0.46 \+ return \$0.46 .* held`)
	if len(d.Switches) != 1 || !want.MatchString(d.Switches[0].String()) {
		t.Errorf("switches %v, want one that matches %s", d.Switches, want)
	}
}

func TestBrokenBankLeavesWishesAndEscalation(t *testing.T) {
	decide := func(req Request) Decision {
		d, err := Decide(t.Context(), testpolicy.New(), brokenBank{}, req)
		if err == nil {
			t.Error("the fault was not reported")
		}
		return d
	}
	if d := decide(Request{Scope: SubAgent, Agent: Agent{Type: "Explore", Builtin: true}}); d.Route != route(opus, Medium) {
		t.Errorf("an agent got %s, want it passed through", d.Route)
	}
	if d := decide(Request{Scope: MainLoop, Pin: Override{Route: route("", Low)}}); d.Effort != Low {
		t.Errorf("a pin gave %s", d.Effort)
	}
	if d := decide(Request{Scope: MainLoop, Failed: []Route{route(opus, Medium)}}); !d.Escalated || d.Effort.Rank() <= Medium.Rank() {
		t.Errorf("a failure gave %s, escalated %v", d.Route, d.Escalated)
	}
}
