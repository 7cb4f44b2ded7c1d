package eval

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A Gap is the report on a table of two routes without costs.
type Gap struct {
	Tasks  int    `json:"tasks"`
	Strong string `json:"strong"`
	Weak   string `json:"weak"`
	// APGR is the average performance gap recovered (Ong et al. 2024): how much of
	// the strong route's lead is kept, averaged over every share of tasks that
	// might be sent to it. Sending tasks at random gives 0.5.
	APGR Figure `json:"apgr"`
}

// A call is how much the strong route was expected to gain on a task, and how
// much it did.
type call struct{ expected, actual float64 }

// Gap trains on both routes' outcomes, and ranks held-out tasks by the difference
// between the two estimates of success.
func (t *Table) Gap(ctx context.Context, o Options) (*Gap, error) {
	strong := t.strongest()
	weak := 1 - strong
	experiment := func(ctx context.Context, l lab, run int) ([]call, error) {
		train, test := o.split(len(t.tasks), run)
		if err := l.learnAll(ctx, pick(t.tasks, train), o.random(run)); err != nil {
			return nil, err
		}
		var calls []call
		for _, task := range pick(t.tasks, test) {
			d, err := l.decide(ctx, routing.Request{Task: task.text})
			if err != nil {
				return nil, err
			}
			success := map[routing.Route]float64{}
			for _, c := range d.Candidates {
				success[c.Route] = c.Success
			}
			routes := l.policy.Candidates
			calls = append(calls, call{
				expected: success[routes[strong]] - success[routes[weak]],
				actual:   task.outcomes[strong].solved - task.outcomes[weak].solved,
			})
		}
		return calls, nil
	}
	runs, err := inLabs(ctx, o, t.disguise(o.Policy), o.Repeats*folds, experiment)
	if err != nil {
		return nil, err
	}
	return &Gap{
		Tasks:  len(t.tasks),
		Strong: t.names[strong],
		Weak:   t.names[weak],
		APGR:   bootstrap(o.random(0), runs, apgr),
	}, nil
}

// learnAll records one attempt at each task on every route.
func (l lab) learnAll(ctx context.Context, tasks []task, random *rand.Rand) error {
	var records []trajectories.Trajectory
	for _, task := range tasks {
		d, err := l.decide(ctx, routing.Request{Task: task.text})
		if err != nil {
			return err
		}
		for route, outcome := range task.outcomes {
			record := attempt(d)
			record.Route = l.policy.Candidates[route]
			record.Verdict = verdict(random.Float64() < outcome.solved)
			records = append(records, record)
		}
	}
	_, err := l.bank.Record(ctx, records...)
	return err
}

// apgr is the area under the curve of gain against the share of strong calls, over
// the whole gain.
func apgr(runs [][]call) float64 {
	var area, whole float64
	for _, run := range runs {
		ranked := slices.Clone(run)
		slices.SortStableFunc(ranked, func(a, b call) int { return cmp.Compare(b.expected, a.expected) })
		for i, c := range ranked {
			area += c.actual * (1 - (float64(i)+0.5)/float64(len(ranked)))
			whole += c.actual
		}
	}
	if whole == 0 {
		return 0.5
	}
	return area / whole
}
