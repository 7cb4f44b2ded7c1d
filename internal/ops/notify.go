package ops

import (
	"cmp"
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
func (h *Handlers) Notify(ctx context.Context, n Notice) (Notified, error) {
	level, err := choose("level", n.Level, "info", "success", "warning", "warn", "error", "debug")
	if err := cmp.Or(need("message", n.Message, swarm.MaxText), err); err != nil {
		return Notified{}, err
	}
	priority := map[string]swarm.Priority{"debug": swarm.Low, "warning": swarm.High, "warn": swarm.High, "error": swarm.Critical}[level]
	sent, err := Swarm{Engine: h.Engine}.Broadcast(ctx, SwarmBroadcast{Caller: n.Caller, Content: n.Message, Priority: string(priority)})
	if err != nil {
		return Notified{}, err
	}
	entry := audit.Entry{Time: h.Engine.Now(), Level: level, Session: h.Engine.Getenv(envSession), Message: sent.Content}
	return Notified{level, sent.Content, sent.From, sent.ID}, h.trail().Append(entry)
}
