package flow

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/router/internal/agents"
	"example.com/router/internal/cli/ui"
	"example.com/router/internal/ops"
	"example.com/router/internal/textio"
	"example.com/router/routing"
)

func routeFlags(cmd *cobra.Command, req *ops.RouteRequest) {
	f := cmd.Flags()
	f.StringVarP(&req.Task, "task", "t", "", "the `task`, if not an argument")
	f.StringVarP(&req.Context, "context", "c", "", "more `text` about the task")
	f.StringVar(&req.Prefer, "prefer", "", "cost, balanced or quality; or agents' names, with commas")
}

func (c commands) hooksRoute() *cobra.Command {
	var req ops.RouteRequest
	var verbose bool
	cmd := &cobra.Command{
		Use:   "route TASK",
		Short: "Decide the model, effort and agent for a task",
		Long: `Decide as "router route" does, and recommend an agent: one of your own or the
project's where its description or its record fits, and otherwise a general role.`,
		Example: `  router hooks route "add a migration for the orders table"
  router hooks route --task "fix the flaky test" --prefer quality --json`,
	}
	routeFlags(cmd, &req)
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "give every reason")
	brief := operation[ops.Routed]{
		subject: &req.Task,
		do:      with(&req, (*ops.Operations).Route),
		text:    c.printRouted,
	}.attach(c, cmd).RunE
	full := c.explaining(&req, new(false)).attach(c, cmd).RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if verbose {
			return full(cmd, args)
		}
		return brief(cmd, args)
	}
	return cmd
}

func (c commands) hooksExplain() *cobra.Command {
	var req ops.RouteRequest
	cmd := &cobra.Command{
		Use:     "explain TASK",
		Short:   "Show the route and agent for a task, and every reason",
		Long:    `Explain as "router explain" does, and say why each agent is recommended.`,
		Example: `  router hooks explain "why does the login test flake?"`,
	}
	var verbose bool
	routeFlags(cmd, &req)
	cmd.Flags().BoolVarP(&verbose, "verbose", "v", false, "also show each agent's score and file, and every candidate")
	return c.explaining(&req, &verbose).attach(c, cmd)
}

func (c commands) explaining(req *ops.RouteRequest, verbose *bool) operation[ops.Explained] {
	return operation[ops.Explained]{
		subject: &req.Task,
		do:      with(req, (*ops.Operations).Explain),
		text: func(p *ui.Page, explained ops.Explained) {
			c.PrintReasons(p, explained.Decision)
			printRecommendation(p, explained.Recommendation)
			if *verbose {
				printScores(p, explained.Recommendation)
				printEveryCandidate(p, explained.Candidates)
			}
		},
	}
}

func printScores(p *ui.Page, r ops.Recommendation) {
	p.Heading("Agents' scores (from 0 to 1; they rank, and are no probabilities)")
	best := agents.Choice{Agent: r.RecommendedAgent, Score: r.AgentScore, Path: r.AgentPath}
	var table ui.Table
	for _, choice := range append([]agents.Choice{best}, r.Alternatives...) {
		table.Row(ui.Plain, choice.Agent, fmt.Sprintf("%.2f", choice.Score), cmp.Or(choice.Path, "a general role"))
	}
	p.Table(&table)
}

func printEveryCandidate(p *ui.Page, candidates []routing.Candidate) {
	printSection(p, "Every candidate (estimated success and cost)", candidates, func(c routing.Candidate) []string {
		return []string{c.Short(), textio.Percent(c.Success), textio.USD(c.Cost)}
	})
}

func (c commands) printRouted(p *ui.Page, r ops.Routed) {
	c.PrintRoute(p, routing.Decision{Answer: r.Answer})
	printRecommendation(p, r.Recommendation)
}

func printRecommendation(p *ui.Page, r ops.Recommendation) {
	p.Heading("Agent")
	var t ui.Table
	t.Row(ui.Good, "✓ "+r.RecommendedAgent, r.AgentReason)
	for _, other := range r.Alternatives {
		t.Row(ui.Faint, "· "+other.Agent, other.Reason)
	}
	p.Table(&t)
}
