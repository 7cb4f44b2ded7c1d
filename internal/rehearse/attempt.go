package rehearse

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

// maxOutput is the most tokens in one reply, which bounds what a request can cost.
const maxOutput = 16_000

// An attempt is one task on one route.
type attempt struct {
	task      Task
	route     routing.Route // as it was asked for
	allowance float64       // the most that it may cost, in USD

	began time.Time
	took  time.Duration
	work  Work
	cost  float64
}

// requestMargin returns what one more request may cost on a model. A host looks at
// its budget only between requests, so that much is held back from it.
func (r *Rehearsal) requestMargin(model routing.Model) float64 {
	const newTokens = 30_000
	usage := routing.Usage{Tokens: routing.Tokens{Output: maxOutput, CacheWrite: newTokens}}
	margin, _ := r.policy.Catalog.Price(r.policy.Resolve(model), usage) // every route is known to have a price
	return margin
}

// attempt has the agent do a task, and gives the verdict. An error means that the
// router itself could not go on.
func (r *Rehearsal) attempt(ctx context.Context, w *workspace, a *attempt) (trajectories.Verdict, error) {
	start, answer, err := r.repository.trees(ctx, a.task)
	if err != nil {
		return trajectories.Verdict{}, err
	}
	var worked tree
	err = w.withCopy(ctx, start, func(dir string) error {
		failing, err := w.shell(ctx, dir, a.task.Check)
		if err != nil {
			return err
		}
		if err := r.work(ctx, w, a, dir, prompt(a.task, failing.output)); err != nil {
			return err
		}
		worked, err = readBack(dir, start)
		return err
	})
	if err != nil {
		return trajectories.Verdict{}, err
	}
	if v, stopped := a.work.stoppedShort(); stopped {
		return v, nil
	}

	files, cheat := carryOver(a.task, start, answer, worked)
	if cheat != "" {
		return verdict(trajectories.Failure, cheat), nil
	}
	runs, err := w.check(ctx, files, a.task.Check, true, 1)
	if failed, ok := errors.AsType[setupError](err); ok {
		return verdict(trajectories.Failure, failed.Error()), nil
	} else if err != nil {
		return trajectories.Verdict{}, err
	}
	if !runs[0].passed {
		return verdict(trajectories.Failure, "the commit's tests still fail"), nil
	}
	return verdict(trajectories.Success, "the commit's tests pass"), nil
}

// stoppedShort returns the unknown verdict on work that says nothing of its route.
func (w Work) stoppedShort() (v trajectories.Verdict, stopped bool) {
	if w.Err == nil {
		return v, false
	}
	return trajectories.Verdict{Reason: w.Err.Error(), Sign: trajectories.SignAPIError}, true
}

func verdict(outcome trajectories.Outcome, reason string) trajectories.Verdict {
	v := trajectories.Stated(outcome, reason)
	v.By = trajectories.ByEvidence
	v.Sign = trajectories.SignChecks
	v.Rules = judge.Rules
	return v
}

func prompt(task Task, failure string) string {
	return fmt.Sprintf(`Make this change to the project in the working folder:

%s

Its tests are already there, and fail. Change the source until this command passes:

%s

It is the only command that you can run. Leave the tests, and the files that say how they run, as they are.
The command's output now ends with:

%s`, task.message, task.Check, failure)
}

// work runs the agent in a copy until it ends, or runs out of time or money.
func (r *Rehearsal) work(ctx context.Context, w *workspace, a *attempt, dir, prompt string) error {
	scratch, err := os.MkdirTemp(w.dir, "scratch-")
	if err != nil {
		return err
	}
	limited, cancel := context.WithTimeout(ctx, r.options.Timeout)
	defer cancel()
	margin := r.requestMargin(a.route.Model)
	cmd, err := r.agent.Command(limited, Job{
		Dir:       dir,
		Scratch:   scratch,
		Cache:     filepath.Join(w.dir, "cache"),
		Forbidden: []string{r.repository.dir, r.project},
		Env:       environment(),
		Prompt:    prompt,
		Check:     a.task.Check,
		Route:     a.route,
		Budget:    a.allowance - margin,
		MaxOutput: maxOutput,
	})
	if err != nil {
		return err
	}

	var complaints tail
	overspends := false
	cmd.Stderr = &complaints
	cmd.Stdout = &lineWriter{take: func(line []byte) {
		r.agent.Read(line, &a.work)
		spent, costliest := r.priceRequests(a.work)
		a.cost = max(spent, a.work.Cost)
		if !a.work.Ended && costliest > margin && spent+costliest > a.allowance {
			overspends = true
			cancel()
		}
	}}
	a.began = r.now()
	err = w.run(cmd)
	a.took = r.now().Sub(a.began)

	switch work := &a.work; {
	case ctx.Err() != nil:
		return ctx.Err()
	case overspends:
		work.Err = ErrBudget
	case limited.Err() != nil && (work.Retrying || len(work.Requests) == 0):
		work.Err = errors.New("the API did not answer in time")
	case limited.Err() != nil:
		work.Err = nil // the time was its own to use, and what it has done by now is judged
	case !work.Ended:
		work.Err = fmt.Errorf("the agent stopped: %s", cmp.Or(lastLine(complaints.String()), fmt.Sprint(err)))
	}
	if a.work.Err == nil && r.standsIn(a.work) {
		a.work.Err = fmt.Errorf("%s answered in place of %s", a.work.Model, a.work.Meant)
	}
	return nil
}

// standsIn reports whether the host has fallen back on another model.
func (r *Rehearsal) standsIn(work Work) bool {
	catalog := r.policy.Catalog
	_, named := catalog.Lookup(work.Model) // a gateway may answer under a name of its own
	return named && work.Meant != "" && catalog.Canonical(work.Model) != catalog.Canonical(work.Meant)
}

// priceRequests returns the list price of some work so far, and of its costliest request.
func (r *Rehearsal) priceRequests(work Work) (spent, costliest float64) {
	for _, usage := range work.Requests {
		price, _ := r.policy.Catalog.Price(work.Meant, usage) // the host's own count follows at the end
		spent += price
		costliest = max(costliest, price)
	}
	return spent, costliest
}

// A lineWriter passes on each whole line that is written to it.
type lineWriter struct {
	take func(line []byte)
	rest []byte
}

func (w *lineWriter) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		w.rest = append(w.rest, piece...)
		if bytes.HasSuffix(piece, []byte("\n")) {
			w.take(w.rest)
			w.rest = w.rest[:0]
		}
	}
	return len(p), nil
}
