package flow

import (
	"context"
	"strconv"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/engine"
	"example.com/router/internal/ops"
)

// swarmCommands builds the swarm's commands, which all take the caller's flags.
type swarmCommands struct {
	commands
	caller ops.Caller
}

// Swarm returns the command "router swarm".
func Swarm(console Console) *cobra.Command {
	s := &swarmCommands{commands: commands{console}}
	cmd := &cobra.Command{
		Use:   "swarm",
		Short: "Let agents send messages, vote and hand work over",
		Long: `Let the agents of one project send messages, share patterns, vote and hand work
over. The state is in the bank, so separate processes see each other.

The caller is --as NAME, else ROUTER_AGENT, else the id of the Claude Code
sub-agent or session, else the user's name. An agent joins with its first action.`,
		Example: `  router swarm send tester "the login fix is in" --as coder
  router swarm messages --wait --as tester
  router swarm handoff tester "test the login flow" --as coder`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	flags := cmd.PersistentFlags()
	flags.StringVar(&s.caller.As, "as", "", "act as the agent of this `name`")
	flags.StringVar(&s.caller.HostAgent, engine.CallerFlag, "", "the sub-agent that runs this; the plugin adds it")
	flags.Lookup(engine.CallerFlag).Hidden = true
	cmd.AddCommand(
		s.send(), s.broadcast(), s.messages(),
		s.patternBroadcast(), s.patterns(), s.importPattern(),
		s.consensus(), s.vote(), s.consensusStatus(),
		s.handoff(), s.task(), s.accept(), s.reject(), s.complete(), s.handoffs(), s.tasks(),
		s.init(), s.join(), s.leave(), s.agents(), s.stats(), s.events(),
	)
	return cmd
}

// words are a command's arguments. One that was left out is empty.
type words []string

func (w words) at(i int) string {
	if i < len(w) {
		return w[i]
	}
	return ""
}

// whole reads an argument as a positive whole number, or 0 if it was left out.
func (w words) whole(i int, name string) (int, error) {
	if i >= len(w) {
		return 0, nil
	}
	n, err := strconv.Atoi(w[i])
	if err != nil || n <= 0 {
		return 0, ops.Invalidf("%s is %.40q: give a positive whole number", name, w[i])
	}
	return n, nil
}

// swarmOp completes a command that calls one operation and prints its result.
func swarmOp[T any](
	s *swarmCommands, cmd *cobra.Command, do func(context.Context, ops.Swarm, words) (T, error), text func(*ui.Page, T),
) *cobra.Command {
	cmd.RunE = s.withSwarm(func(ctx context.Context, sw ops.Swarm, args words) error {
		result, err := do(ctx, sw, args)
		return show(s, result, err, text)
	})
	return cmd
}

// withSwarm adapts a function that needs the swarm's operations for cobra.
func (s *swarmCommands) withSwarm(
	f func(context.Context, ops.Swarm, words) error,
) func(*cobra.Command, []string) error {
	return s.withOperations(func(ctx context.Context, operations *ops.Operations, args []string) error {
		return f(ctx, operations.Swarm(), args)
	})
}

// show prints an operation's result, unless it failed.
func show[T any](s *swarmCommands, result T, err error, text func(*ui.Page, T)) error {
	if err != nil {
		return err
	}
	return s.Print(result, func(p *ui.Page) { text(p, result) })
}

func (s *swarmCommands) id(args words) ops.SwarmID {
	return ops.SwarmID{Caller: s.caller, ID: args.at(0)}
}
