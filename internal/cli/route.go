package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/engine"
	"example.com/router/internal/textio"
	"example.com/router/routing"
)

// routeOptions are the flags that route and explain share.
type routeOptions struct {
	question engine.Question
	batch    string
}

func (o *routeOptions) register(cmd *cobra.Command) {
	f, q := cmd.Flags(), &o.question
	f.StringVar(&q.Agent, "agent", "", "decide as for a sub-agent of this `type`")
	f.BoolVar(&q.Main, "main", false, "decide as for a prompt in the main loop")
	f.StringVar(&q.Model, "model", "", "pin the `model`: an alias or a full id")
	f.StringVar(&q.Effort, "effort", "", "pin the effort `level`: low, medium, high, xhigh or max")
	f.StringVar(&q.Previous, "previous", "", "the `phase` of the turn before")
	f.StringArrayVar((*[]string)(&q.Failed), "failed", nil, "an attempt that failed, as `MODEL[@EFFORT]`; repeatable")
	f.StringVar(&o.batch, "batch", "", "read tasks from a JSON Lines `file`, or - for standard input")
	cmd.MarkFlagsMutuallyExclusive("agent", "main")
}

func routeCommand(c *console) *cobra.Command {
	o := routeOptions{question: engine.Question{Brief: true}}
	cmd := &cobra.Command{
		Use:   "route TASK",
		Short: "Decide the model and effort for a task",
		Long: `Decide the model and effort for a fresh task, whose model is free to change.

With --batch, each line is a JSON object whose keys are "task" and the names of
the flags, and each gets one line of JSON in answer. Flags are the defaults for
every line.`,
		Example: `  router route "rename Config to Settings"
  router route --agent Explore --json "find where sessions expire"
  router route --failed sonnet@medium "fix the flaky login test"
  echo '{"task": "commit this", "main": true}' | router route --batch -`,
		RunE: c.run(func(ctx context.Context, args []string) error {
			return c.decide(ctx, o, args, func(d routing.Decision) any { return d.Answer }, printHeadline)
		}),
	}
	o.register(cmd)
	return cmd
}

// decide answers the task in args, or each task of the batch, with a view of the
// decision as JSON or with text.
func (c *console) decide(
	ctx context.Context, o routeOptions, args []string,
	view func(routing.Decision) any, text func(*ui.Page, routing.Decision),
) error {
	if err := taskOrBatch(args, o.batch); err != nil {
		return err
	}
	if o.batch == "" {
		o.question.Task = strings.Join(args, " ")
		d, err := c.engine.Ask(ctx, o.question)
		if err != nil {
			return err
		}
		return c.print(view(d), func(p *ui.Page) { text(p, d) })
	}
	answers := jsonEncoder(c.Stdout)
	return c.eachLine(o.batch, func(line textio.Line) error {
		q := o.question
		q.Failed = append(engine.Strings(nil), q.Failed...)
		if err := line.Decode(&q); err != nil {
			return err
		}
		d, err := c.engine.Ask(ctx, q)
		if err != nil {
			return line.Wrap(err)
		}
		return answers.Encode(view(d))
	})
}

func taskOrBatch(args []string, batch string) error {
	switch {
	case batch == "" && len(args) == 0:
		return usagef("give a task, or --batch FILE")
	case batch != "" && len(args) > 0:
		return usagef("give a task or --batch, not both")
	}
	return nil
}

// eachLine calls f for each line of a JSON Lines file that the user named.
func (c *console) eachLine(name string, f func(textio.Line) error) error {
	if _, err := c.engine.Config(); err != nil {
		return err // rather than blame the first line
	}
	r, err := c.open(name)
	if err != nil {
		return err
	}
	defer r.Close()
	if name == "-" {
		name = "standard input"
	}
	for line, err := range textio.Lines(r) {
		if err == nil {
			err = f(line)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
	}
	return nil
}
