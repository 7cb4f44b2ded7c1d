package cli

import (
	"context"
	"fmt"
	"slices"

	"github.com/spf13/cobra"
)

func hookCommand(c *console) *cobra.Command {
	return &cobra.Command{
		Use:   "hook",
		Short: "Answer one event of a session (Claude Code runs this)",
		Long: `Read one event of a Claude Code session on standard input, from the plugin or a
settings hook, and print the answer as JSON.

It never exits with 2, which Claude Code would take as an order to block.`,
		Example:            `  echo '{"hook_event_name":"SessionStart","session_id":"1"}' | router hook`,
		DisableFlagParsing: true, // a mistake in the arguments would exit with 2
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			defer func() { // and so would a panic
				if cause := recover(); cause != nil {
					err = fmt.Errorf("hook: %v", cause)
				}
			}()
			if len(args) > 0 && (args[0] == "--help" || args[0] == "-h") {
				c.json = slices.Contains(args, "--json")
				return cmd.Help()
			}
			return c.runQuietly(c.answerEvent)(cmd, args)
		},
	}
}

func (c *console) answerEvent(ctx context.Context, _ []string) error {
	c.engine.WhenIdle = c.prepareTuneAnswer
	answer, err := c.host.Handle(ctx, c.engine, c.Stdin)
	if err != nil {
		return err
	}
	return c.printJSON(answer)
}
