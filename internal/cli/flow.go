package cli

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/flow"
	"example.com/router/internal/cli/ui"
	"example.com/router/internal/host/claudecode"
	"example.com/router/internal/host/claudecode/agentfile"
	"example.com/router/internal/learn"
	"example.com/router/internal/ops"
	"example.com/router/routing"
)

func hooksCommand(c *console) *cobra.Command { return flow.Hooks(flowConsole{c}) }
func swarmCommand(c *console) *cobra.Command { return flow.Swarm(flowConsole{c}) }
func mcpCommand(c *console) *cobra.Command   { return flow.MCP(flowConsole{c}) }

// A flowConsole is the console as a [flow.Console].
type flowConsole struct{ *console }

func (c flowConsole) Run(f func(context.Context, []string) error) func(*cobra.Command, []string) error {
	return c.run(func(ctx context.Context, args []string) error {
		err := f(ctx, args)
		if errors.Is(err, ops.ErrInvalid) {
			return usageError{err}
		}
		return err
	})
}

func (c flowConsole) Args() []string { return c.args }

func (c flowConsole) Streams() (io.Reader, io.Writer) { return c.Stdin, c.Stdout }

func (flowConsole) Interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return interruptible(ctx)
}

func (c flowConsole) Open() (*ops.Operations, func(), error) {
	e, err := claudecode.NewEngine(c.engine.Dir, c.Getenv)
	if err != nil {
		return nil, nil, err
	}
	agentFiles := agentfile.Place{Dir: e.Dir, Root: c.checkoutTop(), ClaudeDir: e.Host.Dir()}
	operations := ops.New(e, agentFiles, e.Host.SessionID())
	done := func() {
		for _, opened := range []io.Closer{operations, e} {
			if err := opened.Close(); err != nil {
				c.warn("%v", err)
			}
		}
	}
	return operations, done, nil
}

func (c flowConsole) Pretrain(ctx context.Context, options learn.Options) error {
	return c.pretrain(ctx, options)
}

func (c flowConsole) WantsJSON() bool { return c.json }

func (c flowConsole) Print(result any, text func(*ui.Page)) error { return c.print(result, text) }

func (flowConsole) PrintRoute(page *ui.Page, decision routing.Decision) {
	printHeadline(page, decision)
}

func (flowConsole) PrintReasons(page *ui.Page, decision routing.Decision) {
	printDecision(page, decision)
}
