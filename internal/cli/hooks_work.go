package cli

import (
	"cmp"
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/ops"
	"example.com/router/internal/textio"
	"example.com/router/routing"
)

func (c *console) preEdit() *cobra.Command {
	var req ops.EditRequest
	cmd := &cobra.Command{
		Use:   "pre-edit FILE",
		Short: "Say what is known of a file before it is changed",
		Long: `Say what is known of a file: its tests, the files that change with it, earlier
changes and what went wrong in them, lessons, and an agent that suits it.`,
		Example: `  router hooks pre-edit src/login.go
  router hooks pre-edit src/old.go --operation delete --json`,
		Args: cobra.MaximumNArgs(1),
	}
	cmd.Flags().StringVarP(&req.FilePath, "file", "f", "", "the `file`, if not an argument")
	cmd.Flags().StringVarP(&req.Operation, "operation", "o", "modify", "create, modify or delete")
	return operation[ops.EditAdvice]{subject: &req.FilePath, do: with(&req, (*ops.Handlers).PreEdit), text: printEditAdvice}.as(c, cmd)
}

func printEditAdvice(p *ui.Page, a ops.EditAdvice) {
	p.Text(ui.Strong, "%s (%s)", a.FilePath, a.FileType)
	if a.SuggestedAgent != "" {
		p.Printf("Suggested agent: %s", a.SuggestedAgent)
	}
	printSection(p, "Related files", a.RelatedFiles, func(r ops.RelatedFile) []string { return []string{r.Reason, r.Path} })
	printSection(p, "Earlier changes", a.SimilarEdits, func(e ops.PastEdit) []string {
		return []string{e.Time.Format(time.DateOnly), string(e.Kind), e.Outcome, e.Task}
	})
	printSection(p, "Lessons", a.Lessons, oneCell)
}

func (c *console) postEdit() *cobra.Command {
	var req ops.EditOutcome
	cmd := &cobra.Command{
		Use:   "post-edit FILE",
		Short: "Record how an edit went",
		Long: `Record how an edit went, with a quality of 0.9 for a success and 0.3 for a
failure.`,
		Example: `  router hooks post-edit src/login.go --success true
  router hooks post-edit --file src/login.go --success false --outcome "broke the build"`,
		Args: cobra.MaximumNArgs(1),
	}
	f := cmd.Flags()
	f.StringVarP(&req.FilePath, "file", "f", "", "the `file`, if not an argument")
	f.StringVarP(&req.Outcome, "outcome", "o", "", "what was done or went wrong, as `text`")
	f.StringVarP(&req.MemoryKey, "memory-key", "m", "", "also keep a note under this `key`")
	successFlag(cmd, &req.Success, "whether it worked (default true)")
	return operation[ops.Recorded]{subject: &req.FilePath, do: with(&req, (*ops.Handlers).PostEdit), text: printRecorded}.as(c, cmd)
}

// successFlag adds --success, which leaves to nil unless it is given.
func successFlag(cmd *cobra.Command, to **bool, usage string) {
	cmd.Flags().BoolFuncP("success", "s", usage, func(value string) error {
		b, err := strconv.ParseBool(value)
		*to = &b
		return err
	})
}

func printRecorded(p *ui.Page, r ops.Recorded) {
	if r.Recorded {
		p.Printf("Recorded a %s, quality %v (%s).", r.Verdict.Outcome, r.Quality, r.ID)
	} else {
		p.Printf("Nothing was recorded.")
	}
}

func (c *console) preCommand() *cobra.Command {
	var req ops.CommandRequest
	cmd := &cobra.Command{
		Use:   "pre-command COMMAND",
		Short: "Rate the risk of a shell command, without running it",
		Long: `Rate the risk of a shell command as low, medium, high or critical, and say how
it went before. The exit code is 5 if it should not be run: it is critical, or
one of your hooks stopped it.

The command is parsed and never run. This is a safety net, not a sandbox.`,
		Example: `  router hooks pre-command "rm -rf ./build"
  router hooks pre-command "rm -rf *" --working-dir ~ --json`,
	}
	cmd.Flags().StringVarP(&req.Command, "command", "c", "", "the `command`, if not an argument")
	cmd.Flags().StringVar(&req.WorkingDir, "working-dir", "", "the `folder` in which it would run")
	return operation[ops.CommandAdvice]{
		subject: &req.Command, do: with(&req, (*ops.Handlers).PreCommand), text: printCommandAdvice,
		exit: func(a ops.CommandAdvice) error {
			if a.ShouldProceed {
				return nil
			}
			return ErrUnsafe
		},
	}.as(c, cmd)
}

