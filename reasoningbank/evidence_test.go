package reasoningbank_test

import (
	"context"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/testenv/testpolicy"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A learner is the real decision over a real bank.
type learner struct {
	*testing.T
	dir    string
	bank   *reasoningbank.Bank
	policy routing.Policy
}

func newLearner(t *testing.T) *learner {
	l := &learner{T: t, dir: t.TempDir(), policy: testpolicy.New()}
	l.reopen()
	t.Cleanup(func() { l.bank.Close() })
	return l
}

func (l *learner) reopen() {
	if l.bank != nil {
		l.bank.Close()
	}
	var err error
	if l.bank, err = reasoningbank.Open(l.Context(), l.dir, reasoningbank.Options{}); err != nil {
		l.Fatal(err)
	}
}

func (l *learner) route(spec string) routing.Route {
	r, err := l.policy.ParseRoute(spec)
	if err != nil {
		l.Fatal(err)
	}
	r.Model = l.policy.Resolve(r.Model)
	return r
}

// attempt returns an attempt at implementing something.
func (l *learner) attempt(task, route string, o trajectories.Outcome) trajectories.Trajectory {
	return trajectories.Trajectory{
		Kind:        trajectories.KindTurn,
		Task:        task,
		Project:     "p",
		Route:       l.route(route),
		Phase:       routing.Implement,
		PhaseSource: trajectories.PhaseRecorded,
		Verdict:     trajectories.Verdict{Outcome: o},
	}
}

func (l *learner) record(ts ...trajectories.Trajectory) {
	if _, err := l.bank.Record(l.Context(), ts...); err != nil {
		l.Fatal(err)
	}
}

// repeat records n attempts at one task.
func (l *learner) repeat(n int, task, route string, o trajectories.Outcome) {
	l.record(slices.Repeat([]trajectories.Trajectory{l.attempt(task, route, o)}, n)...)
}

// listPrice returns the cost of a typical task on a route, over that on the table's route.
func (l *learner) listPrice(route routing.Route) float64 {
	return l.policy.Catalog.TypicalCost(route, 0) / l.policy.Catalog.TypicalCost(l.route(tableRoute), 0)
}

// many records n attempts at tasks that have nothing in common.
func (l *learner) many(n int, route string, o trajectories.Outcome, change ...func(*trajectories.Trajectory)) {
	ts := make([]trajectories.Trajectory, n)
	for i := range ts {
		ts[i] = l.attempt(gibberish(fmt.Sprint(route, o, i)), route, o)
		for _, f := range change {
			f(&ts[i])
		}
	}
	l.record(ts...)
}

func gibberish(seed string) string {
	var key [32]byte
	copy(key[:], seed[max(0, len(seed)-len(key)):])
	random, text := rand.New(rand.NewChaCha8(key)), make([]byte, 48)
	for i := range text {
		text[i] = byte('a' + random.IntN(26))
		if i%8 == 7 {
			text[i] = ' '
		}
	}
	return string(text)
}

// decide routes a task as an agent's whose phase is known to be implement.
func (l *learner) decide(req routing.Request) routing.Decision {
	req.Project = "p"
	d, err := routing.Decide(l.Context(), l.policy, implementing{l.bank}, req)
	if err != nil {
		l.Fatal(err)
	}
	return d
}

func (l *learner) candidate(task, route string) routing.Candidate {
	candidates := l.decide(routing.Request{Task: task}).Candidates
	at := slices.IndexFunc(candidates, func(c routing.Candidate) bool { return c.Route == l.route(route) })
	return candidates[at]
}

// implementing takes every task for one of implementing, to keep the guessing of
// phases out of these tests.
type implementing struct{ bank *reasoningbank.Bank }

func (i implementing) Suggest(ctx context.Context, q routing.Query) (routing.Suggestion, error) {
	q.Phase = routing.Implement
	s, err := i.bank.Suggest(ctx, q)
	s.Guess = routing.Guess{Phase: routing.Implement, Confidence: 1}
	return s, err
}

const (
	retryTask       = "add retry with backoff to the payment webhook handler"
	retryParaphrase = "implement retries and backoff in the webhook handler for payments"
	unrelatedTask   = "add a dark theme toggle to the settings page"
	tableRoute      = "sonnet@medium"
	won, lost       = trajectories.Success, trajectories.Failure
)

func TestTwentyOutcomesMoveOnlyAParaphrase(t *testing.T) {
	type outcomes = map[string]trajectories.Outcome
	for name, c := range map[string]struct {
		seen outcomes
		want string // empty for any costlier route
	}{
		"the default fails":         {outcomes{tableRoute: lost}, ""},
		"a cheaper route succeeds":  {outcomes{"haiku@low": won}, "haiku@low"},
		"a costlier route succeeds": {outcomes{"opus@high": won}, "opus@high"},
		"no effort is recorded":     {outcomes{"haiku": won}, "haiku@medium"},
		"the costliest succeeds":    {outcomes{"opus@max": won}, "opus@max"},
		"only a costlier one works": {outcomes{tableRoute: lost, "opus@xhigh": won}, "opus@xhigh"},
		"only a cheaper one works":  {outcomes{tableRoute: lost, "haiku@medium": won}, "haiku@medium"},
		"a cheaper one works too":   {outcomes{tableRoute: won, "haiku@low": won}, "haiku@low"},
		"the cheapest one does not": {outcomes{"haiku@low": lost, "opus@high": won}, "opus@high"},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLearner(t)
			for _, route := range slices.Sorted(maps.Keys(c.seen)) {
				l.repeat(20/len(c.seen), retryTask, route, c.seen[route])
			}
			l.reopen()

			d := l.decide(routing.Request{Task: retryParaphrase})
			right := l.listPrice(d.Route) > 1
			if c.want != "" {
				right = d.Route == l.route(c.want)
			}
			if d.Source.Model != routing.SourceLearned || d.Source.Trial || !right {
				t.Errorf("the paraphrase goes to %s: %s", d.Route, d.Reason())
			}
			d = l.decide(routing.Request{Task: unrelatedTask})
			if d.Route != l.route(tableRoute) || d.Source.Model != routing.SourceDefault {
				t.Errorf("an unrelated task goes to %s: %s", d.Route, d.Reason())
			}
			if pin := l.route("sonnet@low"); l.decide(routing.Request{Task: retryParaphrase, Explicit: pin}).Route != pin {
				t.Error("a pin was not obeyed")
			}
		})
	}
}

