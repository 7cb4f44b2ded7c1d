package swarm

import "context"

// InUse reports whether anyone works in the swarm now: an agent is live, or the
// swarm was set up within [BroadcastLife].
func (s *Swarm) InUse(ctx context.Context) (bool, error) {
	v := s.view(ctx)
	signs, err := query[int](v, `SELECT 1 FROM swarm_agents WHERE project = ?1 AND live_until > ?2
		UNION ALL SELECT 1 FROM swarm_records WHERE project = ?1 AND kind = ?3 AND expires > ?4 LIMIT 1`,
		kindSettings, v.after(Retention-BroadcastLife))
	return len(signs) > 0, err
}

// HasMail reports whether a message waits that is addressed to the name itself, and
// not to everyone. Asking registers no agent.
func (s *Swarm) HasMail(ctx context.Context, name string) (bool, error) {
	waiting, err := query[int](s.view(ctx),
		"SELECT 1 FROM swarm_messages WHERE "+unexpired+" AND recipient = ?3 AND delivered = 0 LIMIT 1", name)
	return len(waiting) > 0, err
}

// Agent returns the agent of a name, or the zero one if none has registered.
func (s *Swarm) Agent(ctx context.Context, name string) (Agent, error) {
	found, err := s.view(ctx).agents("name = ?3", name)
	if err != nil || len(found) == 0 {
		return Agent{}, err
	}
	return found[0], nil
}
