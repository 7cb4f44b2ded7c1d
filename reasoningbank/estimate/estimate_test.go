package estimate

import (
	"bytes"
	"encoding"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/testenv"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// query asks about three models at each effort.
func query(task string) routing.Query {
	q := routing.Query{Task: task, Catalog: models.Catalog()}
	for _, model := range []routing.Model{"claude-haiku-5-5", "claude-sonnet-5-5", "claude-opus-5-5"} {
		for _, effort := range routing.Efforts() {
			q.Routes = append(q.Routes, routing.Route{Model: model, Effort: effort})
		}
	}
	return q
}

// Places in a query's routes.
const haikuLow, haikuMedium, sonnetMedium, opusHigh = 0, 1, 6, 12

func attemptOn(route int, task string, success bool) Attempt {
	a := Attempt{Task: task, Phase: routing.Implement, Route: query("").Routes[route]}
	a.Verdict.Outcome = trajectories.Failure
	if success {
		a.Verdict.Outcome = trajectories.Success
	}
	return a
}

func newPools() Pools { return Pools{Shared: &Pool{}, Local: &Pool{}} }

func successes(p Pools, task string, near ...Neighbour) (chances []float64) {
	estimates, _ := p.Estimate(query(task), routing.Implement, near)
	for _, e := range estimates {
		chances = append(chances, e.Success)
	}
	return chances
}

// word spells a number in letters.
func word(n int) string {
	return strings.Map(func(digit rune) rune { return digit - '0' + 'k' }, strconv.Itoa(n))
}

func TestEffortsOfOneModelShareEvidence(t *testing.T) {
	p := newPools()
	before := successes(p, "")
	for i := range 100 {
		p.Add(&Tally{}, attemptOn(haikuLow, "", i%10 != 0))
		p.Add(&Tally{}, attemptOn(sonnetMedium, "", i%2 == 0))
	}
	after := successes(p, "")
	if after[haikuMedium] < 0.75 || after[sonnetMedium+1] > 0.65 {
		t.Errorf("untried efforts did not follow their models: from %.2f to %.2f", before, after)
	}
}

func TestRepeatsOfOneTaskCountAboutOnce(t *testing.T) {
	p := newPools()
	var tally Tally
	for range 500 {
		p.Add(&tally, attemptOn(haikuLow, "", false))
	}
	estimates, support := p.Estimate(query(""), routing.Implement, nil)
	if e := estimates[haikuLow]; e.Evidence < 1 || e.Evidence > 2 || support.Tasks != 1 {
		t.Errorf("evidence %.2f from %d tasks", e.Evidence, support.Tasks)
	}
}

func TestCloseTasksCountByLikenessAndProject(t *testing.T) {
	p := newPools()
	var tally Tally
	for range 10 {
		p.Add(&tally, attemptOn(sonnetMedium, "", false))
	}
	var chances []float64
	for _, n := range []Neighbour{
		{Similarity: 0.9, SameProject: true, Tally: tally},
		{Similarity: 0.9, Tally: tally},
		{Similarity: 0.45, SameProject: true, Tally: tally},
		{Similarity: 0.2, SameProject: true, Tally: tally},
	} {
		chances = append(chances, successes(p, "", n)[sonnetMedium])
	}
	if !slices.IsSorted(chances) || chances[0] > 0.4 || chances[3] != successes(p, "")[sonnetMedium] {
		t.Errorf("success beside ever more distant failures: %.2f", chances)
	}
}

func TestWordsTellKindsOfTaskApart(t *testing.T) {
	p := newPools()
	for i := range 150 {
		p.Add(&Tally{}, attemptOn(haikuLow, fmt.Sprintf("spelling slip in label %s", word(i)), true))
		p.Add(&Tally{}, attemptOn(haikuLow, fmt.Sprintf("deadlock between threads in queue %s", word(i)), false))
	}
	easy := successes(p, "check the spelling of a label")[haikuLow]
	hard := successes(p, "two threads deadlock")[haikuLow]
	if easy < hard+0.3 {
		t.Errorf("success is %.2f for the easy kind and %.2f for the hard", easy, hard)
	}
}

func TestContextIsPricedApartFromTheRoute(t *testing.T) {
	p := newPools()
	q := query("")
	for range 50 {
		for route, context := range map[int]int64{sonnetMedium: 400_000, opusHigh: 0} {
			a := attemptOn(route, "", true)
			a.Context, a.Cost = context, q.Catalog.TypicalCost(a.Route, context)
			p.Add(&Tally{}, a)
		}
	}
	estimates, _ := p.Estimate(q, routing.Implement, nil)
	for _, e := range estimates {
		if want := q.Catalog.TypicalCost(e.Route, 0); math.Abs(e.Cost/want-1) > 0.01 {
			t.Errorf("%s is expected to cost %.4f, want %.4f", e.Route, e.Cost, want)
		}
	}
}

func TestAPatternHidesOnlyNumbers(t *testing.T) {
	for task, want := range map[string]string{
		"fix bug 7":                  "fix bug 0",
		"bump v1.22.3 to 2, then go": "bump v0 to 0, then go",
		"seed 10,000 rows.":          "seed 0 rows.",
		"naïve café":                 "naïve café",
	} {
		if got := Pattern(task); got != want {
			t.Errorf("Pattern(%q) = %q, want %q", task, got, want)
		}
	}
}

func TestASuccessorStartsWhereItsPredecessorStood(t *testing.T) {
	old := routing.Route{Model: "claude-sonnet-5-5", Effort: routing.Medium}
	successor := routing.Route{Model: "claude-sonnet-9-1", Effort: routing.Medium}
	q := query("")
	q.Routes = append(q.Routes, successor)
	p := newPools()
	add := func(route routing.Route, outcome trajectories.Outcome) {
		for range 60 {
			p.Add(&Tally{}, Attempt{Phase: routing.Implement, Route: route, Verdict: trajectories.Verdict{Outcome: outcome}})
		}
	}
	ofSuccessor := func() routing.Estimate {
		estimates, _ := p.Estimate(q, routing.Implement, nil)
		return estimates[len(estimates)-1]
	}

	add(q.Routes[opusHigh], trajectories.Success)
	add(old, trajectories.Failure)
	if e := ofSuccessor(); e.Success > 0.3 || e.Evidence < 50 || !e.New {
		t.Errorf("after its predecessor failed: success %.2f on %.0f verdicts, new %v", e.Success, e.Evidence, e.New)
	}
	add(successor, trajectories.Success)
	if e := ofSuccessor(); e.Success < 0.6 || e.New {
		t.Errorf("after successes of its own: success %.2f, new %v", e.Success, e.New)
	}
}

// A past is attempts at a few tasks in one project.
type past struct {
	pools    Pools
	tallies  map[string]*Tally
	attempts []Attempt
}

func drawPast(t *rapid.T) *past {
	route := rapid.SampledFrom(append(query("").Routes[:2], routing.Route{Model: "other-1"}))
	outcome := rapid.SampledFrom([]trajectories.Outcome{trajectories.Success, trajectories.Failure, ""})
	judge := rapid.SampledFrom([]trajectories.Judge{trajectories.ByUser, trajectories.ByUser, trajectories.ByModel})
	p := &past{pools: newPools(), tallies: map[string]*Tally{}}
	for range rapid.IntRange(0, 200).Draw(t, "attempts") {
		a := Attempt{
			Task:    "mend part " + word(rapid.IntRange(0, 60).Draw(t, "task")),
			Phase:   rapid.SampledFrom([]routing.Phase{routing.Implement, ""}).Draw(t, "phase"),
			Route:   route.Draw(t, "route"),
			Verdict: trajectories.Verdict{Outcome: outcome.Draw(t, "outcome"), By: judge.Draw(t, "judge")},
			Cost:    rapid.Float64Range(0, 1e6).Draw(t, "cost"),
			Context: rapid.Int64Range(0, 1e6).Draw(t, "context"),
		}
		if rapid.IntRange(0, 4).Draw(t, "retry") == 4 {
			a.Failed = rapid.SliceOfN(route, 1, 3).Draw(t, "failed")
		}
		if p.tallies[a.Task] == nil {
			p.tallies[a.Task] = &Tally{}
		}
		p.pools.Add(p.tallies[a.Task], a)
		p.attempts = append(p.attempts, a)
	}
	return p
}

func TestRemovingEveryAttemptLeavesNothing(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		p := drawPast(t)
		for _, a := range rapid.Permutation(p.attempts).Draw(t, "order") {
			p.pools.Remove(p.tallies[a.Task], a)
		}
		for task, tally := range p.tallies {
			if len(tally.shared)+len(tally.local) > 0 {
				t.Fatalf("%q keeps %+v", task, tally)
			}
		}
		for _, pool := range []*Pool{p.pools.Shared, p.pools.Local} {
			if len(pool.cells) > 0 || len(pool.tasks) > 0 || len(bytes.Trim(pool.wording, "\x00")) > 0 {
				t.Fatalf("a pool keeps %+v, %v or some weights", pool.cells, pool.tasks)
			}
		}
	})
}

