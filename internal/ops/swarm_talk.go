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
	member, err := s.member(ctx, in.Caller, in.Content)
	if err != nil {
		return swarm.Message{}, err
	}
	return member.Send(ctx, swarm.Message{
		To:       in.To,
		Content:  in.Content,
		Type:     swarm.MessageType(in.Type),
		Priority: swarm.Priority(in.Priority),
	})
}

// Broadcast leaves a message for every other agent.
func (s Swarm) Broadcast(ctx context.Context, in SwarmBroadcast) (swarm.Message, error) {
	return s.Send(ctx, SwarmSend{To: swarm.Everyone, SwarmBroadcast: in})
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
	member, err := s.member(ctx, in.Caller)
	if err != nil {
		return SwarmMessages{}, err
	}
	filter := swarm.Filter{Limit: cmp.Or(in.Limit, DefaultMessages), Type: swarm.MessageType(in.Type)}
	var messages []swarm.Message
	switch {
	case in.Delivered:
		messages, err = member.Delivered(ctx, filter)
	case len(s.otherNames(in.Caller)) > 0:
		messages, err = s.waitAsSubAgent(ctx, member, in, filter)
	default:
		messages, err = member.Wait(ctx, filter, fromMillis(in.WaitMS))
	}
	return SwarmMessages{Count: len(messages), Messages: messages}, err
}

// waitAsSubAgent is [swarm.Member.Wait] for a caller that also gets what is sent to its type.
func (s Swarm) waitAsSubAgent(
	ctx context.Context, member *swarm.Member, in SwarmInbox, filter swarm.Filter,
) ([]swarm.Message, error) {
	const betweenLooks = 250 * time.Millisecond
	names := s.otherNames(in.Caller)
	for start := time.Now(); ; {
		for _, name := range names {
			messages, err := s.receiveIfAddressed(ctx, Caller{As: name, HostAgent: in.HostAgent}, filter)
			if err != nil || len(messages) > 0 {
				return messages, err
			}
		}
		left := fromMillis(in.WaitMS) - time.Since(start)
		messages, err := member.Wait(ctx, filter, min(left, betweenLooks))
		if err != nil || len(messages) > 0 || left <= 0 {
			return messages, err
		}
	}
}

// receiveIfAddressed acts under a name only if a message waits for that very name.
func (s Swarm) receiveIfAddressed(ctx context.Context, caller Caller, filter swarm.Filter) ([]swarm.Message, error) {
	shared, err := s.engine.Swarm(ctx)
	if err != nil {
		return nil, err
	}
	if waiting, err := shared.HasMail(ctx, caller.As); err != nil || !waiting {
		return nil, err
	}
	member, err := s.member(ctx, caller)
	if err != nil {
		return nil, err
	}
	return member.Receive(ctx, filter)
}

// fromMillis converts without overflowing.
func fromMillis(ms int64) time.Duration {
	const most = math.MaxInt64 / int64(time.Millisecond)
	return time.Duration(max(-most, min(ms, most))) * time.Millisecond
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
	member, err := s.member(ctx, in.Caller, in.Strategy, in.Domain)
	if err != nil {
		return swarm.Pattern{}, err
	}
	return member.BroadcastPattern(ctx, in.Strategy, in.Domain, valueOr(in.Quality, swarm.DefaultQuality))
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
	shared, err := s.view(ctx, in.Caller)
	if err != nil {
		return SwarmPatterns{}, err
	}
	patterns, err := shared.Patterns(ctx, in.Domain, in.MinQuality)
	return SwarmPatterns{Count: len(patterns), Patterns: patterns}, err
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
func (s Swarm) ImportPattern(ctx context.Context, in SwarmID) (ImportedPattern, error) {
	member, err := s.member(ctx, in.Caller)
	if err != nil {
		return ImportedPattern{}, err
	}
	shared, err := s.engine.Swarm(ctx)
	if err != nil {
		return ImportedPattern{}, err
	}
	pattern, err := shared.Pattern(ctx, in.ID)
	if err != nil {
		return ImportedPattern{}, err
	}
	lesson, err := s.learn(ctx, pattern)
	if err != nil {
		return ImportedPattern{}, err
	}
	if _, err := member.Acknowledge(ctx, pattern.ID); err != nil {
		return ImportedPattern{}, err
	}
	return ImportedPattern{ID: pattern.ID, Imported: true, Lesson: lesson}, nil
}

// learn stores a pattern as a lesson, and returns that as the bank holds it.
func (s Swarm) learn(ctx context.Context, pattern swarm.Pattern) (trajectories.Lesson, error) {
	lesson, allowed := s.gate.Lesson(pattern.Lesson(s.engine.Project()))
	if !allowed {
		return lesson, errReachesExcluded
	}
	bank, err := s.engine.Bank(ctx)
	if err != nil {
		return lesson, err
	}
	if _, err := bank.Remember(ctx, lesson); err != nil {
		return lesson, err
	}
	stored, found, err := bank.Lesson(ctx, bank.LessonID(lesson))
	if err == nil && !found {
		return lesson, errors.New("that lesson has been forgotten")
	}
	return stored, err
}
