package cli

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/teamsync"
	"example.com/router/internal/textio"
)

func printSources(p *ui.Page, sources []teamsync.Source) {
	if len(sources) == 0 {
		return
	}
	p.Heading("Sources")
	var table ui.Table
	for _, s := range sources {
		switch {
		case s.Distrusted:
			table.Row(ui.Plain, s.Name, "distrusted: nothing is taken")
		case s.Trusted:
			table.Row(ui.Plain, s.Name, "outcomes and lessons")
		default:
			table.Row(ui.Plain, s.Name, "outcomes only; for its lessons: router sync trust "+s.Name)
		}
	}
	p.Table(&table)
}

func syncTrustCommand(c *console) *cobra.Command {
	var dryRun, outcomesOnly bool
	cmd := &cobra.Command{
		Use:   "trust SOURCE",
		Short: "Take a source's lessons",
		Long: `Take a source's lessons as well as its outcomes, from the next sync on. A lesson
is text that may be put before the model, so trust only those whom you would let
write your prompts. A source has lessons only if it has chosen to share text.`,
		Example: `  router sync trust ci --dry-run
  router sync trust ci`,
		Args: cobra.ExactArgs(1),
		RunE: c.withTeam(func(ctx context.Context, p teamsync.Project, args []string) error {
			source := args[0]
			if dryRun {
				return c.reviewSource(ctx, p, source)
			}
			trust := p.Trust
			what := "lessons"
			if outcomesOnly {
				trust = p.TrustOutcomes
				what = "outcomes"
			}
			if err := trust(ctx, source); err != nil {
				return err
			}
			return c.print(teamsync.Source{Name: source, Trusted: !outcomesOnly}, func(page *ui.Page) {
				page.Printf("The next sync fetches the %s of %s.", what, source)
			})
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only show its lessons")
	cmd.Flags().BoolVar(&outcomesOnly, "outcomes-only", false, "take its outcomes and no lessons, as of any new source")
	return cmd
}

func (c *console) reviewSource(ctx context.Context, p teamsync.Project, source string) error {
	return c.onServer(ctx, func(server *teamsync.Server) error {
		lessons, err := p.Review(ctx, server, source)
		if err != nil {
			return err
		}
		return c.print(map[string]any{"lessons": lessons}, func(page *ui.Page) {
			page.Printf("%s has %s.", source, textio.Plural(len(lessons), "lesson"))
			for _, l := range lessons {
				page.Text(ui.Plain, "\n%s: %s", l.Kind, l.Text)
			}
		})
	})
}

func syncDistrustCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "distrust SOURCE",
		Short: "Remove all that came from a source",
		Long: `Remove a source's outcomes and lessons from your bank, and fetch no more. To
undo it, use "router sync trust".`,
		Example: `  router sync distrust ci`,
		Args:    cobra.ExactArgs(1),
		RunE: c.withTeam(func(ctx context.Context, p teamsync.Project, args []string) error {
			source := args[0]
			removed, err := p.Distrust(ctx, source)
			if err != nil {
				return err
			}
			result := map[string]any{
				"name": source, "trusted": false, "removed": removed.Lessons, "removedOutcomes": removed.Trajectories,
			}
			return c.print(result, func(page *ui.Page) {
				page.Printf("Removed %s and %s of %s.",
					textio.Plural(removed.Trajectories, "outcome"), textio.Plural(removed.Lessons, "lesson"), source)
			})
		}),
	}
}
