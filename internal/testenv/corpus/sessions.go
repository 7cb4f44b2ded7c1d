package corpus

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A Billed is a turn or a sub-agent, and its requests.
type Billed struct {
	trajectories.Trajectory
	Requests []trajectories.Request
}

// Session returns the turns and sub-agents of one unrouted session with a five-minute
// cache, in the order in which they began. A turn has ten requests on average, and about
// one pause in four outlasts the cache.
func (c *Corpus) Session(project string, route routing.Route, began time.Time, turns int) []Billed {
	session := fmt.Sprintf("%016x", c.random.Uint64())
	main := conversation{corpus: c, route: route, now: began}
	var all []Billed
	for range turns {
		turn := main.task(trajectories.KindTurn)
		all = append(all, turn)
		if c.random.IntN(8) == 0 {
			own := conversation{corpus: c, route: route, now: turn.Requests[0].Time}
			agent := own.task(trajectories.KindAgent)
			agent.Agent = "Explore"
			all = append(all, agent)
		}
		pause := time.Duration(c.random.ExpFloat64() * float64(pick(c, time.Minute, 2*time.Minute, 12*time.Minute)))
		main.now = main.now.Add(pause.Truncate(time.Second) + time.Second)
	}
	for i := range all {
		all[i].Project = project
		all[i].Session = session
	}
	slices.SortStableFunc(all, func(a, b Billed) int { return a.Time.Compare(b.Time) })
	return all
}

// A conversation is a context that grows, and its prompt cache.
type conversation struct {
	corpus *Corpus
	route  routing.Route
	now    time.Time
	used   time.Time
	cached int64
}

func (v *conversation) task(kind trajectories.Kind) Billed {
	random := v.corpus.random
	b := Billed{Trajectory: trajectories.Trajectory{
		ID:          fmt.Sprintf("%016x", random.Uint64()),
		Kind:        kind,
		Time:        v.now,
		Route:       v.route,
		PhaseSource: pick(v.corpus, trajectories.PhaseHindsight, trajectories.PhaseGuessed),
	}}
	b.Task, b.Phase = v.corpus.Prompt()
	if random.IntN(3) == 0 {
		outcome := trajectories.Success
		if random.IntN(10) == 0 {
			outcome = trajectories.Failure
		}
		b.Verdict = trajectories.Verdict{Outcome: outcome, By: trajectories.ByEvidence, Sign: trajectories.SignChecks}
	}
	for range 1 + random.IntN(19) {
		b.Requests = append(b.Requests, v.request())
	}
	return b
}

func (v *conversation) request() trajectories.Request {
	const firstContext, compactedAt = 20_000, 180_000
	random := v.corpus.random
	v.now = v.now.Add(time.Duration(2+random.IntN(15)) * time.Second)
	r := trajectories.Request{ID: random.Uint64(), Time: v.now, Route: v.route, AfterCompaction: v.cached > compactedAt}
	if r.AfterCompaction {
		v.cached = 0
	}
	r.Context = max(v.cached, firstContext) + random.Int64N(2500)
	if v.now.Sub(v.used) < 5*time.Minute {
		r.Usage.CacheRead = v.cached
	}
	r.Usage.CacheWrite = r.Context - r.Usage.CacheRead
	r.Usage.Output = 50 + random.Int64N(400)
	v.cached = r.Context
	v.used = v.now
	return r
}

// Store records tasks and their requests in one transaction.
func Store(ctx context.Context, bank *reasoningbank.Bank, tasks []Billed) error {
	return bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		for _, task := range tasks {
			if _, _, err := tx.RecordBilled(task.Trajectory, task.Requests); err != nil {
				return err
			}
		}
		return nil
	})
}
