package flow

import (
	"cmp"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/ops"
	"example.com/router/internal/textio"
)

func (c commands) sessionRestore() *cobra.Command {
	var id string
	cmd := &cobra.Command{
		Use:   "session-restore",
		Short: "Recall a session's tasks, agents and notes",
		Long: `Recall a session's tasks, agents, files and notes. Outside Claude Code, what you
record next belongs to that session, until session-end.`,
		Example: `  router hooks session-restore
  router hooks session-restore --session-id release-prep --json`,
	}
	cmd.Flags().StringVarP(&id, "session-id", "i", "", "the session's `id` (default: this project's latest)")
	return operation[ops.Recap]{
		subject: &id,
		do:      with(&id, (*ops.Operations).RestoreSession),
		text:    printRecap,
	}.attach(c, cmd)
}

func (c commands) sessionEnd() *cobra.Command {
	var req ops.EndRequest
	cmd := &cobra.Command{
		Use:   "session-end",
		Short: "Sum a session up, and end it",
		Long:  `Sum up a session. Outside Claude Code, what you record next begins a new one.`,
		Example: `  router hooks session-end
  router hooks session-end --export-metrics true`,
	}
	cmd.Flags().StringVarP(&req.SessionID, "session-id", "i", "", "the session's `id` (default: this project's latest)")
	cmd.Flags().BoolVar(&req.Export, "export-metrics", false, "also save its counts as JSON in the router's folder")
	return operation[ops.Recap]{
		subject: &req.SessionID,
		do:      with(&req, (*ops.Operations).EndSession),
		text:    printRecap,
	}.attach(c, cmd)
}

func printRecap(p *ui.Page, r ops.Recap) {
	if !r.Found {
		return
	}
	m := r.Metrics
	p.Text(ui.Strong, "Session %s, begun %s", r.SessionID, textio.LocalTime(r.Started))
	p.Text(ui.Plain, "%s, %s and %s: %d succeeded and %d failed. %s at list price.",
		textio.Plural(m.Tasks, "task"), textio.Plural(m.Edits, "edit"), textio.Plural(m.Commands, "command"),
		m.Successes, m.Failures, textio.USD(m.Cost))
	printSection(p, "Tasks", r.Tasks, func(t ops.RecapTask) []string {
		return []string{t.Outcome, cmp.Or(t.Agent, "-"), cmp.Or(t.Route.Short(), "-"), t.Task}
	})
	printSection(p, "Files", r.Files, oneCell)
	printSection(p, "Notes", r.Memories, func(m ops.Memory) []string { return []string{m.Key, m.Value} })
	if r.Exported != "" {
		p.Printf("\nSaved %s", r.Exported)
	}
}

func (c commands) notify() *cobra.Command {
	var n ops.Notice
	cmd := &cobra.Command{
		Use:     "notify",
		Short:   "Tell the project's agents something, and log it",
		Long:    `Broadcast a message to the project's swarm, and add it to the audit trail.`,
		Example: `  router hooks notify --message "the schema has changed" --level warning`,
	}
	f := cmd.Flags()
	f.StringVarP(&n.Message, "message", "m", "", "the `text`")
	f.StringVarP(&n.Level, "level", "l", "info", "debug, info, success, warning or error")
	f.StringVar(&n.As, "as", "", "send as the agent of this `name`")
	return operation[ops.Notified]{
		subject: &n.Message,
		do:      with(&n, (*ops.Operations).Notify),
		text:    func(p *ui.Page, n ops.Notified) { p.Printf("Logged, and broadcast as %s.", n.BroadcastID) },
	}.attach(c, cmd)
}
