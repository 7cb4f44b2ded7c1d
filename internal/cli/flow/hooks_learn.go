package flow

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/learn"
	"example.com/router/internal/ops"
	"example.com/router/internal/textio"
	"example.com/router/trajectories"
)

func (c commands) hooksPretrain() *cobra.Command {
	var opts learn.Options
	var git, deps bool
	cmd := &cobra.Command{
		Use:   "pretrain",
		Short: "Learn from a repository",
		Long:  `Do what "router pretrain" does, with claude-flow's flags.`,
		Example: `  router hooks pretrain
  router hooks pretrain --path ../api --include-deps false --max-patterns 500`,
		Args: cobra.NoArgs,
		RunE: c.Run(func(ctx context.Context, _ []string) error {
			opts.NoGit = !git
			opts.NoFacts = !deps
			return c.Pretrain(ctx, opts)
		}),
	}
	f := cmd.Flags()
	f.StringVarP(&opts.Path, "path", "p", "", "the repository's `folder` (default: the working one)")
	f.BoolVar(&git, "include-git", true, "read its commits")
	f.BoolVar(&deps, "include-deps", true, "read its layout, dependencies and check commands")
	f.IntVar(&opts.MaxCommits, "max-patterns", 0, "read only this `number` of the latest commits")
	f.BoolVar(&opts.Force, "force", false, "read again what has been read; nothing is counted twice")
	return cmd
}

func (c commands) buildAgents() *cobra.Command {
	var req ops.BuildRequest
	cmd := &cobra.Command{
		Use:   "build-agents",
		Short: "Write Claude Code agents from this project's lessons and routes",
		Long: `Write Claude Code agent files from this project's lessons and present routes.

A model or effort in an agent's file is a pin, so build again with --force when
the router has learned more. Read the files before you commit them.`,
		Example: `  router hooks build-agents
  router hooks build-agents --focus testing --output ~/.claude/agents`,
	}
	f := cmd.Flags()
	f.StringVarP(&req.Focus, "focus", "f", "all", "all, security, performance or testing")
	f.StringVarP(&req.Output, "output", "o", "", "the `folder` to write to (default: that of the project's agents)")
	f.BoolVar(&req.Force, "force", false, "replace files that exist")
	return operation[ops.BuiltAgents]{
		do:   with(&req, (*ops.Operations).BuildAgents),
		text: printBuiltAgents,
	}.attach(c, cmd)
}

func printBuiltAgents(p *ui.Page, built ops.BuiltAgents) {
	for _, a := range built.Agents {
		if a.Written {
			route := cmp.Or(a.Short(), "the session's route")
			p.Printf("Wrote %s (%s, %s)", a.Path, route, textio.Plural(a.Lessons, "lesson"))
		} else {
			p.Printf("Kept %s, which exists; --force replaces it", a.Path)
		}
	}
}

func (c commands) transfer() *cobra.Command {
	var req ops.TransferRequest
	cmd := &cobra.Command{
		Use:   "transfer SOURCE_PROJECT",
		Short: "Copy another project's lessons into this one",
		Long: `Copy the lessons of the project at a path into this one, marked with their
origin. A lesson that this project already has is left as it is.`,
		Example: `  router hooks transfer ../api --dry-run
  router hooks transfer ../api --filter check --min-confidence 0.8`,
		Args: cobra.MaximumNArgs(1),
	}
	f := cmd.Flags()
	f.StringVarP(&req.Source, "source", "s", "", "the project's `folder`, if not an argument")
	f.StringVarP(&req.Filter, "filter", "f", "", "copy only lessons of this kind, or that hold this `text`")
	f.Float64VarP(&req.MinConfidence, "min-confidence", "m", ops.DefaultMinConfidence, "the least confidence, from 0 to 1")
	f.BoolVar(&req.DryRun, "dry-run", false, "show what would be copied")
	return operation[ops.Transferred]{
		subject: &req.Source,
		do:      with(&req, (*ops.Operations).Transfer),
		text:    printTransferred,
	}.attach(c, cmd)
}

func printTransferred(p *ui.Page, t ops.Transferred) {
	verb := "Copied"
	if t.DryRun {
		verb = "Would copy"
	}
	p.Printf("%s %s from %s.", verb, textio.Plural(t.Transferred, "lesson"), t.Source)
	p.Printf("Left: %d filtered out, %d below the confidence, %d known here.", t.Filtered, t.Unsure, t.Known)
	printSection(p, "Lessons", t.Lessons, func(l trajectories.Lesson) []string {
		return []string{string(l.Kind), textio.Percent(l.Confidence), l.Text}
	})
}

func (c commands) hooksMetrics() *cobra.Command {
	var req ops.MetricsRequest
	cmd := &cobra.Command{
		Use:   "metrics",
		Short: "Count this project's tasks, edits, commands and lessons",
		Long:  `Count what is recorded of this project. "router metrics" counts all projects.`,
		Example: `  router hooks metrics
  router hooks metrics --category edits --time-range week --json`,
	}
	cmd.Flags().StringVarP(&req.Category, "category", "c", "all", "all, routing, edits, commands or patterns")
	cmd.Flags().StringVarP(&req.TimeRange, "time-range", "t", "all", "the last hour, day, week or month, or all")
	return operation[ops.Metrics]{
		do:   with(&req, (*ops.Operations).Metrics),
		text: printHooksMetrics,
	}.attach(c, cmd)
}

func printHooksMetrics(p *ui.Page, m ops.Metrics) {
	t := ui.Table{Right: "lrrrr"}
	t.Row(ui.Faint, "category", "count", "successes", "failures", "rate")
	row := func(name string, o *ops.Outcomes) {
		if o == nil {
			return
		}
		rate := "-"
		if o.Successes+o.Failures > 0 {
			rate = textio.Percent(o.SuccessRate)
		}
		t.Row(ui.Plain, name, textio.Count(o.Total), textio.Count(o.Successes), textio.Count(o.Failures), rate)
	}
	row("routing", m.Routing)
	row("edits", m.Edits)
	row("commands", m.Commands)
	if m.Patterns != nil {
		t.Row(ui.Plain, "patterns", textio.Count(m.Patterns.Total), "-", "-", "-")
	}
	p.Printf("%s (time range: %s)", m.Project, m.TimeRange)
	p.Table(&t)
}
