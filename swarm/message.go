package swarm

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// Everyone is the recipient of a broadcast. It reaches each agent but the sender,
// including those that join within [BroadcastLife].
const Everyone = "*"

// A Message is text from one agent to another, or to [Everyone].
type Message struct {
	ID        string      `json:"id"`
	From      string      `json:"from"`
	To        string      `json:"to"`
	Type      MessageType `json:"type"`
	Content   string      `json:"content"`
	Priority  Priority    `json:"priority"`
	Timestamp time.Time   `json:"timestamp"`
	Subject   string      `json:"subject,omitempty"` // the id of the pattern, vote or handoff that it announces
}

// A MessageType says what a message is for.
type MessageType string

// The types of message. TypeContext is the default.
const (
	TypeContext   MessageType = "context"
	TypePattern   MessageType = "pattern"
	TypeHandoff   MessageType = "handoff"
	TypeConsensus MessageType = "consensus"
	TypeResult    MessageType = "result"
	TypeQuery     MessageType = "query"
)

var messageTypes = []MessageType{TypeContext, TypePattern, TypeHandoff, TypeConsensus, TypeResult, TypeQuery}

// A Priority says how soon a message or a task should be seen to.
type Priority string

// The priorities, lowest first. Normal is the default.
const (
	Low      Priority = "low"
	Normal   Priority = "normal"
	High     Priority = "high"
	Critical Priority = "critical"
)

var priorities = []Priority{Low, Normal, High, Critical}

func (p Priority) urgency() int { return slices.Index(priorities, p) }

// Send stores a message with the To, Content, Type and Priority of draft. The
// recipient need not have joined yet.
func (m *Member) Send(ctx context.Context, draft Message) (Message, error) {
	var err error
	if draft.To != Everyone {
		if err := checkName(draft.To); err != nil {
			return Message{}, err
		}
	}
	msg := Message{To: draft.To}
	if msg.Content, err = cleanText("message", draft.Content, MaxText); err != nil {
		return Message{}, err
	}
	if msg.Type, err = choose("message type", draft.Type, TypeContext, messageTypes); err != nil {
		return Message{}, err
	}
	if msg.Priority, err = choose("priority", draft.Priority, Normal, priorities); err != nil {
		return Message{}, err
	}
	return act(ctx, m, func(t *tx) (Message, error) { return t.send(msg, 0) })
}

// send stores a checked message, which waits for life, or if that is zero for as
// long as its sort usually does.
func (t *tx) send(msg Message, life time.Duration) (Message, error) {
	msg.ID = newID("msg")
	msg.From = t.me.Name
	msg.Timestamp = t.now
	if msg.To == Everyone {
		life = cmp.Or(life, BroadcastLife)
	}
	if err := t.log(MessageSent, msg.ID, msg.To); err != nil {
		return Message{}, err
	}
	t.me.Sent++
	_, err := t.put(`INSERT INTO swarm_messages (project, body, recipient, delivered, seq, sender, type, urgency, expires)
		VALUES (?1, ?3, ?4, 0, ?5, ?6, ?7, ?8, ?9)`,
		msg, msg.To, t.seq, msg.From, msg.Type, msg.Priority.urgency(), t.after(cmp.Or(life, Retention)))
	return msg, err
}

// A Filter picks messages.
type Filter struct {
	Limit int         // the most to return; it must be positive
	Type  MessageType // empty for any
}

func (f Filter) checked() (Filter, error) {
	if f.Limit <= 0 {
		return f, refuse(ErrInvalid, "the limit is %d: give a positive number", f.Limit)
	}
	var err error
	if f.Type != "" {
		f.Type, err = choose("message type", f.Type, "", messageTypes)
	}
	return f, err
}

// waitingFor selects the undelivered messages of the agent ?3.
const waitingFor = `FROM swarm_messages AS m WHERE ` + unexpired + ` AND recipient IN (?3, '*') AND delivered = 0
	AND (recipient = ?3 OR sender != ?3 AND NOT EXISTS (
		SELECT 1 FROM swarm_messages WHERE project = ?1 AND recipient = ?3 AND delivered = 1 AND seq = m.seq))`

// A queuedMessage is a message and its place in the table.
type queuedMessage struct {
	Seq int64 `json:"seq"`
	Message
}

func (v view) waiting(name string, f Filter) ([]queuedMessage, error) {
	return query[queuedMessage](v, "SELECT json_set(body, '$.seq', seq) "+waitingFor+
		" AND ?4 IN ('', type) ORDER BY urgency DESC, seq LIMIT ?5", name, f.Type, f.Limit)
}

// Receive delivers the member's waiting messages: the most urgent first, and
// then the oldest. However many processes receive under one name, each message
// goes to just one of them.
func (m *Member) Receive(ctx context.Context, f Filter) ([]Message, error) {
	f, err := f.checked()
	if err != nil {
		return nil, err
	}
	// Most calls find nothing, and can do so without the write lock.
	first, err := query[int](m.swarm.view(ctx), "SELECT 1 "+waitingFor+" AND ?4 IN ('', type) LIMIT 1", m.name, f.Type)
	if err != nil {
		return nil, err
	}
	if len(first) == 0 {
		return []Message{}, m.Touch(ctx)
	}
	return act(ctx, m, func(t *tx) ([]Message, error) {
		waiting, err := t.waiting(m.name, f)
		if err != nil {
			return nil, err
		}
		messages := make([]Message, len(waiting))
		for i, l := range waiting {
			if err := t.deliver(l); err != nil {
				return nil, err
			}
			messages[i] = l.Message
		}
		return messages, nil
	})
}

func (t *tx) deliver(l queuedMessage) error {
	const row = " WHERE project = ?1 AND recipient = ?3 AND delivered = 0 AND seq = ?4"
	stmt := "UPDATE swarm_messages SET recipient = ?5, delivered = 1" + row
	if l.To == Everyone {
		stmt = `INSERT INTO swarm_messages (project, recipient, delivered, seq, sender, type, urgency, expires, body)
			SELECT project, ?5, 1, seq, sender, type, urgency, expires, body FROM swarm_messages` + row
	}
	if _, err := t.exec(stmt, l.To, l.Seq, t.me.Name); err != nil {
		return err
	}
	t.me.Received++
	return t.log(MessageDelivered, l.ID, "")
}

// Wait is [Member.Receive], but waits up to a timeout for a first message. When
// that runs out it returns none, and no error.
func (m *Member) Wait(ctx context.Context, f Filter, timeout time.Duration) ([]Message, error) {
	for start := time.Now(); ; {
		messages, err := m.Receive(ctx, f)
		if err != nil || len(messages) > 0 || time.Since(start) >= timeout {
			return messages, err
		}
		if err := pause(ctx); err != nil {
			return nil, err
		}
	}
}

// Delivered returns the latest messages that the member has already received,
// oldest first.
func (m *Member) Delivered(ctx context.Context, f Filter) ([]Message, error) {
	f, err := f.checked()
	if err != nil {
		return nil, err
	}
	messages, err := query[Message](m.swarm.view(ctx), "SELECT body FROM swarm_messages WHERE "+unexpired+
		" AND recipient = ?3 AND delivered = 1 AND ?4 IN ('', type) ORDER BY seq DESC LIMIT ?5", m.name, f.Type, f.Limit)
	slices.Reverse(messages)
	return messages, err
}
