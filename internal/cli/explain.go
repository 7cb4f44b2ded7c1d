package cli

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/engine"
	"example.com/router/internal/session"
	"example.com/router/internal/textio"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// shownCandidates is how many candidates the text lists; JSON has them all.
const shownCandidates = 5

// An explanation is a decision, and what helps to understand it.
type explanation struct {
	routing.Decision

	// Session is the answer for the same prompt in a main loop, if the decision is
	// for a task whose model is free to change.
	Session *routing.Answer `json:"session,omitempty"`
	// Verdicts is how many attempts in the whole bank have one.
	Verdicts int `json:"verdicts,omitempty"`

	modelLocked bool // a session keeps its model whatever the task
}

func explainCommand(c *console) *cobra.Command {
	var o routeOptions
	var last bool
	cmd := &cobra.Command{
		Use:   "explain TASK",
		Short: "Show the route for a task, and every reason for it",
		Long: `Show the route for a task, how each level of precedence fared, the similar tasks
of this project, and what the router expects of each route that it could pick.
This is the very decision that "route" and a session make.

A task of its own may go to any model, while a session keeps its own unless
mainModelSwitch is on. So what a session would send is shown too; --main gives
the reasons for that.`,
		Example: `  router explain "why does the login test flake?"
  router explain --main --previous plan "go ahead"
  router explain --last`,
		RunE: c.run(func(ctx context.Context, args []string) error {
			switch {
			case last:
				return c.explainLast(ctx, args)
			case o.batch != "" || len(args) == 0:
				return c.decide(ctx, o, args, func(d routing.Decision) any { return d }, printDecision)
			}
			o.question.Task = strings.Join(args, " ")
			e, err := c.explain(ctx, o.question)
			if err != nil {
				return err
			}
			return c.print(e, e.print)
		}),
	}
	o.register(cmd)
	cmd.Flags().BoolVar(&last, "last", false, "explain the latest decision of a session in this project")
	return cmd
}

func (c *console) explain(ctx context.Context, q engine.Question) (explanation, error) {
	d, err := c.engine.Ask(ctx, q)
	if err != nil {
		return explanation{}, err
	}
	e := explanation{Decision: d}
	if !q.Main && q.Agent == "" && q.Model == "" {
		q.Main = true
		q.Brief = true
		turn, err := c.engine.Ask(ctx, q)
		if err != nil {
			return explanation{}, err
		}
		cfg, err := c.engine.Config()
		if err != nil {
			return explanation{}, err
		}
		e.Session = &turn.Answer
		e.modelLocked = !cfg.MainModelSwitch
	}
	if len(d.Candidates) > 0 && !hasEvidence(d) {
		e.Verdicts, err = c.countVerdicts(ctx)
	}
	return e, err
}

func (c *console) countVerdicts(ctx context.Context) (int, error) {
	bank, err := c.engine.Bank(ctx)
	if err != nil {
		return 0, err
	}
	metrics, err := bank.Metrics(ctx, "", time.Time{})
	if err != nil {
		return 0, err
	}
	var counts trajectories.Counts
	for kind, totals := range metrics.Kinds {
		if kind.IsAttempt() {
			counts = counts.Plus(totals.Counts)
		}
	}
	return counts.Judged(), nil
}

func (c *console) explainLast(ctx context.Context, args []string) error {
	if len(args) > 0 {
		return usagef("--last takes no task")
	}
	state, d, err := c.engine.LastDecision(ctx)
	if err != nil {
		return err
	}
	return c.print(d, func(p *ui.Page) {
		p.Text(ui.Faint, "%s%s", textio.OneLine(d.Task), session.ModeNote(state.Mode))
		printDecision(p, d)
	})
}

// printHeadline prints a decision in one line.
func printHeadline(p *ui.Page, d routing.Decision) {
	p.Text(ui.Strong, "%s: %s", cmp.Or(d.Phase, "unsure"), routeInWords(d.Answer))
}

func routeInWords(a routing.Answer) string {
	if a.Effort == "" {
		a.Source.Effort = ""
		return fmt.Sprintf("%s (%s)", a.Model, a.Source)
	}
	return fmt.Sprintf("%s at %s effort (%s)", a.Model, a.Effort, a.Source)
}

func printDecision(p *ui.Page, d routing.Decision) { explanation{Decision: d}.print(p) }

func (e explanation) print(p *ui.Page) {
	printHeadline(p, e.Decision)
	e.printSession(p)
	printPhase(p, e.Decision)
	if e.Brake != "" {
		p.Text(ui.Caution, "Held back: %s.", e.Brake)
	}
	printLadder(p, e.Ladder)
	if len(e.Switches) > 0 {
		p.Heading("Prompt cache")
		var t ui.Table
		for _, s := range e.Switches {
			t.Row(ui.Plain, s.String())
		}
		p.Table(&t)
	}
	printNeighbours(p, e.Neighbours)
	e.printCandidates(p)
}

