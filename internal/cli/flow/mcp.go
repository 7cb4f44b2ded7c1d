package flow

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/mcpserver"
	"example.com/router/internal/ops"
)

// MCP returns the command "router mcp".
func MCP(c Console) *cobra.Command {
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
		RunE: c.Run(func(ctx context.Context, _ []string) error {
			server, err := mcpserver.New(c.Open, sets)
			if err != nil {
				return ops.Invalidf("%v", err)
			}
			stdin, stdout := c.Streams()
			return server.Serve(ctx, stdin, stdout)
		}),
	}
	usage := "the `sets` to serve: " + strings.Join(mcpserver.SetNames(), ", ") + " or all"
	cmd.Flags().StringSliceVar(&sets, "tools", []string{mcpserver.DefaultSet}, usage)
	return cmd
}
