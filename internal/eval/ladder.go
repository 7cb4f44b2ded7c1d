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
	Judged    []Score `json:"judged"` // the same with a mock judge on the other attempts: a simulation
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
	byAge, err := t.replay(ctx, o, full, ages...)
	if err != nil {
		return nil, err
	}
	unlearned := byAge[0]
	strongest := always(t.strongest())
	top := t.mean(strongest)
	fixed := func(name string, c chain) Score {
		var tasks []planned
		for _, task := range t.tasks {
			tasks = append(tasks, planned{task: task, chain: c})
		}
		return t.score(o, name, full, plans{tasks})
	}

	l := &Ladder{Tasks: len(t.tasks), Routes: len(t.names), Solves: top.solved, Costs: top.cost}
	l.Scores = Scores{
		Router: t.score(o, "router", full, byAge[len(ages)-1]),
		Baselines: []Score{
			fixed("always the strongest", strongest),
			fixed("always the cheapest", always(t.least(func(o outcome) float64 { return o.cost }))),
			fixed("best route in hindsight", t.hindsight(func(c chain) bool { return c == always(c[0]) })),
			fixed("best chain in hindsight", t.hindsight(func(chain) bool { return true })),
			t.score(o, "router, learning off", full, unlearned),
		},
		Prefer: []Score{},
		Thin:   []Score{},
		Judged: []Score{},
	}
	for i := 1; i < len(ages)-1; i++ {
		l.Curve = append(l.Curve, t.score(o, fmt.Sprintf("after %d tasks", ages[i]), full, byAge[i]))
	}
	if o.Brief {
		return l, nil
	}
	l.Thin = append(l.Thin, t.score(o, "thin, learning off", thin, unlearned))
	return l, t.replayVariants(ctx, o, &l.Scores)
}

// replayVariants adds the scores under other preferences and other feedback.
func (t *Table) replayVariants(ctx context.Context, o Options, scores *Scores) error {
	judged := func(wrong float64) feedback { return feedback{checked: thin.checked, judge: &mockJudge{wrong: wrong}} }
	for _, variant := range []struct {
		name     string
		prefer   routing.Preference
		feedback feedback
		list     *[]Score
	}{
		{"prefer cost", routing.PreferCost, full, &scores.Prefer},
		{"prefer quality", routing.PreferQuality, full, &scores.Prefer},
		{"thin, router", routing.PreferBalanced, thin, &scores.Thin},
		{"thin, mock judge 10% wrong", routing.PreferBalanced, judged(0.10), &scores.Judged},
		{"thin, mock judge 25% wrong", routing.PreferBalanced, judged(0.25), &scores.Judged},
	} {
		o.Policy.Prefer = variant.prefer
		byAge, err := t.replay(ctx, o, variant.feedback, o.Tasks)
		if err != nil {
			return err
		}
		*variant.list = append(*variant.list, t.score(o, variant.name, variant.feedback, byAge[0]))
	}
	return nil
}

func (t *Table) score(o Options, name string, f feedback, runs plans) Score {
	type pair struct{ own, top outcome }
	strongest := always(t.strongest())
	pairs := make([][]pair, len(runs))
	for i, run := range runs {
		for _, p := range run {
			pairs[i] = append(pairs[i], pair{own: p.chain.expect(p.task, f), top: strongest.expect(p.task, f)})
		}
	}
	s := Score{
		Name:   name,
		Solved: ratio(o.random(0), pairs, func(p pair) (float64, float64) { return p.own.solved, p.top.solved }),
		Cost:   ratio(o.random(0), pairs, func(p pair) (float64, float64) { return p.own.cost, p.top.cost }),
	}
	for _, route := range runs.commonest() {
		s.Chain = append(s.Chain, t.names[route])
	}
	return s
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
				solved = append(solved, s.Solved)
				cost = append(cost, s.Cost)
			}
			means[i] = Score{Name: means[i].Name, Solved: mean(solved), Cost: mean(cost), Chain: []string{}}
		}
		return means
	}
	return Scores{
		Router:    over(func(s Scores) []Score { return []Score{s.Router} })[0],
		Baselines: over(func(s Scores) []Score { return s.Baselines }),
		Curve:     over(func(s Scores) []Score { return s.Curve }),
		Prefer:    over(func(s Scores) []Score { return s.Prefer }),
		Thin:      over(func(s Scores) []Score { return s.Thin }),
		Judged:    over(func(s Scores) []Score { return s.Judged }),
	}
}
