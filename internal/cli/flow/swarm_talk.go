package flow

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"example.com/router/internal/ops"
	"example.com/router/swarm"
)

const messageHelp = `
TYPE is context (the default), pattern, handoff, consensus, result or query.
PRIORITY is low, normal (the default), high or critical.`

func (s *swarmCommands) message(args words) ops.SwarmBroadcast {
	return ops.SwarmBroadcast{Caller: s.caller, Content: args.at(0), Type: args.at(1), Priority: args.at(2)}
}

func (s *swarmCommands) send() *cobra.Command {
	return swarmOp(s, &cobra.Command{
		Use:     "send TO CONTENT [TYPE] [PRIORITY]",
		Short:   "Leave a message for an agent",
		Long:    "Leave a message for an agent, who need not have joined yet.\n" + messageHelp,
		Example: `  router swarm send tester "which suite covers login?" query high`,
		Args:    cobra.RangeArgs(2, 4),
	}, func(ctx context.Context, sw ops.Swarm, args words) (swarm.Message, error) {
		return sw.Send(ctx, ops.SwarmSend{To: args[0], SwarmBroadcast: s.message(args[1:])})
	}, printSent)
}

func (s *swarmCommands) broadcast() *cobra.Command {
	return swarmOp(s, &cobra.Command{
		Use:     "broadcast CONTENT [TYPE] [PRIORITY]",
		Short:   "Leave a message for every other agent",
		Long:    "Leave a message for every other agent, including those that join within a day.\n" + messageHelp,
		Example: `  router swarm broadcast "main is red; do not merge"`,
		Args:    cobra.RangeArgs(1, 3),
	}, func(ctx context.Context, sw ops.Swarm, args words) (swarm.Message, error) {
		return sw.Broadcast(ctx, s.message(args))
	}, printSent)
}

func (s *swarmCommands) messages() *cobra.Command {
	var in ops.SwarmInbox
	var wait bool
	var timeout time.Duration
	cmd := swarmOp(s, &cobra.Command{
		Use:   "messages [LIMIT] [TYPE]",
		Short: "Receive your waiting messages",
		Long: `Receive your waiting messages: the most urgent first, and then the oldest. Each
is delivered once. LIMIT is ` + strconv.Itoa(ops.DefaultMessages) + ` by default.`,
		Example: `  router swarm messages
  router swarm messages 1 result --wait --timeout 5m`,
		Args: cobra.MaximumNArgs(2),
	}, func(ctx context.Context, sw ops.Swarm, args words) (out ops.SwarmMessages, err error) {
		in.Caller = s.caller
		in.Type = args.at(1)
		in.WaitMS = timeout.Milliseconds()
		if in.Limit, err = args.whole(0, "LIMIT"); err != nil {
			return out, err
		}
		if wait && timeout == 0 {
			in.WaitMS = math.MaxInt64
		}
		if in.WaitMS > 0 {
			var stop context.CancelFunc
			ctx, stop = s.Interruptible(ctx)
			defer stop()
		}
		return sw.Messages(ctx, in)
	}, printMessages)
	cmd.Flags().BoolVar(&wait, "wait", false, "if there is none, wait for one")
	cmd.Flags().DurationVar(&timeout, "timeout", 0, "wait no longer than this `duration`, such as 30s")
	cmd.Flags().BoolVar(&in.Delivered, "delivered", false, "show the latest that were already delivered")
	cmd.MarkFlagsMutuallyExclusive("wait", "delivered")
	return cmd
}

func (s *swarmCommands) patternBroadcast() *cobra.Command {
	var quality float64
	cmd := swarmOp(s, &cobra.Command{
		Use:     "pattern-broadcast STRATEGY [DOMAIN]",
		Short:   "Offer a way of working to every agent",
		Long:    `Offer a way of working to every agent. Any of them may import it as a lesson.`,
		Example: `  router swarm pattern-broadcast "reset the fake clock in each test" testing`,
		Args:    cobra.RangeArgs(1, 2),
	}, func(ctx context.Context, sw ops.Swarm, args words) (swarm.Pattern, error) {
		in := ops.SwarmPattern{Caller: s.caller, Strategy: args[0], Domain: args.at(1), Quality: &quality}
		return sw.BroadcastPattern(ctx, in)
	}, printOffered)
	cmd.Flags().Float64Var(&quality, "quality", swarm.DefaultQuality, "how well it has worked, from 0 to 1")
	return cmd
}

