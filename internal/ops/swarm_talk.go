package ops

import (
	"cmp"
	"context"
	"errors"
	"math"
	"time"

	"example.com/router/swarm"
	"example.com/router/trajectories"
)

// SwarmBroadcast is the input of [Swarm.Broadcast].
type SwarmBroadcast struct {
	Caller
	Content  string `json:"content"`
	Type     string `json:"type,omitempty" jsonschema:"context, pattern, handoff, consensus, result or query"`
	Priority string `json:"priority,omitempty" jsonschema:"low, normal, high or critical"`
}

// SwarmSend is the input of [Swarm.Send].
type SwarmSend struct {
	To string `json:"to"`
	SwarmBroadcast
}

// Send leaves a message for one agent.
func (s Swarm) Send(ctx context.Context, in SwarmSend) (swarm.Message, error) {
	return acting(ctx, s, in.Caller, func(m *swarm.Member) (swarm.Message, error) {
		return m.Send(ctx, swarm.Message{To: in.To, Content: in.Content, Type: swarm.MessageType(in.Type), Priority: swarm.Priority(in.Priority)})
	})
}

// Broadcast leaves a message for every other agent.
func (s Swarm) Broadcast(ctx context.Context, in SwarmBroadcast) (swarm.Message, error) {
	return s.Send(ctx, SwarmSend{swarm.Everyone, in})
}

// DefaultMessages is how many messages are delivered unless the caller says.
const DefaultMessages = 50

// SwarmInbox is the input of [Swarm.Messages].
type SwarmInbox struct {
	Caller
	Limit     int    `json:"limit,omitempty"`
	Type      string `json:"type,omitempty"`
	WaitMS    int64  `json:"waitMs,omitempty" jsonschema:"how long to wait for a first message"`
	Delivered bool   `json:"delivered,omitempty" jsonschema:"show earlier messages again"`
}

// SwarmMessages is the result of [Swarm.Messages].
type SwarmMessages struct {
	Count    int             `json:"count"`
	Messages []swarm.Message `json:"messages"`
}

// Messages delivers the caller's waiting messages.
func (s Swarm) Messages(ctx context.Context, in SwarmInbox) (SwarmMessages, error) {
	messages, err := acting(ctx, s, in.Caller, func(m *swarm.Member) ([]swarm.Message, error) {
		filter := swarm.Filter{Limit: cmp.Or(in.Limit, DefaultMessages), Type: swarm.MessageType(in.Type)}
		if in.Delivered {
			return m.Delivered(ctx, filter)
		}
		return m.Wait(ctx, filter, fromMillis(in.WaitMS))
	})
	return SwarmMessages{len(messages), messages}, err
}

// fromMillis converts without overflowing.
func fromMillis(ms int64) time.Duration {
	const most = math.MaxInt64 / int64(time.Millisecond)
	return time.Duration(max(-most, min(ms, most))) * time.Millisecond
}

// valueOr returns what p points to, or the fallback for nil.
func valueOr[T any](p *T, fallback T) T {
	if p == nil {
		return fallback
	}
	return *p
}

// SwarmPattern is the input of [Swarm.BroadcastPattern].
type SwarmPattern struct {
	Caller
	Strategy string   `json:"strategy"`
	Domain   string   `json:"domain,omitempty"`
	Quality  *float64 `json:"quality,omitempty" jsonschema:"from 0 to 1"`
}

// BroadcastPattern offers a way of working to every agent.
func (s Swarm) BroadcastPattern(ctx context.Context, in SwarmPattern) (swarm.Pattern, error) {
	return acting(ctx, s, in.Caller, func(m *swarm.Member) (swarm.Pattern, error) {
		return m.BroadcastPattern(ctx, in.Strategy, in.Domain, valueOr(in.Quality, swarm.DefaultQuality))
	})
}

// SwarmPatternQuery is the input of [Swarm.Patterns].
type SwarmPatternQuery struct {
	Caller
	Domain     string  `json:"domain,omitempty"`
	MinQuality float64 `json:"minQuality,omitempty"`
}

// SwarmPatterns is the result of [Swarm.Patterns].
type SwarmPatterns struct {
	Count    int             `json:"count"`
	Patterns []swarm.Pattern `json:"patterns"`
}

