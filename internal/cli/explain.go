package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/session"
	"example.com/router/internal/textio"
	"example.com/router/routing"
)

// shownCandidates is how many candidates the text lists; JSON has them all.
const shownCandidates = 5

func explainCommand(c *console) *cobra.Command {
	var o routeOptions
	var last bool
	cmd := &cobra.Command{
		Use:   "explain TASK",
		Short: "Show the route for a task, and every reason for it",
		Long: `Show the route for a task, how each level of precedence fared, the similar tasks
of this project, and what the router expects of each route that it could pick.
This is the very decision that "route" and a session make.`,
		Example: `  router explain "why does the login test flake?"
  router explain --main --previous plan "go ahead"
  router explain --last`,
		RunE: c.run(func(ctx context.Context, args []string) error {
			if last {
				return c.explainLast(args)
			}
			return c.decide(ctx, o, args, func(d routing.Decision) any { return d }, printDecision)
		}),
	}
	o.register(cmd)
	cmd.Flags().BoolVar(&last, "last", false, "explain the latest decision of a session in this project")
	return cmd
}

func (c *console) explainLast(args []string) error {
	if len(args) > 0 {
		return usagef("--last takes no task")
	}
	state, err := c.engine.Sessions().Latest(c.engine.Project())
	if err != nil {
		return fmt.Errorf("%s: %w", c.engine.Project(), err)
	}
	d := *state.Last()
	return c.print(d, func(p *ui.Page) {
		p.Text(ui.Faint, "%s%s", textio.OneLine(d.Task), session.ModeNote(state.Mode))
		printDecision(p, d)
	})
}

// printHeadline prints a decision in one line.
func printHeadline(p *ui.Page, d routing.Decision) {
	route, sources := string(d.Model), string(d.Source.Model)
	if d.Effort != "" {
		route += fmt.Sprintf(" at %s effort", d.Effort)
		if d.Source.Effort != d.Source.Model {
			sources += ", " + string(d.Source.Effort)
		}
	}
	p.Text(ui.Strong, "%s: %s (%s)", cmp.Or(d.Phase, "unsure"), route, sources)
}

func printDecision(p *ui.Page, d routing.Decision) {
	printHeadline(p, d)
	if d.Guessed && d.Phase != "" {
		p.Text(ui.Plain, "Phase, %s sure: %s.", textio.Percent(d.Confidence), d.PhaseReason)
	} else {
		p.Text(ui.Plain, "Phase: %s.", d.PhaseReason)
	}
	printLadder(p, d.Ladder)
	if len(d.Switches) > 0 {
		p.Heading("Prompt cache")
		var t ui.Table
		for _, s := range d.Switches {
			t.Row(ui.Plain, s.String())
		}
		p.Table(&t)
	}
	printNeighbours(p, d.Neighbours)
	printCandidates(p, d)
}

func printLadder(p *ui.Page, ladder []routing.Rung) {
	p.Heading("Precedence (the first level to set a model or an effort wins it)")
	var t ui.Table
	for _, rung := range ladder {
		mark, style := "·", ui.Faint
		if rung.WonModel || rung.WonEffort {
			mark, style = "✓", ui.Good
		} else if rung.Route != (routing.Route{}) {
			mark, style = "✗", ui.Plain
		}
		t.Row(style, mark+" "+string(rung.Source), rung.Short(), rung.Reason)
	}
	p.Table(&t)
}

func printNeighbours(p *ui.Page, neighbours []routing.Neighbour) {
	p.Heading("Similar tasks in this project")
	t := ui.Table{Clip: true}
	if len(neighbours) == 0 {
		t.Row(ui.Faint, "none yet; router pretrain learns from commits and past sessions")
	}
	for _, n := range neighbours {
		what := n.Origin
		if n.Model != "" {
			what = routing.Route{Model: n.Model, Effort: n.Effort}.Short()
		}
		outcome := strings.TrimPrefix(n.Outcome, "unknown")
		subject, _, _ := strings.Cut(strings.TrimSpace(n.Text), "\n")
		if n.From != "" {
			subject = "[" + n.From + "] " + subject
		}
		t.Row(ui.Plain, fmt.Sprintf("%.2f", n.Similarity), what, outcome, subject)
	}
	p.Table(&t)
}

func printCandidates(p *ui.Page, d routing.Decision) {
	if len(d.Candidates) == 0 {
		return
	}
	if slices.ContainsFunc(d.Candidates, func(c routing.Candidate) bool { return c.Evidence > 0 }) {
		p.Heading("Candidates (estimates, at list price)")
	} else {
		p.Heading("Candidates (estimates from prices alone: no outcomes yet)")
	}
	t := ui.Table{Right: "lrrrr"}
	t.Row(ui.Faint, "route", "success", "cost", "evidence", "value")
	for i, c := range d.Candidates {
		style, name := ui.Plain, c.Short()
		if c.Route == d.Route {
			style, name = ui.Good, name+" ✓"
		} else if i >= shownCandidates {
			continue
		}
		t.Row(style, name, textio.Percent(c.Success), textio.USD(c.Cost), fmt.Sprintf("%.1f", c.Evidence), textio.USD(c.Value))
	}
	p.Table(&t)
}
