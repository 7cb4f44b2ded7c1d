// Router gives each task in a Claude Code session the model and reasoning effort
// that it needs. Run "router help" for its commands.
package main

import (
	"context"
	"errors"
	"os"

	"example.com/router/internal/cli"
)

// The exit codes.
const (
	exitOK          = 0
	exitFailure     = 1
	exitUsage       = 2
	exitUnsafe      = 5
	exitInterrupted = 130
)

func main() {
	err := cli.Run(context.Background(), os.Args[1:], cli.Process{
		Stdin: os.Stdin, Stdout: os.Stdout, Stderr: os.Stderr, Getenv: os.Getenv, Getwd: os.Getwd,
	})
	os.Exit(exitCode(err))
}

func exitCode(err error) int {
	switch {
	case err == nil:
		return exitOK
	case errors.Is(err, cli.ErrUsage):
		return exitUsage
	case errors.Is(err, cli.ErrUnsafe):
		return exitUnsafe
	case errors.Is(err, context.Canceled):
		return exitInterrupted
	}
	return exitFailure
}
