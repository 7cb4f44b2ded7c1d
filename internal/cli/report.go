package cli

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/atomicfile"
	"example.com/router/internal/cli/ui"
	"example.com/router/internal/report"
	"example.com/router/internal/textio"
)

const defaultReportFile = "router-report.html"

type reportOptions struct {
	project string
	days    uint16
	html    bool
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
	f := cmd.Flags()
	f.StringVar(&o.project, "project", "", "count only the project at this `path`")
	f.Uint16Var(&o.days, "days", 0, "count only the last `N` days")
	f.BoolVar(&o.html, "html", false, "write a self-contained page to FILE: by default "+defaultReportFile+", or - for standard output")
	return cmd
}

func (c *console) buildReport(ctx context.Context, o reportOptions) (report.Report, error) {
	bank, err := c.engine.Bank(ctx)
	if err != nil {
		return report.Report{}, err
	}
	cfg, _ := c.engine.Config() // the bank has opened, so it is sound
	now, project := c.engine.Now(), c.projectAt(o.project)
	options := report.Options{
		Project: project, Here: cmp.Or(project, c.engine.Project()), Policy: cfg.Policy, Saved: c.engine.SavedRoute(), Zone: now.Location(),
	}
	if o.days > 0 {
		options.Since = now.AddDate(0, 0, -int(o.days))
	}
	return report.Build(ctx, bank, options)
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
	if r.Total.Tasks == 0 {
		p.Text(ui.Plain, "%s", r.NoTasks())
	} else {
		printSpending(p, r)
	}
	p.Heading("Learned")
	printList(p, ui.Plain, r.Knowledge())
	printList(p, ui.Faint, r.Learned.Best...)
}

func printSpending(p *ui.Page, r report.Report) {
	p.Text(ui.Plain, "%s\n", r.Span())
	figures := ui.Table{Right: "lr"}
	for _, f := range r.Figures() {
		figures.Row(ui.Plain, f.Name, f.Value, f.Note)
	}
	p.Table(&figures)
	for _, chart := range append(r.Breakdowns(), r.OverTime()) {
		printChart(p, chart)
	}
	if len(r.Costliest) > 0 {
		p.Heading("Costliest tasks in this project")
		t := ui.Table{Right: "r", Clip: true}
		for _, task := range r.Costliest {
			t.Row(ui.Plain, textio.USD(task.Cost), task.Short(), task.Text)
		}
		p.Table(&t)
	}
	p.Heading("Savings")
	printList(p, ui.Plain, r.Savings()...)
	if len(r.Advice) > 0 {
		p.Heading("Routes that would do better")
		for _, advice := range r.Advice {
			printList(p, ui.Plain, advice.String())
		}
	}
	if len(r.Advice) > 0 || r.Routed.Tasks+r.Shadow.Tasks > 0 {
		p.Text(ui.Faint, "\n%s", r.Assumption)
	}
}

func printChart(p *ui.Page, chart report.Chart) {
	const longest = 16
	p.Heading(chart.Title)
	t := ui.Table{Right: "lrrrr", Clip: true}
	t.Row(ui.Faint, "", "list price", "tokens", "tasks", "succeeded", "")
	for _, bar := range chart.Bars {
		t.Row(ui.Plain, bar.Name, textio.USD(bar.Cost), textio.Rounded(bar.Tokens.Prompt()+bar.Tokens.Output),
			textio.Count(bar.Tasks), bar.SuccessRate(), strings.Repeat("█", int(math.Round(bar.Length*longest))))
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
