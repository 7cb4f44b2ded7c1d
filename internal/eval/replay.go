package eval

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.com/router/routing"
)

// What is assumed of the person or the check that judges each attempt.
const (
	attempts = 3   // at most, for one task
	noticed  = 0.7 // the share of failures that are seen as such
	rejected = 0.1 // the share of successes that are taken for failures
)

// feedback is the share of attempts that get any verdict. One that gets none is
// not retried.
type feedback float64

const (
	full feedback = 1
	thin feedback = 0.1
)

// A chain is the routes of a task's attempts, for as long as they are rejected.
type chain [attempts]int

func always(route int) chain { return chain{route, route, route} }

// expect returns the chance that a chain leaves a task solved, and what it is
// expected to cost. The last attempt stands, whatever is thought of it.
func (c chain) expect(t task, f feedback) (total outcome) {
	reached := 1.0
	for i, route := range c {
		o, judged := t.outcomes[route], float64(f)
		if i == attempts-1 {
			judged = 0
		}
		total.cost += reached * o.cost
		total.solved += reached * o.solved * (1 - judged*rejected)
		reached *= judged * (o.solved*rejected + (1-o.solved)*noticed)
	}
	return total
}

// live does a task as the router says, and tells it only what a user would see.
func (l lab) live(ctx context.Context, t task, f feedback, random *rand.Rand) error {
	req := routing.Request{Task: t.text}
	for range attempts {
		d, err := l.decide(ctx, req)
		if err != nil {
			return err
		}
		route, err := l.place(d)
		if err != nil {
			return err
		}
		o, record := t.outcomes[route], attempt(d)
		record.Failed, record.Cost = req.Failed, o.cost
		accepted, judged := random.Float64() >= o.solved*rejected+(1-o.solved)*noticed, random.Float64() < float64(f)
		if judged {
			record.Verdict = verdict(accepted)
		}
		if _, err := l.bank.Record(ctx, record); err != nil || accepted || !judged {
			return err
		}
		req.Failed = append(req.Failed, d.Route)
	}
	return nil
}

// plan returns the chain that the router would follow. It learns nothing.
func (l lab) plan(ctx context.Context, t task) (c chain, err error) {
	req := routing.Request{Task: t.text}
	for i := range c {
		d, err := l.decide(ctx, req)
		if err != nil {
			return c, err
		}
		if c[i], err = l.place(d); err != nil {
			return c, err
		}
		req.Failed = append(req.Failed, d.Route)
	}
	return c, nil
}

// A trial is a held-out task and the chain that it was given.
type trial struct {
	task
	chain chain
}

// replay lets routers live through training tasks, and returns their trials on
// the held-out ones: for each of the ages, in ascending order, those of each run.
func (t *Table) replay(ctx context.Context, o Options, prefer routing.Preference, f feedback, ages ...int) ([][][]trial, error) {
	policy := t.disguise()
	policy.Prefer = prefer
	runs, err := inLabs(ctx, o, policy, o.Repeats*folds, func(ctx context.Context, l lab, run int) ([][]trial, error) {
		train, test := o.split(len(t.tasks), run)
		trials, random, lived := make([][]trial, len(ages)), o.random(run), 0
		for i, age := range ages {
			for ; lived < age; lived++ {
				if err := l.live(ctx, t.tasks[train[random.IntN(len(train))]], f, random); err != nil {
					return nil, err
				}
			}
			for _, held := range test {
				c, err := l.plan(ctx, t.tasks[held])
				if err != nil {
					return nil, err
				}
				trials[i] = append(trials[i], trial{t.tasks[held], c})
			}
		}
		return trials, nil
	})
	if err != nil {
		return nil, err
	}
	byAge := make([][][]trial, len(ages))
	for i := range byAge {
		for _, run := range runs {
			byAge[i] = append(byAge[i], run[i])
		}
	}
	return byAge, nil
}

// enough is the share of the strongest route's results that a choice made in
// hindsight must reach.
const enough = 0.95

// hindsight returns the cheapest chain that solves enough, knowing every outcome.
func (t *Table) hindsight(allowed func(chain) bool) chain {
	total := func(c chain) (sum outcome) {
		for _, task := range t.tasks {
			o := c.expect(task, full)
			sum = outcome{sum.solved + o.solved, sum.cost + o.cost}
		}
		return sum
	}
	best, n := always(t.strongest()), len(t.names)
	bar := total(best)
	for i := range n * n * n {
		if c := (chain{i / n / n, i / n % n, i % n}); allowed(c) {
			if o := total(c); o.solved >= enough*bar.solved && o.cost < bar.cost {
				best, bar.cost = c, o.cost
			}
		}
	}
	return best
}

// commonest returns the chain that most trials were given.
func commonest(runs [][]trial) (most chain) {
	counts := map[chain]int{}
	for _, trial := range slices.Concat(runs...) {
		if counts[trial.chain]++; counts[trial.chain] > counts[most] {
			most = trial.chain
		}
	}
	return most
}