func (s *swarmCommands) patterns() *cobra.Command {
	return swarmOp(s, &cobra.Command{
		Use:     "patterns [DOMAIN] [MIN_QUALITY]",
		Short:   "List the patterns on offer",
		Long:    `List the patterns on offer, and who has imported each. An empty DOMAIN is any.`,
		Example: `  router swarm patterns testing 0.8`,
		Args:    cobra.MaximumNArgs(2),
	}, func(ctx context.Context, sw ops.Swarm, args words) (out ops.SwarmPatterns, err error) {
		in := ops.SwarmPatternQuery{Caller: s.caller, Domain: args.at(0)}
		if len(args) > 1 {
			if in.MinQuality, err = strconv.ParseFloat(args[1], 64); err != nil {
				return out, ops.Invalidf("MIN_QUALITY is %.40q: give a number from 0 to 1", args[1])
			}
		}
		return sw.Patterns(ctx, in)
	}, printPatterns)
}

func (s *swarmCommands) importPattern() *cobra.Command {
	return swarmOp(s, &cobra.Command{
		Use:   "import-pattern ID",
		Short: "Make a pattern a lesson of this project",
		Long: `Make a pattern a lesson of this project, where it outlasts the swarm, and
acknowledge it.`,
		Example: `  router swarm import-pattern pattern_k3v7q2m4x6ab`,
		Args:    cobra.ExactArgs(1),
	}, func(ctx context.Context, sw ops.Swarm, args words) (ops.ImportedPattern, error) {
		return sw.ImportPattern(ctx, s.id(args))
	}, printImported)
}

func (s *swarmCommands) consensus() *cobra.Command {
	return swarmOp(s, &cobra.Command{
		Use:   "consensus QUESTION A,B,C [TIMEOUT_MS]",
		Short: "Put a question to a vote",
		Long: `Put a question to a vote. It ends at its deadline, 30 seconds by default, or as
soon as every live agent has voted. Most votes wins; a tie is reported as a tie.`,
		Example: `  router swarm consensus "which queue?" redis,postgres,sqs 60000`,
		Args:    cobra.RangeArgs(2, 3),
	}, func(ctx context.Context, sw ops.Swarm, args words) (swarm.Consensus, error) {
		in := ops.SwarmQuestion{Caller: s.caller, Question: args[0], Options: strings.Split(args[1], ",")}
		timeout, err := args.whole(2, "TIMEOUT_MS")
		if err != nil {
			return swarm.Consensus{}, err
		}
		if timeout > 0 {
			in.TimeoutMS = new(int64(timeout))
		}
		return sw.Propose(ctx, in)
	}, printConsensus)
}

// A refusedVote is what a program reads of a vote that was not accepted.
type refusedVote struct {
	Accepted bool   `json:"accepted"`
	Reason   string `json:"reason"`
}

func (s *swarmCommands) vote() *cobra.Command {
	return swarmOp(s, &cobra.Command{
		Use:     "vote ID OPTION",
		Short:   "Cast your vote",
		Long:    `Cast your one vote. A second one, a late one or an unknown option is refused.`,
		Example: `  router swarm vote consensus_k3v7q2m4x6ab postgres`,
		Args:    cobra.ExactArgs(2),
	}, func(ctx context.Context, sw ops.Swarm, args words) (ops.CastVote, error) {
		cast, err := sw.Vote(ctx, ops.SwarmBallot{SwarmID: s.id(args), Option: args[1]})
		if err != nil && s.WantsJSON() {
			printErr := s.Print(refusedVote{Reason: err.Error()}, nil)
			return cast, errors.Join(err, printErr)
		}
		return cast, err
	}, printCast)
}

func (s *swarmCommands) consensusStatus() *cobra.Command {
	return &cobra.Command{
		Use:     "consensus-status [ID]",
		Short:   "Show how a vote stands",
		Long:    `Show how a vote stands, or all of them.`,
		Example: `  router swarm consensus-status consensus_k3v7q2m4x6ab`,
		Args:    cobra.MaximumNArgs(1),
		RunE: s.withSwarm(func(ctx context.Context, sw ops.Swarm, args words) error {
			if id := args.at(0); id != "" {
				vote, err := sw.Standing(ctx, ops.SwarmVoteQuery{Caller: s.caller, ID: id})
				return show(s, vote, err, printConsensus)
			}
			votes, err := sw.Votes(ctx, s.caller)
			return show(s, votes, err, printVotes)
		}),
	}
}
