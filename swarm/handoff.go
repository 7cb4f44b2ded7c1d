package swarm

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
)

// A Handoff is work that one agent passes to another. A task is a handoff to
// [Everyone]: the first to accept it becomes its To.
type Handoff struct {
	ID          string    `json:"handoffId"`
	From        string    `json:"from"`
	To          string    `json:"to"`
	Description string    `json:"description"`
	Priority    Priority  `json:"priority"`
	Context     Context   `json:"context"`
	Status      Status    `json:"status"`
	Timestamp   time.Time `json:"timestamp"`

	AcceptedAt  time.Time `json:"acceptedAt,omitzero"`
	CompletedAt time.Time `json:"completedAt,omitzero"`
	Reason      string    `json:"reason,omitempty"` // for rejecting it
	Result      Result    `json:"result,omitempty"`
}

// kindOf tells a task from a handoff by its id.
func kindOf(id string) kind {
	if strings.HasPrefix(strings.TrimSpace(id), string(kindTask)) {
		return kindTask
	}
	return kindHandoff
}

// Hand offers work with the To, Description, Priority and Context of draft, and
// tells the recipient, who need not have joined yet.
func (m *Member) Hand(ctx context.Context, draft Handoff) (Handoff, error) {
	k := kindTask
	priority := Normal
	if draft.To != Everyone {
		if err := checkName(draft.To); err != nil {
			return Handoff{}, err
		}
		k = kindHandoff
		priority = High
	}
	h := Handoff{ID: newID(k), From: m.name, To: draft.To, Status: Pending}
	var err error
	if h.Description, err = cleanText("description", draft.Description, MaxText); err != nil {
		return Handoff{}, err
	}
	if h.Priority, err = choose("priority", draft.Priority, priority, priorities); err != nil {
		return Handoff{}, err
	}
	if h.Context, err = draft.Context.clean(); err != nil {
		return Handoff{}, err
	}
	return act(ctx, m, func(t *tx) (Handoff, error) {
		h.Timestamp = t.now
		if err := t.log(HandoffInitiated, h.ID, h.To); err != nil {
			return h, err
		}
		notice := Message{To: h.To, Type: TypeHandoff, Priority: h.Priority, Content: h.Description, Subject: h.ID}
		if _, err := t.send(notice, 0); err != nil {
			return h, err
		}
		return h, t.save(k, h.ID, h.Status, h)
	})
}

// A move is one step in a handoff's life.
type move struct {
	from, to Status
	event    EventType
}

// allows reports why the agent may not make a move, if it may not.
func (h Handoff) allows(agent string, mv move) error {
	switch {
	case h.Status == Pending && mv.from == Accepted && (h.To == agent || h.To == Everyone):
		return refuse(ErrRefused, "%s is still pending: accept it first", h.ID)
	case h.Status != Pending && h.Status != mv.from:
		return refuse(ErrRefused, "%s was already %s by %s", h.ID, h.Status, h.To)
	case h.To == Everyone && mv.to == Rejected:
		return refuse(ErrRefused, "%s is open to everyone, so it needs no rejecting", h.ID)
	case h.To != Everyone && h.To != agent:
		return refuse(ErrRefused, "%s is for %s, not for %s", h.ID, h.To, agent)
	}
	return nil
}

// advance makes a move, with whatever else then does to the handoff.
func (m *Member) advance(ctx context.Context, id string, mv move, then func(*tx, *Handoff) error) (Handoff, error) {
	return act(ctx, m, func(t *tx) (Handoff, error) {
		h, err := load[Handoff](t.view, kindOf(id), id)
		if err != nil {
			return h, err
		}
		if err := h.allows(m.name, mv); err != nil {
			return h, err
		}
		h.To = m.name
		h.Status = mv.to
		if err := t.log(mv.event, h.ID, ""); err != nil {
			return h, err
		}
		if err := then(t, &h); err != nil {
			return h, err
		}
		return h, t.save(kindOf(id), h.ID, h.Status, h)
	})
}

// Accept takes on a pending handoff that names the member, or a pending task.
// Of all who try, one succeeds.
func (m *Member) Accept(ctx context.Context, id string) (Handoff, error) {
	return m.advance(ctx, id, move{Pending, Accepted, HandoffAccepted}, func(t *tx, h *Handoff) error {
		h.AcceptedAt = t.now
		return nil
	})
}

// Reject turns down a pending handoff that names the member, and tells its
// sender. The reason may be empty.
func (m *Member) Reject(ctx context.Context, id, reason string) (Handoff, error) {
	if reason != "" {
		var err error
		if reason, err = cleanText("reason", reason, MaxText); err != nil {
			return Handoff{}, err
		}
	}
	return m.advance(ctx, id, move{Pending, Rejected, HandoffRejected}, func(t *tx, h *Handoff) error {
		h.Reason = reason
		return t.report(h, reason)
	})
}

// Complete ends a handoff that the member accepted, and tells its sender. The
// result may be nil.
func (m *Member) Complete(ctx context.Context, id string, result Result) (Handoff, error) {
	result, text, err := result.clean()
	if err != nil {
		return Handoff{}, err
	}
	return m.advance(ctx, id, move{Accepted, Completed, HandoffCompleted}, func(t *tx, h *Handoff) error {
		h.Result = result
		h.CompletedAt = t.now
		return t.report(h, text)
	})
}

// report tells the sender of a handoff how it ended.
func (t *tx) report(h *Handoff, detail string) error {
	content := strings.TrimSpace(string(h.Status) + ": " + h.Description + "\n" + detail)
	_, err := t.send(Message{To: h.From, Type: TypeResult, Priority: Normal, Content: content, Subject: h.ID}, 0)
	return err
}

// Handoff returns the handoff or task with an id.
func (s *Swarm) Handoff(ctx context.Context, id string) (Handoff, error) {
	return load[Handoff](s.view(ctx), kindOf(id), id)
}

// Handoffs returns the handoffs in a status, oldest first. An empty status is any.
func (s *Swarm) Handoffs(ctx context.Context, status Status) ([]Handoff, error) {
	return list[Handoff](s.view(ctx), kindHandoff, status)
}

// Tasks returns the tasks in a status: the most urgent first, and then the
// oldest. An empty status is any.
func (s *Swarm) Tasks(ctx context.Context, status Status) ([]Handoff, error) {
	tasks, err := list[Handoff](s.view(ctx), kindTask, status)
	slices.SortStableFunc(tasks, func(a, b Handoff) int { return cmp.Compare(b.Priority.urgency(), a.Priority.urgency()) })
	return tasks, err
}
