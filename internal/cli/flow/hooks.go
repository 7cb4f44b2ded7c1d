package flow

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/hookrun"
	"example.com/router/internal/ops"
)

// Hooks returns the command "router hooks".
func Hooks(console Console) *cobra.Command {
	c := commands{console}
	cmd := &cobra.Command{
		Use:   "hooks",
		Short: "Ask before an edit, command or task, and record how it went",
		Long: `Ask what is known before an edit, a command or a task, record how it went, and
manage the hooks that run meanwhile. claude-flow's command lines work here.

A session with the router installed needs none of these: it is routed, and
learned from, by itself.`,
		Example: `  router hooks pre-edit src/login.go
  router hooks pre-command "git push --force origin main"
  router hooks post-command "go test ./..." --success true
  router hooks list`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	subcommands := map[string]func() *cobra.Command{
		"pre-edit":        c.preEdit,
		"post-edit":       c.postEdit,
		"pre-command":     c.preCommand,
		"post-command":    c.postCommand,
		"route":           c.hooksRoute,
		"explain":         c.hooksExplain,
		"pre-task":        c.preTask,
		"post-task":       c.postTask,
		"session-restore": c.sessionRestore,
		"session-end":     c.sessionEnd,
		"notify":          c.notify,
		"pretrain":        c.hooksPretrain,
		"build-agents":    c.buildAgents,
		"transfer":        c.transfer,
		"metrics":         c.hooksMetrics,
		"list":            c.hooksList,
		"enable":          func() *cobra.Command { return c.hooksSwitch("enable") },
		"disable":         func() *cobra.Command { return c.hooksSwitch("disable") },
		"audit":           c.hooksAudit,

		hookrun.DetachedCommand: c.runDetached,
	}
	// As at the top level, only the one that is named is built.
	if args := c.Args(); len(args) > 1 && args[0] == cmd.Name() && subcommands[args[1]] != nil {
		cmd.AddCommand(subcommands[args[1]]())
		return cmd
	}
	for _, build := range subcommands {
		cmd.AddCommand(build())
	}
	return cmd
}

// An operation is what one of the hooks commands does.
type operation[T any] struct {
	// subject, if set, is where the command's arguments go, joined by spaces. A
	// flag may fill it instead.
	subject *string
	do      func(context.Context, *ops.Operations) (T, error)
	text    func(*ui.Page, T)
	exit    func(T) error // if set, the error that a printed result stands for
}

// with binds a method of [ops.Operations] to a request that flags will fill.
func with[Req, T any](
	req *Req, method func(*ops.Operations, context.Context, Req) (T, error),
) func(context.Context, *ops.Operations) (T, error) {
	return func(ctx context.Context, operations *ops.Operations) (T, error) { return method(operations, ctx, *req) }
}

// attach makes a command run the operation and print its result.
func (op operation[T]) attach(c commands, cmd *cobra.Command) *cobra.Command {
	if op.subject == nil {
		cmd.Args = cobra.NoArgs
	}
	cmd.RunE = c.withOperations(func(ctx context.Context, operations *ops.Operations, args []string) error {
		if len(args) > 0 {
			if *op.subject != "" {
				return ops.Invalidf("%q was given as an argument, and %q by a flag: give one", args[0], *op.subject)
			}
			*op.subject = strings.Join(args, " ")
		}
		if operations.RunsCommands() {
			var stop context.CancelFunc
			ctx, stop = c.Interruptible(ctx) // so that Ctrl-C ends the user's commands too
			defer stop()
		}
		result, err := op.do(ctx, operations)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			return err
		}
		err = c.Print(result, func(p *ui.Page) {
			op.text(p, result)
			printNotes(p, result)
		})
		if err != nil || op.exit == nil {
			return err
		}
		return op.exit(result)
	})
	return cmd
}

func printNotes(p *ui.Page, result any) {
	noted, ok := result.(interface{ Said() ops.Notes })
	if !ok {
		return
	}
	for _, context := range noted.Said().Context {
		p.Printf("%s", context)
	}
	for _, warning := range noted.Said().Warnings {
		p.Text(ui.Caution, "Warning: %s", warning)
	}
}

// printSection prints a heading and a row for each item, or nothing if there are none.
func printSection[E any](p *ui.Page, heading string, items []E, cells func(E) []string) {
	if len(items) == 0 {
		return
	}
	p.Heading(heading)
	var t ui.Table
	for _, item := range items {
		t.Row(ui.Plain, cells(item)...)
	}
	p.Table(&t)
}

func oneCell(text string) []string { return []string{text} }
