package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/mcpserver"
)

func mcpCommand(c *console) *cobra.Command {
	var sets []string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Serve the router's tools to an MCP client",
		Long: `Serve the router's tools over standard input and output, for the project of the
working folder. The server ends when its client does.

Each tool's description costs a session tokens, so --tools picks among sets.`,
		Example: `  claude mcp add router -- router mcp
  claude mcp add router -- router mcp --tools hooks,swarm`,
		Args: cobra.NoArgs,
		RunE: c.run(func(ctx context.Context, _ []string) error {
			server, err := mcpserver.New(c.engine, sets, func(err error) { c.warn("%v", err) })
			if err != nil {
				return usageError{err}
			}
			return server.Serve(ctx, c.Stdin, c.Stdout)
		}),
	}
	cmd.Flags().StringSliceVar(&sets, "tools", []string{mcpserver.DefaultSet}, "the `sets` to serve: "+strings.Join(mcpserver.SetNames(), ", ")+" or all")
	return cmd
}
