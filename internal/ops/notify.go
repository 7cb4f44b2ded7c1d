package ops

import (
	"context"

	"example.com/router/internal/audit"
	"example.com/router/swarm"
)

// A Notice is something that an agent wants known.
type Notice struct {
	Caller
	Message string
	Level   string
}

// Notified is a notice as it was passed on.
type Notified struct {
	Level       string `json:"level"`
	Message     string `json:"message"`
	From        string `json:"from"`
	BroadcastID string `json:"broadcastId"`
}

// Notify broadcasts a notice to the project's swarm, and adds it to the audit trail.
func (o *Operations) Notify(ctx context.Context, notice Notice) (Notified, error) {
	if err := need("message", notice.Message, swarm.MaxText); err != nil {
		return Notified{}, err
	}
	level, err := choose("level", notice.Level, "info", "success", "warning", "warn", "error", "debug")
	if err != nil {
		return Notified{}, err
	}
	priorities := map[string]swarm.Priority{
		"debug":   swarm.Low,
		"warning": swarm.High,
		"warn":    swarm.High,
		"error":   swarm.Critical,
	}
	broadcast := SwarmBroadcast{Caller: notice.Caller, Content: notice.Message, Priority: string(priorities[level])}
	sent, err := o.Swarm().Broadcast(ctx, broadcast)
	if err != nil {
		return Notified{}, err
	}
	entry := audit.Entry{Time: o.engine.Now(), Level: level, Session: o.hostSession, Message: sent.Content}
	if err := o.trail.Append(entry); err != nil {
		return Notified{}, err
	}
	return Notified{Level: level, Message: sent.Content, From: sent.From, BroadcastID: sent.ID}, nil
}
