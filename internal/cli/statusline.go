package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/ops"
	"example.com/router/internal/textio"
)

func statuslineCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "statusline",
		Short: "Print the routed model, today's spend and the lessons learned",
		Long: `Print one line for Claude Code's status line: the model and effort that were
really sent and why, today's spend at list price, and this project's lessons.

It reads the status line's JSON on standard input. It never waits for a lock,
and leaves out what it cannot read.`,
		Example: `  router install --statusline
  echo '{"session_id": "…"}' | router statusline`,
		Args: cobra.NoArgs,
		RunE: c.runQuietly(func(ctx context.Context, _ []string) error {
			var host struct {
				Session string `json:"session_id"`
				Dir     string `json:"cwd"`
				Model   struct {
					Name string `json:"display_name"`
				} `json:"model"`
			}
			if w, ok := c.Stdin.(io.Writer); !ok || !ui.IsTerminal(w) {
				const maxInput = 1 << 20
				_ = json.NewDecoder(textio.NewReader(io.LimitReader(c.Stdin, maxInput))).Decode(&host) // the rest is still worth showing
			}
			line := ops.StatusLineOf(ctx, c.engine.In(host.Dir), host.Session)
			return c.print(line, func(p *ui.Page) { p.Printf("%s", textio.OneLine(statusText(line, host.Model.Name))) })
		}),
	}
}

func statusText(line ops.StatusLine, hostModel string) string {
	parts := []string{cmp.Or(hostModel, "router")}
	switch {
	case line.Off:
		parts[0] += " (routing off)"
	case line.Status != "":
		sources := string(line.Source.Model)
		if line.Effort != "" && line.Source.Effort != line.Source.Model {
			sources += ", " + string(line.Source.Effort)
		}
		parts[0] = line.Status + " (" + sources + ")"
	}
	if line.Today != nil {
		parts = append(parts, textio.USD(*line.Today)+" today", textio.Plural(*line.Lessons, "lesson"))
	}
	return strings.Join(parts, " · ")
}