func TestEstimatesAreSoundAndSurviveEncoding(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		p := drawPast(t)
		var near, decodedNear []Neighbour
		for _, a := range p.attempts[:min(len(p.attempts), 5)] {
			n := Neighbour{Similarity: 0.6, SameProject: true, Tally: *p.tallies[a.Task]}
			near = append(near, n)
			n.Tally = *recoded(t, p.tallies[a.Task])
			decodedNear = append(decodedNear, n)
		}
		q := query("mend part l")
		decoded := Pools{Shared: recoded(t, p.pools.Shared), Local: recoded(t, p.pools.Local)}
		estimates, support := p.pools.Estimate(q, routing.Implement, near)
		again, supportAgain := decoded.Estimate(q, routing.Implement, decodedNear)
		if !reflect.DeepEqual(estimates, again) || support != supportAgain {
			t.Fatal("encoding changed the estimates")
		}
		for _, e := range estimates {
			inRange := e.Success > 0 && e.Success < 1 && e.Cost > 0 && e.Cost < math.MaxFloat64 && e.Evidence >= 0
			if !inRange || slices.ContainsFunc(e.Doubt, math.IsNaN) {
				t.Fatalf("unsound estimate %+v", e)
			}
		}
	})
}

func recoded[T any, P interface {
	*T
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}](t rapid.TB, from P) P {
	to := P(new(T))
	if err := to.UnmarshalBinary(encoded(t, from)); err != nil {
		t.Fatal(err)
	}
	return to
}

