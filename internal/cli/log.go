package cli

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/engine"
	"example.com/router/internal/session"
)

type logOptions struct {
	project string
	session string
	limit   uint
}

func logCommand(c *console) *cobra.Command {
	var o logOptions
	cmd := &cobra.Command{
		Use:   "log",
		Short: "List the latest decisions, with what was sent, why, and what it cost",
		Long: `List the decisions of this project's sessions, oldest first and sub-agents
included: what was sent, why, which lessons went with it, and its list price.
Within a session, /route log lists that session's.`,
		Example: `  router log
  router log --limit 0 --json
  router log --session 3f9a41c2`,
		Args: cobra.NoArgs,
		RunE: c.run(func(ctx context.Context, _ []string) error {
			log, err := c.readLog(ctx, o)
			if err != nil {
				return err
			}
			return c.print(log, func(p *ui.Page) { printLog(p, log, c.engine.Now().Location()) })
		}),
	}
	f := cmd.Flags()
	f.StringVar(&o.project, "project", ".", "list the project at this `path`")
	f.StringVar(&o.session, "session", "", "list only the session whose `ID` begins so")
	f.UintVarP(&o.limit, "limit", "n", 50, "list only the latest `N`; 0 lists all")
	cmd.MarkFlagsMutuallyExclusive("project", "session")
	return cmd
}

func (c *console) readLog(ctx context.Context, o logOptions) ([]engine.LogEntry, error) {
	if o.session != "" {
		return c.engine.SessionLog(ctx, c.wholeSessionID(o.session), int(o.limit))
	}
	return c.engine.In(o.project).ProjectLog(ctx, int(o.limit))
}

// wholeSessionID returns the ID of the latest session that begins with start, unless
// that is a whole one already.
func (c *console) wholeSessionID(start string) string {
	files := c.engine.Sessions().Files()
	isWhole := slices.ContainsFunc(files, func(f session.File) bool { return f.ID == start })
	i := slices.IndexFunc(files, func(f session.File) bool { return strings.HasPrefix(f.ID, start) })
	if isWhole || i < 0 {
		return start
	}
	return files[i].ID
}

func printLog(p *ui.Page, log []engine.LogEntry, zone *time.Location) {
	if len(log) == 0 {
		p.Text(ui.Plain, "No decision is on record here. router install routes your sessions, and each keeps a log.")
	}
	var heading string
	for _, entry := range log {
		next := "Session " + entry.Session
		if !entry.Time.IsZero() {
			next += ", " + entry.Time.In(zone).Format(time.DateOnly)
		}
		if next != heading {
			heading = next
			p.Heading(heading)
		}
		p.Printf("%s", entry.Headline(zone))
		printList(p, ui.Faint, entry.Details()...)
	}
}
