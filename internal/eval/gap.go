package eval

import (
	"cmp"
	"context"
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
	runs, err := inLabs(ctx, o, t.disguise(), o.Repeats*folds, func(ctx context.Context, l lab, run int) (calls []call, err error) {
		train, test := o.split(len(t.tasks), run)
		random := o.random(run)
		var records []trajectories.Trajectory
		for _, i := range train {
			d, err := l.decide(ctx, routing.Request{Task: t.tasks[i].text})
			if err != nil {
				return nil, err
			}
			for route, outcome := range t.tasks[i].outcomes {
				record := attempt(d)
				record.Route, record.Verdict = l.policy.Candidates[route], verdict(random.Float64() < outcome.solved)
				records = append(records, record)
			}
		}
		if _, err := l.bank.Record(ctx, records...); err != nil {
			return nil, err
		}
		for _, i := range test {
			d, err := l.decide(ctx, routing.Request{Task: t.tasks[i].text})
			if err != nil {
				return nil, err
			}
			success := map[routing.Route]float64{}
			for _, c := range d.Candidates {
				success[c.Route] = c.Success
			}
			outcomes, routes := t.tasks[i].outcomes, l.policy.Candidates
			calls = append(calls, call{success[routes[strong]] - success[routes[weak]], outcomes[strong].solved - outcomes[weak].solved})
		}
		return calls, nil
	})
	if err != nil {
		return nil, err
	}
	return &Gap{len(t.tasks), t.names[strong], t.names[weak], bootstrap(o.random(0), runs, apgr)}, nil
}

// apgr is the area under the curve of gain against the share of strong calls, over
// the whole gain.
func apgr(runs [][]call) float64 {
	var area, whole float64
	for _, run := range runs {
		ranked := slices.SortedStableFunc(slices.Values(run), func(a, b call) int { return cmp.Compare(b.expected, a.expected) })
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
