package report_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/router/internal/report"
	"example.com/router/internal/testenv/testpolicy"
	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

const here = "/src/api"

var monday = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func opusAt(effort routing.Effort) routing.Route {
	return routing.Route{Model: "claude-opus-5-5", Effort: effort}
}

// A billed is a task and its requests. With none, it has only its recorded cost.
type billed struct {
	trajectories.Trajectory
	requests []trajectories.Request
}

func turn(task string, cost float64, changes ...func(*billed)) billed {
	t := billed{Trajectory: trajectories.Trajectory{
		Kind:    trajectories.KindTurn,
		Project: here,
		Task:    task,
		Time:    monday,
		Session: "s",
		Route:   opusAt(routing.High),
		Cost:    cost,
	}}
	for _, change := range changes {
		change(&t)
	}
	return t
}

// asks adds a request, some time after the task began.
func asks(after time.Duration, route routing.Route, tokens routing.Tokens) func(*billed) {
	return func(t *billed) {
		at := t.Time.Add(after)
		t.requests = append(t.requests, trajectories.Request{
			ID: uint64(at.UnixNano()), Time: at, Route: route, Usage: routing.Usage{Tokens: tokens},
		})
	}
}

func routedFrom(unrouted routing.Route) func(*billed) {
	return func(t *billed) {
		t.Mode = trajectories.ModeRouted
		t.Unrouted = unrouted
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func bankOf(t testing.TB, tasks ...billed) *reasoningbank.Bank {
	t.Helper()
	bank, err := reasoningbank.Open(t.Context(), t.TempDir(), reasoningbank.Options{Catalog: testpolicy.New().Catalog})
	must(t, err)
	t.Cleanup(func() { bank.Close() })
	must(t, bank.Update(t.Context(), func(tx *reasoningbank.Tx) (err error) {
		for _, task := range tasks {
			if task.requests == nil {
				_, err = tx.Record(task.Trajectory)
			} else {
				_, _, err = tx.RecordBilled(task.Trajectory, task.requests)
			}
			if err != nil {
				return err
			}
		}
		return nil
	}))
	return bank
}

// A folderGate excludes one folder.
type folderGate string

func (g folderGate) ExcludesProject(root string) bool { return root == string(g) }

func (g folderGate) ExcludesTrajectory(t trajectories.Trajectory) bool { return t.Project == string(g) }

func (g folderGate) ExcludesLesson(l trajectories.Lesson) bool { return l.Project == string(g) }

const private = "/clients/acme"

func reportOn(t testing.TB, bank *reasoningbank.Bank) report.Report {
	t.Helper()
	r, err := report.Build(t.Context(), bank, report.Options{
		Here:   here,
		Gate:   folderGate(private),
		Policy: testpolicy.New(),
		Saved:  opusAt(routing.Medium),
		Zone:   time.UTC,
	})
	must(t, err)
	return r
}

func build(t testing.TB, tasks ...billed) report.Report {
	t.Helper()
	return reportOn(t, bankOf(t, tasks...))
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}

func says(t *testing.T, r report.Report, want string) {
	t.Helper()
	if all := fmt.Sprint(r.PriceNotes(), r.Findings()); !strings.Contains(all, want) {
		t.Errorf("got %s\nwant it to say %q", all, want)
	}
}

func costs(slices []report.Slice) (named []string) {
	for _, s := range slices {
		named = append(named, fmt.Sprintf("%s %.4g", s.Name, s.Cost))
	}
	return named
}

func TestWhereTheMoneyWent(t *testing.T) {
	tokens := routing.Tokens{Output: 1000, CacheRead: 300_000} // $0.02 and $0.06
	r := build(t,
		turn("ours", 1, func(t *billed) {
			t.Phase = routing.Plan
			t.Tokens = tokens
			t.Verdict = trajectories.Stated(trajectories.Success, "")
			t.Failed = []routing.Route{opusAt(routing.Low)}
		}),
		turn("theirs", 2, func(t *billed) {
			t.Project = "/work/api"
			t.Time = monday.AddDate(0, 0, 2)
		}),
		turn("a teammate's", 4, func(t *billed) { t.Origin = "team:ci" }),
		turn("a commit", 0, func(t *billed) { t.Kind = trajectories.KindCommit }),
	)
	same(t, "total", r.Total, report.Slice{
		Tasks: 2, Counts: trajectories.Counts{Successes: 1}, Escalations: 1, Tokens: tokens, Cost: 3,
	})
	same(t, "cache share", r.CacheShare, 0.75)
	same(t, "phases", costs(r.Phases), []string{"unknown 2", "plan 1"})
	same(t, "days", costs(r.Timeline), []string{"2026-03-02 1", "2026-03-03 0", "2026-03-04 2"})
	same(t, "costliest", r.Costliest, []report.Task{{Text: "ours", Route: opusAt(routing.High), Cost: 1}})
	same(t, "learned", r.Learned, report.Learned{Commits: 1, Teammates: 1, Best: []string{}, Changes: []report.Change{}})
	if bars := r.Breakdowns()[0].Bars; bars[0].Name == bars[1].Name {
		t.Errorf("two projects are both shown as %s", bars[0].Name)
	}
}

func TestEachRequestCountsOnItsOwnDayAndModel(t *testing.T) {
	r := build(t, turn("late", 0,
		asks(time.Hour, opusAt(routing.High), routing.Tokens{Output: 50_000}),
		asks(13*time.Hour, routing.Route{Model: "claude-sonnet-5-5"}, routing.Tokens{Output: 6000}),
	))
	same(t, "days", costs(r.Timeline), []string{"2026-03-02 1", "2026-03-03 0.06"})
	same(t, "models", costs(r.Models), []string{"claude-opus-5-5 1", "claude-sonnet-5-5 0.06"})
	same(t, "tasks", r.Total.Tasks, 1)
}

func TestSessionsAndWhatTheirContextCost(t *testing.T) {
	opus := opusAt(routing.High)
	bank := bankOf(t,
		turn("begin", 0,
			asks(0, opus, routing.Tokens{CacheWrite: 100_000}),
			asks(10*time.Minute, opus, routing.Tokens{CacheWrite: 200_000}),
		),
		turn("hidden", 9, func(t *billed) {
			t.Project = private
			t.Session = "other"
		}),
		turn("practice", 3, func(t *billed) { t.Kind = trajectories.KindRehearsal }),
	)
	usage := routing.Usage{Tokens: routing.Tokens{Output: 5000}}
	must(t, bank.Spend(t.Context(), ledger.Expense{Kind: ledger.Judge, Route: opus, Usage: usage}))
	r := reportOn(t, bank)

	same(t, "context", r.Context, report.Context{
		ExpiredTokens: 100_000, ExpiredCost: 0.48, LargeRequests: 1, LargeCost: 1,
	})
	same(t, "total", r.Total.Cost, 10.5)
	same(t, "judge", r.Judge, report.Expense{Requests: 1, Cost: 0.1})
	same(t, "rehearsals", r.Rehearsals.Cost, 3.0)
	same(t, "projects", costs(r.Projects), []string{"(excluded) 9", here + " 1.5"})
	var sessions []string
	for _, s := range r.CostliestSessions {
		sessions = append(sessions, s.Label())
	}
	same(t, "sessions", sessions, []string{"other in (excluded)", "s in api: begin"})
}

func TestKeepWarmsCostAndGain(t *testing.T) {
	opus := opusAt(routing.High)
	bank := bankOf(t, turn("begin", 0, asks(0, opus, routing.Tokens{CacheWrite: 100_000})))
	warm := routing.Tokens{CacheRead: 100_000}
	must(t, bank.Spend(t.Context(), ledger.Expense{
		Kind: ledger.KeepWarm, Session: "s", Time: monday.Add(4 * time.Minute), Route: opus,
		Usage: routing.Usage{Tokens: warm},
	}))
	next := turn("go on", 0, func(t *billed) { t.Time = monday.Add(8 * time.Minute) }, asks(0, opus, warm))
	must(t, bank.Update(t.Context(), func(tx *reasoningbank.Tx) error {
		_, _, err := tx.RecordBilled(next.Trajectory, next.requests)
		return err
	}))
	says(t, reportOn(t, bank), "keepWarm: $0.020 for 1 refresh, for a gain of $0.48")
}

func TestNoSavingIsClaimedOnUnpricedWork(t *testing.T) {
	tokens := routing.Tokens{Output: 1000}
	unknown, later := routing.Route{Model: "glm-5"}, routing.Route{Model: "claude-opus-9-1"}
	r := build(t,
		turn("sent there", 0, func(t *billed) { t.Route = unknown }, routedFrom(later), asks(0, unknown, tokens)),
		turn("taken from there", 0, func(t *billed) { t.Route = later }, routedFrom(unknown),
			asks(time.Second, later, tokens)),
	)
	same(t, "routed", r.Routed, report.Estimate{Unpriced: 2})
	same(t, "unpriced", r.Unpriced, 1)
	says(t, r, "Work on glm-5 has no known price")
	says(t, r, "The cost of claude-opus-9-1 is estimated")
	says(t, r, "No saving is claimed on 2 tasks")
}

func TestALongTimelineIsCutByWeeksOrMonths(t *testing.T) {
	for days, want := range map[int]string{30: "day 31", 31: "week 5", 400: "month 14", 4000: "month 31"} {
		r := build(t, turn("first", 1), turn("last", 1, func(t *billed) { t.Time = monday.AddDate(0, 0, days) }))
		if got := fmt.Sprint(r.Period, " ", len(r.Timeline)); got != want {
			t.Errorf("%d days: %s, want %s", days, got, want)
		}
	}
}

// Opus 5.5 costs 0.48 as much at low effort as at high.
func TestEstimates(t *testing.T) {
	rote := func(t *billed) { t.Phase = routing.Mechanical }
	r := build(t,
		turn("routed", 0.48, func(t *billed) { t.Route = opusAt(routing.Low) }, routedFrom(opusAt(routing.High))),
		turn("shadowed", 2, func(t *billed) {
			t.Mode = trajectories.ModeShadow
			t.Proposed = opusAt(routing.Low)
		}),
		turn("push", 1, rote), turn("tag", 1, rote), turn("rebase", 1, rote),
	)
	same(t, "routed", r.Routed, report.Estimate{
		Tasks: 1, Changed: 1, With: 0.48, Without: 1, ChangeWithEffortSteps: -0.52,
	})
	same(t, "shadow", r.Shadow, report.Estimate{
		Tasks: 1, Changed: 1, With: 0.96, Without: 2, ChangeWithEffortSteps: -0.52,
	})
	same(t, "advice", r.Advice, []report.Advice{{
		Kind: "turn", Phase: routing.Mechanical, Tasks: 3,
		From: opusAt(routing.High), To: opusAt(routing.Low), Cost: 3, Estimate: 1.44,
	}})
	same(t, "its total", r.AdviceTotal, report.AdviceTotal{Tasks: 3, Cost: 3, Estimate: 1.44})
	for _, line := range r.Savings()[:2] {
		if !strings.HasPrefix(line, "Estimate: ") {
			t.Errorf("%q is not labelled", line)
		}
	}
}

func TestASwitchIsChargedForTheCacheThatItLoses(t *testing.T) {
	opus, sonnet := opusAt(routing.High), routing.Route{Model: "claude-sonnet-5-5", Effort: routing.High}
	context := routing.Tokens{CacheWrite: 100_000}
	r := build(t,
		turn("plan", 0, asks(0, opus, context)),
		turn("build", 0, func(t *billed) {
			t.Time = monday.Add(time.Minute)
			t.Route = sonnet
		}, routedFrom(opus), asks(0, sonnet, context)),
	)
	same(t, "with and without", []float64{r.Routed.With, r.Routed.Without}, []float64{0.25, 0.02})
}

func TestWhatOutcomesHaveChanged(t *testing.T) {
	var tasks []billed
	for i, subject := range strings.Fields(`cart tax login search export cache queue avatar invoice webhook
		index upload billing email report lease replica template coupon audit`) {
		for effort, outcome := range map[routing.Effort]trajectories.Outcome{
			routing.Medium: trajectories.Failure,
			routing.High:   trajectories.Success,
		} {
			tasks = append(tasks, turn("rework the "+subject, 1, func(t *billed) {
				t.Time = time.Now().Add(-time.Duration(i) * time.Hour)
				t.Phase = routing.Implement
				t.Route = opusAt(effort)
				t.Verdict = trajectories.Stated(outcome, "")
			}))
		}
	}
	says(t, build(t, tasks...), "Each implement turn now goes to opus-5-5@high, not opus-5-5@medium")
}

func TestTrial(t *testing.T) {
	trial := func(sessions int, ratio float64) report.Trial {
		random := rand.New(rand.NewPCG(7, 7))
		var tasks []billed
		for i := range 2 * sessions {
			tasks = append(tasks, turn("work", 1+random.ExpFloat64(), func(t *billed) {
				t.Session = fmt.Sprint(i)
				t.Mode = trajectories.ModeControl
				if i%2 == 0 {
					t.Mode = trajectories.ModeTrial
					t.Cost *= ratio
				}
			}))
		}
		return build(t, tasks...).Trial
	}
	few := trial(report.MinSessions-1, 0.5)
	if few.Cost != nil || !strings.Contains(few.String(), "not have enough data") {
		t.Errorf("with too few sessions: %s", few)
	}
	halved := trial(200, 0.5)
	if cost := halved.Cost; cost.Low > -0.5 || cost.High < -0.5 || math.Abs(cost.Value+0.5) > 0.1 {
		t.Errorf("at half the cost: got %+v, want about -0.5", cost)
	}
	if halved.Success != nil {
		t.Errorf("with no verdicts: got %+v, want no comparison of success", halved.Success)
	}
	if even := trial(200, 1); !strings.Contains(even.String(), "may be chance") {
		t.Errorf("at the same cost: %s", even)
	}
}
