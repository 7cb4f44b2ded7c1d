package ops

import (
	"cmp"
	"context"
	"os/user"
	"strings"

	"example.com/router/internal/engine"
	"example.com/router/internal/privacy"
	"example.com/router/routing"
	"example.com/router/swarm"
)

// Swarm has the operations behind "router swarm" and the MCP set of that name.
type Swarm struct {
	engine      *engine.Engine
	gate        *privacy.Gate
	hostSession string
}

// Swarm returns the operations on the swarm of the working folder's project.
func (o *Operations) Swarm() Swarm {
	return Swarm{engine: o.engine, gate: o.gate, hostSession: o.hostSession}
}

// A Caller says who calls an operation of [Swarm].
type Caller struct {
	As        string `json:"as,omitempty" jsonschema:"your agent name"`
	HostAgent string `json:"hostAgent,omitempty" jsonschema:"leave unset"`
}

// admit refuses texts that name an excluded folder. The swarm itself takes the
// secrets out of what it stores.
func (s Swarm) admit(texts ...string) error {
	if err := s.engine.MayRecord(); err != nil {
		return err
	}
	if s.gate.ExcludesText(s.engine.Dir, strings.Join(texts, "\n")) {
		return errReachesExcluded
	}
	return nil
}

// chosenName returns the name that the caller gave itself, if any.
func (s Swarm) chosenName(c Caller) string { return cmp.Or(c.As, s.engine.Getenv("ROUTER_AGENT")) }

// typeOf returns the type of the sub-agent that calls, or "" for any other caller.
func (s Swarm) typeOf(caller Caller) string {
	if caller.HostAgent == "" || s.hostSession == "" {
		return ""
	}
	return s.engine.Sessions().Peek(s.hostSession).AgentType(caller.HostAgent)
}

// otherNames returns the names that a sub-agent answers to besides its id, unless it
// has chosen one.
func (s Swarm) otherNames(caller Caller) []string {
	if s.chosenName(caller) != "" {
		return nil
	}
	return engine.TypeNames(s.typeOf(caller))
}

func (s Swarm) userName() string {
	name := cmp.Or(s.engine.Getenv("USER"), s.engine.Getenv("USERNAME"))
	if name == "" {
		if u, err := user.Current(); err == nil {
			name = u.Username
		}
	}
	return cmp.Or(swarm.NameFor(name), "user")
}

// member returns the caller's handle, for an operation that stores the texts. If
// the caller runs in a session or a sub-agent, that host is marked as one to pass
// messages to.
func (s Swarm) member(ctx context.Context, caller Caller, texts ...string) (*swarm.Member, error) {
	if err := s.admit(texts...); err != nil {
		return nil, err
	}
	shared, err := s.engine.Swarm(ctx)
	if err != nil {
		return nil, err
	}
	host := cmp.Or(caller.HostAgent, s.hostSession)
	name := cmp.Or(s.chosenName(caller), host)
	if name == "" {
		name = s.userName()
	}
	member, err := shared.As(name, host)
	if err != nil || host == "" {
		return member, err
	}
	return member, s.engine.MarkJoined(host)
}

// view returns the swarm for an operation that only reads. A caller that gives no
// name does not join by it, or every vote would wait for whoever came to watch.
func (s Swarm) view(ctx context.Context, caller Caller) (*swarm.Swarm, error) {
	if s.chosenName(caller) != "" {
		member, err := s.member(ctx, caller)
		if err != nil {
			return nil, err
		}
		if err := member.Touch(ctx); err != nil {
			return nil, err
		}
	}
	return s.engine.Swarm(ctx)
}

// routeFor returns the route for some work, by an agent of a type if one is given.
func (s Swarm) routeFor(ctx context.Context, work, agentType string) (routing.Answer, error) {
	d, err := s.engine.Ask(ctx, engine.Question{Task: work, Agent: agentType, Brief: true})
	return d.Answer, err
}
