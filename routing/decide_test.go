package routing_test

import (
	"regexp"
	"slices"
	"testing"
	"time"

	"example.com/router/internal/testenv"
	"example.com/router/internal/testenv/testpolicy"
	. "example.com/router/routing" //nolint:revive // the tables would be unreadable otherwise
)

func TestPrecedence(t *testing.T) {
	check(t, []decision{
		{
			name: "unsure",
			want: "- opus-5-5@medium session session",
		},
		{
			name:  "the built-in table",
			guess: Verify,
			want:  "verify sonnet-5-5@high default default",
		},
		{
			name:  "a phase may leave the model",
			guess: Plan,
			want:  "plan opus-5-5@xhigh session default",
		},
		{
			name:   "disabled",
			policy: func(p *Policy) { p.Enabled = false },
			guess:  Verify,
			req:    Request{Task: "ultrathink"},
			want:   "- opus-5-5@medium off off",
		},
		{
			name:  "model and effort are separate",
			guess: Mechanical,
			req:   Request{Explicit: route("claude-fable-5-2", "")},
			want:  "mechanical fable-5-2@low explicit default",
		},
		{
			name: "explicit beats a pin",
			req:  Request{Explicit: route("", Low), Pin: Override{Phase: Judge}},
			want: "judge opus-5-5@low pin explicit",
		},
		{
			name: "a pin beats a rule",
			req:  Request{Task: "ultrathink", Scope: MainLoop, Pin: Override{Route: route("", Low)}},
			want: "escalate opus-5-5@low session pin",
		},
		{
			name:  "a rule, in any case",
			guess: Mechanical,
			req:   Request{Task: "UltraThink, then commit", Scope: MainLoop},
			want:  "escalate opus-5-5@max session declared",
		},
		{
			name: "a declaration beats a rule",
			req:  Request{Task: "ultrathink", Declared: Override{Phase: Write}},
			want: "write sonnet-5-5@medium declared declared",
		},
		{
			name:   "the user's entry is merged",
			policy: func(p *Policy) { p.Phases[Verify] = route("", Max) },
			guess:  Verify,
			want:   "verify sonnet-5-5@max default table",
		},
		{
			name:   "an entry may keep the session's",
			policy: func(p *Policy) { p.Phases[Verify] = route(SessionModel, SessionEffort) },
			guess:  Verify,
			want:   "verify opus-5-5@medium table table",
		},
		{
			name:   "the user's table beats escalation",
			policy: func(p *Policy) { p.Phases[Write] = route(haiku, Low) },
			guess:  Write,
			req:    Request{Failed: []Route{route(haiku, Low)}},
			want:   "write haiku-5-5@low table table",
		},
		{
			name: "the host's cap limits even a pin",
			req:  Request{Pin: Override{Route: route("", Max)}, EffortCap: High},
			want: "- opus-5-5@high session pin",
		},
		{
			name:   "a default gives way to a candidate",
			policy: func(p *Policy) { p.Candidates = []Route{route(opus, High), route(sonnet, Medium)} },
			guess:  Mechanical,
			want:   "mechanical sonnet-5-5@medium default default",
		},
		{
			name:   "as does the session, for a fresh task",
			policy: func(p *Policy) { p.Candidates = []Route{route(sonnet, High)} },
			want:   "- sonnet-5-5@high default default",
		},
	})
}

