package swarm

import "context"

// Stats counts what a swarm still holds; see [Retention].
type Stats struct {
	Settings
	Agents     int     `json:"agentCount"`
	LiveAgents int     `json:"liveAgents"`
	Metrics    Metrics `json:"metrics"`

	PendingMessages  int `json:"pendingMessages"` // sent to one agent and not yet delivered
	PendingConsensus int `json:"pendingConsensus"`
	PendingHandoffs  int `json:"pendingHandoffs"`
	PendingTasks     int `json:"pendingTasks"`
}

// Metrics counts what has been done. A broadcast is sent once, and received once
// by each agent that reads it.
type Metrics struct {
	MessagesSent       int `json:"messagesSent"`
	MessagesReceived   int `json:"messagesReceived"`
	PatternsBroadcast  int `json:"patternsBroadcast"`
	ConsensusInitiated int `json:"consensusInitiated"`
	ConsensusResolved  int `json:"consensusResolved"`
	HandoffsInitiated  int `json:"handoffsInitiated"`
	HandoffsCompleted  int `json:"handoffsCompleted"`
	TasksCreated       int `json:"tasksCreated"`
	TasksCompleted     int `json:"tasksCompleted"`
}

// Stats returns the counts over all agents.
func (s *Swarm) Stats(ctx context.Context) (Stats, error) {
	v, err := s.settled(ctx)
	if err != nil {
		return Stats{}, err
	}
	// One statement, so that the counts are of one moment.
	found, err := query[map[string]int](v, `SELECT json_group_object(name, n) FROM (
		SELECT kind || ' ' || status AS name, count(*) AS n FROM swarm_records WHERE `+unexpired+` GROUP BY kind, status
		UNION ALL SELECT 'waiting', count(*) FROM swarm_messages WHERE `+unexpired+` AND delivered = 0 AND recipient != '*')`)
	if err != nil {
		return Stats{}, err
	}
	count := func(k kind, statuses ...Status) (n int) {
		for _, status := range statuses {
			n += found[0][string(k)+" "+string(status)]
		}
		return n
	}
	stats := Stats{
		Metrics: Metrics{
			PatternsBroadcast:  count(kindPattern, ""),
			ConsensusInitiated: count(kindConsensus, Pending, Resolved, Expired),
			ConsensusResolved:  count(kindConsensus, Resolved),
			HandoffsInitiated:  count(kindHandoff, Pending, Accepted, Rejected, Completed),
			HandoffsCompleted:  count(kindHandoff, Completed),
			TasksCreated:       count(kindTask, Pending, Accepted, Completed),
			TasksCompleted:     count(kindTask, Completed),
		},
		PendingMessages:  found[0]["waiting"],
		PendingConsensus: count(kindConsensus, Pending),
		PendingHandoffs:  count(kindHandoff, Pending),
		PendingTasks:     count(kindTask, Pending),
	}
	agents, err := v.agents("true")
	if err != nil {
		return Stats{}, err
	}
	for _, a := range agents {
		stats.Agents++
		if a.Live {
			stats.LiveAgents++
		}
		stats.Metrics.MessagesSent += a.Sent
		stats.Metrics.MessagesReceived += a.Received
	}
	stats.Settings, err = v.settings()
	return stats, err
}
