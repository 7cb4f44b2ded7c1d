package engine

import (
	"cmp"
	"context"

	"example.com/router/hooks"
	"example.com/router/internal/hookrun"
	"example.com/router/internal/session"
	"example.com/router/trajectories"
)

// Command answers /route.
func (s *Session) Command(ctx context.Context, command session.RouteCommand) Answer {
	if s.hooks.Disabled(hookrun.Route) {
		return Answer{Reply: session.Reply{Text: "the route hook is disabled: run 'router hooks enable route'"}}
	}
	reply := s.route(ctx, hooks.PreTask, command)
	ctx, cancel := context.WithTimeout(ctx, 2*bankTimeout)
	defer cancel()

	if reply.Verdict != trajectories.Unknown {
		if _, err := s.engine.Rate(ctx, s.info.Transcript, reply.Verdict); err != nil {
			reply.Text = "the verdict holds for this session only: " + err.Error()
		}
	}
	if reply.Delegated.Verb != "" {
		var err error
		if reply.Text, err = s.answerFromBank(ctx, reply.Delegated); err != nil {
			reply.Text = err.Error()
		}
	}
	reply.Text = cmp.Or(reply.Text, s.unrouted, "nothing is routed")
	return Answer{Reply: reply}
}

func (s *Session) answerFromBank(ctx context.Context, c session.Command) (string, error) {
	switch {
	case c.Verb == session.Log:
		// The costs come from the transcript.
		if s.config.Enabled && !s.hooks.Disabled(hookrun.Learn) {
			if _, err := s.engine.LearnSession(ctx, s.info.Transcript); err != nil {
				return "", err
			}
		}
		return s.engine.sessionLog(ctx, s.info.ID)
	case c.Verb == session.Lessons:
		return s.engine.reviewLessons(ctx, c.Args)
	case !s.peek().Enabled(s.env):
		return "routing is off, so nothing is stored", nil
	}
	return s.engine.remember(ctx, c.Args)
}