func TestModels(t *testing.T) {
	check(t, []decision{
		{
			name:  "no effort for a model that takes none",
			guess: Verify,
			req:   Request{Pin: Override{Route: route("claude-haiku-4-5", "")}},
			want:  "verify haiku-4-5 pin default",
		},
		{
			name:  "the nearest effort below",
			guess: Plan,
			req:   Request{Unrouted: route("claude-opus-4-5-20251101", Low)},
			want:  "plan opus-4-5-20251101@high session default",
		},
		{
			name:  "a model that is cooling down",
			guess: Mechanical,
			req:   Request{CoolingDown: []Model{haiku}},
			want:  "mechanical opus-5-5@low session default",
		},
		{
			name: "a model that the provider lacks",
			req:  Request{Pin: Override{Phase: Mechanical}, Allowed: []Model{sonnet}},
			want: "mechanical opus-5-5@low session pin",
		},
		{
			name:   "a window with no room for the turn",
			policy: smallSonnet,
			guess:  Implement,
			req:    Request{Scope: MainLoop, Cache: Cache{Tokens: 160_000}},
			want:   "implement opus-5-5@medium session default",
		},
		{
			name:   "a window with room",
			policy: smallSonnet,
			guess:  Implement,
			req:    Request{Scope: MainLoop, Cache: Cache{Tokens: 100_000}},
			want:   "implement sonnet-4-6@medium default default",
		},
		{
			name:  "never an older model of the session's family",
			guess: Judge,
			req:   Request{Scope: SubAgent, Agent: generalAgent, Unrouted: route("claude-opus-7-1", High)},
			want:  "judge opus-7-1@xhigh default default",
		},
		{
			name: "nor by a pinned phase",
			req:  Request{Pin: Override{Phase: Judge}, Unrouted: route("claude-opus-7-1", High)},
			want: "judge opus-7-1@xhigh pin pin",
		},
		{
			name: "unless it is pinned by name",
			req:  Request{Pin: Override{Route: route(opus, "")}, Unrouted: route("claude-opus-7-1", High)},
			want: "- opus-5-5@high pin session",
		},
		{
			name:  "nothing is guessed for an unknown model",
			guess: Mechanical,
			req:   Request{Scope: MainLoop, Unrouted: route("glm-5", High), Failed: []Route{route("glm-5", High)}},
			want:  "- glm-5@high session session",
		},
		{
			name: "nor for its agents",
			req:  Request{Scope: SubAgent, Agent: exploreAgent, Unrouted: route("glm-5", "")},
			want: "explore glm-5 session session",
		},
		{
			name: "but a pin holds there",
			req:  Request{Scope: MainLoop, Unrouted: route("glm-5", High), Pin: Override{Route: route("", Low)}},
			want: "- glm-5@low session pin",
		},
		{
			name: "as does a declaration",
			req:  Request{Task: "ultrathink", Scope: MainLoop, Unrouted: route("glm-5", "")},
			want: "escalate glm-5@max session declared",
		},
	})
}

func TestAMainLoop(t *testing.T) {
	check(t, []decision{
		{
			name:  "its model stays",
			guess: Mechanical,
			req:   Request{Scope: MainLoop},
			want:  "mechanical opus-5-5@low session default",
		},
		{
			name:   "unless the switch is on",
			policy: switchOn,
			guess:  Mechanical,
			req:    Request{Scope: MainLoop},
			want:   "mechanical haiku-5-5@low default default",
		},
		{
			name:   "a review stays on the strong model",
			policy: switchOn,
			guess:  Judge,
			req:    Request{Scope: MainLoop, Unrouted: route("claude-fable-5-2", Medium)},
			want:   "judge fable-5-2@high session default",
		},
		{
			name:  "a guess lifts plan to high",
			guess: Plan,
			req:   Request{Scope: MainLoop},
			want:  "plan opus-5-5@high session default",
		},
		{
			name:  "a guess does not lift reflect",
			guess: Reflect,
			req:   Request{Scope: MainLoop},
			want:  "reflect opus-5-5@medium session default",
		},
		{
			name:  "nor lower plan below the session",
			guess: Plan,
			req:   Request{Scope: MainLoop, Unrouted: route(opus, XHigh)},
			want:  "plan opus-5-5@xhigh session default",
		},
		{
			name:   "cost never lifts",
			policy: func(p *Policy) { p.Prefer = PreferCost },
			guess:  Plan,
			stakes: "an outage",
			req:    Request{Scope: MainLoop},
			want:   "plan opus-5-5@medium session default",
		},
		{
			name:   "quality lifts in full",
			policy: func(p *Policy) { p.Prefer = PreferQuality },
			guess:  Plan,
			req:    Request{Scope: MainLoop},
			want:   "plan opus-5-5@xhigh session default",
		},
		{
			name:  "assent starts a plan",
			guess: Continue,
			req:   Request{Scope: MainLoop, Previous: Plan},
			want:  "implement opus-5-5@medium session default",
		},
		{
			name:  "assent keeps other work",
			guess: Continue,
			req:   Request{Scope: MainLoop, Previous: Judge},
			want:  "judge opus-5-5@high default default",
		},
		{
			name:   "plan mode is the plan phase",
			policy: switchOn,
			guess:  Implement,
			req:    Request{Scope: MainLoop, Mode: Plan},
			want:   "plan opus-5-5@high session default",
		},
		{
			name: "a pin beats the mode",
			req:  Request{Scope: MainLoop, Mode: Plan, Pin: Override{Phase: Mechanical}},
			want: "mechanical opus-5-5@low session pin",
		},
		{
			name:  "a second opinion replaces the guess",
			guess: Mechanical,
			req:   Request{Scope: MainLoop, Opinion: Plan},
			want:  "plan opus-5-5@high session default",
		},
		{
			name:   "stakes lift to high, on the user's model",
			policy: switchOn,
			guess:  Implement,
			stakes: "an outage",
			req:    Request{Scope: MainLoop},
			want:   "implement opus-5-5@high session default",
		},
		{
			name:   "stakes need no phase",
			stakes: "an outage",
			req:    Request{Scope: MainLoop},
			want:   "- opus-5-5@high session default",
		},
		{
			name:   "stakes never lower the user's effort",
			guess:  Mechanical,
			stakes: "an outage",
			req:    Request{Scope: MainLoop, Unrouted: route(opus, XHigh)},
			want:   "mechanical opus-5-5@xhigh session default",
		},
	})
}

