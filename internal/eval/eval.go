// Package eval measures the router on tasks whose outcomes or phases are known.
//
// Every figure comes from the real [routing.Decide] and the real bank, in scratch
// folders. The same input and seed give the same report.
package eval

import (
	"context"
	"errors"
	"math/rand/v2"
	"os"
	"runtime"
	"time"

	"golang.org/x/sync/errgroup"

	"example.com/router/embed"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// folds is into how many parts the tasks are split. Each is held out once.
const folds = 4

// Options says how to measure.
type Options struct {
	Policy   routing.Policy // of a user with no config
	Seed     uint64
	Repeats  int            // how many times the folds are drawn
	Tasks    int            // how many tasks the router lives through before it is scored
	Brief    bool           // leave out the other preferences, thin feedback and the mock judge
	Embedder embed.Embedder // by default the built-in one
}

// random returns the numbers for one purpose.
func (o Options) random(purpose int) *rand.Rand {
	return rand.New(rand.NewPCG(o.Seed, uint64(purpose)))
}

// split deals n things into those to learn from and those held out, for one of
// the Repeats*folds runs.
func (o Options) split(n, run int) (train, test []int) {
	for place, i := range o.random(-1 - run/folds).Perm(n) {
		if place%folds == run%folds {
			test = append(test, i)
		} else {
			train = append(train, i)
		}
	}
	return train, test
}

// A lab is a router with a scratch bank.
type lab struct {
	bank   *reasoningbank.Bank
	policy routing.Policy
}

const project = "eval"

// inLabs returns the results of n experiments, each run in an empty lab of its own.
func inLabs[T any](
	ctx context.Context,
	o Options,
	policy routing.Policy,
	n int,
	experiment func(ctx context.Context, l lab, run int) (T, error),
) ([]T, error) {
	results := make([]T, n)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for run := range n {
		group.Go(func() error {
			return withScratchBank(ctx, o.Embedder, func(bank *reasoningbank.Bank) (err error) {
				results[run], err = experiment(ctx, lab{bank: bank, policy: policy}, run)
				return err
			})
		})
	}
	return results, group.Wait()
}

// withScratchBank calls use with an empty bank whose clock stands still, and then removes it.
func withScratchBank(ctx context.Context, embedder embed.Embedder, use func(*reasoningbank.Bank) error) error {
	dir, err := os.MkdirTemp("", "router-eval")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	stopped := func() time.Time { return time.Unix(0, 0) }
	bank, err := reasoningbank.Open(ctx, dir, reasoningbank.Options{Embedder: embedder, Now: stopped})
	if err != nil {
		return err
	}
	if err := use(bank); err != nil {
		return errors.Join(err, bank.Close())
	}
	return bank.Close()
}

func (l lab) decide(ctx context.Context, req routing.Request) (routing.Decision, error) {
	if err := ctx.Err(); err != nil {
		return routing.Decision{}, err
	}
	req.Project = project
	req.Brief = true
	return routing.Decide(ctx, l.policy, l.bank, req)
}

// attempt returns the record of a task that was done as decided.
func attempt(d routing.Decision) trajectories.Trajectory {
	return trajectories.Trajectory{
		Kind:        trajectories.KindTurn,
		Task:        d.Task,
		Project:     project,
		Route:       d.Route,
		Phase:       d.Phase,
		PhaseSource: trajectories.PhaseGuessed,
	}
}

func verdict(success bool) trajectories.Verdict {
	if success {
		return trajectories.Stated(trajectories.Success, "replayed")
	}
	return trajectories.Stated(trajectories.Failure, "replayed")
}
