package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/rehearse"
	"example.com/router/internal/textio"
)

type rehearseOptions struct {
	rehearse.Options
	dryRun bool
	yes    bool
}

func rehearseCommand(c *console) *cobra.Command {
	var o rehearseOptions
	cmd := &cobra.Command{
		Use:   "rehearse",
		Short: "Measure routes on this repository's own past commits",
		Long: `Have Claude Code do some past commits again on each route, in throwaway copies,
and judge each attempt by the commit's own tests. The outcomes steer routes.

This runs the project's tests and the agent's code on this machine, and spends
money on your own login: never more than --budget, at list price. --dry-run runs
the tests to find the tasks, and asks no model. A second run repeats nothing.`,
		Example: `  router rehearse --dry-run
  router rehearse --budget 20
  router rehearse --routes sonnet@medium,opus@medium --budget 20 --yes
  router rehearse --setup 'npm ci' --check 'npm test' --budget 10`,
		Args: cobra.NoArgs,
		RunE: c.run(func(ctx context.Context, _ []string) error { return c.rehearse(ctx, o) }),
	}
	f := cmd.Flags()
	f.BoolVar(&o.dryRun, "dry-run", false, "show the tasks, the routes and the likely cost")
	f.Float64Var(&o.Budget, "budget", 0, "the most to spend, in `USD`")
	f.BoolVarP(&o.yes, "yes", "y", false, "do not ask first")
	f.StringSliceVar(&o.Routes, "routes", nil, "the `routes` to compare (default: yours, a cheaper and a stronger one)")
	f.StringVar(&o.Check, "check", "", "the `command` that runs the tests (default: the project's)")
	f.StringVar(&o.Setup, "setup", "", "a `command` that prepares each copy")
	f.IntVar(&o.Tasks, "tasks", rehearse.DefaultTasks, "how many tasks to find")
	f.IntVar(&o.Commits, "commits", rehearse.DefaultCommits, "how many of the latest commits to look at")
	f.IntVar(&o.Jobs, "jobs", 1, "how many attempts run at once")
	f.DurationVar(&o.Timeout, "timeout", rehearse.DefaultTimeout, "the time for one attempt, or one check")
	return cmd
}

func (o rehearseOptions) check() error {
	const mostJobs, largestBudget = 32, 100_000
	switch {
	case !o.dryRun && o.Budget == 0:
		return usagef("nothing is spent without --budget USD; --dry-run shows the likely cost")
	case !(o.Budget >= 0 && o.Budget <= largestBudget):
		return usagef("--budget is an amount above 0, and at most %d", largestBudget)
	case o.Jobs < 1 || o.Jobs > mostJobs:
		return usagef("--jobs is from 1 to %d", mostJobs)
	case o.Tasks < 1 || o.Commits < 1 || o.Timeout <= 0:
		return usagef("--tasks, --commits and --timeout are above 0")
	}
	return nil
}

func (c *console) rehearse(ctx context.Context, o rehearseOptions) error {
	if err := o.check(); err != nil {
		return err
	}
	agent := c.host.Headless()
	if o.dryRun {
		o.Budget = 0
	} else if err := agent.Ready(); err != nil {
		return err
	}
	bar := ui.NewBar(c.Stderr, c.Getenv)
	o.Progress = func(stage string, done, total int) { bar.Show(stage, int64(done), int64(total)) }
	rehearsal, err := rehearse.New(ctx, c.engine, agent, o.Options)
	if err != nil {
		return err
	}
	if !o.dryRun && !o.yes && !c.agreesToRehearse(rehearsal, o.Budget) {
		return errors.New("nothing was run; --yes starts without asking")
	}

	ctx, stop := interruptible(ctx)
	defer stop()
	result, err := rehearsal.Run(ctx)
	bar.Clear()
	if err != nil && (result.Spent == 0 || c.json) {
		return err
	}
	printErr := c.print(result, func(p *ui.Page) { printRehearsal(p, result, o.dryRun) })
	return errors.Join(err, printErr)
}

