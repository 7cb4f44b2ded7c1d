package engine

import (
	"context"
	"maps"
	"slices"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/hookrun"
	"example.com/router/internal/host"
	"example.com/router/internal/session"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

// Start answers the start of a session, or of another process for it.
func (s *Session) Start(ctx context.Context) Answer {
	reply := s.route(ctx, hooks.SessionStart, session.Boundary{})
	if reply.Steers {
		s.fault(s.engine.NoteModels(slices.Collect(maps.Values(s.env.Policy.Models))...))
	}
	answer := s.userHooks(ctx, hooks.Input{}, hooks.SessionStart)
	answer.Reply = reply
	return answer
}

// A Prompt is what has been entered, before any request is made for it.
type Prompt struct {
	Text      string
	ByUser    bool // a person typed it, or gave it to a headless run
	MidTurn   bool // a turn is running
	HostMoved bool // as in [session.Request]
}

// Prompt answers with what the model should read beside a prompt.
func (s *Session) Prompt(ctx context.Context, p Prompt) Answer {
	task := session.Task(p.Text)
	answer := s.userHooks(ctx, hooks.Input{Task: task}, hooks.PreTask)
	if answer.Denial != "" {
		return answer
	}
	if p.MidTurn {
		answer.Reply = s.route(ctx, hooks.PreTask, session.Interjection{Text: p.Text, HostMoved: p.HostMoved})
	}
	s.builtin(ctx, hookrun.Lessons, hooks.PreTask, func(ctx context.Context) error {
		from := s.peek()
		lessons, ids := s.lessonsFor(ctx, from.State, task, from.Offered)
		if len(ids) > 0 {
			if _, err := s.save(ctx, s.try(ctx, from, session.Offer{IDs: ids})); err != nil {
				return err
			}
			answer.Context = append(answer.Context, lessons...)
		}
		if !p.ByUser || !from.Enabled(s.env) {
			return nil
		}
		return s.withBank(ctx, func(ctx context.Context) error {
			told, err := s.engine.notePrompt(ctx, task)
			if told != "" {
				answer.Log = append(answer.Log, told)
			}
			return err
		})
	})
	s.deliverMessages(ctx, hooks.PreTask, "", &answer)
	return answer
}

// lessonsFor returns the close lessons for a task, and their IDs. A fault of the
// bank is left for the decision that follows to tell.
func (s *Session) lessonsFor(
	ctx context.Context, state session.State, task string, seen []string,
) (lessons, ids []string) {
	if !s.config.Lessons || !state.Steered(s.env) || !s.engine.HasBank() {
		return nil, nil
	}
	err := s.withBank(ctx, func(ctx context.Context) (err error) {
		lessons, ids, err = s.engine.offerLessons(ctx, task, seen)
		return err
	})
	if err != nil {
		s.engine.Log.WarnContext(ctx, "no lessons are offered", "error", err)
		return nil, nil
	}
	return lessons, ids
}

// Request answers with the route for a request of the main loop.
//
// If the answer holds a question, a second opinion could change the route, and
// nothing has been noted yet. The host then asks it, and raises the same request
// again with whatever came of that as opinion.
func (s *Session) Request(ctx context.Context, req session.Request, opinion *host.Completion) (answer Answer) {
	s.builtin(ctx, hookrun.Route, hooks.PreTask, func(ctx context.Context) (err error) {
		from := s.peek()
		if req.First {
			s.addBank(ctx, from.State)
		}
		if opinion != nil {
			req.Opinion = s.readOpinion(ctx, *opinion)
		}
		step := s.try(ctx, from, req)
		if d := step.reply.Decision; d != nil && opinion == nil && step.reply.Err == nil && s.mayAsk(step.to) {
			question, err := s.engine.secondOpinionQuestion(ctx, s.info.ID, d.Task, *d, step.reply.OpinionMatters)
			if err != nil {
				s.engine.Log.WarnContext(ctx, "no second opinion is asked for", "error", err)
			}
			if question != nil {
				answer = Answer{Reply: step.reply, Questions: []host.Question{*question}}
				answer.Log = nil // it is said when the request is raised again
				return nil
			}
		}
		answer.Reply, err = s.save(ctx, step)
		return err
	})
	return answer
}

func (s *Session) readOpinion(ctx context.Context, c host.Completion) session.Opinion {
	answer, err := s.engine.secondOpinionAnswered(ctx, c)
	if err != nil {
		s.engine.Log.WarnContext(ctx, "the second opinion is of no use", "error", err)
	}
	return session.Opinion{Phase: answer.Phase, NoComplaint: answer.Outcome == trajectories.Success}
}

// Spawn answers with the route for a sub-agent. If its task can be added to, the
// answer's context is for that sub-agent.
func (s *Session) Spawn(ctx context.Context, spawn session.Spawn, tool string, takesContext bool) Answer {
	task := session.Task(spawn.Task)
	answer := s.userHooks(ctx, hooks.Input{Task: task, Agent: spawn.Agent.Type, Tool: tool}, hooks.PreTask)
	if answer.Denial != "" {
		return answer
	}
	state := s.peek().State
	if takesContext && !spawn.Agent.NeverRouted {
		s.builtin(ctx, hookrun.Lessons, hooks.PreTask, func(ctx context.Context) error {
			var lessons []string
			lessons, spawn.Lessons = s.lessonsFor(ctx, state, task, nil)
			answer.Context = append(answer.Context, lessons...)
			return nil
		})
	}
	s.addBank(ctx, state)
	answer.Reply = s.route(ctx, hooks.PreTask, spawn)
	if takesContext && !spawn.Agent.NeverRouted {
		s.introduceSwarm(ctx, spawn.Agent.Type, &answer)
	}
	return answer
}

// Steer answers an event that lies within a task, and concerns only its route.
func (s *Session) Steer(ctx context.Context, event session.Event) Answer {
	return Answer{Reply: s.route(ctx, hooks.PreTask, event)}
}

// A Result is how a turn or a sub-agent's run went, as far as the host says.
type Result struct {
	AgentType string
	Model     routing.Model // that answered
	Duration  time.Duration
	Answer    string
}

// End answers the end of a turn or of a sub-agent's run.
func (s *Session) End(ctx context.Context, end session.End, result Result) Answer {
	state := s.peek().State
	if end.Agent == "" && s.config.KeepWarm {
		s.addBank(ctx, state)
	}
	reply := s.route(ctx, hooks.PostTask, end)
	if reply.Steers && end.Ending == judge.Answered {
		s.fault(s.engine.NoteModels(result.Model))
	}
	if result.AgentType == "" {
		result.AgentType = state.AgentType(end.Agent)
	}
	s.userHooks(ctx, hooks.Input{
		Agent:      result.AgentType,
		AgentID:    end.Agent,
		Failed:     end.Ending != judge.Answered,
		DurationMs: result.Duration.Milliseconds(),
		Output:     result.Answer,
	}, hooks.PostTask)
	if end.Agent != "" {
		s.leaveSwarm(ctx, hooks.PostTask, end.Agent)
	}
	return Answer{Reply: reply}
}

// RefreshDue answers whether to refresh the idle prompt cache now, and on which route.
func (s *Session) RefreshDue(ctx context.Context, due session.RefreshDue) Answer {
	s.addBank(ctx, s.peek().State)
	return Answer{Reply: s.route(ctx, hooks.PostTask, due)}
}

// Refreshed records what a refresh cost, and answers when the next is due.
func (s *Session) Refreshed(ctx context.Context, c host.Completion) Answer {
	state := s.peek().State
	s.addBank(ctx, state)
	reply := s.route(ctx, hooks.PostTask, session.Refreshed{Tokens: c.Usage.Tokens})
	if s.unrouted == "" && c.Usage.Prompt() > 0 {
		s.fault(s.engine.recordRefresh(ctx, s.info.ID, s.env.Policy.Canonical(state.Main.Sent), c.Usage))
	}
	return Answer{Reply: reply}
}
