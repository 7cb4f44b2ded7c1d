package estimate

import (
	"bytes"
	"fmt"
	"math"
	"reflect"
	"slices"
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
	a := Attempt{Task: task, Phase: routing.Implement, Route: query("").Routes[route], Outcome: trajectories.Failure}
	if success {
		a.Outcome = trajectories.Success
	}
	return a
}

func successes(p *Pool, task string, near ...Neighbour) (chances []float64) {
	estimates, _ := p.Estimate(query(task), routing.Implement, near)
	for _, e := range estimates {
		chances = append(chances, e.Success)
	}
	return chances
}

func TestEffortsOfOneModelShareEvidence(t *testing.T) {
	var p Pool
	before := successes(&p, "")
	for i := range 100 {
		p.Add(&Tally{}, attemptOn(haikuLow, "", i%10 != 0))
		p.Add(&Tally{}, attemptOn(sonnetMedium, "", i%2 == 0))
	}
	after := successes(&p, "")
	if after[haikuMedium] < 0.75 || after[sonnetMedium+1] > 0.65 {
		t.Errorf("untried efforts did not follow their models: from %.2f to %.2f", before, after)
	}
}

func TestRepeatsOfOneTaskCountAboutOnce(t *testing.T) {
	var p Pool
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
	var p Pool
	var tally Tally
	for range 10 {
		p.Add(&tally, attemptOn(sonnetMedium, "", false))
	}
	var chances []float64
	for _, n := range []Neighbour{{0.9, true, tally}, {0.9, false, tally}, {0.45, true, tally}, {0.2, true, tally}} {
		chances = append(chances, successes(&p, "", n)[sonnetMedium])
	}
	if !slices.IsSorted(chances) || chances[0] > 0.4 || chances[3] != successes(&p, "")[sonnetMedium] {
		t.Errorf("success beside ever more distant failures: %.2f", chances)
	}
}

func TestWordsTellKindsOfTaskApart(t *testing.T) {
	var p Pool
	for i := range 150 {
		p.Add(&Tally{}, attemptOn(haikuLow, fmt.Sprintf("spelling slip in label n%d", i), true))
		p.Add(&Tally{}, attemptOn(haikuLow, fmt.Sprintf("deadlock between threads in queue n%d", i), false))
	}
	easy, hard := successes(&p, "check the spelling of a label")[haikuLow], successes(&p, "two threads deadlock")[haikuLow]
	if easy < hard+0.3 {
		t.Errorf("success is %.2f for the easy kind and %.2f for the hard", easy, hard)
	}
}

func TestContextIsPricedApartFromTheRoute(t *testing.T) {
	var p Pool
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

// A past is attempts at a few tasks, added to one pool.
type past struct {
	pool     Pool
	tallies  map[string]*Tally
	attempts []Attempt
}

func drawPast(t *rapid.T) *past {
	route := rapid.SampledFrom(append(query("").Routes[:2], routing.Route{Model: "other-1"}))
	p := &past{tallies: map[string]*Tally{}}
	for range rapid.IntRange(0, 200).Draw(t, "attempts") {
		a := Attempt{
			Task:    fmt.Sprint("mend part ", rapid.IntRange(0, 60).Draw(t, "task")),
			Phase:   rapid.SampledFrom([]routing.Phase{routing.Implement, ""}).Draw(t, "phase"),
			Route:   route.Draw(t, "route"),
			Outcome: rapid.SampledFrom([]trajectories.Outcome{trajectories.Success, trajectories.Failure, ""}).Draw(t, "outcome"),
			Cost:    rapid.Float64Range(0, 1e6).Draw(t, "cost"),
			Context: rapid.Int64Range(0, 1e6).Draw(t, "context"),
		}
		if rapid.IntRange(0, 4).Draw(t, "retry") == 4 {
			a.Failed = rapid.SliceOfN(route, 1, 3).Draw(t, "failed")
		}
		if p.tallies[a.Task] == nil {
			p.tallies[a.Task] = &Tally{}
		}
		p.pool.Add(p.tallies[a.Task], a)
		p.attempts = append(p.attempts, a)
	}
	return p
}

func TestRemovingEveryAttemptLeavesNothing(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		p := drawPast(t)
		for _, a := range rapid.Permutation(p.attempts).Draw(t, "order") {
			p.pool.Remove(p.tallies[a.Task], a)
		}
		for task, tally := range p.tallies {
			if len(tally.cells) > 0 {
				t.Fatalf("%q keeps %+v", task, tally.cells)
			}
		}
		if len(p.pool.cells) > 0 || len(p.pool.tasks) > 0 || len(bytes.Trim(p.pool.wording, "\x00")) > 0 {
			t.Fatalf("the pool keeps %+v, %v or some weights", p.pool.cells, p.pool.tasks)
		}
	})
}