func TestSubAgents(t *testing.T) {
	check(t, []decision{
		{
			name:  "a built-in agent",
			guess: Plan,
			req:   Request{Scope: SubAgent, Agent: exploreAgent, Pin: Override{Phase: Escalate}},
			want:  "explore sonnet-5-5@medium default default",
		},
		{
			name:   "another goes by its prompt alone",
			guess:  Write,
			stakes: "an outage",
			req:    Request{Scope: SubAgent, Agent: generalAgent, Mode: Plan},
			want:   "write sonnet-5-5@medium default default",
		},
		{
			name:  "a custom agent is left alone",
			guess: Judge,
			req:   Request{Task: "ultrathink", Scope: SubAgent, Agent: Agent{Type: "Explore"}},
			want:  "- opus-5-5@medium session session",
		},
		{
			name:   "unless it is listed",
			policy: func(p *Policy) { p.Agents["linter"] = Mechanical },
			req:    Request{Scope: SubAgent, Agent: Agent{Type: "linter"}},
			want:   "mechanical haiku-5-5@low table table",
		},
		{
			name: "an agent declares effort only",
			req:  Request{Scope: SubAgent, Agent: exploreAgent, Declared: Override{Phase: Judge}},
			want: "explore sonnet-5-5@xhigh default declared",
		},
		{
			name: "a fork keeps its route",
			req: Request{
				Scope:    SubAgent,
				Agent:    Agent{Builtin: true, NeverRouted: true},
				Declared: Override{Phase: Judge},
			},
			want: "- opus-5-5@medium session session",
		},
	})
}

func TestWithinATask(t *testing.T) {
	check(t, []decision{
		{
			name:   "the first route stays",
			policy: switchOn,
			guess:  Plan,
			req:    Request{Scope: MainLoop, Held: rote(SourceLearned)},
			want:   "mechanical haiku-5-5@low default learned",
		},
		{
			name:   "a declaration takes effect",
			policy: switchOn,
			req:    Request{Scope: MainLoop, Held: rote(SourceDefault), Declared: Override{Phase: Plan}},
			want:   "plan haiku-5-5@xhigh default declared",
		},
		{
			name:   "a pin that is cleared ends",
			policy: switchOn,
			req:    Request{Scope: MainLoop, Held: rote(SourcePin)},
			want:   "mechanical haiku-5-5@medium default session",
		},
		{
			name:   "the user changes the session's model",
			policy: switchOn,
			req:    Request{Scope: MainLoop, Held: rote(SourceDefault), Unrouted: route(sonnet, High)},
			want:   "mechanical sonnet-5-5@high session session",
		},
		{
			name:   "the context outgrows the window",
			policy: switchOn,
			req:    Request{Scope: MainLoop, Held: rote(SourceDefault), Cache: Cache{Tokens: 990_000}},
			want:   "mechanical opus-5-5@low session default",
		},
		{
			name:   "the API refuses the model",
			policy: switchOn,
			req:    Request{Scope: MainLoop, Held: rote(SourceDefault), Refused: true},
			want:   "mechanical opus-5-5@low session default",
		},
		{
			name: "a running agent keeps its model",
			req:  Request{Scope: SubAgent, Agent: generalAgent, Held: rote(SourceDefault), Off: true},
			want: "- haiku-5-5@medium default off",
		},
	})
}

