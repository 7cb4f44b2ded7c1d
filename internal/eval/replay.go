package eval

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/router/reasoningbank/llm"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// What is assumed of the person or the check that judges each attempt.
const (
	attempts = 3   // at most, for one task
	noticed  = 0.7 // the share of failures that are seen as such
	rejected = 0.1 // the share of successes that are taken for failures
)

// feedback says which attempts get a verdict, and from whom.
type feedback struct {
	// checked is the share that a person or a check looks at. No other is retried.
	checked float64
	// judge, if there is one, gives its opinion of the others afterwards.
	judge *mockJudge
}

var (
	full = feedback{checked: 1}
	thin = feedback{checked: 0.1}
)

// A mockJudge stands in for a model that judges attempts. Its mistakes are
// independent coin flips, which those of a real one are not.
type mockJudge struct{ wrong float64 }

// verdict returns the judge's opinion of an attempt, with the weight that it would
// have earned against a hundred verified outcomes of each kind.
func (j mockJudge) verdict(solved bool, random *rand.Rand) trajectories.Verdict {
	const measured = 100
	agreed := int(math.Round(measured * (1 - j.wrong)))
	agreement := llm.Agreement{Successes: measured, AgreedSuccesses: agreed, Failures: measured, AgreedFailures: agreed}
	v := verdict(solved != (random.Float64() < j.wrong))
	v.By = trajectories.ByModel
	v.Trust = agreement.Trust()
	return v
}

// A chain is the routes of a task's attempts, for as long as they are rejected.
type chain [attempts]int

func always(route int) chain { return chain{route, route, route} }

// rejection returns the chance that an attempt is taken for a failure, if it is checked.
func (o outcome) rejection() float64 { return o.solved*rejected + (1-o.solved)*noticed }

// expect returns the chance that a chain leaves a task solved, and what it is
// expected to cost. The last attempt stands, whatever is thought of it.
func (c chain) expect(t task, f feedback) (total outcome) {
	reached := 1.0
	for i, route := range c {
		o, judged := t.outcomes[route], f.checked
		if i == attempts-1 {
			judged = 0
		}
		total.cost += reached * o.cost
		total.solved += reached * o.solved * (1 - judged*rejected)
		reached *= judged * o.rejection()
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
		o := t.outcomes[route]
		accepted := random.Float64() >= o.rejection()
		checked := random.Float64() < f.checked
		record := attempt(d)
		record.Failed = req.Failed
		record.Cost = o.cost
		switch {
		case checked:
			record.Verdict = verdict(accepted)
		case f.judge != nil:
			record.Verdict = f.judge.verdict(random.Float64() < o.solved, random)
		}
		if _, err := l.bank.Record(ctx, record); err != nil {
			return err
		}
		if accepted || !checked {
			break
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

// A planned task is a held-out task and the chain that it was given.
type planned struct {
	task
	chain chain
}

// plans holds the planned tasks of each run.
type plans [][]planned

// replay lets routers live through training tasks, and returns their plans for
// the held-out ones at each of some ages, which are in ascending order.
func (t *Table) replay(ctx context.Context, o Options, f feedback, ages ...int) ([]plans, error) {
	experiment := func(ctx context.Context, l lab, run int) ([][]planned, error) {
		train, test := o.split(len(t.tasks), run)
		random := o.random(run)
		atAge := make([][]planned, len(ages))
		lived := 0
		for i, age := range ages {
			for ; lived < age; lived++ {
				if err := l.live(ctx, t.tasks[train[random.IntN(len(train))]], f, random); err != nil {
					return nil, err
				}
			}
			for _, task := range pick(t.tasks, test) {
				c, err := l.plan(ctx, task)
				if err != nil {
					return nil, err
				}
				atAge[i] = append(atAge[i], planned{task: task, chain: c})
			}
		}
		return atAge, nil
	}
	runs, err := inLabs(ctx, o, t.disguise(o.Policy), o.Repeats*folds, experiment)
	if err != nil {
		return nil, err
	}
	byAge := make([]plans, len(ages))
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
	best := always(t.strongest())
	bar := t.mean(best)
	n := len(t.names)
	for i := range n * n * n {
		c := chain{i / n / n, i / n % n, i % n}
		if !allowed(c) {
			continue
		}
		if o := t.mean(c); o.solved >= enough*bar.solved && o.cost < bar.cost {
			best = c
			bar.cost = o.cost
		}
	}
	return best
}

// mean returns what a chain comes to for one task, if every attempt is checked.
func (t *Table) mean(c chain) outcome {
	var mean outcome
	for _, task := range t.tasks {
		o := c.expect(task, full)
		mean.solved += o.solved / float64(len(t.tasks))
		mean.cost += o.cost / float64(len(t.tasks))
	}
	return mean
}

// commonest returns the chain that most tasks were given.
func (p plans) commonest() chain {
	var most chain
	counts := map[chain]int{}
	for _, task := range slices.Concat(p...) {
		counts[task.chain]++
		if counts[task.chain] > counts[most] {
			most = task.chain
		}
	}
	return most
}
