package cli

import (
	"context"
	"fmt"
	"time"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/teamsync"
	"example.com/router/internal/textio"
)

// teamReport prints what the team has spent and saved since a time, in the project
// at root, or in all if that is empty.
func (c *console) teamReport(ctx context.Context, root string, since time.Time) error {
	name := ""
	if root != "" {
		p, err := c.engine.In(root).Team(ctx)
		if err != nil {
			return err
		}
		if name, err = p.Name(ctx); err != nil {
			return err
		}
	}
	return c.onServer(ctx, func(server *teamsync.Server) error {
		report, err := server.Report(ctx, name, since)
		if err != nil {
			return err
		}
		return c.print(report, func(page *ui.Page) { printTeamReport(page, report) })
	})
}

func printTeamReport(page *ui.Page, r teamsync.TeamReport) {
	period := ""
	if !r.Since.IsZero() {
		period = " since " + r.Since.Local().Format(time.DateOnly)
	}
	if r.Total.Tasks == 0 {
		page.Printf("The team bank holds no tasks%s. Members send theirs after `router sync enable`.", period)
		return
	}
	page.Text(ui.Plain, "The team spent %s on %s%s, at list prices. Estimated saving from routing: %s. Success: %s.",
		textio.USD(r.Total.Cost), textio.Plural(r.Total.Tasks, "task"), period,
		textio.USD(r.Total.Saving), successOf(r.Total))
	if r.Total.Unpriced > 0 {
		page.Text(ui.Caution, "That leaves out the cost of %s on models with no price.",
			textio.Plural(r.Total.Unpriced, "task"))
	}
	printTeamLines(page, "By project", r.Projects)
	printTeamLines(page, "By phase", r.Phases)
	printTeamLines(page, "By model", r.Models)
	printTeamLines(page, "By member", r.Members)
	page.Text(ui.Plain, "\nSuccess is out of the tasks that have a verdict. "+
		"Members appear by name after `router sync enable --named`.")
}

func printTeamLines(page *ui.Page, title string, lines []teamsync.Line) {
	page.Heading(title)
	table := ui.Table{Right: "lrrrr"}
	table.Row(ui.Plain, "", "tasks", "spend", "saved (est.)", "success")
	for _, l := range lines {
		table.Row(ui.Plain, l.Name, textio.Count(l.Tasks), textio.USD(l.Cost), textio.USD(l.Saving), successOf(l))
	}
	page.Table(&table)
}

func successOf(l teamsync.Line) string {
	judged := l.Successes + l.Failures
	if judged == 0 {
		return "no verdicts"
	}
	return fmt.Sprintf("%s of %s", textio.Percent(float64(l.Successes)/float64(judged)), textio.Count(judged))
}