func TestThePromptCache(t *testing.T) {
	check(t, []decision{
		{
			name:  "effort is free where the cache is kept",
			guess: Mechanical,
			req:   Request{Scope: MainLoop, Cache: warm(80_000, route(opus, Max))},
			want:  "mechanical opus-5-5@low session default",
		},
		{
			name:  "never below the user's where coming back would lose it",
			guess: Mechanical,
			req:   Request{Scope: MainLoop, Unrouted: route(oldOpus, Medium)},
			want:  "mechanical opus-4-6@medium session session",
		},
		{
			name:  "nor on a provider that loses it",
			guess: Mechanical,
			req:   Request{Scope: MainLoop, Cache: Cache{EffortBreaksCache: true}},
			want:  "mechanical opus-5-5@medium session session",
		},
		{
			name:  "the way back down is never held up",
			guess: Mechanical,
			req: Request{
				Scope:    MainLoop,
				Unrouted: route(oldOpus, Medium),
				Cache:    warm(120_000, route(oldOpus, Max)),
			},
			want: "mechanical opus-4-6@medium session session",
		},
		{
			name:  "nor the way back up",
			guess: Implement,
			req: Request{
				Scope:    MainLoop,
				Unrouted: route(oldOpus, Medium),
				Cache:    warm(120_000, route(oldOpus, Low)),
			},
			want: "implement opus-4-6@medium session default",
		},
		{
			name:  "a lift must pay",
			guess: Plan,
			req: Request{
				Scope:    MainLoop,
				Unrouted: route(oldOpus, Medium),
				Cache:    warm(80_000, route(oldOpus, Medium)),
			},
			want: "plan opus-4-6@medium session session",
		},
		{
			name: "a pin need not",
			req: Request{
				Scope:    MainLoop,
				Unrouted: route(oldOpus, Medium),
				Pin:      Override{Route: route("", Low)},
				Cache:    warm(80_000, route(oldOpus, Medium)),
			},
			want: "- opus-4-6@low session pin",
		},
		{
			name:   "a rote step does not pay for a new model",
			policy: switchOn,
			guess:  Mechanical,
			req:    Request{Scope: MainLoop, Cache: warm(150_000, route(opus, Low))},
			want:   "mechanical opus-5-5@low session default",
		},
		{
			name:   "not even just after the last turn",
			policy: switchOn,
			guess:  Mechanical,
			req:    Request{Scope: MainLoop, Cache: Cache{Tokens: 150_000, Route: route(opus, Medium)}},
			want:   "mechanical opus-5-5@low session default",
		},
		{
			name:   "unless the cache has expired",
			policy: switchOn,
			guess:  Mechanical,
			req:    Request{Scope: MainLoop, Cache: Cache{Tokens: 150_000, Route: route(opus, Low), Age: time.Hour}},
			want:   "mechanical haiku-5-5@low default default",
		},
		{
			name:   "nor does it leave a cheap model that has the cache",
			policy: switchOn,
			guess:  Mechanical,
			req:    Request{Scope: MainLoop, Cache: warm(150_000, route(sonnet, Medium))},
			want:   "mechanical sonnet-5-5@low default default",
		},
		{
			name:   "harder work does not stay on a weaker model",
			policy: switchOn,
			guess:  Implement,
			req:    Request{Scope: MainLoop, Cache: warm(150_000, route(haiku, Low))},
			want:   "implement sonnet-5-5@medium default default",
		},
		{
			name:   "debugging goes back to the user's model at any price",
			policy: switchOn,
			guess:  Reflect,
			req:    Request{Scope: MainLoop, Cache: warm(800_000, route(sonnet, Medium))},
			want:   "reflect opus-5-5@medium session default",
		},
	})
}

func TestBrakes(t *testing.T) {
	check(t, []decision{
		{
			name:  "a limit that will last changes nothing",
			guess: Plan,
			req:   Request{Scope: MainLoop, Limits: []UsageLimit{fiveHours(0.5, time.Hour)}},
			want:  "plan opus-5-5@high session default",
		},
		{
			name:  "one on course to run out stops lifts",
			guess: Plan,
			req:   Request{Scope: MainLoop, Limits: []UsageLimit{fiveHours(0.5, 4*time.Hour)}},
			want:  "plan opus-5-5@medium session default",
		},
		{
			name:   "as does one that is nearly used",
			guess:  Plan,
			stakes: "an outage",
			req:    Request{Scope: MainLoop, Limits: []UsageLimit{{Used: 0.9}}},
			want:   "plan opus-5-5@medium session default",
		},
		{
			name:  "routine work stays at first",
			guess: Implement,
			req:   Request{Scope: MainLoop, Limits: []UsageLimit{fiveHours(0.5, 4*time.Hour)}},
			want:  "implement opus-5-5@medium session default",
		},
		{
			name:  "and then steps down",
			guess: Implement,
			req:   Request{Scope: MainLoop, Limits: []UsageLimit{fiveHours(0.9, 2*time.Hour)}},
			want:  "implement opus-5-5@low session default",
		},
		{
			name:  "debugging does not",
			guess: Reflect,
			req:   Request{Scope: MainLoop, Limits: []UsageLimit{fiveHours(0.9, 2*time.Hour)}},
			want:  "reflect opus-5-5@medium session default",
		},
		{
			name:  "a pin still wins",
			guess: Implement,
			req: Request{
				Scope:  MainLoop,
				Limits: []UsageLimit{fiveHours(0.9, 2*time.Hour)},
				Pin:    Override{Route: route("", Max)},
			},
			want: "implement opus-5-5@max session pin",
		},
		{
			name:  "a spent allowance stops escalation",
			guess: Implement,
			req:   Request{Scope: MainLoop, AllowanceSpent: true, Failed: []Route{route(opus, Medium)}},
			want:  "implement opus-5-5@medium session learned",
		},
		{
			name:  "and an agent's costlier model",
			guess: Judge,
			req: Request{
				Scope:          SubAgent,
				Agent:          generalAgent,
				Unrouted:       route(sonnet, Medium),
				AllowanceSpent: true,
			},
			want: "judge sonnet-5-5@medium session default",
		},
		{
			name: "but no declaration",
			req:  Request{Task: "ultrathink", Scope: MainLoop, AllowanceSpent: true},
			want: "escalate opus-5-5@max session declared",
		},
	})
}

