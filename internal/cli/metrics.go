package cli

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

func metricsCommand(c *console) *cobra.Command {
	var project string
	cmd := &cobra.Command{
		Use:   "metrics",
		Short: "Count what the bank holds",
		Long:  `Count the trajectories, lessons, tokens and cost in the bank, over all projects.`,
		Example: `  router metrics
  router metrics --project . --json`,
		Args: cobra.NoArgs,
		RunE: c.run(func(ctx context.Context, _ []string) error {
			bank, err := c.engine.Bank(ctx)
			if err != nil {
				return err
			}
			m, err := bank.Metrics(ctx, c.projectAt(project), time.Time{})
			if err != nil {
				return err
			}
			return c.print(m, func(p *ui.Page) { printMetrics(p, m) })
		}),
	}
	cmd.Flags().StringVar(&project, "project", "", "count only the project at this `path`")
	return cmd
}

// projectAt returns the project that holds a path, or "", meaning all, for none.
func (c *console) projectAt(path string) string {
	if path == "" {
		return ""
	}
	return c.engine.In(path).Project()
}

func printMetrics(p *ui.Page, m reasoningbank.Metrics) {
	p.Heading("Trajectories")
	kinds := ui.Table{Right: "lrrrr"}
	kinds.Row(ui.Faint, "kind", "count", "successes", "failures", "list price")
	row := func(name string, t reasoningbank.Totals) {
		kinds.Row(ui.Plain, name, textio.Count(t.Count), textio.Count(t.Successes), textio.Count(t.Failures),
			textio.USD(t.Cost.USD()))
	}
	for _, kind := range slices.Sorted(maps.Keys(m.Kinds)) {
		row(string(kind), m.Kinds[kind])
	}
	row("all", m.Totals)
	p.Table(&kinds)
	printList(p, ui.Faint, metricsNotes(m)...)

	p.Heading("Tokens")
	tokens := ui.Table{Right: "rrrr"}
	tokens.Row(ui.Faint, "input", "output", "cache read", "cache write")
	tokens.Row(ui.Plain, textio.Count(m.Tokens.Input), textio.Count(m.Tokens.Output),
		textio.Count(m.Tokens.CacheRead), textio.Count(m.Tokens.CacheWrite))
	p.Table(&tokens)

	p.Printf("\n%s in %s.", textio.Plural(m.Memories, "lesson"), textio.Plural(m.Projects, "project"))
}

// metricsNotes says what the list price of all leaves out, or only estimates.
func metricsNotes(m reasoningbank.Metrics) (notes []string) {
	for _, model := range m.Unpriced {
		notes = append(notes, fmt.Sprintf("Work on %s has no known price, and is left out.", cmp.Or(model, "unknown")))
	}
	for _, model := range m.Estimated {
		notes = append(notes, fmt.Sprintf("The price of %s is estimated from its family's.", model))
	}
	if m.Kinds[trajectories.KindRehearsal].Cost > 0 {
		notes = append(notes, "The price of all leaves out rehearsals.")
	}
	var own reasoningbank.Spend
	for _, spend := range m.Own {
		own = own.Add(spend)
	}
	if own.Cost > 0 {
		notes = append(notes, "The router's own requests cost "+textio.USD(own.Cost.USD())+" on top.")
	}
	return notes
}
