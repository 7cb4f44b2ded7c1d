package engine

import (
	"context"
	"os"
	"slices"
	"strings"

	"example.com/router/hooks"
	"example.com/router/internal/hookrun"
	"example.com/router/swarm"
)

// A session shares a swarm once one of its loops has called it, or has started a
// sub-agent while the project's swarm was in use. Its sub-agents are then told so,
// and get the messages that are sent to their type. That makes none of them join,
// or every vote would wait for bystanders.

// TypeNames returns the names under which the sub-agents of a type can be addressed.
func TypeNames(agentType string) []string {
	name := swarm.NameFor(agentType)
	if name == "" {
		return nil
	}
	return slices.Compact([]string{name, strings.ToLower(name)})
}

// introduceSwarm adds to the task of a sub-agent that is about to start that there
// is a swarm, if there is, and the messages that wait for its type.
func (s *Session) introduceSwarm(ctx context.Context, agentType string, answer *Answer) {
	names := TypeNames(agentType)
	if len(names) == 0 || !s.engine.HasBank() || s.engine.MayRecord() != nil {
		return
	}
	s.builtin(ctx, hookrun.SwarmContext, hooks.PreTask, func(ctx context.Context) error {
		var inUse bool
		var mail []string
		err := s.withSwarm(ctx, func(ctx context.Context, shared *swarm.Swarm) (err error) {
			if inUse, err = shared.InUse(ctx); err != nil {
				return err
			}
			mail, err = s.collect(ctx, shared, names, "")
			return err
		})
		if err != nil {
			// The decision on its route has told the user of a bank that cannot be read.
			s.engine.Log.WarnContext(ctx, "a sub-agent is not told of the swarm", "error", err)
		}
		if !inUse && len(mail) == 0 && !s.engine.isMarked(s.info.ID, sharedMarker) {
			return nil
		}
		answer.Context = slices.Concat(answer.Context, []string{introduction(names[0])}, mail)
		return s.shareSwarm()
	})
}

// shareSwarm notes that the session shares a swarm, and that the sub-agents which
// are running already have yet to hear of it.
func (s *Session) shareSwarm() error {
	if s.engine.MayRecord() != nil {
		return nil //nolint:nilerr // the swarm's own command says why it refuses
	}
	if !s.engine.isMarked(s.info.ID, sharedMarker) {
		for _, agent := range s.peek().Agents {
			if agent.ID == "" || agent.Ending != "" {
				continue
			}
			if err := s.engine.mark(agent.ID, untoldMarker); err != nil {
				return err
			}
		}
	}
	return s.engine.mark(s.info.ID, sharedMarker)
}

// awaitsSwarmMail reports whether a sub-agent is running that a message may come
// for. The end of each tool call is then a moment to pass it on.
func (s *Session) awaitsSwarmMail() bool {
	if s.hooks.Disabled(hookrun.SwarmContext) || !s.engine.isMarked(s.info.ID, sharedMarker) {
		return false
	}
	for _, agent := range s.peek().Agents {
		if agent.Ending == "" {
			return true
		}
	}
	return false
}

// mailForType returns what a running sub-agent should read because of its type.
func (s *Session) mailForType(ctx context.Context, agent string) ([]string, error) {
	if agent == "" || !s.engine.isMarked(s.info.ID, sharedMarker) || s.engine.MayRecord() != nil {
		return nil, nil //nolint:nilerr // where nothing may be recorded, there is no swarm
	}
	names := TypeNames(s.peek().AgentType(agent))
	if len(names) == 0 {
		return nil, nil
	}
	var texts []string
	if os.Remove(s.engine.markerPath(agent, untoldMarker)) == nil {
		texts = append(texts, introduction(names[0]))
	}
	err := s.withSwarm(ctx, func(ctx context.Context, shared *swarm.Swarm) error {
		mail, err := s.collect(ctx, shared, names, agent)
		texts = append(texts, mail...)
		return err
	})
	return texts, err
}

// collect delivers the messages that wait under a sub-agent's type. agent is its ID,
// or empty before it has one. A name that another session or sub-agent is using
// stays theirs.
func (s *Session) collect(ctx context.Context, shared *swarm.Swarm, names []string, agent string) ([]string, error) {
	var briefings []string
	for _, name := range names {
		waiting, err := shared.HasMail(ctx, name)
		if err != nil {
			return briefings, err
		}
		if !waiting {
			continue
		}
		holder, err := shared.Agent(ctx, name)
		if err != nil {
			return briefings, err
		}
		if holder.Live && holder.Host != "" && holder.Host != agent {
			continue
		}
		member, err := shared.As(name, agent)
		if err != nil {
			return briefings, err
		}
		messages, err := member.Receive(ctx, swarm.Filter{Limit: briefMessages})
		if err != nil {
			return briefings, err
		}
		if len(messages) > 0 {
			briefings = append(briefings, briefing(name, messages))
		}
		if err := s.settle(ctx, member, agent, holder.Live); err != nil {
			return briefings, err
		}
	}
	return briefings, nil
}

// settle sees to it that a name which became live by receiving does not outlast the
// sub-agent. One with an ID leaves when it ends; without, the name leaves now.
func (s *Session) settle(ctx context.Context, member *swarm.Member, agent string, wasLive bool) error {
	if agent != "" {
		return s.engine.MarkJoined(agent)
	}
	if wasLive {
		return nil
	}
	_, err := member.Leave(ctx)
	return err
}

// introduction tells a sub-agent of the swarm. name has only the characters of an
// agent's name.
func introduction(name string) string {
	return "Agents in this project share a swarm, in which others can address you by your type, " + name + ". " +
		"Messages for you arrive by themselves. Only if your task calls for it: " +
		"`router swarm send TO TEXT` and `router swarm handoff TO WORK` reach another agent by its name or type, " +
		"`router swarm agents` lists them, and `router swarm --help` has the rest."
}
