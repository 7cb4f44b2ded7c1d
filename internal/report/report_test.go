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
	"example.com/router/routing"
	"example.com/router/trajectories"
)

const here = "/src/api"

var monday = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

func opusAt(effort routing.Effort) routing.Route {
	return routing.Route{Model: "claude-opus-5-5", Effort: effort}
}

func turn(task string, cost float64, change func(*trajectories.Trajectory)) trajectories.Trajectory {
	t := trajectories.Trajectory{
		Kind: trajectories.KindTurn, Project: here, Task: task, Time: monday, Session: "s", Route: opusAt(routing.High), Cost: cost,
	}
	if change != nil {
		change(&t)
	}
	return t
}

func build(t *testing.T, ts ...trajectories.Trajectory) report.Report {
	t.Helper()
	bank, err := reasoningbank.Open(t.Context(), t.TempDir(), reasoningbank.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer bank.Close()
	if _, err := bank.Record(t.Context(), ts...); err != nil {
		t.Fatal(err)
	}
	r, err := report.Build(t.Context(), bank, report.Options{Here: here, Policy: testpolicy.New(), Saved: opusAt(routing.Medium), Zone: time.UTC})
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func costs(slices []report.Slice) (named []string) {
	for _, s := range slices {
		named = append(named, fmt.Sprint(s.Name, " ", s.Cost))
	}
	return named
}

func TestWhereTheMoneyWent(t *testing.T) {
	r := build(t,
		turn("ours", 1, func(t *trajectories.Trajectory) {
			t.Phase, t.Tokens = routing.Plan, routing.Tokens{Output: 1000, CacheRead: 300_000} // $0.02 and $0.06
			t.Verdict, t.Failed = trajectories.Stated(trajectories.Success, ""), []routing.Route{opusAt(routing.Low)}
		}),
		turn("theirs", 2, func(t *trajectories.Trajectory) { t.Project, t.Time = "/work/api", monday.AddDate(0, 0, 2) }),
		turn("a teammate's", 4, func(t *trajectories.Trajectory) { t.Origin = "team:ci" }),
		turn("a commit", 0, func(t *trajectories.Trajectory) { t.Kind = trajectories.KindCommit }),
	)
	for _, pair := range [][2]any{
		{report.Slice{Tasks: 2, Successes: 1, Escalations: 1, Tokens: routing.Tokens{Output: 1000, CacheRead: 300_000}, Cost: 3}, r.Total},
		{0.75, r.CacheShare},
		{[]string{"unknown 2", "plan 1"}, costs(r.Phases)},
		{[]string{"2026-03-02 1", "2026-03-03 0", "2026-03-04 2"}, costs(r.Timeline)},
		{[]report.Task{{Text: "ours", Route: opusAt(routing.High), Cost: 1}}, r.Costliest},
		{report.Learned{Commits: 1, Teammates: 1, Best: []string{}}, r.Learned},
	} {
		if diff := cmp.Diff(pair[0], pair[1]); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
	if bars := r.Breakdowns()[0].Bars; bars[0].Name == bars[1].Name {
		t.Errorf("two projects are both shown as %s", bars[0].Name)
	}
}

func TestALongTimelineIsCutByWeeksOrMonths(t *testing.T) {
	for days, want := range map[int]string{30: "day 31", 31: "week 5", 400: "month 14", 4000: "month 31"} {
		r := build(t, turn("first", 1, nil), turn("last", 1, func(t *trajectories.Trajectory) { t.Time = monday.AddDate(0, 0, days) }))
		if got := fmt.Sprint(r.Period, " ", len(r.Timeline)); got != want {
			t.Errorf("%d days: %s, want %s", days, got, want)
		}
	}
}

// Opus 5.5 costs 0.48 as much at low effort as at high.
func TestEstimates(t *testing.T) {
	rote := func(t *trajectories.Trajectory) { t.Phase = routing.Mechanical }
	r := build(t,
		turn("routed", 0.48, func(t *trajectories.Trajectory) {
			t.Mode, t.Route, t.Unrouted = trajectories.ModeRouted, opusAt(routing.Low), opusAt(routing.High)
		}),
		turn("shadowed", 2, func(t *trajectories.Trajectory) { t.Mode, t.Proposed = trajectories.ModeShadow, opusAt(routing.Low) }),
		turn("push", 1, rote), turn("tag", 1, rote), turn("rebase", 1, rote),
	)
	want := []any{
		report.Estimate{Tasks: 1, Changed: 1, With: 0.48, Without: 1},
		report.Estimate{Tasks: 1, Changed: 1, With: 0.96, Without: 2},
		[]report.Advice{{Kind: "turn", Phase: routing.Mechanical, Tasks: 3, From: opusAt(routing.High), To: opusAt(routing.Low), Cost: 3, Estimate: 1.44}},
	}
	if diff := cmp.Diff(want, []any{r.Routed, r.Shadow, r.Advice}, cmpopts.EquateApprox(0, 1e-9)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for _, line := range r.Savings()[:2] {
		if !strings.HasPrefix(line, "Estimate: ") {
			t.Errorf("%q is not labelled", line)
		}
	}
}

func TestTrial(t *testing.T) {
	trial := func(sessions int, ratio float64) report.Trial {
		random := rand.New(rand.NewPCG(7, 7))
		var ts []trajectories.Trajectory
		for i := range 2 * sessions {
			ts = append(ts, turn("work", 1+random.ExpFloat64(), func(t *trajectories.Trajectory) {
				if t.Session, t.Mode = fmt.Sprint(i), trajectories.ModeControl; i%2 == 0 {
					t.Mode, t.Cost = trajectories.ModeTrial, t.Cost*ratio
				}
			}))
		}
		return build(t, ts...).Trial
	}
	if few := trial(report.MinSessions-1, 0.5); few.Cost != nil || !strings.Contains(few.String(), "not have enough data") {
		t.Errorf("with too few sessions: %s", few)
	}
	if halved := trial(200, 0.5); halved.Cost.Low > -0.5 || halved.Cost.High < -0.5 || math.Abs(halved.Cost.Value+0.5) > 0.1 || halved.Success != nil {
		t.Errorf("at half the cost: %s", halved)
	}
	if same := trial(200, 1); !strings.Contains(same.String(), "may be chance") {
		t.Errorf("at the same cost: %s", same)
	}
}
