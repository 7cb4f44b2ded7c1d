package eval

import (
	"context"
	"fmt"
	"slices"

	"example.com/router/routing"
)

// A Score is how one way of choosing routes did, with every attempt paid for, as
// a share of what always taking the strongest route solves and costs.
type Score struct {
	Name   string   `json:"name"`
	Solved Figure   `json:"solved"`
	Cost   Figure   `json:"cost"`
	Chain  []string `json:"chain"` // the routes of the attempts that it makes most often
}

// Scores are those of the router and of all that it is compared with.
type Scores struct {
	Router    Score   `json:"router"`
	Baselines []Score `json:"baselines"`
	Curve     []Score `json:"curve"`  // the router before it has lived through all its tasks
	Prefer    []Score `json:"prefer"` // under the other preferences
	Thin      []Score `json:"thin"`   // when one attempt in ten gets a verdict: learning off, then on
}

// A Ladder is the report on a table with costs.
type Ladder struct {
	Tasks  int `json:"tasks"`
	Routes int `json:"routes"`
	// Solves and Costs are what always taking the strongest route comes to for one task.
	Solves float64 `json:"solves"`
	Costs  float64 `json:"costs"`
	Scores
}

// Ladder replays a table with costs.
func (t *Table) Ladder(ctx context.Context, o Options) (*Ladder, error) {
	ages := []int{0, o.Tasks / 16, o.Tasks / 4, o.Tasks}
	byAge, err := t.replay(ctx, o, routing.PreferBalanced, full, ages...)
	if err != nil {
		return nil, err
	}
	l, strongest := &Ladder{Tasks: len(t.tasks), Routes: len(t.names)}, always(t.strongest())
	for _, task := range t.tasks {
		top := strongest.expect(task, full)
		l.Solves, l.Costs = l.Solves+top.solved/float64(l.Tasks), l.Costs+top.cost/float64(l.Tasks)
	}
	fixed := func(name string, c chain) Score {
		var trials []trial
		for _, task := range t.tasks {
			trials = append(trials, trial{task, c})
		}
		return t.score(o, name, full, [][]trial{trials})
	}
	l.Router = t.score(o, "router", full, byAge[len(ages)-1])
	l.Baselines = []Score{
		fixed("always the strongest", strongest),
		fixed("always the cheapest", always(t.least(func(o outcome) float64 { return o.cost }))),
		fixed("best route in hindsight", t.hindsight(func(c chain) bool { return c == always(c[0]) })),
		fixed("best chain in hindsight", t.hindsight(func(chain) bool { return true })),
		t.score(o, "router, learning off", full, byAge[0]),
	}
	for i := 1; i < len(ages)-1; i++ {
		l.Curve = append(l.Curve, t.score(o, fmt.Sprintf("after %d tasks", ages[i]), full, byAge[i]))
	}
	l.Prefer, l.Thin = []Score{}, []Score{}
	if o.Brief {
		return l, nil
	}

	for _, prefer := range []routing.Preference{routing.PreferCost, routing.PreferQuality} {
		other, err := t.replay(ctx, o, prefer, full, o.Tasks)
		if err != nil {
			return nil, err
		}
		l.Prefer = append(l.Prefer, t.score(o, "prefer "+string(prefer), full, other[0]))
	}
	starved, err := t.replay(ctx, o, routing.PreferBalanced, thin, o.Tasks)
	if err != nil {
		return nil, err
	}
	l.Thin = []Score{t.score(o, "thin, learning off", thin, byAge[0]), t.score(o, "thin, router", thin, starved[0])}
	return l, nil
}

func (t *Table) score(o Options, name string, f feedback, runs [][]trial) Score {
	type pair struct{ own, top outcome }
	strongest, pairs := always(t.strongest()), make([][]pair, len(runs))
	for i, run := range runs {
		for _, trial := range run {
			pairs[i] = append(pairs[i], pair{trial.chain.expect(trial.task, f), strongest.expect(trial.task, f)})
		}
	}
	s := Score{
		Name:   name,
		Solved: ratio(o.random(0), pairs, func(p pair) (float64, float64) { return p.own.solved, p.top.solved }),
		Cost:   ratio(o.random(0), pairs, func(p pair) (float64, float64) { return p.own.cost, p.top.cost }),
	}
	for _, route := range commonest(runs) {
		s.Chain = append(s.Chain, t.names[route])
	}
	return s
}

// All returns every score, the router's first.
func (s Scores) All() []Score {
	return slices.Concat([]Score{s.Router}, s.Baselines, s.Curve, s.Prefer, s.Thin)
}

// Average returns the mean scores of ladders that were replayed with the same
// options. Each ladder counts alike.
func Average(ladders []*Ladder) Scores {
	over := func(part func(Scores) []Score) []Score {
		means := slices.Clone(part(ladders[0].Scores))
		for i := range means {
			var solved, cost []Figure
			for _, l := range ladders {
				s := part(l.Scores)[i]
				solved, cost = append(solved, s.Solved), append(cost, s.Cost)
			}
			means[i] = Score{means[i].Name, mean(solved), mean(cost), []string{}}
		}
		return means
	}
	return Scores{
		Router:    over(Scores.All)[0],
		Baselines: over(func(s Scores) []Score { return s.Baselines }),
		Curve:     over(func(s Scores) []Score { return s.Curve }),
		Prefer:    over(func(s Scores) []Score { return s.Prefer }),
		Thin:      over(func(s Scores) []Score { return s.Thin }),
	}
}
