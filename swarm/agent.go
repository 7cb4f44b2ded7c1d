package swarm

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"
)

// heartbeat is how stale an agent's row may get before a mere look refreshes it.
// Until then a look takes no write lock.
const heartbeat = time.Minute

// An Agent is one who has acted in a swarm, or was registered by another.
type Agent struct {
	Name string `json:"name"`
	Role
	Host string `json:"host,omitempty"` // the session or sub-agent that last acted under the name

	// Live is set if it was heard from within [LiveFor] and has not left since.
	Live     bool      `json:"live"`
	Joined   time.Time `json:"joined"`
	LastSeen time.Time `json:"lastSeen"`

	Sent     int `json:"sent"`
	Received int `json:"received"`
}

// A Role says what an agent is good for.
type Role struct {
	Type         string   `json:"type"`
	Capabilities []string `json:"capabilities"`
}

// agents selects by a condition. Live is stored as of the last write, so it is
// worked out again here.
func (v view) agents(where string, args ...any) ([]Agent, error) {
	return query[Agent](v, `SELECT json_set(body, '$.live', json(iif(live_until > ?2, 'true', 'false')))
		FROM swarm_agents WHERE `+unexpired+" AND "+where+" ORDER BY name", args...)
}

// liveAt returns the names of those who were live at a time. No agent can have
// acted since that time.
func (v view) liveAt(at time.Time) ([]string, error) {
	const stmt = "SELECT json_quote(name) FROM swarm_agents WHERE project = ?1 AND live_until > ?3"
	return query[string](v, stmt, at.UnixMilli())
}

// enter returns the named agent, registered if it is new, and live from now.
// The caller saves it.
func (t *tx) enter(name, host string) (*Agent, error) {
	found, err := t.agents("name = ?3", name)
	if err != nil {
		return nil, err
	}
	agent := Agent{Name: name, Role: Role{Capabilities: []string{}}, Joined: t.now}
	if len(found) > 0 {
		agent = found[0]
	} else if err := t.logEvent(Event{Type: AgentRegistered, Agent: name, Timestamp: t.now}); err != nil {
		return nil, err
	}
	agent.Host = cmp.Or(host, agent.Host)
	agent.Live = true
	agent.LastSeen = t.now
	return &agent, nil
}

func (t *tx) saveAgent(a *Agent) error {
	var liveFor time.Duration
	if a.Live {
		liveFor = LiveFor
	}
	_, err := t.put(`REPLACE INTO swarm_agents (project, body, name, host, live_until, expires)
		VALUES (?1, ?3, ?4, ?5, ?6, ?7)`,
		a, a.Name, a.Host, t.after(liveFor), t.after(Retention))
	return err
}

// Join registers the member in a role, or changes its role. A newcomer is
// refused if the swarm already has its [Settings.MaxAgents] live agents.
func (m *Member) Join(ctx context.Context, role Role) (Agent, error) {
	var err error
	if role.Type != "" {
		if role.Type, err = cleanLabel("agent type", role.Type); err != nil {
			return Agent{}, err
		}
	}
	if role.Capabilities, err = cleanLabels("capability", role.Capabilities); err != nil {
		return Agent{}, err
	}
	return act(ctx, m, func(t *tx) (Agent, error) {
		t.me.Type = cmp.Or(role.Type, t.me.Type)
		if len(role.Capabilities) > 0 {
			t.me.Capabilities = role.Capabilities
		}
		return *t.me, t.checkRoom()
	})
}

func (t *tx) checkRoom() error {
	settings, err := t.settings()
	if err != nil || settings.MaxAgents == 0 {
		return err
	}
	live, err := t.liveAt(t.now)
	if err == nil && len(live) >= settings.MaxAgents && !slices.Contains(live, t.me.Name) {
		return refuse(ErrRefused, "the swarm is full: it has %d live agents and maxAgents is %d",
			len(live), settings.MaxAgents)
	}
	return err
}

// Touch registers the member and keeps it live. It writes at most once a minute.
func (m *Member) Touch(ctx context.Context) error {
	v := m.swarm.view(ctx)
	fresh, err := query[int](v, `SELECT 1 FROM swarm_agents
		WHERE project = ?1 AND name = ?3 AND live_until > ?4 AND ?5 IN ('', host)`,
		m.name, v.after(LiveFor-heartbeat), m.host)
	if err != nil || len(fresh) > 0 {
		return err
	}
	_, err = act(ctx, m, func(*tx) (struct{}, error) { return struct{}{}, nil })
	return err
}

// Leave ends the member's being live, so that no vote waits for it. Its messages
// are kept, and its next action brings it back.
func (m *Member) Leave(ctx context.Context) (Agent, error) {
	return act(ctx, m, func(t *tx) (Agent, error) {
		t.me.Live = false
		if err := t.log(AgentLeft, "", ""); err != nil {
			return Agent{}, err
		}
		return *t.me, t.closeComplete()
	})
}

// Agents returns every agent, live or not, by name.
func (s *Swarm) Agents(ctx context.Context) ([]Agent, error) {
	return s.view(ctx).agents("true")
}

// Hosted returns the members under whose names the host was the last to act. It
// lets a host pass their messages on without being asked.
func (s *Swarm) Hosted(ctx context.Context, host string) ([]*Member, error) {
	agents, err := s.view(ctx).agents("host = ?3", host)
	members := make([]*Member, len(agents))
	for i, a := range agents {
		members[i] = &Member{swarm: s, name: a.Name, host: host}
	}
	return members, err
}

// Settings describe a swarm as a whole. A swarm works without any.
type Settings struct {
	// Topology tells the agents how they are meant to organise. It limits nothing:
	// any agent can reach any other.
	Topology  Topology `json:"topology"`
	MaxAgents int      `json:"maxAgents"` // for [Member.Join]; 0 is no limit
}

// A Topology is a way for agents to organise.
type Topology string

// The topologies. Mesh is the default.
const (
	Mesh         Topology = "mesh"
	Hierarchical Topology = "hierarchical"
	Ring         Topology = "ring"
	Star         Topology = "star"
)

// Configure replaces the swarm's settings and returns them as stored.
func (s *Swarm) Configure(ctx context.Context, settings Settings) (Settings, error) {
	var err error
	topologies := []Topology{Mesh, Hierarchical, Ring, Star}
	if settings.Topology, err = choose("topology", settings.Topology, Mesh, topologies); err != nil {
		return Settings{}, err
	}
	if settings.MaxAgents < 0 {
		return Settings{}, refuse(ErrInvalid, "maxAgents is %d: give a positive number, or 0 for no limit",
			settings.MaxAgents)
	}
	return settings, s.write(ctx, func(t *tx) error { return t.save(kindSettings, "", "", settings) })
}

func (v view) settings() (Settings, error) {
	settings, err := load[Settings](v, kindSettings, "")
	if errors.Is(err, ErrNotFound) {
		return Settings{Topology: Mesh}, nil
	}
	return settings, err
}
