package cli

import (
	"context"
	"time"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/teamsync"
	"example.com/router/internal/textio"
)

func syncEnableCommand(c *console) *cobra.Command {
	var opts teamsync.Options
	var receiveOnly, text, named, yes bool
	var since string
	cmd := &cobra.Command{
		Use:   "enable",
		Short: "Opt this project in",
		Long: `Opt this project in to syncing, with the database and role that the environment
now names and no other. It sends nothing itself. From today on, each sync sends
numbers: no text, path or vector.

--text shows the tasks, paths and lessons that would go as well, and with --yes
lets them. Running it again keeps your choices, and makes the next sync go
through every record. To take a choice back, give it as false: --text=false.`,
		Example: `  router sync enable
  router sync enable --text
  router sync enable --project api --label ci --receive-only`,
		Args: cobra.NoArgs,
	}
	f := cmd.Flags()
	f.StringVar(&opts.Name, "project", "", "the project's team-wide `name`; by default it comes from the root commit")
	f.StringVar(&opts.Label, "label", "", "a `name` that tells you from others with the same role")
	f.StringVar(&since, "since", "", "share work from this `date` on, as in 2026-01-31; at first it is today")
	f.BoolVar(&receiveOnly, "receive-only", false, "never send anything")
	f.BoolVar(&named, "named", false, "let the team's report show your figures under your name")
	f.BoolVar(&text, "text", false, "show the text that would go along with the numbers")
	f.BoolVar(&yes, "yes", false, "with --text: send that text, and more like it, from now on")
	given := func(flag string, value *bool) *bool {
		if !f.Changed(flag) {
			return nil
		}
		return value
	}
	cmd.RunE = c.withTeam(func(ctx context.Context, p teamsync.Project, _ []string) error {
		opts.ReceiveOnly = given("receive-only", &receiveOnly)
		opts.Named = given("named", &named)
		opts.Text = given("text", &text)
		if since != "" {
			var err error
			if opts.Since, err = time.ParseInLocation(time.DateOnly, since, time.Local); err != nil {
				return usagef("--since takes a date such as 2026-01-31, not %.40q", since)
			}
		}
		if text && !yes {
			return c.syncDryRun(ctx, p, opts, "Nothing has changed yet. Every member could read this text. "+
				"To send it, and more like it from now on, run this again with --yes.")
		}
		if err := c.onServer(ctx, func(server *teamsync.Server) error { return p.Enable(ctx, server, opts) }); err != nil {
			return err
		}
		return c.printSyncStatus(ctx, p)
	})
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
		Long: `Show what this project shares, its sources, and how the last sync went, without
connecting.`,
		Example: `  router sync status`,
		Args:    cobra.NoArgs,
		RunE: c.withTeam(func(ctx context.Context, p teamsync.Project, _ []string) error {
			return c.printSyncStatus(ctx, p)
		}),
	}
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
			printWhatIsShared(page, status)
		}
		if !status.LastSync.IsZero() {
			page.Printf("Last synced %s.", textio.LocalTime(status.LastSync))
		}
		if trouble := status.Trouble(); trouble != "" {
			page.Text(ui.Caution, "Warning: %s.", trouble)
		}
		printSources(page, status.Sources)
	})
}

func printWhatIsShared(page *ui.Page, status teamsync.Status) {
	what := "numbers only"
	if status.Text {
		what = "numbers and text"
	}
	if status.Since.IsZero() {
		page.Printf("It sends %s.", what)
	} else {
		page.Printf("It sends %s, of work from %s on.", what, status.Since.Format(time.DateOnly))
	}
	if status.Named {
		page.Printf("The team's report shows your figures under your name.")
	}
}
