package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/engine"
	"example.com/router/internal/teamsync"
	"example.com/router/internal/textio"
)

func syncCommand(c *console) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Share what this project has taught with a team",
		Long: `Send this project's new trajectories and lessons to a team bank on PostgreSQL,
and fetch the others'. It is off until "router sync enable". Secrets and local
paths are taken out first, and what you forget is erased for the team too.

The connection comes from ` + teamsync.EnvURL + `, or from PGSERVICE or PGHOST and
PostgreSQL's other variables and files.`,
		Example: `  router sync --dry-run
  router sync enable
  router sync`,
		Args: cobra.NoArgs,
		RunE: c.withTeam(func(ctx context.Context, p teamsync.Project, _ []string) error {
			if dryRun {
				return c.syncDryRun(ctx, p)
			}
			return c.sync(ctx, p)
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print exactly what would leave, without connecting")
	cmd.AddCommand(syncEnableCommand(c), syncDisableCommand(c), syncStatusCommand(c),
		syncTrustCommand(c), syncDistrustCommand(c), syncSetupCommand(c))
	return cmd
}

// withTeam adapts a function on the working folder's project for cobra.
func (c *console) withTeam(f func(context.Context, teamsync.Project, []string) error) func(*cobra.Command, []string) error {
	return c.run(func(ctx context.Context, args []string) error {
		if c.engine.Excluded() {
			return engine.ErrExcluded
		}
		ctx, stop := interruptible(ctx)
		defer stop()
		bank, err := c.engine.Bank(ctx)
		if err != nil {
			return err
		}
		cfg, _ := c.engine.Config() // the bank has opened, so it is sound
		return f(ctx, teamsync.Project{Bank: bank, Root: c.engine.Project(), Home: c.engine.UserHome, Policy: cfg.Policy, Now: c.engine.Now}, args)
	})
}

// onServer runs f on a connection to the team bank.
func (c *console) onServer(ctx context.Context, f func(*teamsync.Server) error) error {
	server, err := teamsync.Connect(ctx, c.Getenv)
	if err != nil {
		return err
	}
	defer server.Close()
	return f(server)
}

func (c *console) sync(ctx context.Context, p teamsync.Project) error {
	if status, err := p.Status(ctx); err != nil {
		return err
	} else if !status.Enabled {
		return teamsync.ErrNotEnabled // without so much as connecting
	}
	return c.onServer(ctx, func(server *teamsync.Server) error {
		report, err := p.Sync(ctx, server)
		if err != nil && report.Project != "" {
			return fmt.Errorf("%w\nThe next sync goes on from where this one stopped", err)
		} else if err != nil {
			return err
		}
		return c.print(report, func(page *ui.Page) {
			page.Printf("Synced %s as %s.", report.Project, report.Source)
			printSyncCounts(page, "Sent", report.Sent)
			printSyncCounts(page, "Received", report.Received)
			if report.Rejected > 0 {
				page.Text(ui.Caution, "Rejected %s from the server.", textio.Plural(report.Rejected, "malformed record"))
			}
			printSources(page, report.Sources)
		})
	})
}

func (c *console) syncDryRun(ctx context.Context, p teamsync.Project) (err error) {
	result := struct {
		DryRun  bool              `json:"dryRun"`
		Counts  teamsync.Counts   `json:"wouldSend"`
		Records []teamsync.Record `json:"records"`
	}{DryRun: true, Records: []teamsync.Record{}}
	result.Counts, err = p.DryRun(ctx, func(r teamsync.Record) error {
		result.Records = append(result.Records, r)
		return nil
	})
	if err != nil {
		return err
	}
	return c.print(result, func(page *ui.Page) {
		for _, r := range result.Records {
			page.Printf("%s %s %s", r.Kind, r.ID, r.Body)
		}
		printSyncCounts(page, "Would send", result.Counts)
	})
}

func printSyncCounts(p *ui.Page, verb string, n teamsync.Counts) {
	p.Printf("%s: trajectories %s, lessons %s, forgotten %s.", verb, textio.Count(n.Trajectories), textio.Count(n.Lessons), textio.Count(n.Forgotten))
}

func printSources(p *ui.Page, sources []teamsync.Source) {
	if len(sources) == 0 {
		return
	}
	p.Heading("Sources")
	var table ui.Table
	for _, s := range sources {
		if s.Trusted {
			table.Row(ui.Plain, s.Name, "outcomes and lessons")
		} else {
			table.Row(ui.Plain, s.Name, "outcomes only; for its lessons: router sync trust "+s.Name)
		}
	}
	p.Table(&table)
}

func (c *console) printSyncStatus(ctx context.Context, p teamsync.Project) error {
	status, err := p.Status(ctx)
	if err != nil {
		return err
	}
	return c.print(status, func(page *ui.Page) {
		switch {
		case !status.Enabled:
			page.Printf("Sync is off for this project.")
		case status.ReceiveOnly:
			page.Printf("Sync is on for %s, to receive only.", status.Project)
		default:
			page.Printf("Sync is on for %s, as %s.", status.Project, status.Source)
		}
		if !status.LastSync.IsZero() {
			page.Printf("Last synced %s.", localTime(status.LastSync))
		}
		printSources(page, status.Sources)
	})
}

func syncEnableCommand(c *console) *cobra.Command {
	var o teamsync.Options
	cmd := &cobra.Command{
		Use:   "enable",
		Short: "Opt this project in",
		Long: `Opt this project in to syncing, with the database and role that the environment
now names and no other. It sends nothing. Running it again makes the next sync
go through every record.`,
		Example: `  router sync enable
  router sync enable --project api --label ci --receive-only`,
		Args: cobra.NoArgs,
		RunE: c.withTeam(func(ctx context.Context, p teamsync.Project, _ []string) error {
			if err := c.onServer(ctx, func(server *teamsync.Server) error { return p.Enable(ctx, server, o) }); err != nil {
				return err
			}
			return c.printSyncStatus(ctx, p)
		}),
	}
	cmd.Flags().StringVar(&o.Name, "project", "", "the project's team-wide `name`; by default it comes from the root commit")
	cmd.Flags().StringVar(&o.Label, "label", "", "a `name` that tells you from others with the same role")
	cmd.Flags().BoolVar(&o.ReceiveOnly, "receive-only", false, "never send anything")
	return cmd
}

func syncDisableCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:     "disable",
		Short:   "Opt this project out",
		Long:    `Opt this project out of syncing. What was sent and received stays where it is.`,
		Example: `  router sync disable`,
		Args:    cobra.NoArgs,
		RunE: c.withTeam(func(ctx context.Context, p teamsync.Project, _ []string) error {
			if err := p.Disable(ctx); err != nil {
				return err
			}
			return c.printSyncStatus(ctx, p)
		}),
	}
}

func syncStatusCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Show how this project stands with its team",
		Long: `Show the project's team-wide name, its sources and the last sync, without
connecting.`,
		Example: `  router sync status`,
		Args:    cobra.NoArgs,
		RunE:    c.withTeam(func(ctx context.Context, p teamsync.Project, _ []string) error { return c.printSyncStatus(ctx, p) }),
	}
}

func syncTrustCommand(c *console) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "trust SOURCE",
		Short: "Take a source's lessons",
		Long: `Take a source's lessons, from the next sync on. A lesson is text that may be put
before the model, so trust only those whom you would let write your prompts.`,
		Example: `  router sync trust ci --dry-run
  router sync trust ci`,
		Args: cobra.ExactArgs(1),
		RunE: c.withTeam(func(ctx context.Context, p teamsync.Project, args []string) error {
			if dryRun {
				return c.reviewSource(ctx, p, args[0])
			}
			if err := p.Trust(ctx, args[0]); err != nil {
				return err
			}
			return c.print(teamsync.Source{Name: args[0], Trusted: true}, func(page *ui.Page) {
				page.Printf("The next sync fetches the lessons of %s.", args[0])
			})
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "only show its lessons")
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
		Short: "Remove a source's lessons",
		Long: `Remove a source's lessons from your bank, and fetch no more. Its outcomes still
count.`,
		Example: `  router sync distrust ci`,
		Args:    cobra.ExactArgs(1),
		RunE: c.withTeam(func(ctx context.Context, p teamsync.Project, args []string) error {
			removed, err := p.Distrust(ctx, args[0])
			if err != nil {
				return err
			}
			return c.print(map[string]any{"name": args[0], "trusted": false, "removed": removed}, func(page *ui.Page) {
				page.Printf("Removed %s of %s.", textio.Plural(removed, "lesson"), args[0])
			})
		}),
	}
}

func syncSetupCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "setup",
		Short: "Make a team bank in a database",
		Long: `Make a team bank's tables, in the schema "router". Run it once, as the
database's owner, and then give each member's role these grants. One who only
receives needs the first two.

` + teamsync.Grants,
		Example: `  ` + teamsync.EnvURL + `=postgres://owner@localhost/team router sync setup`,
		Args:    cobra.NoArgs,
		RunE: c.run(func(ctx context.Context, _ []string) error {
			return c.onServer(ctx, func(server *teamsync.Server) error {
				created, err := server.Setup(ctx)
				if err != nil {
					return err
				}
				return c.print(map[string]any{"created": created, "grants": teamsync.Grants}, func(page *ui.Page) {
					page.Printf("The team bank is ready. For each member's role, run:\n\n%s", teamsync.Grants)
				})
			})
		}),
	}
}