func printCommandAdvice(p *ui.Page, a ops.CommandAdvice) {
	if a.ShouldProceed {
		p.Text(ui.Strong, "Risk: %s.", a.RiskLevel)
	} else {
		p.Text(ui.Bad, "Risk: %s. Do not run it.", a.RiskLevel)
	}
	if h := a.History; h != nil && h.Runs > 0 {
		p.Printf("It succeeded in %d of its last %s.", h.Successes, textio.Plural(h.Runs, "run"))
		if h.LastError != "" {
			p.Text(ui.Plain, "The last one failed: %s", h.LastError)
		}
	}
	printSection(p, "Concerns", a.Concerns, oneCell)
	printSection(p, "Recommendations", a.Recommendations, oneCell)
}

func (c *console) postCommand() *cobra.Command {
	var req ops.CommandOutcome
	cmd := &cobra.Command{
		Use:   "post-command COMMAND",
		Short: "Record how a shell command went",
		Long: `Record how a shell command went. Of its output, only the start of a failure's is
kept.`,
		Example: `  router hooks post-command "go test ./..." --success true --time 4200
  router hooks post-command "npm test" --exit-code 1 --error "2 tests failed"`,
	}
	f := cmd.Flags()
	f.StringVarP(&req.Command, "command", "c", "", "the `command`, if not an argument")
	f.IntVarP(&req.ExitCode, "exit-code", "e", 0, "its exit `code`")
	f.StringVar(&req.Output, "output", "", "the `text` that it printed")
	f.StringVar(&req.Error, "error", "", "the `text` of its error")
	f.Int64Var(&req.Time, "time", 0, "the `milliseconds` that it took")
	successFlag(cmd, &req.Success, "whether it worked (default: whether the exit code is 0)")
	return operation[ops.Recorded]{subject: &req.Command, do: with(&req, (*ops.Handlers).PostCommand), text: printRecorded}.as(c, cmd)
}

func routeFlags(cmd *cobra.Command, req *ops.RouteRequest, verbose *bool) {
	f := cmd.Flags()
	f.StringVarP(&req.Task, "task", "t", "", "the `task`, if not an argument")
	f.StringVarP(&req.Context, "context", "c", "", "more `text` about the task")
	f.StringVar(&req.Prefer, "prefer", "", "cost, balanced or quality; or agents' names, with commas")
	f.BoolVarP(verbose, "verbose", "v", false, "give every reason")
}

func (c *console) hooksRoute() *cobra.Command {
	var req ops.RouteRequest
	var verbose bool
	cmd := &cobra.Command{
		Use:   "route TASK",
		Short: "Decide the model, effort and agent for a task",
		Long: `Decide as "router route" does, and recommend an agent: one of your own or the
project's where its description or its record fits, and otherwise a general role.`,
		Example: `  router hooks route "add a migration for the orders table"
  router hooks route --task "fix the flaky test" --prefer quality --json`,
	}
	routeFlags(cmd, &req, &verbose)
	brief := operation[ops.Routed]{subject: &req.Task, do: with(&req, (*ops.Handlers).Route), text: printRouted}.as(c, cmd).RunE
	full := explaining(&req).as(c, cmd).RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if verbose {
			return full(cmd, args)
		}
		return brief(cmd, args)
	}
	return cmd
}

func (c *console) hooksExplain() *cobra.Command {
	var req ops.RouteRequest
	cmd := &cobra.Command{
		Use:     "explain TASK",
		Short:   "Show the route and agent for a task, and every reason",
		Long:    `Explain as "router explain" does, and say why each agent is recommended.`,
		Example: `  router hooks explain "why does the login test flake?"`,
	}
	routeFlags(cmd, &req, new(bool))
	return explaining(&req).as(c, cmd)
}

func explaining(req *ops.RouteRequest) operation[ops.Explained] {
	return operation[ops.Explained]{
		subject: &req.Task, do: with(req, (*ops.Handlers).Explain),
		text: func(p *ui.Page, e ops.Explained) {
			printDecision(p, e.Decision)
			printRecommendation(p, e.Recommendation)
		},
	}
}

func printRouted(p *ui.Page, r ops.Routed) {
	printHeadline(p, routing.Decision{Answer: r.Answer})
	printRecommendation(p, r.Recommendation)
}

func printRecommendation(p *ui.Page, r ops.Recommendation) {
	p.Heading("Agent")
	var t ui.Table
	t.Row(ui.Good, "✓ "+r.RecommendedAgent, r.AgentReason)
	for _, other := range r.Alternatives {
		t.Row(ui.Faint, "· "+other.Agent, other.Reason)
	}
	p.Table(&t)
}

