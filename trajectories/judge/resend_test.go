package judge_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

func TestAnErrandIsRetried(t *testing.T) {
	const (
		search = "Find where retries are set in part 3"
		chore  = "Run the test suite and report the failures"
	)
	ended := time.Unix(1000, 0)
	for _, c := range []struct {
		first, again string
		want         bool
	}{
		{first: search, again: search, want: true},
		{first: search, again: "find  where retries are set in PART 3.", want: true},
		{first: search, again: search + ". Look harder.", want: true},
		{first: search, again: "You missed some. " + search, want: true},
		{first: search, again: "Find where retries are set in part 4"},
		{first: search, again: "Find where retries are set in part 31"},
		{first: search, again: "Find where"},
		{first: search, again: ""},
		{first: chore, again: chore},
		{first: chore, again: chore + " again"},
		{first: chore, again: chore + ". You missed the integration tests.", want: true},
		{first: "Review the diff", again: "Review the diff"},
	} {
		e := judge.Errand{Agent: "a", Task: judge.FingerprintOf(c.first), Ending: judge.Answered, Ended: ended}
		if got := e.RetriedBy("a", c.again, ended.Add(time.Minute)); got != c.want {
			t.Errorf("%q after %q: got %v, want %v", c.again, c.first, got, c.want)
		}
	}
}

func TestLinkResends(t *testing.T) {
	agent := func(id, kind string, second int64) *trajectories.Trajectory {
		return &trajectories.Trajectory{
			ID:          id,
			Agent:       kind,
			Task:        "find it",
			Fingerprint: string(judge.FingerprintOf("find it")),
			Route:       routing.Route{Model: routing.Model(id)},
			Time:        time.Unix(second, 0),
			Duration:    10_000,
		}
	}
	agents := []*trajectories.Trajectory{
		agent("third", "scout", 40), agent("first", "scout", 0), agent("second", "scout", 20),
		agent("twin", "planner", 50), agent("beside", "planner", 51),
		agent("in new work", "scout", 100), agent("tomorrow", "scout", 86400),
	}
	judge.LinkResends(agents, []time.Time{time.Unix(90, 0)})
	var got []string
	for _, a := range agents {
		got = append(got, fmt.Sprint(a.ID, " ", a.Verdict.Outcome, " ", a.Retries, a.Failed))
	}
	want := []string{
		"first failure []", "second failure first[first]", "third unknown second[first second]",
		"twin unknown []", "beside unknown []", "in new work unknown []", "tomorrow unknown []",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}
