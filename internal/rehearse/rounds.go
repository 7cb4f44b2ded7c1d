package rehearse

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"golang.org/x/sync/errgroup"

	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// mostUnjudged is how many attempts in a row may end with no verdict.
const mostUnjudged = 3

// stillOpen returns the routes that get more tasks.
func (r *Rehearsal) stillOpen() []int {
	open := r.scores.open()
	if len(open) == 1 && len(r.routes) > 1 {
		return nil
	}
	return open
}

// attemptAll gives each task in turn to the routes that are still open.
func (r *Rehearsal) attemptAll(ctx context.Context, w *workspace) error {
	tasks := r.result.Tasks
	for len(tasks) > 0 && r.result.Stopped == "" {
		open := r.stillOpen()
		if len(open) == 0 {
			r.result.Stopped = "the comparison is settled"
			break
		}
		// A round has whole tasks, and enough of them to keep every job busy.
		var round []*attempt
		for len(tasks) > 0 && len(round) < r.options.Jobs {
			for _, i := range open {
				if _, done := r.scores[i][tasks[0].Commit]; !done {
					round = append(round, &attempt{task: tasks[0], route: r.routes[i]})
				}
			}
			tasks = tasks[1:]
		}
		if err := r.runRound(ctx, w, round); err != nil {
			return err
		}
	}
	return nil
}

func (r *Rehearsal) runRound(ctx context.Context, w *workspace, round []*attempt) error {
	jobs, ctx := errgroup.WithContext(ctx)
	jobs.SetLimit(r.options.Jobs)
	for _, a := range round {
		jobs.Go(func() error {
			if !r.begin(a, min(len(round), r.options.Jobs)) {
				return nil
			}
			verdict, err := r.attempt(ctx, w, a)
			r.budget.settle(a.allowance, a.cost)
			if err != nil {
				verdict = trajectories.Verdict{Reason: "it was cut short", Sign: trajectories.SignUnfinished}
			}
			// What has been paid for is stored, even after Ctrl-C.
			return cmp.Or(r.store(context.WithoutCancel(ctx), a, verdict), err, r.note(a, verdict))
		})
	}
	return jobs.Wait()
}

// begin gives an attempt its allowance, and reports whether it is to be made.
func (r *Rehearsal) begin(a *attempt, atOnce int) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.result.Stopped != "" {
		return false
	}
	done := 0
	for _, outcomes := range r.scores {
		done += len(outcomes)
	}
	r.options.Progress("Rehearsing", done, len(r.routes)*len(r.result.Tasks))

	// It needs room for one request to finish, and for at least a little work before it.
	const least = 1.25
	margin := max(r.requestMargin(a.route.Model), r.costliest)
	if a.allowance = r.budget.reserve(least*margin, atOnce); a.allowance == 0 {
		r.result.Stopped = "what is left of the budget would not cover another attempt"
	}
	return a.allowance > 0
}

// note counts an attempt that has ended. It returns an error if no other could succeed.
func (r *Rehearsal) note(a *attempt, verdict trajectories.Verdict) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.result.Attempts++
	_, costliest := r.priceRequests(a.work)
	r.costliest = max(r.costliest, costliest)
	if verdict.Outcome != trajectories.Unknown {
		r.unjudged = 0
		for i, route := range r.routes {
			if route == a.route {
				r.scores[i][a.task.Commit] = outcome{solved: verdict.Outcome == trajectories.Success, cost: a.cost, took: a.took}
			}
		}
		return nil
	}

	r.result.NoVerdict++
	r.unjudged++
	switch cause := a.work.Err; {
	case errors.Is(cause, ErrNoLogin):
		return cause
	case errors.Is(cause, ErrRateLimit):
		r.result.Stopped = cause.Error()
	case r.unjudged >= mostUnjudged:
		r.result.Stopped = fmt.Sprintf("%d attempts in a row got no verdict; of the last, %s", r.unjudged, verdict.Reason)
	}
	return nil
}

// id is that of a task's verdict on a route, so that a later run finds it.
func (r *Rehearsal) id(task Task, route routing.Route) string {
	return digest("rehearsal", r.bank.ProjectKey(r.project), task.Commit, r.policy.Canonical(route).String())
}

func (r *Rehearsal) loadScores(ctx context.Context) error {
	r.scores = newScores(len(r.routes))
	for i, route := range r.routes {
		for _, task := range r.result.Tasks {
			t, found, err := r.bank.Trajectory(ctx, r.id(task, route))
			if err != nil {
				return err
			}
			if found {
				r.scores[i][task.Commit] = outcomeOf(t)
			}
		}
	}
	return nil
}

// store records an attempt under the real project. One with no verdict is kept for
// its cost, and is made again by a later run.
func (r *Rehearsal) store(ctx context.Context, a *attempt, verdict trajectories.Verdict) error {
	id := r.id(a.task, a.route)
	if verdict.Outcome == trajectories.Unknown {
		if a.cost == 0 {
			return nil
		}
		id = reasoningbank.NewID()
	}
	t, ok := r.gate.Trajectory(trajectories.Trajectory{
		ID:          id,
		Kind:        trajectories.KindRehearsal,
		Task:        a.task.message,
		Project:     r.project,
		Time:        a.began,
		Phase:       routing.Implement,
		PhaseSource: trajectories.PhaseGuessed, // a commit's message is no prompt to learn phases from
		Route:       r.policy.Canonical(routing.Route{Model: a.work.Meant}.Or(a.route)),
		Steps:       trajectories.Steps{Requests: len(a.work.Requests)},
		Tokens:      a.work.Tokens,
		Cost:        a.cost,
		Duration:    a.took.Milliseconds(),
		Verdict:     verdict,
	})
	if !ok {
		return nil
	}
	_, err := r.bank.Record(ctx, t)
	return err
}
