package flow

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/ops"
)

func (c commands) preTask() *cobra.Command {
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
		subject: &req.Description,
		do:      with(&req, (*ops.Operations).PreTask),
		text: func(p *ui.Page, t ops.OpenTask) {
			p.Printf("Task %s", t.TaskID)
			if t.Routed != nil {
				c.printRouted(p, *t.Routed)
			}
		},
	}.attach(c, cmd)
}

func (c commands) postTask() *cobra.Command {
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
		subject: &req.TaskID,
		text:    printRecorded,
		do: func(ctx context.Context, operations *ops.Operations) (ops.Recorded, error) {
			if f.Changed("quality") {
				req.Quality = &quality
			}
			return operations.PostTask(ctx, req)
		},
	}.attach(c, cmd)
}
