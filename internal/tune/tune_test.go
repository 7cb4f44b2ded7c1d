package tune_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/router/internal/config"
	"example.com/router/internal/testenv"
	"example.com/router/internal/testenv/corpus"
	"example.com/router/internal/testenv/testpolicy"
	"example.com/router/internal/tune"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

const here = "/src/shop"

var (
	monday = time.Date(2026, 3, 2, 9, 0, 0, 0, time.UTC)
	opus   = routing.Route{Model: "claude-opus-5-5", Effort: routing.Medium}
	sonnet = routing.Route{Model: "claude-sonnet-5-5", Effort: routing.Medium}
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func tunerOf(t testing.TB, tasks ...corpus.Billed) tune.Tuner {
	t.Helper()
	c := config.Default(testpolicy.New())
	bank, err := reasoningbank.Open(t.Context(), t.TempDir(), reasoningbank.Options{Catalog: c.Catalog})
	must(t, err)
	t.Cleanup(func() { bank.Close() })
	must(t, corpus.Store(t.Context(), bank, tasks))
	agent := func(name string) (routing.Agent, routing.Route) {
		return routing.Agent{Type: name, Builtin: true}, routing.Route{}
	}
	return tune.Tuner{Bank: bank, Config: c, Saved: opus, Agent: agent}
}

func run(t testing.TB, tuner tune.Tuner, req tune.Request) tune.Result {
	t.Helper()
	result, err := tuner.Run(t.Context(), req)
	must(t, err)
	return result
}

func option(t testing.TB, r tune.Result, name string) tune.Option {
	t.Helper()
	o, ok := r.Option(name)
	if !ok {
		t.Fatalf("there is no option %s", name)
	}
	return o
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if math.Abs(got-want) > 1e-3 {
		t.Errorf("%s: got %.4f, want %.4f", what, got, want)
	}
}

// history returns sessions of ten turns that overlap in time.
func history(sessions int, route routing.Route) []corpus.Billed {
	work := corpus.New(1)
	var all []corpus.Billed
	for i := range sessions {
		all = append(all, work.Session(here, route, monday.Add(time.Duration(i)*20*time.Minute), 10)...)
	}
	return all
}

// turnAt returns a turn of one request, so many minutes into a session.
func turnAt(minute int, task string, tokens routing.Tokens) corpus.Billed {
	at := monday.Add(time.Duration(minute) * time.Minute)
	return corpus.Billed{
		Trajectory: trajectories.Trajectory{
			ID: fmt.Sprint(minute), Kind: trajectories.KindTurn, Project: here, Session: "s", Task: task, Time: at, Route: opus,
		},
		Requests: []trajectories.Request{{ID: uint64(minute), Time: at, Route: opus, Usage: routing.Usage{Tokens: tokens}}},
	}
}

// On Opus 5.5, 100,000 tokens cost $0.02 to read, and $0.50 to write, or $0.80 for an hour.
func TestTheCacheAcrossOnePause(t *testing.T) {
	const task = "add a discount field to the cart"
	cold := routing.Tokens{CacheWrite: 100_000}
	tuner := tunerOf(t, turnAt(0, task, cold), turnAt(8, task, cold))
	r := run(t, tuner, tune.Request{})
	near(t, "the baseline", r.Baseline.Cost, 1)
	near(t, "an hour's cache", option(t, r, "hourCache").Cost, 0.82)

	// The last refreshes are made in vain, and are paid for too.
	warm := option(t, r, "keepWarm")
	if warm.Refreshes < 2 || warm.Refreshes > 1+routing.MaxRefreshes {
		t.Errorf("got %d refreshes, want one in the pause and some at the end", warm.Refreshes)
	}
	near(t, "keepWarm", warm.Cost, 0.52+0.02*float64(warm.Refreshes))

	// Sonnet writes them for $0.25, and reads them for $0.01.
	near(t, "switch", option(t, r, "switch").Cost, 0.5)
	near(t, "both, in hindsight", r.Hindsight[1].MainCost, 0.27)

	hour := run(t, tuner, tune.Request{Cache: time.Hour})
	near(t, "the baseline with an hour's cache", hour.Baseline.Cost, 0.82)
	if _, offered := hour.Option("hourCache"); offered {
		t.Error("an hour's cache is offered to someone who has it")
	}
}

func TestOptionsOnAHistory(t *testing.T) {
	tuner := tunerOf(t, history(12, opus)...)
	r := run(t, tuner, tune.Request{Turns: true})
	m, err := tuner.Bank.Metrics(t.Context(), "", time.Time{})
	must(t, err)
	near(t, "the recorded bill", r.AsRun.Recorded, m.Cost.USD())
	near(t, "the sessions as they ran", r.AsRun.Replayed, m.Cost.USD())
	near(t, "the baseline, which is how they ran", r.Baseline.Cost, m.Cost.USD())
	near(t, "its main loop", r.Baseline.MainCost, m.Kinds[trajectories.KindTurn].Cost.USD())

	for _, o := range r.Options {
		near(t, o.Name+"'s change", o.Change, o.Cost/r.Baseline.Cost-1)
		if o.MoreSteps < o.Change || len(o.Turns) != 120 {
			t.Errorf("%s: %d turns, %v with more steps and %v without", o.Name, len(o.Turns), o.MoreSteps, o.Change)
		}
		switches := strings.Contains(o.Name, "switch")
		if (o.Moved > 0) != switches {
			t.Errorf("%s moves %d turns to another model", o.Name, o.Moved)
		}
		for _, turn := range o.Turns {
			demanding := slices.Contains([]routing.Phase{routing.Plan, routing.Reflect, routing.Judge}, turn.Phase)
			if demanding && turn.Model != opus.Model {
				t.Errorf("%s sends a %s turn to %s", o.Name, turn.Phase, turn.Model)
			}
		}
	}
	for _, bound := range r.Hindsight {
		if o := option(t, r, bound.Name); bound.MainCost > o.MainCost || o.MainChange > 0 {
			t.Errorf("%s costs $%.2f (%+.2f), and $%.2f at best", o.Name, o.MainCost, o.MainChange, bound.MainCost)
		}
	}
}

func TestADecisionUsesOnlyWhatCameBefore(t *testing.T) {
	all := history(12, opus)
	cut := monday.Add(2 * time.Hour)
	early := slices.DeleteFunc(slices.Clone(all), func(b corpus.Billed) bool { return b.Time.After(cut) })
	for i := range all {
		if all[i].Time.After(cut) { // a future that would teach the router much
			all[i].Phase = routing.Plan
			all[i].Verdict = trajectories.Verdict{
				Outcome: trajectories.Failure, By: trajectories.ByEvidence, Sign: trajectories.SignChecks,
			}
		}
	}
	req := tune.Request{Turns: true}
	whole := run(t, tunerOf(t, all...), req)
	for _, o := range run(t, tunerOf(t, early...), req).Options {
		testenv.Equal(t, o.Name, option(t, whole, o.Name).Turns[:len(o.Turns)], o.Turns)
	}
}

func TestTheBaselineIsTheUsersOwn(t *testing.T) {
	older := routing.Route{Model: "claude-opus-4-6"}
	high := routing.Route{Model: opus.Model, Effort: routing.High}
	tests := map[string]struct{ ran, saved, asked, want routing.Route }{
		"what is saved":                     {ran: opus, saved: sonnet, want: sonnet},
		"what ran, if nothing is saved":     {ran: sonnet, saved: opus, want: sonnet},
		"but not the default of an old day": {ran: older, saved: opus, want: opus},
		"a flag sets its part":              {ran: opus, saved: opus, asked: routing.Route{Effort: routing.High}, want: high},
		"an alias":                          {ran: opus, saved: opus, asked: routing.Route{Model: "sonnet"}, want: sonnet},
	}
	for name, test := range tests {
		t.Run(name, func(t *testing.T) {
			tuner := tunerOf(t, history(1, test.ran)...)
			tuner.Saved = test.saved
			testenv.Equal(t, "baseline", run(t, tuner, tune.Request{Route: test.asked}).Baseline.Route, test.want)
		})
	}
}

func TestNoSavingIsClaimedOnAModelWithNoPrice(t *testing.T) {
	_, err := tunerOf(t, history(1, routing.Route{Model: "glm-5"})...).Run(t.Context(), tune.Request{})
	if !errors.Is(err, tune.ErrUnpriced) {
		t.Errorf("got %v, want %v", err, tune.ErrUnpriced)
	}
}

func TestRehearsalsMeasureHowMuchWorkAModelNeeds(t *testing.T) {
	tuner := tunerOf(t, history(4, opus)...)
	before := option(t, run(t, tuner, tune.Request{}), "switch")
	catalog := tuner.Config.Catalog
	for i := range 3 {
		for route, work := range map[routing.Route]float64{opus: 1, sonnet: 1.5} {
			_, err := tuner.Bank.Record(t.Context(), trajectories.Trajectory{
				Kind:    trajectories.KindRehearsal,
				Project: here,
				Task:    fmt.Sprint("commit ", i),
				Route:   route,
				Cost:    work * catalog.TypicalCost(route, 0),
				Verdict: trajectories.Stated(trajectories.Success, ""),
			})
			must(t, err)
		}
	}
	r := run(t, tuner, tune.Request{})
	if len(r.Measured) != 1 {
		t.Fatalf("got %+v, want one ratio", r.Measured)
	}
	near(t, "the ratio", r.Measured[0].Steps, 1.5)
	if after := option(t, r, "switch"); after.Change <= before.MoreSteps {
		t.Errorf("switch is %v at 50%% more work, and was %v at 30%% more", after.Change, before.MoreSteps)
	}
}

func TestTheLineIsKeptUntilItFallsBehind(t *testing.T) {
	tuner := tunerOf(t)
	line := func() string {
		line, err := tuner.Line(t.Context())
		must(t, err)
		return line
	}
	testenv.Equal(t, "with no sessions", line(), "")
	all := history(8, opus)
	for _, part := range []struct {
		tasks []corpus.Billed
		want  string
	}{
		{tasks: slices.DeleteFunc(slices.Clone(all), func(b corpus.Billed) bool { return b.Session != all[0].Session }),
			want: "On your last 10 turns"},
		{tasks: all, want: "On your last 80 turns"},
	} {
		must(t, corpus.Store(t.Context(), tuner.Bank, part.tasks))
		if got := line(); !strings.HasPrefix(got, part.want) {
			t.Errorf("got %q, want it to begin with %q", got, part.want)
		}
	}
	want := line()
	tuner.Agent = nil // a replay would need it
	testenv.Equal(t, "the kept line", line(), want)
}

func TestPrepareSparesTheReportOfALargeBankItsReplay(t *testing.T) {
	tuner := tunerOf(t, history(2, opus)...)
	kept := func() bool {
		must(t, tuner.Prepare(t.Context()))
		names, err := tuner.Bank.CursorNames(t.Context(), "tune")
		must(t, err)
		return len(names) > 0
	}
	testenv.Equal(t, "an answer is kept in a small bank", kept(), false)

	edit := trajectories.Trajectory{Kind: trajectories.KindEdit, Project: here, Task: "an edit", Time: monday}
	_, err := tuner.Bank.Record(t.Context(), slices.Repeat([]trajectories.Trajectory{edit}, 1000)...)
	must(t, err)
	testenv.Equal(t, "an answer is kept in a large bank", kept(), true)
}
