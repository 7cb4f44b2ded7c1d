package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/flow"
	"example.com/router/store"
)

// The errors of [Run] that have an exit code of their own.
var (
	ErrUsage  = errors.New("wrong usage")
	ErrUnsafe = flow.ErrUnsafe
)

// errReported fails a command whose output has already said why.
var errReported = errors.New("failed")

// A usageError is a mistake in the command line itself.
type usageError struct{ error }

func (usageError) Is(target error) bool { return target == ErrUsage }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// report tells the user of an error, with a hint at what to do.
func (c *console) report(cmd *cobra.Command, err error) {
	switch {
	case err == nil, errors.Is(err, errReported), errors.Is(err, ErrUnsafe):
	case errors.Is(err, context.Canceled):
		c.warn("interrupted")
	case errors.Is(err, ErrUsage):
		c.warn("%v\nRun '%s --help' for usage.", err, cmd.CommandPath())
	case errors.Is(err, store.ErrDamaged):
		c.warn("%v\nRun 'router doctor --repair' to save what can be saved.", err)
	case errors.Is(err, store.ErrNewer):
		c.warn("%v\nInstall the newer router again.", err)
	default:
		c.warn("%v", err)
	}
}
