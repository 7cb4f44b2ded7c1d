package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/engine"
	"example.com/router/internal/textio"
)

func embedderCommand(c *console) *cobra.Command {
	status := &cobra.Command{
		Use:   "status",
		Short: "Try the embedder and time it",
		Long: `Embed one fixed sentence with the embedder in the config, and say how long it
took. The exit code is 1 if the embedder does not work.`,
		Example: `  router embedder status --json`,
		Args:    cobra.NoArgs,
		RunE: c.run(func(ctx context.Context, _ []string) error {
			s, err := c.engine.CheckEmbedder(ctx)
			if err != nil {
				return err
			}
			return c.print(s, func(p *ui.Page) { printEmbedder(p, s) })
		}),
	}
	cmd := &cobra.Command{
		Use:   "embedder",
		Short: "Check or fetch the model that finds similar tasks",
		Long: `The embedder decides which past tasks are like a new one. The built-in one needs
no set-up. The config's "embedder" key chooses another:

  {"model": "` + engine.RecommendedModel + `"}
  {"folder": "~/models/all-MiniLM-L6-v2"}
  {"url": "http://localhost:11434/v1", "model": "all-minilm"}

With no subcommand, this is "router embedder status".`,
		Example: `  router embedder
  router embedder fetch`,
		Args: cobra.NoArgs,
		RunE: status.RunE,
	}
	cmd.AddCommand(status, fetchModelCommand(c))
	return cmd
}

func printEmbedder(p *ui.Page, s engine.EmbedderStatus) {
	var t ui.Table
	for _, row := range [][]string{
		{"embedder", string(s.Kind)},
		{"model", cmp.Or(s.Model, s.Folder)},
		{"url", s.URL},
		{"dimensions", textio.Count(s.Dimensions)},
		{"one prompt", fmt.Sprintf("%.2f ms", s.LatencyMs)},
	} {
		if row[1] != "" {
			t.Row(ui.Plain, row...)
		}
	}
	p.Table(&t)
	if s.TooSlow() {
		const warning = "That is over embedder.timeoutMs, %d, so a prompt would be routed without similar tasks."
		p.Text(ui.Plain, warning, s.TimeoutMs)
	}
}

func fetchModelCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "fetch",
		Short: "Download and prepare the local model",
		Long: `Download the config's local model from the Hugging Face hub, or read it from its
folder, and prepare it for use. No other command downloads anything.

If the config names no embedder, fetch ` + engine.RecommendedModel + `
(90 MB) and say how to use it. HF_ENDPOINT names another hub.`,
		Example: `  router embedder fetch`,
		Args:    cobra.NoArgs,
		RunE: c.run(func(ctx context.Context, _ []string) error {
			ctx, stop := interruptible(ctx)
			defer stop()
			if ui.IsTerminal(c.Stderr) {
				c.warn("fetching the model...")
			}
			m, err := c.engine.FetchModel(ctx)
			if err != nil {
				return err
			}
			return c.print(m, func(p *ui.Page) {
				p.Printf("%s is ready.", m.Name)
				if !m.InUse {
					p.Printf("To use it, add this to %s:\n\n  \"embedder\": {\"model\": %q}", c.engine.ConfigPath(), m.Name)
				}
			})
		}),
	}
}