// agreesToRehearse asks even a script, since money is spent.
func (c *console) agreesToRehearse(r *rehearse.Rehearsal, budget float64) bool {
	var routes []string
	for _, route := range r.Routes() {
		routes = append(routes, route.Short())
	}
	fmt.Fprintf(c.Stderr, "This will run the project's tests, and code that the agent writes, on this machine.\n"+
		"It spends up to %s at list price on your Claude Code login, on %s.\nGo on? [y/N] ",
		textio.USD(budget), textio.OneLine(strings.Join(routes, ", ")))
	answers := bufio.NewScanner(c.Stdin)
	return answers.Scan() && slices.Contains([]string{"y", "yes"}, strings.ToLower(strings.TrimSpace(answers.Text())))
}

func printRehearsal(p *ui.Page, r rehearse.Result, dryRun bool) {
	p.Text(ui.Plain, "Of the last %s, %d change source and tests. The check was run on %d, which gave %s.",
		textio.Plural(r.Commits, "commit"), r.Candidates, r.Checked, textio.Plural(len(r.Tasks), "task"))
	for _, reason := range slices.Sorted(maps.Keys(r.Dropped)) {
		p.Printf("  %d dropped: %s", r.Dropped[reason], reason)
	}
	if dryRun {
		printPlan(p, r)
	}
	if r.Conclusion != "" {
		p.Heading("Outcomes, with 95% intervals against the first route on the same tasks")
		p.Table(outcomesTable(r.Routes))
		p.Printf("")
		p.Text(ui.Strong, "%s", r.Conclusion)
		p.Text(ui.Plain, "%s", rehearse.Caveat)
	}
	if !dryRun {
		p.Printf("")
		p.Text(ui.Plain, "This run made %s, %d with no verdict, for %s.",
			textio.Plural(r.Attempts, "attempt"), r.NoVerdict, textio.USD(r.Spent))
	}
	if r.Stopped != "" {
		p.Text(ui.Plain, "It stopped early: %s.", r.Stopped)
	}
	for _, note := range r.Notes {
		p.Text(ui.Caution, "%s", note)
	}
}

func printPlan(p *ui.Page, r rehearse.Result) {
	const shortHash = 7
	p.Heading("Tasks")
	var tasks ui.Table
	for _, task := range r.Tasks {
		tasks.Row(ui.Plain, task.Commit[:shortHash], task.Subject)
	}
	p.Table(&tasks)
	if len(r.Tasks) > 0 {
		p.Text(ui.Plain, "The check of the first is: %s", r.Tasks[0].Check)
	}
	p.Heading("Routes")
	var routes ui.Table
	for _, route := range r.Routes {
		routes.Row(ui.Plain, route.Short())
	}
	p.Table(&routes)
	p.Printf("")
	p.Text(ui.Plain, "The attempts would cost an estimated %s at list price. Nothing was spent: give --budget to start.",
		textio.USD(r.Estimate))
}

func outcomesTable(routes []rehearse.RouteResult) *ui.Table {
	times := func(i *rehearse.Interval) string {
		if i == nil {
			return ""
		}
		return fmt.Sprintf("×%.2f (%.2f to %.2f)", i.Value, i.Low, i.High)
	}
	var t ui.Table
	t.Row(ui.Strong, "route", "solved", "per solved", "time", "points", "cost", "time")
	for _, r := range routes {
		perSolved, points := "-", ""
		if r.Solved > 0 {
			perSolved = textio.USD(r.CostPerSolved)
		}
		if r.Lead != nil {
			points = fmt.Sprintf("%+.0f (%+.0f to %+.0f)", 100*r.Lead.Value, 100*r.Lead.Low, 100*r.Lead.High)
		}
		took := time.Duration(r.Seconds * float64(time.Second)).Round(time.Second)
		solved := fmt.Sprintf("%d of %d", r.Solved, r.Tried)
		t.Row(ui.Plain, r.Short(), solved, perSolved, took.String(), points, times(r.CostRatio), times(r.TimeRatio))
	}
	return &t
}
