package cli

import (
	"bufio"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/engine"
	"example.com/router/internal/textio"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

const (
	// maxBatch is the most text, in bytes, that one batch of outcomes may hold:
	// all of it is checked before any is stored.
	maxBatch = 512 << 20
	// commitEvery is how many outcomes of a batch share a transaction, which keeps
	// other writers waiting for well under a second.
	commitEvery = 2000
)

type recordOptions struct {
	statement engine.Statement
	batch     string
}

// A receipt says that an outcome is stored.
type receipt struct {
	ID    string        `json:"id"`
	Phase routing.Phase `json:"phase"`
	routing.Route
	Outcome trajectories.Outcome `json:"outcome"`
}

func receiptFor(t trajectories.Trajectory) receipt {
	return receipt{ID: t.ID, Phase: t.Phase, Route: t.Route, Outcome: t.Verdict.Outcome}
}

func recordCommand(c *console) *cobra.Command {
	var o recordOptions
	cmd := &cobra.Command{
		Use:   "record TASK",
		Short: "Store how a task went",
		Long: `Store how an attempt at a task went. Sessions do this by themselves; this is for
scripts, and for work done elsewhere.

With --batch, each line is a JSON object whose keys are "task" and the names of
the flags, and each gets one line of JSON in answer once it is stored. Flags are
the defaults for every line. If any line is bad, nothing is stored.`,
		Example: `  router record "fix the login test" --model sonnet --effort medium --outcome failure
  router record "fix the login test" --model opus --effort high --outcome success \
      --failed sonnet@medium --cost 0.42
  router record --batch outcomes.jsonl`,
		RunE: c.run(func(ctx context.Context, args []string) error {
			if err := taskOrBatch(args, o.batch); err != nil {
				return err
			}
			if o.batch != "" {
				return c.recordBatch(ctx, o)
			}
			o.statement.Task = strings.Join(args, " ")
			return c.recordOne(ctx, o.statement)
		}),
	}
	f := cmd.Flags()
	s := &o.statement
	f.StringVar(&s.Model, "model", "", "the `model` that did the task: an alias or a full id")
	f.StringVar(&s.Effort, "effort", "", "its effort `level`: low, medium, high, xhigh or max")
	f.StringVar(&s.Outcome, "outcome", "", "success or failure")
	f.StringVar(&s.Phase, "phase", "", "the kind of work, if you know it")
	f.Float64Var(&s.Cost, "cost", 0, "what the attempt cost, in `USD`")
	f.StringVar(&s.Agent, "agent", "", "the `type` of the sub-agent that did it")
	f.StringArrayVar((*[]string)(&s.Failed), "failed", nil,
		"an earlier attempt that failed, as `MODEL[@EFFORT]`; repeatable")
	f.StringVar(&o.batch, "batch", "", "read outcomes from a JSON Lines `file`, or - for standard input")
	return cmd
}

func (c *console) recordOne(ctx context.Context, s engine.Statement) error {
	attempt, err := c.engine.Attempt(s)
	if err != nil {
		return err
	}
	attempts := []trajectories.Trajectory{attempt}
	if err := c.engine.Record(ctx, attempts); err != nil {
		return err
	}
	r := receiptFor(attempts[0])
	return c.print(r, func(p *ui.Page) { p.Printf("Recorded a %s on %s as %s.", r.Outcome, r.Route, r.ID) })
}

func (c *console) recordBatch(ctx context.Context, o recordOptions) error {
	var attempts []trajectories.Trajectory
	size := 0
	err := c.eachLine(o.batch, func(line textio.Line) error {
		size += len(line.Data)
		if size > maxBatch {
			return line.Wrap(fmt.Errorf("the batch is over the limit of %d MiB; split it", maxBatch>>20))
		}
		s := o.statement
		s.Failed = slices.Clone(s.Failed)
		if err := line.Decode(&s); err != nil {
			return err
		}
		attempt, err := c.engine.Attempt(s)
		attempts = append(attempts, attempt)
		return line.Wrap(err)
	})
	if err != nil {
		return err
	}
	out := bufio.NewWriter(c.Stdout)
	answers := jsonEncoder(out)
	for chunk := range slices.Chunk(attempts, commitEvery) {
		if err := c.engine.Record(ctx, chunk); err != nil {
			return err
		}
		for _, t := range chunk {
			if err := answers.Encode(receiptFor(t)); err != nil {
				return err
			}
		}
		if err := out.Flush(); err != nil {
			return err
		}
	}
	return nil
}
