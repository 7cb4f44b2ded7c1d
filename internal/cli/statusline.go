package cli

import (
	"cmp"
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/engine"
	"example.com/router/internal/host/claudecode"
	"example.com/router/internal/textio"
	"example.com/router/routing"
)

func statuslineCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "statusline",
		Short: "Print the routed model, today's spend and the lessons learned",
		Long: `Print one line for Claude Code's status line: the model and effort that were
really sent and why, a subscription's limits, today's spend at list price, and
this project's lessons.

It reads the status line's JSON on standard input. It never waits for a lock,
and leaves out what it cannot read.`,
		Example: `  router install --statusline
  echo '{"session_id": "…"}' | router statusline`,
		Args: cobra.NoArgs,
		RunE: c.runQuietly(c.printStatusLine),
	}
}

func (c *console) printStatusLine(ctx context.Context, _ []string) error {
	var in claudecode.StatusInput
	if w, ok := c.Stdin.(io.Writer); !ok || !ui.IsTerminal(w) {
		var err error
		if in, err = claudecode.ReadStatusInput(c.Stdin); err != nil {
			c.engine.Log.WarnContext(ctx, "the status line's input cannot be read", "error", err)
		}
	}
	status := c.engine.In(in.Dir).Status(ctx, in.Session, in.Limits)
	return c.print(status, func(p *ui.Page) { p.Printf("%s", textio.OneLine(statusText(status, in.Model))) })
}

func statusText(status engine.Status, hostModel string) string {
	route := cmp.Or(routing.Route{Model: status.Restored}.Short(), hostModel, "router")
	switch {
	case status.Off:
		route += " (routing off)"
	case status.Status != "":
		sources := status.Source
		if status.Effort == "" {
			sources.Effort = sources.Model
		}
		route = status.Status + " (" + sources.String() + ")"
	}
	parts := append([]string{route}, status.Limits...)
	if status.Today != nil {
		parts = append(parts, textio.USD(*status.Today)+" today", textio.Plural(*status.Lessons, "lesson"))
	}
	return strings.Join(parts, " · ")
}
