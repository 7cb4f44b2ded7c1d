package reasoningbank_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

const ownRoute = "opus@medium"

func signed(sign trajectories.Sign) func(*trajectories.Trajectory) {
	return func(t *trajectories.Trajectory) {
		t.Verdict.By = trajectories.ByEvidence
		t.Verdict.Sign = sign
	}
}

// turn decides a new prompt of a main loop.
func (l *learner) turn(seed string) routing.Decision {
	return l.decide(routing.Request{Task: gibberish(seed), Scope: routing.MainLoop})
}

func TestAVerdictCountsByItsWeight(t *testing.T) {
	evidence := func(sign trajectories.Sign) float64 {
		l := newLearner(t)
		l.many(10, tableRoute, won, signed(sign))
		return l.candidate(unrelatedTask, tableRoute).Evidence
	}
	weak := trajectories.Verdict{Outcome: won, By: trajectories.ByEvidence, Sign: trajectories.SignAccepted}
	got := evidence(weak.Sign) / evidence(trajectories.SignChecks)
	if math.Abs(got-weak.Weight()) > 0.01 {
		t.Errorf("weak verdicts count %.2f times as much as checks, want %.2f", got, weak.Weight())
	}
}

func TestOnlyVerifiedOutcomesReachOtherProjects(t *testing.T) {
	tests := []struct {
		sign    trajectories.Sign
		project string
		want    routing.Effort
	}{
		{sign: trajectories.SignCorrection, project: "p", want: routing.High},
		{sign: trajectories.SignCorrection, project: "other", want: routing.Medium},
		{sign: trajectories.SignChecks, project: "other", want: routing.High},
	}
	for _, tt := range tests {
		t.Run(fmt.Sprint(tt.sign, " in ", tt.project), func(t *testing.T) {
			l := newLearner(t)
			l.policy.Explore = false
			l.many(40, ownRoute, lost, signed(tt.sign), func(t *trajectories.Trajectory) { t.Project = tt.project })
			// One of the prompts is the very text of a task that failed.
			for _, seed := range []string{"new", fmt.Sprint(ownRoute, lost, 0)} {
				if d := l.turn(seed); d.Effort != tt.want {
					t.Errorf("got %s, want %s: %s", d.Effort, tt.want, d.Reason())
				}
			}
		})
	}
}

func TestTasksThatDifferByANumberCountAboutOnce(t *testing.T) {
	l := newLearner(t)
	for i := range 10 {
		l.record(l.attempt(fmt.Sprintf("fix the failing import in module %d", 7*i), tableRoute, lost))
	}
	if got := l.candidate(unrelatedTask, tableRoute).Evidence; got > 2 {
		t.Errorf("ten of them weigh %.1f for an unrelated task", got)
	}
	for i := range 20 {
		if d := l.decide(routing.Request{Task: gibberish(fmt.Sprint("new", i))}); d.Route != l.route(tableRoute) {
			t.Errorf("an unrelated task goes to %s: %s", d.Route, d.Reason())
		}
	}
	if d := l.decide(routing.Request{Task: "fix the failing import in module 99"}); d.Route == l.route(tableRoute) {
		t.Errorf("one more of them stays on the route that fails: %s", d.Reason())
	}
}

func TestOutcomesFromOutsideASessionSteerRoutes(t *testing.T) {
	for name, change := range map[string]func(*trajectories.Trajectory){
		"rehearsals": func(t *trajectories.Trajectory) { t.Kind = trajectories.KindRehearsal },
		"a teammate's numbers": func(t *trajectories.Trajectory) {
			t.Task = ""
			t.Origin = "team:a1"
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLearner(t)
			l.policy.Explore = false
			l.many(10, tableRoute, lost, change, signed(trajectories.SignChecks))
			l.many(10, ownRoute, won, change, signed(trajectories.SignChecks))
			d := l.decide(routing.Request{Task: unrelatedTask})
			if d.Model != l.route(ownRoute).Model || d.Source.Model != routing.SourceLearned {
				t.Errorf("got %s: %s", d.Route, d.Reason())
			}
		})
	}
}

func TestASuccessorInheritsWhatWorked(t *testing.T) {
	l := newLearner(t)
	l.policy.Explore = false
	l.many(20, tableRoute, lost)
	l.many(20, ownRoute, won)
	l.policy.Models["sonnet"] = "claude-sonnet-8"
	l.policy.Models["opus"] = "claude-opus-8"
	if d := l.decide(routing.Request{Task: unrelatedTask}); d.Route != l.route(ownRoute) {
		t.Errorf("got %s: %s", d.Route, d.Reason())
	}
}

// month lives through the prompts of a main loop in which medium fails so often,
// and returns the share of the last hundred that went on each effort.
func (l *learner) month(mediumFails float64) map[routing.Effort]float64 {
	const prompts, counted, othersFail, judged = 200, 100, 0.08, 0.7
	random := rand.New(rand.NewPCG(1, 2))
	shares := map[routing.Effort]float64{}
	for i := range prompts {
		d := l.turn(fmt.Sprint("prompt", i))
		fails := othersFail
		if d.Effort.Rank() <= routing.Medium.Rank() {
			fails = mediumFails
		}
		outcome := won
		if random.Float64() < fails {
			outcome = lost
		}
		if random.Float64() > judged {
			outcome = trajectories.Unknown
		}
		l.record(l.attempt(d.Task, d.String(), outcome))
		if i >= prompts-counted {
			shares[d.Effort] += 1.0 / counted
		}
	}
	return shares
}

func TestAMainLoopMovesUpOnlyWhereItsDefaultFails(t *testing.T) {
	if shares := newLearner(t).month(0.15); shares[routing.Medium] < 0.99 {
		t.Errorf("an ordinary month ends on %v", shares)
	}
	if shares := newLearner(t).month(0.6); shares[routing.High] < 0.9 {
		t.Errorf("a month in which medium fails ends on %v", shares)
	}
}
