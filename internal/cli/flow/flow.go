// Package flow holds the commands that take the place of claude-flow's: "router
// hooks", "router swarm" and "router mcp". Each parses its flags into a request,
// calls one method of package ops, and prints the result.
package flow

import (
	"context"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/learn"
	"example.com/router/internal/ops"
	"example.com/router/routing"
)

// ErrUnsafe is the error of "hooks pre-command" for a command that should not be run.
var ErrUnsafe = errors.New("the command should not be run")

// A Console is the command line that these commands are part of.
type Console interface {
	// Run adapts a command's function for cobra. An error that matches
	// [ops.ErrInvalid] is reported as wrong usage.
	Run(f func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error
	// Args returns the whole command line, without the program's name.
	Args() []string
	// Streams returns standard input and standard output.
	Streams() (io.Reader, io.Writer)
	// Interruptible returns a context that Ctrl-C ends.
	Interruptible(ctx context.Context) (context.Context, context.CancelFunc)

	// Open reads the config afresh, and returns the operations for the working
	// folder. done closes them, and warns of any fault in that.
	Open() (operations *ops.Operations, done func(), err error)
	// Pretrain does what "router pretrain" does, and prints the result.
	Pretrain(ctx context.Context, options learn.Options) error

	// WantsJSON reports whether --json was given.
	WantsJSON() bool
	// Print writes a result as JSON if that is wanted, and otherwise what text prints.
	Print(result any, text func(*ui.Page)) error
	// PrintRoute adds a decision to a page as "router route" does.
	PrintRoute(page *ui.Page, decision routing.Decision)
	// PrintReasons adds a decision to a page as "router explain" does.
	PrintReasons(page *ui.Page, decision routing.Decision)
}

// commands builds the commands for one console.
type commands struct{ Console }

// withOperations adapts a function that needs the operations for cobra.
func (c commands) withOperations(
	f func(ctx context.Context, operations *ops.Operations, args []string) error,
) func(*cobra.Command, []string) error {
	return c.Run(func(ctx context.Context, args []string) error {
		operations, done, err := c.Open()
		if err != nil {
			return err
		}
		defer done()
		return f(ctx, operations, args)
	})
}
