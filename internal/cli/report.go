package cli

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/router/internal/atomicfile"
	"example.com/router/internal/cli/ui"
	"example.com/router/internal/report"
	"example.com/router/internal/textio"
	"example.com/router/internal/tune"
	"example.com/router/reasoningbank/ledger"
)

const defaultReportFile = "router-report.html"

// ledgerFlags select a part of the ledger.
type ledgerFlags struct {
	project string
	days    uint16
}

func (o *ledgerFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringVar(&o.project, "project", "", "count only the project at this `path`")
	cmd.Flags().Uint16Var(&o.days, "days", 0, "count only the last `N` days")
}

func (c *console) ledgerFilter(o ledgerFlags) ledger.Filter {
	filter := ledger.Filter{Project: c.projectAt(o.project)}
	if o.days > 0 {
		filter.Since = c.engine.Now().AddDate(0, 0, -int(o.days))
	}
	return filter
}

type reportOptions struct {
	ledgerFlags
	html bool
	team bool
}

func reportCommand(c *console) *cobra.Command {
	var o reportOptions
	cmd := &cobra.Command{
		Use:   "report [--html [FILE]]",
		Short: "Show where the tokens and money went, and what routing saves",
		Long: `Show where the tokens and money went, by project, phase, model, effort and time;
what has been learned; and what routing has saved or could save. It works
straight after pretrain. Numbers cover every project; prompts and lessons come
from the current one alone.`,
		Example: `  router report
  router report --project . --days 30
  router report --html spend.html`,
		Args: cobra.MaximumNArgs(1),
		RunE: c.run(func(ctx context.Context, args []string) error {
			if len(args) > 0 && !o.html {
				return usagef("a file goes with --html")
			}
			if o.team {
				filter := c.ledgerFilter(o.ledgerFlags)
				return c.teamReport(ctx, filter.Project, filter.Since)
			}
			r, err := c.buildReport(ctx, o)
			switch {
			case err != nil:
				return err
			case o.html:
				return c.writeReport(r, cmp.Or(strings.Join(args, ""), defaultReportFile))
			}
			return c.print(r, func(p *ui.Page) { printReport(p, r) })
		}),
	}
	o.register(cmd)
	cmd.Flags().BoolVar(&o.html, "html", false,
		"write a self-contained page to FILE: by default "+defaultReportFile+", or - for standard output")
	cmd.Flags().BoolVar(&o.team, "team", false, "report on the whole team, from the team bank")
	cmd.MarkFlagsMutuallyExclusive("html", "team")
	return cmd
}

func (c *console) buildReport(ctx context.Context, o reportOptions) (report.Report, error) {
	collectSeldom()
	tuner, err := tune.For(ctx, c.engine)
	if err != nil {
		return report.Report{}, err
	}
	filter := c.ledgerFilter(o.ledgerFlags)
	r, err := report.Build(ctx, tuner.Bank, report.Options{
		Filter: filter,
		Here:   cmp.Or(filter.Project, c.engine.Project()),
		Gate:   c.engine.Gate(),
		Policy: tuner.Config.Policy,
		Saved:  tuner.Saved,
		Zone:   c.engine.Now().Location(),
	})
	if err != nil {
		return report.Report{}, err
	}
	if r.Tune, err = tuner.Line(ctx); err != nil {
		c.warn("tune: %v", err) // the rest of the report stands
	}
	return r, nil
}

func (c *console) writeReport(r report.Report, name string) error {
	if name == "-" {
		if c.json {
			return usagef("standard output can take the page or --json, not both")
		}
		return r.WriteHTML(c.Stdout)
	}
	var page bytes.Buffer
	if err := r.WriteHTML(&page); err != nil {
		return err
	}
	path := c.engine.Abs(name)
	if err := atomicfile.Write(path, page.Bytes(), 0o600); err != nil {
		return err
	}
	return c.print(map[string]string{"path": path}, func(p *ui.Page) { p.Printf("Wrote %s", path) })
}

func printReport(p *ui.Page, r report.Report) {
	if r.IsEmpty() {
		p.Text(ui.Plain, "%s", report.NoTasks)
	} else {
		printSpending(p, r)
		printCostliest(p, r)
	}
	for _, section := range r.Findings() {
		p.Heading(section.Title)
		printList(p, ui.Plain, section.Lines...)
		if section.Note != "" {
			printList(p, ui.Faint, section.Note)
		}
	}
	if r.Tune != "" {
		p.Text(ui.Plain, "\n%s", r.Tune)
	}
}

func printSpending(p *ui.Page, r report.Report) {
	p.Text(ui.Plain, "%s\n", r.Span())
	figures := ui.Table{Right: "lr"}
	for _, f := range r.Figures() {
		figures.Row(ui.Plain, f.Name, f.Value, f.Note)
	}
	p.Table(&figures)
	printList(p, ui.Caution, r.PriceNotes()...)
	for _, chart := range append(r.Breakdowns(), r.OverTime()) {
		printChart(p, chart)
	}
}

func printCostliest(p *ui.Page, r report.Report) {
	if len(r.CostliestSessions) > 0 {
		p.Heading("Costliest sessions")
		t := ui.Table{Right: "rlr", Clip: true}
		for _, s := range r.CostliestSessions {
			t.Row(ui.Plain, textio.USD(s.Cost), s.Began.Format(time.DateOnly), textio.Plural(s.Tasks, "task"), s.Label())
		}
		p.Table(&t)
	}
	if len(r.Costliest) > 0 {
		p.Heading("Costliest tasks in this project")
		t := ui.Table{Right: "r", Clip: true}
		for _, task := range r.Costliest {
			t.Row(ui.Plain, textio.USD(task.Cost), task.Short(), task.Text)
		}
		p.Table(&t)
	}
}

func printChart(p *ui.Page, chart report.Chart) {
	const longest = 16
	p.Heading(chart.Title)
	t := ui.Table{Right: "lrrrr", Clip: true}
	t.Row(ui.Faint, "", "list price", "tokens", "tasks", "succeeded", "")
	for _, bar := range chart.Bars {
		blocks := strings.Repeat("█", int(math.Round(bar.Length*longest)))
		t.Row(ui.Plain, bar.Name, textio.USD(bar.Cost), bar.TokenCount(), textio.Count(bar.Tasks), bar.Succeeded(), blocks)
	}
	p.Table(&t)
}

// printList prints indented paragraphs.
func printList(p *ui.Page, style ui.Style, items ...string) {
	var t ui.Table
	for _, item := range items {
		t.Row(style, item)
	}
	p.Table(&t)
}
