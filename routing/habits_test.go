package routing_test

import (
	"encoding/json"
	"testing"
	"time"

	"example.com/router/internal/testenv"
	"example.com/router/internal/testenv/testpolicy"
	. "example.com/router/routing" //nolint:revive // the tables would be unreadable otherwise
)

// habitsOf observes twenty sessions of twenty turns, which go round some phases.
func habitsOf(requests int, pause time.Duration, phases ...Phase) Habits {
	var h Habits
	var previous Phase
	for i := range 400 {
		phase := phases[i%len(phases)]
		h.Observe(Turn{
			First:    i%20 == 0,
			Previous: previous,
			Phase:    phase,
			Pause:    pause,
			Duration: time.Duration(requests) * 10 * time.Second,
			Requests: requests,
			Output:   int64(300 * requests),
			Growth:   int64(1000 * requests),
		})
		previous = phase
	}
	return h
}

func TestASwitchIsPricedOverTheRestOfTheSession(t *testing.T) {
	const brief = 20 * time.Second
	alternating := habitsOf(8, brief, Implement, Reflect)
	onOpus := warm(100_000, route(opus, Medium))
	expired := onOpus
	expired.Age = 10 * time.Minute
	bothWarm := onOpus
	bothWarm.TTL = time.Hour
	onlyOpusWarm := bothWarm
	bothWarm.Others = []ModelCache{{Model: sonnet, Tokens: 98_000, Age: 5 * time.Minute}}

	tests := []struct {
		name   string
		habits Habits
		cache  Cache
		want   Model
	}{
		{name: "a long run of such work follows", habits: habitsOf(8, brief, Implement), cache: onOpus, want: sonnet},
		{name: "debugging follows", habits: alternating, cache: onOpus, want: opus},
		{name: "even after an expiry", habits: alternating, cache: expired, want: opus},
		{
			name:   "unless pauses free the way back",
			habits: habitsOf(8, time.Hour, Implement, Reflect),
			cache:  expired,
			want:   sonnet,
		},
		{
			name:   "one large turn pays by itself",
			habits: habitsOf(100, brief, Implement, Reflect),
			cache:  onOpus,
			want:   sonnet,
		},
		{
			name:   "the other model is cold",
			habits: habitsOf(8, brief, Implement, Write, Reflect),
			cache:  onlyOpusWarm,
			want:   opus,
		},
		{
			name:   "it has a cache of its own",
			habits: habitsOf(8, brief, Implement, Write, Reflect),
			cache:  bothWarm,
			want:   sonnet,
		},
		{name: "at the start, with no habits", want: sonnet},
		{name: "after a compaction", cache: Cache{Tokens: 40_000}, want: sonnet},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			policy := testpolicy.New()
			policy.MainModelSwitch = true
			d := decide(t, policy, guesser(Implement), Request{Scope: MainLoop, Habits: tt.habits, Cache: tt.cache})
			if d.Model != tt.want || len(d.Switches) != 1 {
				t.Errorf("got %s, want %s: %v", d.Model, tt.want, d.Switches)
			}
		})
	}
}

func TestACacheIsRefreshedOnlyWhileThatPays(t *testing.T) {
	const short = 5 * time.Minute
	tests := []struct {
		name   string
		habits Habits
		ttl    time.Duration
		want   int
	}{
		{name: "pauses are short", habits: habitsOf(8, time.Minute, Implement), ttl: short, want: 0},
		{name: "pauses just pass the lifetime", habits: habitsOf(8, 9*time.Minute, Implement), ttl: short, want: 2},
		{name: "pauses last all night", habits: habitsOf(8, 12*time.Hour, Implement), ttl: short, want: 0},
		{name: "the cap", habits: habitsOf(8, 59*time.Minute, Implement), ttl: short, want: MaxRefreshes},
		{name: "an hour's cache", habits: habitsOf(8, 170*time.Minute, Implement), ttl: time.Hour, want: 2},
		{name: "no cache"},
	}
	spec := testpolicy.New().Catalog.Specs[opus]
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			testenv.Equal(t, "refreshes", tt.habits.RefreshesAfter(Implement, spec, tt.ttl), tt.want)
		})
	}
	if got := (Habits{}).RefreshesAfter(Implement, spec, short); got == 0 {
		t.Error("with nothing known of the user, no refresh is made")
	}
}

func TestNoRefreshFollowsThePhaseThatEndsSessions(t *testing.T) {
	var h Habits
	for range 200 {
		h.Observe(Turn{First: true, Phase: Implement})
		h.Observe(Turn{Previous: Implement, Phase: Mechanical, Pause: 9 * time.Minute})
	}
	spec := testpolicy.New().Catalog.Specs[opus]
	testenv.Equal(t, "after implementing", h.RefreshesAfter(Implement, spec, 5*time.Minute) > 0, true)
	testenv.Equal(t, "after the commit", h.RefreshesAfter(Mechanical, spec, 5*time.Minute), 0)
}

func TestHabitsSurviveJSON(t *testing.T) {
	want := habitsOf(8, 7*time.Minute, Implement, "", Plan)
	data, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	var got Habits
	if err := json.Unmarshal(data, &got); err != nil {
		t.Fatal(err)
	}
	testenv.Equal(t, "habits", got, want)
}

func TestALimitRunsOutAtItsPace(t *testing.T) {
	tests := []struct {
		name    string
		limit   UsageLimit
		lasts   time.Duration
		runsOut bool
	}{
		{name: "half in the first hour", limit: fiveHours(0.5, 4*time.Hour), lasts: time.Hour, runsOut: true},
		{name: "half in four hours", limit: fiveHours(0.5, time.Hour)},
		{name: "used up", limit: fiveHours(1.1, time.Hour), runsOut: true},
		{name: "unused", limit: fiveHours(0, time.Hour)},
		{name: "no known reset", limit: UsageLimit{Used: 0.9}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			lasts, runsOut := tt.limit.RunsOutIn()
			testenv.Equal(t, "lasts", lasts, tt.lasts)
			testenv.Equal(t, "runs out", runsOut, tt.runsOut)
		})
	}
}

func BenchmarkDecide(b *testing.B) {
	for name, switches := range map[string]bool{"effort": false, "model": true} {
		b.Run(name, func(b *testing.B) {
			policy := testpolicy.New()
			policy.MainModelSwitch = switches
			req := Request{
				Scope:  MainLoop,
				Habits: habitsOf(8, time.Minute, Implement, Write, Reflect),
				Cache:  warm(100_000, route(opus, Medium)),
			}
			for b.Loop() {
				decide(b, policy, guesser(Implement), req)
			}
		})
	}
}