func TestLaterOutcomesOnATaskOutweighEarlierOnes(t *testing.T) {
	l := newLearner(t)
	for _, o := range []trajectories.Outcome{won, lost} {
		l.repeat(40, retryTask, "haiku@low", o)
	}
	if c := l.candidate(retryTask, "haiku@low"); c.Success > 0.3 {
		t.Errorf("success is still %.2f", c.Success)
	}
}

func TestASuggestionShowsAndLosesToAnExplicitModel(t *testing.T) {
	l := newLearner(t)
	l.policy.Explore = false
	l.many(100, "haiku@low", won)
	d := l.decide(routing.Request{
		Task: unrelatedTask, Scope: routing.SubAgent, Agent: routing.Agent{Type: "general-purpose", Builtin: true},
		Explicit: routing.Route{Model: models.Opus},
	})
	at := slices.IndexFunc(d.Ladder, func(r routing.Rung) bool { return r.Source == routing.SourceLearned })
	rung := d.Ladder[at]
	lostAsHaiku := rung.Model == testpolicy.Haiku && strings.Contains(rung.Reason, "lost to explicit")
	if d.Model != testpolicy.Opus || !lostAsHaiku {
		t.Errorf("decided %s; the learned level offered %s: %s", d.Route, rung.Route, rung.Reason)
	}
}

func TestWhatNeverSupportsADowngrade(t *testing.T) {
	for name, history := range map[string]func(*learner){
		"silence": func(l *learner) { l.many(200, "haiku@low", trajectories.Unknown) },
		"successes on the default amid silence": func(l *learner) {
			l.many(20, tableRoute, won)
			l.many(180, tableRoute, trajectories.Unknown)
		},
		"commits": func(l *learner) {
			l.many(200, "haiku@low", won, func(t *trajectories.Trajectory) { t.Kind = trajectories.KindCommit })
		},
		"another phase": func(l *learner) {
			l.many(200, "haiku@low", won, func(t *trajectories.Trajectory) { t.Phase = routing.Mechanical })
		},
		"repeats of another task": func(l *learner) {
			l.repeat(200, retryTask, "haiku@low", won)
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLearner(t)
			history(l)
			for i := range 50 {
				d := l.decide(routing.Request{Task: gibberish(fmt.Sprint("new", i))})
				if l.listPrice(d.Route) < 1 {
					t.Fatalf("went down to %s: %s", d.Route, d.Reason())
				}
			}
		})
	}
}

func TestAHistoryOnTheSessionsOwnRouteKeepsTheTable(t *testing.T) {
	l := newLearner(t)
	l.policy.Explore = false
	l.many(85, "opus@xhigh", won)
	l.many(15, "opus@xhigh", lost)
	if d := l.decide(routing.Request{Task: unrelatedTask}); d.Route != l.route(tableRoute) {
		t.Errorf("went to %s: %s", d.Route, d.Reason())
	}
}

