package reasoningbank_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"example.com/router/internal/testenv"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

const here = "/src/api"

var epoch = time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)

func openAt(t testing.TB, dir string, opts reasoningbank.Options) *reasoningbank.Bank {
	t.Helper()
	bank, err := reasoningbank.Open(context.Background(), dir, opts)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { bank.Close() })
	return bank
}

func emptyBank(t testing.TB) *reasoningbank.Bank {
	return openAt(t, t.TempDir(), reasoningbank.Options{})
}

func turnOf(task string) trajectories.Trajectory {
	return trajectories.Trajectory{Kind: trajectories.KindTurn, Project: here, Task: task}
}

func mustRecord(t testing.TB, bank *reasoningbank.Bank, ts ...trajectories.Trajectory) reasoningbank.WriteCounts {
	t.Helper()
	counts, err := bank.Record(context.Background(), ts...)
	if err != nil {
		t.Fatal(err)
	}
	return counts
}

func recordTasks(t testing.TB, bank *reasoningbank.Bank, tasks ...string) {
	t.Helper()
	var ts []trajectories.Trajectory
	for _, task := range tasks {
		ts = append(ts, turnOf(task))
	}
	mustRecord(t, bank, ts...)
}

func retrieved(t testing.TB, bank *reasoningbank.Bank, query string, k int) (tasks []string) {
	t.Helper()
	matches, err := bank.Retrieve(context.Background(), reasoningbank.Search{Project: here, Text: query, K: k})
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range matches {
		tasks = append(tasks, m.Task)
	}
	return tasks
}

func TestRetrieveInAnyScript(t *testing.T) {
	bank := emptyBank(t)
	pairs := map[string]string{
		"登录页面的测试总是失败":                                 "修复登录页面的测试",
		"ameliorer la gestion des evenements":         "Améliorer la gestion des événements du calendrier",
		"\x1b[31mupload\x1b[0m \x1b[1mretries\x1b[0m": "add retries to the upload",
		"parse config is slow":                        "speed up parseConfig in internal/config/load.go",
	}
	for _, task := range pairs {
		recordTasks(t, bank, task)
	}
	for query, want := range pairs {
		if got := retrieved(t, bank, query, 1); !slices.Equal(got, []string{want}) {
			t.Errorf("%q found %q, want %q", query, got, want)
		}
	}
}

func TestRetrievePrefersVariety(t *testing.T) {
	const query, other = "fix the flaky login test timeout", "the timeout in the session test"
	tasks := []string{"fix the flaky login test", "fix the flaky login test now", "please fix the flaky login test", other}
	for lambda, varied := range map[float64]bool{1: false, 0.4: true} {
		bank := openAt(t, t.TempDir(), reasoningbank.Options{MMRLambda: lambda})
		recordTasks(t, bank, tasks...)
		if got := retrieved(t, bank, query, 2); slices.Contains(got, other) != varied {
			t.Errorf("lambda %v found %q", lambda, got)
		}
	}
}

func TestNoTextCrossesProjects(t *testing.T) {
	bank := emptyBank(t)
	theirs := turnOf("rotate the billing service's keys")
	theirs.Project = "/work/api"
	mustRecord(t, bank, theirs)
	testenv.Equal(t, "what is retrieved", retrieved(t, bank, theirs.Task, 5), nil)

	s, err := bank.Suggest(t.Context(), routing.Query{Project: here, Task: theirs.Task})
	noError(t, err)
	testenv.Equal(t, "the neighbours", s.Neighbours, nil)
	if strings.Contains(s.Guess.Reason, "billing") {
		t.Errorf("the reason is %q", s.Guess.Reason)
	}
}

func TestRecordingAgainRevises(t *testing.T) {
	bank := emptyBank(t)
	reread := turnAt("t1", epoch)
	reread.Tokens.Output = 159
	reread.Verdict = trajectories.Verdict{Outcome: trajectories.Success, By: trajectories.ByEvidence}
	first := turnAt("t1", epoch)
	first.Mode = trajectories.ModeRouted
	first.Chance = 0.5
	first.Verdict = trajectories.Stated(trajectories.Failure, "said so")

	counts := mustRecord(t, bank, first, first, reread, reread)
	testenv.Equal(t, "the counts", counts, reasoningbank.WriteCounts{Added: 1, Updated: 1, Unchanged: 2})
	want := first
	want.Tokens.Output = 159
	got, _, err := bank.Trajectory(t.Context(), "t1")
	noError(t, err)
	testenv.Equal(t, "what is stored", got, want)
}