func (c *console) preTask() *cobra.Command {
	var req ops.TaskRequest
	cmd := &cobra.Command{
		Use:   "pre-task",
		Short: "Route a task and give it an id",
		Long: `Route a task, recommend an agent, and keep the task under an id until post-task
says how it went.`,
		Example: `  router hooks pre-task --description "add rate limiting" --task-id limits --agent coder`,
	}
	f := cmd.Flags()
	f.StringVarP(&req.Description, "description", "d", "", "the `task`")
	f.StringVarP(&req.TaskID, "task-id", "i", "", "its `id` (default: a new one)")
	f.StringVarP(&req.Agent, "agent", "a", "", "the `name` of the agent that will do it")
	return operation[ops.OpenTask]{
		subject: &req.Description, do: with(&req, (*ops.Handlers).PreTask),
		text: func(p *ui.Page, t ops.OpenTask) {
			p.Printf("Task %s", t.TaskID)
			if t.Routed != nil {
				printRouted(p, *t.Routed)
			}
		},
	}.as(c, cmd)
}

func (c *console) postTask() *cobra.Command {
	var req ops.TaskOutcome
	var quality float64
	cmd := &cobra.Command{
		Use:   "post-task",
		Short: "Record how a task went",
		Long: `Record how a task from pre-task went.

The outcome counts for the route that pre-task gave, unless --model says that
another did the work. Inside a Claude Code session it counts for no route unless
--model is given, since the session's transcript shows what was really sent.`,
		Example: `  router hooks post-task --task-id limits --success true --quality 0.8
  router hooks post-task --task-id limits --success false --model haiku --effort low`,
	}
	f := cmd.Flags()
	f.StringVarP(&req.TaskID, "task-id", "i", "", "the task's `id`")
	f.Float64VarP(&quality, "quality", "q", 0, "how well it went, from 0 to 1 (default 0.9, or 0.3 for a failure)")
	f.StringVar(&req.Result, "result", "", "what came of it, as `text`")
	f.StringVar(&req.Model, "model", "", "the `model` that did it")
	f.StringVar(&req.Effort, "effort", "", "the effort `level` that it used")
	successFlag(cmd, &req.Success, "whether it worked (default: true unless the quality is under 0.5)")
	return operation[ops.Recorded]{
		subject: &req.TaskID, text: printRecorded,
		do: func(ctx context.Context, h *ops.Handlers) (ops.Recorded, error) {
			if f.Changed("quality") {
				req.Quality = &quality
			}
			return h.PostTask(ctx, req)
		},
	}.as(c, cmd)
}

func (c *console) sessionRestore() *cobra.Command {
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
	return operation[ops.Recap]{subject: &id, do: with(&id, (*ops.Handlers).RestoreSession), text: printRecap}.as(c, cmd)
}

func (c *console) sessionEnd() *cobra.Command {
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
	return operation[ops.Recap]{subject: &req.SessionID, do: with(&req, (*ops.Handlers).EndSession), text: printRecap}.as(c, cmd)
}

func printRecap(p *ui.Page, r ops.Recap) {
	if !r.Found {
		return
	}
	m := r.Metrics
	p.Text(ui.Strong, "Session %s, begun %s", r.SessionID, r.Started.Local().Format(time.DateTime))
	p.Text(ui.Plain, "%s, %s and %s: %d succeeded and %d failed. %s at list price.",
		textio.Plural(m.Tasks, "task"), textio.Plural(m.Edits, "edit"), textio.Plural(m.Commands, "command"), m.Successes, m.Failures, textio.USD(m.Cost))
	printSection(p, "Tasks", r.Tasks, func(t ops.RecapTask) []string {
		return []string{t.Outcome, cmp.Or(t.Agent, "-"), cmp.Or(t.Route.Short(), "-"), t.Task}
	})
	printSection(p, "Files", r.Files, oneCell)
	printSection(p, "Notes", r.Memories, func(m ops.Memory) []string { return []string{m.Key, m.Value} })
	if r.Exported != "" {
		p.Printf("\nSaved %s", r.Exported)
	}
}

func (c *console) notify() *cobra.Command {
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
		subject: &n.Message, do: with(&n, (*ops.Handlers).Notify),
		text: func(p *ui.Page, n ops.Notified) { p.Printf("Logged, and broadcast as %s.", n.BroadcastID) },
	}.as(c, cmd)
}
