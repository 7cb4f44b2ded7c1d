package cli

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/engine"
	"example.com/router/internal/host/claudecode"
	"example.com/router/internal/textio"
	"example.com/router/internal/version"
)

// A console is one run of the command line.
type console struct {
	Process
	args    []string // after any respelling
	json    bool     // --json was given
	started bool     // the arguments were accepted
	host    claudecode.Host
	engine  *engine.Engine // set by the time a command's own function runs
}

// run adapts a command's function for cobra, and first tells the user of any
// entry that was dropped from the config.
func (c *console) run(f func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return c.runQuietly(func(ctx context.Context, args []string) error {
		cfg, _ := c.engine.Config() // whatever needs the config reports the error
		for _, problem := range cfg.Problems {
			c.warn("config: %s", problem)
		}
		return f(ctx, args)
	})
}

// runQuietly is like run for commands that speak to a program, or that report on
// the config themselves.
func (c *console) runQuietly(f func(ctx context.Context, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		c.started = true
		dir, err := c.Getwd()
		if err != nil {
			return fmt.Errorf("working folder: %w", err)
		}
		if c.host, err = claudecode.New(dir, c.Getenv); err != nil {
			return err
		}
		c.engine = engine.New(c.host, dir, c.Getenv)
		c.engine.Log.Debug("run", "command", cmd.CommandPath(), "version", version.String())
		return f(cmd.Context(), args)
	}
}

func (c *console) close() error {
	if c.engine == nil {
		return nil
	}
	return c.engine.Close()
}

// interruptible returns a context that Ctrl-C ends, for commands that run long
// enough to want a tidy stop. A second Ctrl-C kills. The others simply die,
// which loses nothing: every write is a transaction.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop)
	return ctx, stop
}

// print writes a result: v as JSON under --json, and otherwise what text prints.
func (c *console) print(v any, text func(*ui.Page)) error {
	if c.json {
		return c.printJSON(v)
	}
	page := ui.NewPage(c.Stdout, c.Getenv)
	text(page)
	return page.Flush()
}

// printJSON writes v on one line, or indented on a terminal.
func (c *console) printJSON(v any) error {
	encoder := jsonEncoder(c.Stdout)
	if ui.IsTerminal(c.Stdout) {
		encoder.SetIndent("", "  ")
	}
	return encoder.Encode(v)
}

func jsonEncoder(w io.Writer) *json.Encoder {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder
}

// warn tells the user something on standard error.
func (c *console) warn(format string, args ...any) {
	fmt.Fprintln(c.Stderr, "router:", textio.Printable(fmt.Sprintf(format, args...)))
}

// open opens a file that the user named, where "-" is standard input.
func (c *console) open(name string) (io.ReadCloser, error) {
	if name == "-" {
		return io.NopCloser(c.Stdin), nil
	}
	f, err := os.Open(c.engine.Abs(name))
	if cause, ok := errors.AsType[*os.PathError](err); ok {
		return nil, fmt.Errorf("%s: %w", name, cause.Err)
	}
	return f, err
}
