// Package swarm lets the agents that work on one project talk to each other:
// they send messages, share patterns, vote, and hand work over.
//
// All state is in the bank's database and each operation is one transaction, so
// agents in separate processes see each other, and an operation that is refused
// changes nothing. There is no daemon. What depends on time (deadlines, who is
// live, expiry) is worked out from stored times by whoever looks next.
//
// Names tell cooperating agents apart; they are not credentials. All text is
// redacted before it is stored.
package swarm

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/router/store"
)

// How long things last.
const (
	// LiveFor is how long an agent counts as live after it was last heard from.
	LiveFor = 10 * time.Minute
	// Retention is how long anything is kept after its last change.
	Retention = 7 * 24 * time.Hour
	// BroadcastLife is how long a broadcast waits for agents that have not read it.
	BroadcastLife = 24 * time.Hour
)

// pollEvery is how often a call that waits looks again. A look is a read, which
// holds up no writer.
const pollEvery = 50 * time.Millisecond

// The kinds of refusal, for [errors.Is]. Any other error is the database's.
var (
	ErrInvalid  = errors.New("invalid argument")
	ErrNotFound = errors.New("not found")
	ErrRefused  = errors.New("refused") // well formed, but too late, repeated or by the wrong agent
)

// A refusal is one of the errors above, in words that stand alone.
type refusal struct {
	kind error
	why  string
}

func (r refusal) Error() string { return r.why }
func (r refusal) Unwrap() error { return r.kind }

func refuse(kind error, format string, args ...any) error {
	return refusal{kind: kind, why: fmt.Sprintf(format, args...)}
}

// A Swarm is the agents of one project and what passes between them. Its own
// methods only look; acting takes a [Member]. It is safe for concurrent use.
type Swarm struct {
	db      *store.DB
	project string
	now     func() time.Time
}

// New returns the swarm of a project, which tells the time by now.
func New(db *store.DB, project string, now func() time.Time) *Swarm {
	return &Swarm{db: db, project: project, now: now}
}

// A Member is one agent's handle on a swarm. Its first action registers the
// agent, and each later one keeps it live.
type Member struct {
	swarm      *Swarm
	name, host string
}

// As returns a handle that acts as the named agent. The host, if not empty, is
// the session or sub-agent in which it runs; see [Swarm.Hosted].
func (s *Swarm) As(name, host string) (*Member, error) {
	if err := checkName(name); err != nil {
		return nil, err
	}
	if host != "" && checkName(host) != nil {
		return nil, refuse(ErrInvalid, "the id of the session or sub-agent is malformed")
	}
	return &Member{swarm: s, name: name, host: host}, nil
}

// Name returns the name under which the member acts.
func (m *Member) Name() string { return m.name }

// pause waits for the next look, or until ctx is done.
func pause(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return ctx.Err()
	case <-time.After(pollEvery):
		return nil
	}
}
