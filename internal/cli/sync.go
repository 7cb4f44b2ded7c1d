package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/teamsync"
	"example.com/router/internal/textio"
)

func syncCommand(c *console) *cobra.Command {
	var dryRun bool
	cmd := &cobra.Command{
		Use:   "sync",
		Short: "Share what this project has taught with a team",
		Long: `Send the numbers of this project's new tasks (phase, route, verdict and cost) to
a team bank on PostgreSQL, and fetch the others'. It is off until "router sync
enable", and then also runs by itself when a session ends. No text is sent
unless you choose that, and what you forget is erased for the team too.

The connection comes from ` + teamsync.EnvURL + `, or from PGSERVICE or PGHOST and
PostgreSQL's other variables and files.`,
		Example: `  router sync --dry-run
  router sync enable
  router sync`,
		Args: cobra.NoArgs,
		RunE: c.withTeam(func(ctx context.Context, p teamsync.Project, _ []string) error {
			if dryRun {
				return c.syncDryRun(ctx, p, teamsync.Options{}, "")
			}
			return c.sync(ctx, p)
		}),
	}
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print exactly what would leave, without connecting")
	cmd.AddCommand(syncEnableCommand(c), syncDisableCommand(c), syncStatusCommand(c),
		syncTrustCommand(c), syncDistrustCommand(c), syncEraseCommand(c), syncSetupCommand(c))
	return cmd
}

// A teamAction is a command's function on the working folder's project.
type teamAction func(ctx context.Context, p teamsync.Project, args []string) error

// withTeam adapts an action for cobra.
func (c *console) withTeam(action teamAction) func(*cobra.Command, []string) error {
	return c.run(func(ctx context.Context, args []string) error {
		ctx, stop := interruptible(ctx)
		defer stop()
		p, err := c.engine.Team(ctx)
		if err != nil {
			return err
		}
		return action(ctx, p, args)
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
	report, err := p.Sync(ctx, c.Getenv)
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
}

// syncDryRun prints what would be sent under some options, and then any advice.
func (c *console) syncDryRun(ctx context.Context, p teamsync.Project, opts teamsync.Options, advice string) error {
	records := []teamsync.Record{}
	counts, err := p.DryRun(ctx, opts, func(r teamsync.Record) error {
		records = append(records, r)
		return nil
	})
	if err != nil {
		return err
	}
	return c.print(map[string]any{"dryRun": true, "wouldSend": counts, "records": records}, func(page *ui.Page) {
		for _, r := range records {
			page.Printf("%s %s %s", r.Kind, r.ID, r.Body)
		}
		printSyncCounts(page, "Would send", counts)
		if advice != "" {
			page.Text(ui.Caution, "%s", advice)
		}
	})
}

func printSyncCounts(p *ui.Page, verb string, n teamsync.Counts) {
	p.Printf("%s: trajectories %s, lessons %s, forgotten %s.",
		verb, textio.Count(n.Trajectories), textio.Count(n.Lessons), textio.Count(n.Forgotten))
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
