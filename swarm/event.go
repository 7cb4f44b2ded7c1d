package swarm

import (
	"context"
	"time"
)

// MaxEvents is about how many events a bank keeps, over all its projects.
const MaxEvents = 20_000

// sweepEvery is how many events pass between two sweeps of expired rows.
const sweepEvery = 256

// An Event is one entry in the log of what happened.
type Event struct {
	Seq       int64     `json:"seq"` // rises in the order of commits
	Type      EventType `json:"type"`
	Agent     string    `json:"agent,omitempty"`   // who did it; empty for a deadline
	Subject   string    `json:"subject,omitempty"` // the id of what it was done to
	Detail    string    `json:"detail,omitempty"`  // the recipient, option or result
	Timestamp time.Time `json:"timestamp"`
}

// An EventType says what happened.
type EventType string

// The types of event.
const (
	AgentRegistered     EventType = "agent:registered"
	AgentLeft           EventType = "agent:left"
	MessageSent         EventType = "message:sent"
	MessageDelivered    EventType = "message:delivered"
	PatternBroadcast    EventType = "pattern:broadcast"
	PatternAcknowledged EventType = "pattern:acknowledged"
	ConsensusInitiated  EventType = "consensus:initiated"
	ConsensusVoted      EventType = "consensus:voted"
	ConsensusResolved   EventType = "consensus:resolved"
	ConsensusExpired    EventType = "consensus:expired"
	HandoffInitiated    EventType = "handoff:initiated"
	HandoffAccepted     EventType = "handoff:accepted"
	HandoffRejected     EventType = "handoff:rejected"
	HandoffCompleted    EventType = "handoff:completed"
)

// log records what the acting agent did.
func (t *tx) log(what EventType, subject, detail string) error {
	return t.logEvent(Event{Type: what, Agent: t.me.Name, Subject: subject, Detail: detail, Timestamp: t.now})
}

func (t *tx) logEvent(e Event) error {
	result, err := t.put("INSERT INTO swarm_events (project, body, expires) VALUES (?1, ?3, ?4)", e, t.after(Retention))
	if err != nil {
		return err
	}
	t.seq, err = result.LastInsertId()
	t.sweepDue = t.sweepDue || e.Type == AgentRegistered || t.seq%sweepEvery == 0
	return err
}

// Events returns the latest events, at most limit of them, oldest first.
func (s *Swarm) Events(ctx context.Context, limit int) ([]Event, error) {
	return s.events(ctx, 0, limit)
}

func (s *Swarm) events(ctx context.Context, after int64, limit int) ([]Event, error) {
	v, err := s.settled(ctx)
	if err != nil {
		return nil, err
	}
	return query[Event](v, `SELECT json_set(body, '$.seq', seq) FROM (
		SELECT seq, body FROM swarm_events WHERE `+unexpired+` AND seq > ?3 ORDER BY seq DESC LIMIT ?4
	) ORDER BY seq`, after, limit)
}

// Follow calls each with every event whose Seq is above after, as it happens,
// until ctx is done or each fails.
func (s *Swarm) Follow(ctx context.Context, after int64, each func(Event) error) error {
	for {
		events, err := s.events(ctx, after, MaxEvents)
		if err != nil {
			return err
		}
		for _, e := range events {
			if err := each(e); err != nil {
				return err
			}
			after = e.Seq
		}
		if err := pause(ctx); err != nil {
			return err
		}
	}
}