func TestOneBadTrajectoryStoresNone(t *testing.T) {
	bank, bad := emptyBank(t), turnOf("two")
	bad.Cost = -1
	if _, err := bank.Record(t.Context(), turnOf("one"), bad); err == nil {
		t.Error("got no error")
	}
	wantKept(t, bank)
}

// Whatever is stored, revised and forgotten, the running sums, the change feed
// and the vectors agree with the rows.
func TestDerivedStateFollowsTheRows(t *testing.T) {
	tasks := []string{"rename the parser", "document the cache", "benchmark uploads", "translate the menu"}
	minute := rapid.Map(rapid.IntRange(0, 240), func(m int) time.Time { return epoch.Add(time.Duration(m) * time.Minute) })
	testenv.Property(t, func(rt *rapid.T) {
		bank, ctx := emptyBank(t), t.Context()
		defer bank.Close()
		live, forgotten := map[string]trajectories.Trajectory{}, map[string]bool{}
		for range rapid.IntRange(1, 8).Draw(rt, "steps") {
			id := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(rt, "id")
			if _, ok := live[id]; ok && rapid.IntRange(0, 3).Draw(rt, "forget") == 0 {
				noError(t, bank.Update(ctx, func(tx *reasoningbank.Tx) error {
					_, err := tx.Forget(id)
					return err
				}))
				delete(live, id)
				forgotten[id] = true
				continue
			}
			turn := turnOf(rapid.SampledFrom(tasks).Draw(rt, "task"))
			turn.ID = id
			turn.Time = minute.Draw(rt, "time")
			turn.Tokens.Input = rapid.Int64Range(0, 99).Draw(rt, "tokens")
			mustRecord(t, bank, turn)
			if !forgotten[id] {
				live[id] = turn
			}
		}

		for _, since := range []time.Time{{}, minute.Draw(rt, "since")} {
			var want reasoningbank.Totals
			for _, turn := range live {
				if !turn.Time.Before(since) {
					want.Count++
					want.Tokens = want.Tokens.Add(turn.Tokens)
				}
			}
			if m, err := bank.Metrics(ctx, here, since); err != nil || m.Totals != want {
				rt.Fatalf("since %v: %+v, %v; want %+v", since, m.Totals, err, want)
			}
		}
		wantSound(t, bank)
		fed, held := map[string]trajectories.Trajectory{}, map[string]bool{}
		for change, err := range bank.Changes(ctx, here, 0) {
			if err != nil {
				rt.Fatal(err)
			} else if turn := change.Trajectory; turn != nil {
				fed[turn.ID] = *turn
				held[turn.Task] = true
			}
		}
		if diff := cmp.Diff(live, fed); diff != "" {
			rt.Fatalf("the feed (-want +got):\n%s", diff)
		}
		for _, task := range tasks {
			if got := retrieved(t, bank, task+" again", 1); slices.Contains(got, task) != held[task] {
				rt.Fatalf("%q found %q", task, got)
			}
		}
	})
}

func Example() {
	dir, err := os.MkdirTemp("", "bank")
	if err != nil {
		log.Print(err)
		return
	}
	defer os.RemoveAll(dir)
	ctx := context.Background()
	bank, err := reasoningbank.Open(ctx, dir, reasoningbank.Options{})
	if err != nil {
		log.Print(err)
		return
	}
	defer bank.Close()

	if _, err := bank.Record(ctx, trajectories.Trajectory{
		Kind: trajectories.KindTurn, Project: "/src/api", Task: "fix the flaky login test",
		Route:   routing.Route{Model: "claude-sonnet-5-5", Effort: routing.Medium},
		Verdict: trajectories.Stated(trajectories.Failure, "it still flakes"),
	}); err != nil {
		log.Print(err)
		return
	}
	found, err := bank.Retrieve(ctx, reasoningbank.Search{Project: "/src/api", Text: "the login test is flaky, fix it"})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(found[0].Task, "was a", found[0].Verdict.Outcome)
	// Output: fix the flaky login test was a failure
}