func TestEstimatesAreSoundAndSurviveEncoding(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		p := drawPast(t)
		var near, decodedNear []Neighbour
		for _, a := range p.attempts[:min(len(p.attempts), 5)] {
			near = append(near, Neighbour{0.6, true, *p.tallies[a.Task]})
			decodedNear = append(decodedNear, Neighbour{0.6, true, recoded(t, p.tallies[a.Task])})
		}
		q, decoded := query("mend part 1"), recoded(t, &p.pool)
		estimates, support := p.pool.Estimate(q, routing.Implement, near)
		if again, same := decoded.Estimate(q, routing.Implement, decodedNear); !reflect.DeepEqual(estimates, again) || support != same {
			t.Fatal("encoding changed the estimates")
		}
		for _, e := range estimates {
			if !(e.Success > 0 && e.Success < 1 && e.Cost > 0 && e.Cost < math.MaxFloat64 && e.Evidence >= 0) || slices.ContainsFunc(e.Doubt, math.IsNaN) {
				t.Fatalf("%+v", e)
			}
		}
	})
}

func recoded[T any, P interface {
	*T
	MarshalBinary() ([]byte, error)
	UnmarshalBinary([]byte) error
}](t rapid.TB, from P) (to T) {
	data, err := from.MarshalBinary()
	if err == nil {
		err = P(&to).UnmarshalBinary(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return to
}

func FuzzUnmarshal(f *testing.F) {
	var pool Pool
	var tally Tally
	pool.Add(&tally, attemptOn(haikuLow, "a task", true))
	poolData, _ := pool.MarshalBinary()
	tallyData, _ := tally.MarshalBinary()
	f.Add(poolData, tallyData)
	f.Add(poolData[:len(poolData)-1], []byte{format, 200})
	f.Fuzz(func(t *testing.T, poolData, tallyData []byte) {
		var pool Pool
		var tally Tally
		if pool.UnmarshalBinary(poolData) != nil || tally.UnmarshalBinary(tallyData) != nil {
			return
		}
		if got := successes(&pool, "a task", Neighbour{1, true, tally}); len(got) != len(query("").Routes) {
			t.Errorf("%d estimates", len(got))
		}
		pool.Remove(&tally, attemptOn(haikuLow, "a task", true))
	})
}

// busy returns a pool that has seen every route in five phases, and close tasks.
func busy() (p *Pool, near []Neighbour) {
	p = &Pool{}
	phases := []routing.Phase{routing.Implement, routing.Reflect, routing.Plan, routing.Explore, routing.Mechanical}
	for i := range 6000 {
		a, tally := attemptOn(i%15, fmt.Sprint("mend part ", i), i%7 > 1), Tally{}
		a.Phase, a.Cost = phases[i/15%len(phases)], 0.1
		if i%4 == 0 {
			a.Failed = []routing.Route{a.Route}
		}
		if p.Add(&tally, a); i%400 == 0 {
			near = append(near, Neighbour{0.5, true, tally})
		}
	}
	return p, near
}

func BenchmarkDecodeAndEstimate(b *testing.B) {
	p, near := busy()
	data, _ := p.MarshalBinary()
	q := query("add retry with backoff to the payment webhook handler")
	for b.Loop() {
		var p Pool
		if err := p.UnmarshalBinary(data); err != nil {
			b.Fatal(err)
		}
		p.Estimate(q, routing.Implement, near)
	}
	b.ReportMetric(float64(len(data)), "stored-bytes")
}

func BenchmarkAddAndEncode(b *testing.B) {
	p, _ := busy()
	a := attemptOn(sonnetMedium, "add retry with backoff to the payment webhook handler", true)
	for b.Loop() {
		p.Add(&Tally{}, a)
		if _, err := p.MarshalBinary(); err != nil {
			b.Fatal(err)
		}
	}
}