func encoded(t rapid.TB, from encoding.BinaryMarshaler) []byte {
	data, err := from.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func FuzzUnmarshal(f *testing.F) {
	pools := newPools()
	var tally Tally
	pools.Add(&tally, attemptOn(haikuLow, "a task", true))
	poolData := encoded(f, pools.Shared)
	f.Add(poolData, encoded(f, &tally))
	f.Add(poolData[:len(poolData)-1], []byte{format, 200})
	f.Fuzz(func(t *testing.T, poolData, tallyData []byte) {
		pools := newPools()
		var tally Tally
		if pools.Shared.UnmarshalBinary(poolData) != nil || tally.UnmarshalBinary(tallyData) != nil {
			return
		}
		got := successes(pools, "a task", Neighbour{Similarity: 1, SameProject: true, Tally: tally})
		if len(got) != len(query("").Routes) {
			t.Errorf("%d estimates", len(got))
		}
		pools.Remove(&tally, attemptOn(haikuLow, "a task", true))
	})
}

// busy returns pools that have seen every route in five phases, and close tasks.
func busy() (Pools, []Neighbour) {
	p := newPools()
	var near []Neighbour
	phases := []routing.Phase{routing.Implement, routing.Reflect, routing.Plan, routing.Explore, routing.Mechanical}
	for i := range 6000 {
		a := attemptOn(i%15, "mend part "+word(i), i%7 > 1)
		a.Phase = phases[i/15%len(phases)]
		a.Cost = 0.1
		if i%4 == 0 {
			a.Failed = []routing.Route{a.Route}
		}
		var tally Tally
		p.Add(&tally, a)
		if i%400 == 0 {
			near = append(near, Neighbour{Similarity: 0.5, SameProject: true, Tally: tally})
		}
	}
	return p, near
}

func BenchmarkDecodeAndEstimate(b *testing.B) {
	p, near := busy()
	data := encoded(b, p.Shared)
	q := query("add retry with backoff to the payment webhook handler")
	for b.Loop() {
		decoded := newPools()
		if err := decoded.Shared.UnmarshalBinary(data); err != nil {
			b.Fatal(err)
		}
		decoded.Estimate(q, routing.Implement, near)
	}
	b.ReportMetric(float64(len(data)), "stored-bytes")
}

func BenchmarkAddAndEncode(b *testing.B) {
	p, _ := busy()
	a := attemptOn(sonnetMedium, "add retry with backoff to the payment webhook handler", true)
	for b.Loop() {
		p.Add(&Tally{}, a)
		encoded(b, p.Shared)
	}
}
