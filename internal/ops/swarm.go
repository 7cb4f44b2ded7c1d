package ops

import (
	"cmp"
	"context"
	"os/user"

	"example.com/router/internal/engine"
	"example.com/router/routing"
	"example.com/router/swarm"
)

// Swarm has the operations behind `router swarm` and the MCP set of that name,
// for the project of its app.
type Swarm struct{ Engine *engine.Engine }

// A Caller says who calls an operation of [Swarm].
type Caller struct {
	As        string `json:"as,omitempty" jsonschema:"your agent name"`
	HostAgent string `json:"hostAgent,omitempty" jsonschema:"leave unset"`
}

func (s Swarm) open(ctx context.Context) (*swarm.Swarm, error) {
	if s.Engine.Excluded() {
		return nil, engine.ErrExcluded
	}
	bank, err := s.Engine.Bank(ctx)
	if err != nil {
		return nil, err
	}
	return swarm.New(bank.DB(), s.Engine.Project(), s.Engine.Now), nil
}

// chosenName returns the name that the caller gave itself, if any.
func (s Swarm) chosenName(c Caller) string { return cmp.Or(c.As, s.Engine.Getenv("ROUTER_AGENT")) }

func (s Swarm) userName() string {
	name := cmp.Or(s.Engine.Getenv("USER"), s.Engine.Getenv("USERNAME"))
	if name == "" {
		if u, err := user.Current(); err == nil {
			name = u.Username
		}
	}
	return cmp.Or(swarm.NameFor(name), "user")
}

// member returns the caller's handle. If it runs in a session or a sub-agent,
// that host is marked as one to pass messages to.
func (s Swarm) member(ctx context.Context, c Caller) (*swarm.Swarm, *swarm.Member, error) {
	sw, err := s.open(ctx)
	if err != nil {
		return nil, nil, err
	}
	host := cmp.Or(c.HostAgent, s.Engine.Getenv("CLAUDE_CODE_SESSION_ID"))
	name := cmp.Or(s.chosenName(c), host)
	if name == "" {
		name = s.userName()
	}
	m, err := sw.As(name, host)
	if err == nil && host != "" {
		err = s.markJoined(host)
	}
	return sw, m, err
}

// acting runs an operation as the caller.
func acting[T any](ctx context.Context, s Swarm, c Caller, do func(*swarm.Member) (T, error)) (result T, err error) {
	_, m, err := s.member(ctx, c)
	if err != nil {
		return result, err
	}
	return do(m)
}

// looking runs an operation that only reads. A caller that gives no name does
// not join by it, or every vote would wait for whoever came to watch.
func looking[T any](ctx context.Context, s Swarm, c Caller, do func(*swarm.Swarm) (T, error)) (result T, err error) {
	var sw *swarm.Swarm
	if s.chosenName(c) == "" {
		sw, err = s.open(ctx)
	} else {
		var m *swarm.Member
		if sw, m, err = s.member(ctx, c); err == nil {
			err = m.Touch(ctx)
		}
	}
	if err != nil {
		return result, err
	}
	return do(sw)
}

// routeFor returns the route for some work, by an agent of a type if one is given.
func (s Swarm) routeFor(ctx context.Context, work, agentType string) (routing.Answer, error) {
	d, err := s.Engine.Ask(ctx, engine.Question{Task: work, Agent: agentType, Brief: true})
	return d.Answer, err
}