func (e explanation) printSession(p *ui.Page) {
	switch {
	case e.Session == nil:
	case e.Session.Route == e.Route:
		p.Text(ui.Plain, "A session would send the same.")
	default:
		p.Text(ui.Strong, "A session would send %s.", routeInWords(*e.Session))
		if e.modelLocked && e.Session.Model != e.Model {
			p.Text(ui.Faint, "Its main loop keeps your model while mainModelSwitch is off.")
		}
	}
}

func printPhase(p *ui.Page, d routing.Decision) {
	label := "Phase"
	switch d.GuessedBy {
	case "":
	case routing.ByHostMode:
		label += ", from the host's mode"
	default:
		label += ", guessed by the " + string(d.GuessedBy)
		if d.Phase != "" && d.Confidence > 0 {
			label += ", " + textio.Percent(d.Confidence) + " sure"
		}
	}
	p.Text(ui.Plain, "%s: %s.", label, d.PhaseReason)
}

// printLadder gives a row to each level that has something to say, and one to all the others.
func printLadder(p *ui.Page, ladder []routing.Rung) {
	p.Heading("Precedence (the first level to set a model or an effort wins it)")
	var t ui.Table
	var silent []string
	for _, rung := range ladder {
		name := string(rung.Source)
		switch {
		case rung.Won():
			t.Row(ui.Good, "✓ "+name, rung.Short(), rung.Reason)
		case rung.Route != routing.Route{}:
			t.Row(ui.Plain, "✗ "+name, rung.Short(), rung.Reason)
		case rung.Source.Own(): // why the router itself abstains is worth knowing
			t.Row(ui.Faint, "· "+name, "", rung.Reason)
		default:
			silent = append(silent, name)
		}
	}
	p.Table(&t)
	if len(silent) > 0 {
		var rest ui.Table
		rest.Row(ui.Faint, "· nothing to say: "+strings.Join(silent, ", "))
		p.Table(&rest)
	}
}

func printNeighbours(p *ui.Page, neighbours []routing.Neighbour) {
	p.Heading("Similar tasks in this project")
	t := ui.Table{Clip: true}
	if len(neighbours) == 0 {
		t.Row(ui.Faint, "none; router pretrain learns from commits and past sessions")
	}
	for _, n := range neighbours {
		what := n.Origin
		if n.Model != "" {
			what = routing.Route{Model: n.Model, Effort: n.Effort}.Short()
		}
		outcome := strings.TrimPrefix(n.Outcome, trajectories.Unknown.String())
		subject, _, _ := strings.Cut(strings.TrimSpace(n.Text), "\n")
		if n.From != "" {
			subject = "[" + n.From + "] " + subject
		}
		t.Row(ui.Plain, fmt.Sprintf("%.2f", n.Similarity), what, outcome, subject)
	}
	p.Table(&t)
}

func hasEvidence(d routing.Decision) bool {
	return slices.ContainsFunc(d.Candidates, func(c routing.Candidate) bool { return c.Evidence > 0 })
}

func (e explanation) printCandidates(p *ui.Page) {
	if len(e.Candidates) == 0 {
		return
	}
	p.Heading("Candidates (estimates, at list price)")
	t := ui.Table{Right: "lrrrr"}
	t.Row(ui.Faint, "route", "success", "cost", "evidence", "value")
	for i, c := range e.Candidates {
		style, name := ui.Plain, c.Short()
		if c.Route == e.Route {
			style = ui.Good
			name += " ✓"
		} else if i >= shownCandidates {
			continue
		}
		evidence := fmt.Sprintf("%.1f", c.Evidence)
		t.Row(style, name, textio.Percent(c.Success), textio.USD(c.Cost), evidence, textio.USD(c.Value))
	}
	p.Table(&t)
	if !hasEvidence(e.Decision) {
		p.Text(ui.Faint, "%s", e.whyNoEvidence())
	}
}

// whyNoEvidence says what is known, and why none of it is evidence for a candidate.
func (e explanation) whyNoEvidence() string {
	known := "There are verdicts"
	if e.Verdicts > 0 {
		known = "The bank has " + textio.Plural(e.Verdicts, "verdict")
	}
	s := e.Support
	switch {
	case s.Phase.Verdicts()+s.Close.Verdicts() > 0:
		return known + ". Those on work like this are of retries, of other models, or of an effort that is " +
			"unknown or not listed here. They move these estimates, but cannot show which effort the work needs."
	case s.Elsewhere.Verdicts() > 0:
		return known + ", but none on work like this. Those on other phases move these estimates, " +
			"but never decide a route."
	case e.Verdicts > 0:
		return known + ", but none bears here: from other projects only verified outcomes count, " +
			"and an attempt counts only if its model is known."
	case s.Phase.Silent+s.Elsewhere.Silent > 0:
		return "Attempts are recorded, but none has a verdict yet, so success is estimated from prices alone."
	}
	return "These come from prices alone: no outcomes yet."
}
