package rehearse

import (
	"cmp"
	"math"
	"slices"
	"time"

	"example.com/router/trajectories"
)

// An outcome is how one route did on one task.
type outcome struct {
	solved bool
	cost   float64
	took   time.Duration
}

func outcomeOf(t trajectories.Trajectory) outcome {
	return outcome{
		solved: t.Verdict.Outcome == trajectories.Success,
		cost:   t.Cost,
		took:   time.Duration(t.Duration) * time.Millisecond,
	}
}

// scores holds, for each route, its outcomes by task.
type scores []map[string]outcome

func newScores(routes int) scores {
	s := make(scores, routes)
	for i := range s {
		s[i] = map[string]outcome{}
	}
	return s
}

// An Interval is an estimate, and where the truth lies with 95% confidence.
type Interval struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

const z95 = 1.96

// lead returns how much larger a share of tasks route a solves than b, on those that
// both have tried, and how many those are. The interval is Agresti and Min's, which
// holds for few tasks too.
func (s scores) lead(a, b int) (lead Interval, pairs int) {
	var onlyA, onlyB float64
	for task, first := range s[a] {
		second, paired := s[b][task]
		switch {
		case !paired:
			continue
		case first.solved && !second.solved:
			onlyA++
		case second.solved && !first.solved:
			onlyB++
		}
		pairs++
	}
	n := float64(pairs) + 2
	centre := (onlyA - onlyB) / n
	doubt := z95 * math.Sqrt(onlyA+onlyB+1-(onlyA-onlyB)*centre) / n
	return Interval{
		Value: (onlyA - onlyB) / max(float64(pairs), 1),
		Low:   max(centre-doubt, -1),
		High:  min(centre+doubt, 1),
	}, pairs
}

// ratio returns how many times as much of something route a takes as b on one task:
// the geometric mean over those that both have tried. It takes two such tasks.
func (s scores) ratio(a, b int, of func(outcome) float64) *Interval {
	var logs []float64
	for task, first := range s[a] {
		if second, paired := s[b][task]; paired && of(first) > 0 && of(second) > 0 {
			logs = append(logs, math.Log(of(first)/of(second)))
		}
	}
	if len(logs) < 2 {
		return nil
	}
	slices.Sort(logs) // so that the sums do not depend on the order of a map
	n := float64(len(logs))
	var mean, variance float64
	for _, x := range logs {
		mean += x / n
	}
	for _, x := range logs {
		variance += (x - mean) * (x - mean) / (n - 1)
	}
	doubt := studentT(len(logs)-1) * math.Sqrt(variance/n)
	return &Interval{Value: math.Exp(mean), Low: math.Exp(mean - doubt), High: math.Exp(mean + doubt)}
}

// studentT returns the two-sided 95% point of Student's t, to within 1%.
func studentT(freedom int) float64 {
	if few := []float64{12.71, 4.30, 3.18, 2.78}; freedom <= len(few) {
		return few[freedom-1]
	}
	return z95 + 2.4/(float64(freedom)-1)
}

// fewestToDrop is how many tasks a route gets before it can be dropped. Looking after
// every task would find chance leads among fewer, and the bank needs about as many to
// move a kind of work.
const fewestToDrop = 10

// open returns the routes that get more tasks.
func (s scores) open() []int { return s.unbeaten(fewestToDrop) }

// unbeaten returns the routes that no other clearly beats on at least so many tasks.
func (s scores) unbeaten(fewest int) (routes []int) {
	for a := range s {
		beaten := false
		for b := range s {
			lead, pairs := s.lead(b, a)
			beaten = beaten || pairs >= fewest && lead.Low > 0
		}
		if !beaten {
			routes = append(routes, a)
		}
	}
	return routes
}

// best returns the unbeaten route that solves most, and of equals the cheapest.
func (s scores) best() int {
	routes := s.unbeaten(fewestPairs)
	if len(routes) == 0 {
		return 0 // each beats another, on different tasks
	}
	return slices.MaxFunc(routes, func(a, b int) int {
		lead, _ := s.lead(a, b)
		costs := cmp.Or(s.ratio(a, b, func(o outcome) float64 { return o.cost }), &Interval{Value: 1})
		return cmp.Or(cmp.Compare(lead.Value, 0), cmp.Compare(1, costs.Value))
	})
}
