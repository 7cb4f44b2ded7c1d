package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/teamsync"
	"example.com/router/internal/textio"
)

func syncEraseCommand(c *console) *cobra.Command {
	var e teamsync.Erasure
	cmd := &cobra.Command{
		Use:   "erase [SOURCE]",
		Short: "Erase records from the team bank, for everyone",
		Long: `Erase your records of this project from the team bank, for good. Each teammate's
next sync removes their copy. It works from any machine that can connect as you.
The team bank's owner may name any SOURCE; a role stands for all its labels.

Your own bank keeps what it recorded: "router forget" is for that.`,
		Example: `  router sync erase --text --all-projects
  router sync erase --matching "the merger" --dry-run
  router sync erase ci`,
		Args: cobra.MaximumNArgs(1),
	}
	f := cmd.Flags()
	f.BoolVar(&e.OnlyText, "text", false, "erase only tasks' text, paths and lessons, and keep the numbers")
	f.StringVar(&e.Matching, "matching", "", "only records that hold this `text`")
	f.StringVar(&e.Name, "project", "", "the project's team-wide `name`; by default this one")
	f.BoolVar(&e.AllProjects, "all-projects", false, "in every project of the team bank")
	f.BoolVar(&e.DryRun, "dry-run", false, "only count them")
	cmd.MarkFlagsMutuallyExclusive("project", "all-projects")
	cmd.RunE = c.withTeam(func(ctx context.Context, p teamsync.Project, args []string) error {
		if len(args) > 0 {
			e.Source = args[0]
		}
		// An unset variable in a script must not widen an erasure.
		if len(args) > 0 && e.Source == "" || f.Changed("matching") && strings.TrimSpace(e.Matching) == "" {
			return usagef("SOURCE and --matching cannot be empty")
		}
		return c.onServer(ctx, func(server *teamsync.Server) error {
			erased, err := p.Erase(ctx, server, e)
			if err != nil {
				return err
			}
			return c.print(map[string]any{"dryRun": e.DryRun, "erased": erased}, func(page *ui.Page) {
				printErased(page, e, erased)
			})
		})
	})
	return cmd
}

func printErased(page *ui.Page, e teamsync.Erasure, erased []teamsync.Erased) {
	verb := "Erased"
	if e.DryRun {
		verb = "Would erase"
	}
	if e.OnlyText {
		verb += " the text of"
	}
	for _, n := range erased {
		page.Printf("%s %s and %s of %s in %s.",
			verb, textio.Plural(n.Trajectories, "task"), textio.Plural(n.Lessons, "lesson"), n.Source, n.Project)
	}
	if !e.DryRun {
		page.Printf("Each teammate's next sync removes their copy. Backups of the server are out of reach.")
	}
}