func TestAFewComplaintsAmidSilenceLiftNothing(t *testing.T) {
	l := newLearner(t)
	l.many(12, tableRoute, lost)
	l.many(90, tableRoute, trajectories.Unknown)
	l.repeat(4, unrelatedTask, tableRoute, lost)
	l.repeat(30, unrelatedTask, tableRoute, trajectories.Unknown)
	for _, task := range []string{unrelatedTask, retryParaphrase} {
		if d := l.decide(routing.Request{Task: task}); d.Route != l.route(tableRoute) || d.Chance != 1 {
			t.Errorf("%q goes to %s: %s", task, d.Route, d.Reason())
		}
	}
	l.repeat(20, retryTask, tableRoute, lost)
	if d := l.decide(routing.Request{Task: retryParaphrase}); d.Route == l.route(tableRoute) {
		t.Errorf("a task that always fails stays where it is: %s", d.Reason())
	}
}

func TestFailedRetriesDoNotCondemnARoute(t *testing.T) {
	success := func(failed ...routing.Route) float64 {
		l := newLearner(t)
		l.many(30, tableRoute, won)
		l.many(10, tableRoute, lost)
		for _, o := range []trajectories.Outcome{won, lost} {
			l.many(15, "opus@high", o, func(t *trajectories.Trajectory) { t.Failed = failed })
		}
		return l.candidate(unrelatedTask, "opus@high").Success - l.candidate(unrelatedTask, tableRoute).Success
	}
	asRetries := success(routing.Route{Model: testpolicy.Sonnet, Effort: routing.Medium})
	asFirst := success()
	if asRetries < 0 || asFirst > -0.05 {
		t.Errorf("half of its attempts failed, and its lead is %.2f if they were retries and %.2f if not", asRetries, asFirst)
	}
}

func TestCostsAreLearnedAsRatios(t *testing.T) {
	l := newLearner(t)
	ratio := func(a, b string) float64 {
		return l.candidate(unrelatedTask, a).Cost / l.candidate(unrelatedTask, b).Cost
	}
	listed := ratio("opus@high", "sonnet@high")
	l.many(30, "sonnet@high", won)
	if got := ratio("opus@high", "sonnet@high"); math.Abs(got/listed-1) > 0.01 {
		t.Errorf("outcomes without costs moved the ratio from %.2f to %.2f", listed, got)
	}
	costing := func(usd float64) func(*trajectories.Trajectory) {
		return func(t *trajectories.Trajectory) { t.Cost = usd }
	}
	l.many(60, "sonnet@high", won, costing(30))
	if got := ratio("opus@high", "sonnet@high"); math.Abs(got/listed-1) > 0.1 {
		t.Errorf("large tasks on one route moved the ratio from %.2f to %.2f", listed, got)
	}
	l.many(60, "opus@high", won, costing(20))
	if got := ratio("opus@high", "sonnet@high"); got > 0.8 {
		t.Errorf("the costlier model has cost less per task, yet the ratio is %.2f", got)
	}
}

func TestARevisedVerdictReplacesTheOldOne(t *testing.T) {
	revised, direct := newLearner(t), newLearner(t)
	for i := range 20 {
		attempt := revised.attempt(retryTask, tableRoute, trajectories.Unknown)
		attempt.ID = fmt.Sprint(i)
		revised.record(attempt)
		attempt.Verdict.Outcome = lost
		revised.record(attempt)
		revised.record(attempt)
		direct.record(attempt)
	}
	a, b := revised.candidate(retryTask, tableRoute), direct.candidate(retryTask, tableRoute)
	if math.Abs(a.Success-b.Success) > 0.001 || math.Abs(a.Evidence-b.Evidence) > 0.1 {
		t.Errorf("after revisions %+v, and recorded once %+v", a, b)
	}
}

func TestTrialsAreSeededNamedAndOptional(t *testing.T) {
	l := newLearner(t)
	l.many(10, tableRoute, won)
	l.many(4, tableRoute, lost)
	const tasks = 400
	var trials, expected float64
	for i := range tasks {
		req := routing.Request{Task: gibberish(fmt.Sprint("new", i))}
		l.policy.Explore = true
		d := l.decide(req)
		if !reflect.DeepEqual(d, l.decide(req)) {
			t.Fatal("the same task got two decisions")
		}
		if d.Explored != strings.Contains(d.Reason(), "a trial") || d.Chance <= 0 || d.Chance >= 1 {
			t.Fatalf("explored is %v with a chance of %v: %s", d.Explored, d.Chance, d.Reason())
		}
		if d.Explored {
			trials++
		} else {
			expected = 1 - d.Chance
		}
		l.policy.Explore = false
		if d := l.decide(req); d.Explored || d.Chance != 1 {
			t.Fatalf("explored though told not to: %s", d.Reason())
		}
	}
	if trials == 0 || math.Abs(trials/tasks-expected) > 0.07 {
		t.Errorf("%v trials in %d tasks, against a stated chance of %.2f", trials, tasks, expected)
	}
}
