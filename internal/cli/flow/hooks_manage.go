package flow

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"example.com/router/internal/audit"
	"example.com/router/internal/cli/ui"
	"example.com/router/internal/hookrun"
	"example.com/router/internal/ops"
	"example.com/router/internal/shellhook"
	"example.com/router/internal/textio"
)

func (c commands) hooksList() *cobra.Command {
	var req ops.ListRequest
	cmd := &cobra.Command{
		Use:   "list",
		Short: "List the hooks and how often each has run",
		Long: `List the built-in hooks and your own, in the order in which they run. One that
is "on call" runs for these commands and the MCP tools, and not on a session's
events.`,
		Example: `  router hooks list
  router hooks list --category user --include-disabled`,
	}
	f := cmd.Flags()
	f.StringVarP(&req.Category, "category", "c", "", "list only this `category` or event, such as user or pre-edit")
	f.BoolVar(&req.IncludeDisabled, "include-disabled", false, "list the disabled hooks too")
	return operation[ops.HookList]{
		do:   with(&req, (*ops.Operations).List),
		text: printHookList,
	}.attach(c, cmd)
}

func printHookList(p *ui.Page, list ops.HookList) {
	t := ui.Table{Right: "llllrl"}
	t.Row(ui.Faint, "name", "event", "priority", "enabled", "runs", "last run")
	for _, h := range list.Hooks {
		style, enabled := ui.Plain, "yes"
		if !h.Enabled {
			style, enabled = ui.Faint, "no"
		} else if !h.InSessions {
			enabled = "on call"
		}
		last := "never"
		if h.LastRun != nil {
			last = h.LastRun.Local().Format("2006-01-02 15:04")
		}
		t.Row(style, h.Name, string(h.Event), h.Priority.String(), enabled, textio.Count(h.Runs), last)
	}
	p.Table(&t)
}

// hooksSwitch builds the command enable or disable.
func (c commands) hooksSwitch(verb string) *cobra.Command {
	type switched struct {
		Name    string `json:"name"`
		Enabled bool   `json:"enabled"`
	}
	s := switched{Enabled: verb == "enable"}
	title := strings.ToUpper(verb[:1]) + verb[1:]
	return operation[switched]{
		subject: &s.Name,
		do: func(_ context.Context, operations *ops.Operations) (switched, error) {
			return s, operations.SetEnabled(s.Name, s.Enabled)
		},
		text: func(p *ui.Page, s switched) { p.Printf("%s is %sd.", s.Name, verb) },
	}.attach(c, &cobra.Command{
		Use:   verb + " NAME",
		Short: title + " a hook",
		Long: title + ` a built-in hook or one of your own. It edits hooks.disabled in the
config.`,
		Example: "  router hooks " + verb + " record-edit",
		Args:    cobra.ExactArgs(1),
	})
}

func (c commands) hooksAudit() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use:   "audit",
		Short: "Show the latest hook runs and notices",
		Long: `Show the latest hook runs and notices, oldest first. The trail has a cap, and
holds no secrets.`,
		Example: `  router hooks audit --limit 100`,
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 20, "the `number` of entries")
	return operation[[]audit.Entry]{
		do: func(_ context.Context, operations *ops.Operations) ([]audit.Entry, error) {
			return operations.Audit(limit)
		},
		text: printAudit,
	}.attach(c, cmd)
}

func printAudit(p *ui.Page, entries []audit.Entry) {
	if len(entries) == 0 {
		p.Printf("No hook has run yet.")
	}
	for _, entry := range entries {
		what := fmt.Sprintf("%s %s %s", entry.Event, entry.Hook, entry.Status)
		if entry.Hook == "" {
			what = "notice " + entry.Level
		}
		if entry.Message != "" {
			what += ": " + entry.Message
		}
		p.Printf("%s  %s", textio.LocalTime(entry.Time), what)
	}
}

func (c commands) runDetached() *cobra.Command {
	return &cobra.Command{
		Use:   hookrun.DetachedCommand + " NAME",
		Short: "Run one of your background hooks",
		Long: `Run one of your background hooks on the event on standard input. The router
calls this itself.`,
		Example: `  echo '{"event": "PostEdit"}' | router hooks ` + hookrun.DetachedCommand + ` index`,
		Hidden:  true,
		Args:    cobra.ExactArgs(1),
		RunE: c.withOperations(func(ctx context.Context, operations *ops.Operations, args []string) error {
			stdin, _ := c.Streams()
			in, err := shellhook.Receive(stdin)
			if err != nil {
				return err
			}
			return operations.RunDetached(ctx, args[0], in)
		}),
	}
}
