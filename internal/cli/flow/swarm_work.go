package flow

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/ops"
	"example.com/router/swarm"
)

func (s *swarmCommands) handoff() *cobra.Command {
	return swarmOp(s, &cobra.Command{
		Use:   "handoff TO DESCRIPTION [JSON]",
		Short: "Offer work to an agent",
		Long: `Offer work to an agent, who alone can accept it. JSON holds lists of strings
under filesModified, patternsUsed, decisions, blockers and nextSteps.`,
		Example: `  router swarm handoff tester "test the login flow" '{"filesModified": ["auth/login.go"]}'`,
		Args:    cobra.RangeArgs(2, 3),
	}, func(ctx context.Context, sw ops.Swarm, args words) (swarm.Handoff, error) {
		known, err := swarm.ParseContext(args.at(2))
		if err != nil {
			return swarm.Handoff{}, err
		}
		return sw.Hand(ctx, ops.SwarmHandoff{Caller: s.caller, To: args[0], Description: args[1], Context: known})
	}, printHandoff)
}

func (s *swarmCommands) task() *cobra.Command {
	return swarmOp(s, &cobra.Command{
		Use:   "task DESCRIPTION [PRIORITY]",
		Short: "Offer work to whoever accepts it first",
		Long: `Offer work to whoever accepts it first. It is accepted and completed like a
handoff.`,
		Example: `  router swarm task "fix the flaky login test" high`,
		Args:    cobra.RangeArgs(1, 2),
	}, func(ctx context.Context, sw ops.Swarm, args words) (ops.CreatedTask, error) {
		return sw.CreateTask(ctx, ops.SwarmTask{Caller: s.caller, Task: args[0], Priority: args.at(1)})
	}, func(p *ui.Page, t ops.CreatedTask) { printHandoff(p, t.Handoff) })
}

func (s *swarmCommands) accept() *cobra.Command {
	return swarmOp(s, &cobra.Command{
		Use:     "accept-handoff ID",
		Aliases: []string{"accept-task"},
		Short:   "Take on a handoff or a task",
		Long: `Take on a handoff or a task, and get its context as Markdown and the route for
the work.`,
		Example: `  router swarm accept-handoff handoff_k3v7q2m4x6ab`,
		Args:    cobra.ExactArgs(1),
	}, func(ctx context.Context, sw ops.Swarm, args words) (ops.AcceptedHandoff, error) {
		return sw.Accept(ctx, s.id(args))
	}, printAccepted)
}

func (s *swarmCommands) reject() *cobra.Command {
	return swarmOp(s, &cobra.Command{
		Use:     "reject-handoff ID [REASON]",
		Short:   "Turn a handoff down",
		Long:    `Turn down a pending handoff that names you, and tell its sender.`,
		Example: `  router swarm reject-handoff handoff_k3v7q2m4x6ab "no access to staging"`,
		Args:    cobra.RangeArgs(1, 2),
	}, func(ctx context.Context, sw ops.Swarm, args words) (swarm.Handoff, error) {
		return sw.Reject(ctx, ops.SwarmRejection{SwarmID: s.id(args), Reason: args.at(1)})
	}, printHandoff)
}

func (s *swarmCommands) complete() *cobra.Command {
	return swarmOp(s, &cobra.Command{
		Use:     "complete-handoff ID [JSON]",
		Aliases: []string{"complete-task"},
		Short:   "End a handoff or a task that you accepted",
		Long: `End a handoff or a task that you accepted, tell its sender, and teach the bank.

JSON is any object. The bank reads "success", which is true unless you say, and
"filesModified". It credits a route only if "model" and "effort" say what really
did the work, with "cost" in USD if you know it.`,
		Example: `  router swarm complete-handoff handoff_k3v7q2m4x6ab '{"model": "sonnet", "effort": "medium"}'`,
		Args:    cobra.RangeArgs(1, 2),
	}, func(ctx context.Context, sw ops.Swarm, args words) (swarm.Handoff, error) {
		result, err := swarm.ParseResult(args.at(1))
		if err != nil {
			return swarm.Handoff{}, err
		}
		return sw.Complete(ctx, ops.SwarmCompletion{SwarmID: s.id(args), Result: result})
	}, printHandoff)
}

func (s *swarmCommands) handoffs() *cobra.Command {
	var all bool
	cmd := swarmOp(s, &cobra.Command{
		Use:     "handoffs",
		Short:   "List the pending handoffs",
		Long:    `List the project's pending handoffs, oldest first.`,
		Example: `  router swarm handoffs --all`,
		Args:    cobra.NoArgs,
	}, func(ctx context.Context, sw ops.Swarm, _ words) (ops.SwarmHandoffs, error) {
		return sw.Handoffs(ctx, ops.SwarmWorkQuery{Caller: s.caller, All: all})
	}, func(p *ui.Page, list ops.SwarmHandoffs) { printWork(p, "handoffs", list.Handoffs) })
	cmd.Flags().BoolVar(&all, "all", false, "list the others too")
	return cmd
}

func (s *swarmCommands) tasks() *cobra.Command {
	var all bool
	cmd := swarmOp(s, &cobra.Command{
		Use:     "tasks",
		Short:   "List the pending tasks",
		Long:    `List the project's pending tasks, the most urgent first.`,
		Example: `  router swarm tasks --json`,
		Args:    cobra.NoArgs,
	}, func(ctx context.Context, sw ops.Swarm, _ words) (ops.SwarmTasks, error) {
		return sw.Tasks(ctx, ops.SwarmWorkQuery{Caller: s.caller, All: all})
	}, func(p *ui.Page, list ops.SwarmTasks) { printWork(p, "tasks", list.Tasks) })
	cmd.Flags().BoolVar(&all, "all", false, "list the others too")
	return cmd
}
