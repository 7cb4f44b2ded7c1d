package ops

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"

	"example.com/router/routing"
	"example.com/router/swarm"
)

// SwarmInit is the input of [Swarm.Init].
type SwarmInit struct {
	Topology  string `json:"topology,omitempty" jsonschema:"mesh, hierarchical, ring or star; a note for the agents"`
	MaxAgents int    `json:"maxAgents,omitempty" jsonschema:"most live agents to register"`
}

// Init sets what holds for the swarm as a whole.
func (s Swarm) Init(ctx context.Context, in SwarmInit) (swarm.Settings, error) {
	shared, err := s.engine.Swarm(ctx)
	if err != nil {
		return swarm.Settings{}, err
	}
	return shared.Configure(ctx, swarm.Settings{Topology: swarm.Topology(in.Topology), MaxAgents: in.MaxAgents})
}

// SwarmJoin is the input of [Swarm.Join].
type SwarmJoin struct {
	Caller
	Type         string   `json:"type,omitempty"`
	Capabilities []string `json:"capabilities,omitempty"`
}

// Join registers the caller in a role.
func (s Swarm) Join(ctx context.Context, in SwarmJoin) (swarm.Agent, error) {
	member, err := s.member(ctx, in.Caller, in.Capabilities...)
	if err != nil {
		return swarm.Agent{}, err
	}
	return member.Join(ctx, swarm.Role{Type: cmp.Or(in.Type, s.typeOf(in.Caller)), Capabilities: in.Capabilities})
}

// Leave ends the caller's being live.
func (s Swarm) Leave(ctx context.Context, in Caller) (swarm.Agent, error) {
	member, err := s.member(ctx, in)
	if err != nil {
		return swarm.Agent{}, err
	}
	return member.Leave(ctx)
}

// SwarmSpawn is the input of [Swarm.Spawn].
type SwarmSpawn struct {
	Type         string   `json:"type" jsonschema:"such as coder, tester or one of your agents"`
	Name         string   `json:"name,omitempty"`
	Capabilities []string `json:"capabilities,omitempty"`
	Task         string   `json:"task,omitempty" jsonschema:"its first task, for a better route"`
}

// A SpawnedAgent is registered, and yet to be started.
type SpawnedAgent struct {
	swarm.Agent
	Route routing.Answer `json:"route"`
}

// Spawn registers another agent, and gives the route to start it with.
func (s Swarm) Spawn(ctx context.Context, in SwarmSpawn) (SpawnedAgent, error) {
	if strings.TrimSpace(in.Type) == "" {
		return SpawnedAgent{}, errors.New("the agent type is empty")
	}
	if err := s.admit(in.Capabilities...); err != nil {
		return SpawnedAgent{}, err
	}
	shared, err := s.engine.Swarm(ctx)
	if err != nil {
		return SpawnedAgent{}, err
	}
	madeUp := swarm.NameFor(in.Type + " " + strings.ToLower(rand.Text()[:6]))
	member, err := shared.As(cmp.Or(in.Name, madeUp), "")
	if err != nil {
		return SpawnedAgent{}, err
	}
	role := strings.Join(append([]string{in.Type}, in.Capabilities...), " ")
	route, err := s.routeFor(ctx, cmp.Or(in.Task, role), in.Type)
	if err != nil {
		return SpawnedAgent{}, err
	}
	agent, err := member.Join(ctx, swarm.Role{Type: in.Type, Capabilities: in.Capabilities})
	return SpawnedAgent{Agent: agent, Route: route}, err
}

// SwarmAgents is the result of [Swarm.Agents].
type SwarmAgents struct {
	Count  int           `json:"count"`
	Agents []swarm.Agent `json:"agents"`
}

// Agents lists who is here.
func (s Swarm) Agents(ctx context.Context, in Caller) (SwarmAgents, error) {
	shared, err := s.view(ctx, in)
	if err != nil {
		return SwarmAgents{}, err
	}
	agents, err := shared.Agents(ctx)
	return SwarmAgents{Count: len(agents), Agents: agents}, err
}

// Stats counts what the swarm has done, and what is pending.
func (s Swarm) Stats(ctx context.Context, in Caller) (swarm.Stats, error) {
	shared, err := s.view(ctx, in)
	if err != nil {
		return swarm.Stats{}, err
	}
	return shared.Stats(ctx)
}

// DefaultEvents is how many events are listed unless the caller says.
const DefaultEvents = 100

// SwarmEventQuery is the input of [Swarm.Events].
type SwarmEventQuery struct {
	Caller
	Limit int `json:"limit,omitempty"`
}

// SwarmEvents is the result of [Swarm.Events].
type SwarmEvents struct {
	Count  int           `json:"count"`
	Events []swarm.Event `json:"events"`
}

// Events lists the latest events.
func (s Swarm) Events(ctx context.Context, in SwarmEventQuery) (SwarmEvents, error) {
	if in.Limit < 0 {
		return SwarmEvents{}, fmt.Errorf("the limit is %d: give a positive number", in.Limit)
	}
	shared, err := s.view(ctx, in.Caller)
	if err != nil {
		return SwarmEvents{}, err
	}
	events, err := shared.Events(ctx, cmp.Or(in.Limit, DefaultEvents))
	return SwarmEvents{Count: len(events), Events: events}, err
}

// Follow calls each with the latest events and then with every new one, until
// ctx is done.
func (s Swarm) Follow(ctx context.Context, in SwarmEventQuery, each func(swarm.Event) error) error {
	latest, err := s.Events(ctx, in)
	if err != nil {
		return err
	}
	var after int64
	if latest.Count > 0 {
		after = latest.Events[0].Seq - 1
	}
	shared, err := s.engine.Swarm(ctx)
	if err != nil {
		return err
	}
	return shared.Follow(ctx, after, each)
}