func TestAPinnedModelWaitsForTheSwitch(t *testing.T) {
	d := decide(t, testpolicy.New(), nil, Request{Scope: MainLoop, Pin: Override{Route: route(haiku, "")}})
	testenv.Equal(t, "model", d.Model, opus)
	testenv.Equal(t, "waiting", d.Waiting, haiku)
}

func TestOnlyATaskUnderWayHasTheHeldLevel(t *testing.T) {
	isHeld := func(r Rung) bool { return r.Source == SourceHeld }
	if d := decide(t, testpolicy.New(), nil, Request{}); slices.ContainsFunc(d.Ladder, isHeld) {
		t.Errorf("a new task has the ladder %+v", d.Ladder)
	}
	held := rote(SourceLearned)
	d := decide(t, testpolicy.New(), nil, Request{Scope: MainLoop, Held: held})
	testenv.Equal(t, "reason", d.Reason(), "holds until the task ends")
	testenv.Equal(t, "chance", d.Chance, held.Chance)
}

func TestAChangeThatIsHeldShowsItsArithmetic(t *testing.T) {
	last := route(oldOpus, High)
	req := Request{Scope: MainLoop, Unrouted: last, Cache: warm(80_000, last)}
	d := decide(t, testpolicy.New(), guesser(Mechanical), req)
	// 80,000 tokens written at $6.25 a million instead of read at $0.50.
	want := regexp.MustCompile(`rewrite \$0.46 \+ return \$0.46 .* held`)
	if len(d.Switches) != 1 || !want.MatchString(d.Switches[0].String()) {
		t.Errorf("switches %v, want one that matches %s", d.Switches, want)
	}
}

func TestASecondOpinionMattersOnlyIfItCouldChangeTheRoute(t *testing.T) {
	tests := []struct {
		name   string
		rivals []Phase
		pin    Effort
		want   bool
	}{
		{name: "a sure guess"},
		{name: "a rival on the same route", rivals: []Phase{Write}},
		{name: "a rival on another", rivals: []Phase{Write, Plan}, want: true},
		{name: "under a pin", rivals: []Phase{Plan}, pin: Low},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			policy := testpolicy.New()
			req := Request{Scope: MainLoop, Pin: Override{Route: route("", tt.pin)}}
			d := decide(t, policy, fixedGuess{Phase: Implement, Rivals: tt.rivals}, req)
			testenv.Equal(t, "guesser", d.GuessedBy, ByLocalModel)
			testenv.Equal(t, "it matters", OpinionMatters(policy, req, d), tt.want)

			req.Opinion = Write
			d = decide(t, policy, fixedGuess{Phase: Implement, Rivals: tt.rivals}, req)
			testenv.Equal(t, "guesser after asking", d.GuessedBy, BySecondOpinion)
			testenv.Equal(t, "it matters after asking", OpinionMatters(policy, req, d), false)
		})
	}
}

func TestABrokenBankLeavesPinsAndEscalation(t *testing.T) {
	tests := []struct {
		name string
		req  Request
		want Route
	}{
		{name: "an agent", req: Request{Scope: SubAgent, Agent: exploreAgent}, want: route(opus, Medium)},
		{name: "a pin", req: Request{Scope: MainLoop, Pin: Override{Route: route("", Low)}}, want: route(opus, Low)},
		{name: "a failure", req: Request{Scope: MainLoop, Failed: []Route{route(opus, Medium)}}, want: route(opus, High)},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			d, err := Decide(t.Context(), testpolicy.New(), brokenBank{}, tt.req)
			if err == nil {
				t.Error("the fault was not reported")
			}
			testenv.Equal(t, "route", d.Route, tt.want)
		})
	}
}