// Patterns lists what has been offered.
func (s Swarm) Patterns(ctx context.Context, in SwarmPatternQuery) (SwarmPatterns, error) {
	return looking(ctx, s, in.Caller, func(sw *swarm.Swarm) (SwarmPatterns, error) {
		patterns, err := sw.Patterns(ctx, in.Domain, in.MinQuality)
		return SwarmPatterns{len(patterns), patterns}, err
	})
}

// SwarmID is the input of an operation on one pattern, vote, handoff or task.
type SwarmID struct {
	Caller
	ID string `json:"id"`
}

// An ImportedPattern is a pattern and the lesson that it became.
type ImportedPattern struct {
	ID       string              `json:"broadcastId"`
	Imported bool                `json:"imported"`
	Lesson   trajectories.Lesson `json:"lesson"`
}

// ImportPattern makes a pattern a lesson of the project. The lesson is stored
// first, so that an acknowledgement is always true.
func (s Swarm) ImportPattern(ctx context.Context, in SwarmID) (out ImportedPattern, err error) {
	sw, m, err := s.member(ctx, in.Caller)
	if err != nil {
		return out, err
	}
	pattern, err := sw.Pattern(ctx, in.ID)
	if err != nil {
		return out, err
	}
	bank, err := s.Engine.Bank(ctx)
	if err != nil {
		return out, err
	}
	lesson := pattern.Lesson(s.Engine.Project())
	if _, err := bank.Remember(ctx, lesson); err != nil {
		return out, err
	}
	out.Lesson, out.Imported, err = bank.Lesson(ctx, bank.LessonID(lesson))
	if err != nil || !out.Imported {
		return out, cmp.Or(err, errors.New("that lesson has been forgotten"))
	}
	out.ID = pattern.ID
	_, err = m.Acknowledge(ctx, pattern.ID)
	return out, err
}

// SwarmQuestion is the input of [Swarm.Propose].
type SwarmQuestion struct {
	Caller
	Question  string   `json:"question"`
	Options   []string `json:"options"`
	TimeoutMS *int64   `json:"timeoutMs,omitempty" jsonschema:"30000 by default"`
}

// Propose opens a vote.
func (s Swarm) Propose(ctx context.Context, in SwarmQuestion) (swarm.Consensus, error) {
	return acting(ctx, s, in.Caller, func(m *swarm.Member) (swarm.Consensus, error) {
		return m.Propose(ctx, in.Question, in.Options, fromMillis(valueOr(in.TimeoutMS, swarm.DefaultTimeout.Milliseconds())))
	})
}

// SwarmBallot is the input of [Swarm.Vote].
type SwarmBallot struct {
	SwarmID
	Option string `json:"option"`
}

// A CastVote is how a vote stands after a ballot.
type CastVote struct {
	Accepted bool `json:"accepted"`
	swarm.Consensus
}

// Vote casts the caller's vote.
func (s Swarm) Vote(ctx context.Context, in SwarmBallot) (CastVote, error) {
	return acting(ctx, s, in.Caller, func(m *swarm.Member) (CastVote, error) {
		c, err := m.Vote(ctx, in.ID, in.Option)
		return CastVote{err == nil, c}, err
	})
}

// SwarmVoteQuery is the input of [Swarm.Standing].
type SwarmVoteQuery struct {
	Caller
	ID string `json:"id,omitempty" jsonschema:"the latest vote if unset"`
}

// Standing returns how one vote stands.
func (s Swarm) Standing(ctx context.Context, in SwarmVoteQuery) (swarm.Consensus, error) {
	if in.ID != "" {
		return looking(ctx, s, in.Caller, func(sw *swarm.Swarm) (swarm.Consensus, error) { return sw.Consensus(ctx, in.ID) })
	}
	all, err := s.Votes(ctx, in.Caller)
	if err != nil || all.Count == 0 {
		return swarm.Consensus{}, cmp.Or(err, errors.New("there has been no vote in this project"))
	}
	return all.Requests[all.Count-1], nil
}

// SwarmVotes is the result of [Swarm.Votes].
type SwarmVotes struct {
	Count    int               `json:"count"`
	Requests []swarm.Consensus `json:"requests"`
}

// Votes returns how every vote stands.
func (s Swarm) Votes(ctx context.Context, in Caller) (SwarmVotes, error) {
	return looking(ctx, s, in, func(sw *swarm.Swarm) (SwarmVotes, error) {
		votes, err := sw.Consensuses(ctx)
		return SwarmVotes{len(votes), votes}, err
	})
}
