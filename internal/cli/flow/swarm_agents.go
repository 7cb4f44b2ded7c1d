package flow

import (
	"context"

	"github.com/spf13/cobra"

	"example.com/router/internal/cli/ui"
	"example.com/router/internal/ops"
	"example.com/router/swarm"
)

func (s *swarmCommands) init() *cobra.Command {
	var in ops.SwarmInit
	cmd := swarmOp(s, &cobra.Command{
		Use:   "init",
		Short: "Set the topology and the most agents",
		Long: `Set the swarm's topology, which is only a note for the agents, and the most live
agents that may join. A swarm works without either.`,
		Example: `  router swarm init --topology hierarchical --max-agents 8`,
		Args:    cobra.NoArgs,
	}, func(ctx context.Context, sw ops.Swarm, _ words) (swarm.Settings, error) {
		return sw.Init(ctx, in)
	}, printSwarmSettings)
	cmd.Flags().StringVar(&in.Topology, "topology", string(swarm.Mesh), "mesh, hierarchical, ring or star")
	cmd.Flags().IntVar(&in.MaxAgents, "max-agents", 0, "the most live agents that may join; 0 for no limit")
	return cmd
}

func (s *swarmCommands) join() *cobra.Command {
	var in ops.SwarmJoin
	cmd := swarmOp(s, &cobra.Command{
		Use:   "join",
		Short: "Register, and say what you are good for",
		Long: `Register as a live agent, whom votes wait for. In Claude Code, your messages
then arrive by themselves.`,
		Example: `  router swarm join --as tester --type tester --capabilities go,playwright`,
		Args:    cobra.NoArgs,
	}, func(ctx context.Context, sw ops.Swarm, _ words) (swarm.Agent, error) {
		in.Caller = s.caller
		return sw.Join(ctx, in)
	}, func(p *ui.Page, a swarm.Agent) { p.Printf("Joined as %s.", a.Name) })
	cmd.Flags().StringVar(&in.Type, "type", "", "your `role`, such as coder or tester")
	cmd.Flags().StringSliceVar(&in.Capabilities, "capabilities", nil, "a `list` of what you can do")
	return cmd
}

func (s *swarmCommands) leave() *cobra.Command {
	return swarmOp(s, &cobra.Command{
		Use:     "leave",
		Short:   "Stop being live",
		Long:    `Stop being live, so that no vote waits for you. Your messages are kept.`,
		Example: `  router swarm leave --as tester`,
		Args:    cobra.NoArgs,
	}, func(ctx context.Context, sw ops.Swarm, _ words) (swarm.Agent, error) {
		return sw.Leave(ctx, s.caller)
	}, func(p *ui.Page, a swarm.Agent) { p.Printf("%s has left.", a.Name) })
}

func (s *swarmCommands) agents() *cobra.Command {
	return swarmOp(s, &cobra.Command{
		Use:   "agents",
		Short: "List who is here",
		Long: `List the project's agents. One is live for ten minutes after it was last heard
from.`,
		Example: `  router swarm agents`,
		Args:    cobra.NoArgs,
	}, func(ctx context.Context, sw ops.Swarm, _ words) (ops.SwarmAgents, error) {
		return sw.Agents(ctx, s.caller)
	}, printSwarmAgents)
}

func (s *swarmCommands) stats() *cobra.Command {
	return swarmOp(s, &cobra.Command{
		Use:   "stats",
		Short: "Count what was done and what is pending",
		Long: `Count the messages, patterns, votes, handoffs and tasks of all the project's
agents.`,
		Example: `  router swarm stats --json`,
		Args:    cobra.NoArgs,
	}, func(ctx context.Context, sw ops.Swarm, _ words) (swarm.Stats, error) {
		return sw.Stats(ctx, s.caller)
	}, printSwarmStats)
}

func (s *swarmCommands) events() *cobra.Command {
	var in ops.SwarmEventQuery
	var follow bool
	cmd := &cobra.Command{
		Use:   "events",
		Short: "Show the event log",
		Long: `Show the latest events, oldest first. With --follow it goes on until it is
interrupted, and --json then prints one event a line.`,
		Example: `  router swarm events --follow`,
		Args:    cobra.NoArgs,
		RunE: s.withSwarm(func(ctx context.Context, sw ops.Swarm, _ words) error {
			in.Caller = s.caller
			if follow {
				ctx, stop := s.Interruptible(ctx)
				defer stop()
				return sw.Follow(ctx, in, func(e swarm.Event) error {
					return s.Print(e, func(p *ui.Page) { printEvents(p, e) })
				})
			}
			list, err := sw.Events(ctx, in)
			return show(s, list, err, func(p *ui.Page, list ops.SwarmEvents) { printEvents(p, list.Events...) })
		}),
	}
	cmd.Flags().IntVar(&in.Limit, "limit", ops.DefaultEvents, "how many of the latest to show")
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep showing new events")
	return cmd
}
