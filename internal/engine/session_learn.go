package engine

import (
	"context"
	"errors"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/hookrun"
	"example.com/router/internal/host"
	"example.com/router/internal/learn"
	"example.com/router/internal/session"
)

const (
	// learnTimeout bounds the learning after a turn, which no prompt waits for.
	learnTimeout = 30 * time.Second
	// tidyTime is how long the end of a session spends on the bank's upkeep. A host
	// may allow little more than a second for everything.
	tidyTime = 200 * time.Millisecond
	// caughtUp is how many other sessions a new one looks at for unread turns.
	caughtUp = 8
)

// Idle learns from what is new in the transcript, and answers with any questions
// for the judge. A host writes the end of a turn only after announcing it, so it
// calls this a little later, when nothing waits for the answer.
func (s *Session) Idle(ctx context.Context) (answer Answer) {
	s.builtin(ctx, hookrun.Learn, hooks.PostTask, func(ctx context.Context) (err error) {
		ctx, cancel := context.WithTimeout(ctx, learnTimeout)
		defer cancel()
		if state, err := s.engine.Sessions().Read(s.info.ID); err == nil && state.Used.IsZero() {
			return s.catchUp(ctx)
		}
		answer.Questions, err = s.learn(ctx)
		if err == nil {
			s.upkeep(ctx)
		}
		return err
	})
	return answer
}

// upkeep runs the engine's WhenIdle. Its work can wait, so a failure is only logged.
func (s *Session) upkeep(ctx context.Context) {
	if s.engine.WhenIdle == nil || !s.config.Enabled || !s.engine.HasBank() {
		return
	}
	if err := s.engine.WhenIdle(ctx); err != nil {
		s.engine.Log.WarnContext(ctx, "the upkeep between turns failed", "error", err)
	}
}

// Judged takes in what came of one of those questions.
func (s *Session) Judged(ctx context.Context, c host.Completion) {
	s.builtin(ctx, hookrun.Learn, hooks.PostTask, func(ctx context.Context) error {
		ctx, cancel := context.WithTimeout(ctx, learnTimeout)
		defer cancel()
		return s.engine.judgeAnswered(ctx, c)
	})
}

// Finish answers the end of a session, or of the host's process.
func (s *Session) Finish(ctx context.Context) (answer Answer) {
	s.route(ctx, hooks.SessionEnd, session.Boundary{})
	s.builtin(ctx, hookrun.Learn, hooks.SessionEnd, func(ctx context.Context) (err error) {
		ctx, cancel := context.WithTimeout(ctx, learnTimeout)
		defer cancel()
		answer.Questions, err = s.learn(ctx)
		return err
	})
	if s.unrouted == "" {
		// Nobody is left to tell. A sync that does not happen shows in sync status and doctor.
		if err := s.engine.SyncInBackground(ctx); err != nil {
			s.engine.Log.WarnContext(ctx, "no sync was started", "error", err)
		}
	}
	s.userHooks(ctx, hooks.Input{}, hooks.SessionEnd)
	s.leaveSwarm(ctx, hooks.SessionEnd, "")
	s.builtin(ctx, hookrun.Consolidate, hooks.SessionEnd, s.tidy)
	return answer
}

// learn reads this session's transcript, and returns what to ask the judge of it.
func (s *Session) learn(ctx context.Context) ([]host.Question, error) {
	if !s.config.Enabled {
		return nil, nil
	}
	state := s.peek().State
	if state.Transcript == "" { // the route hook is disabled, and keeps no state
		_, err := s.engine.LearnSession(ctx, s.info.Transcript)
		return nil, err
	}
	reading, err := s.engine.readSession(ctx, s.info.ID, state)
	if err != nil || !s.mayAsk(state) {
		return nil, err
	}
	return s.engine.judgeQuestions(ctx, reading)
}

// catchUp reads the latest sessions that ended before they were learned from.
func (s *Session) catchUp(ctx context.Context) error {
	if !s.config.Enabled {
		return nil
	}
	var faults []error
	seen := 0
	for id, state := range s.engine.Sessions().Recent() {
		if elsewhere := s.engine.In(state.Project); state.Unread && !elsewhere.Excluded() {
			_, err := elsewhere.readSession(ctx, id, state)
			faults = append(faults, err)
		}
		seen++
		if seen > caughtUp {
			break
		}
	}
	return errors.Join(faults...)
}

// readSession learns from a session's transcript. If it reached the end, it notes
// that in the session, with how the latest turn went.
func (e *Engine) readSession(ctx context.Context, id string, state session.State) (learn.Reading, error) {
	event := session.Reading{Began: e.Now()}
	reading, err := e.LearnSession(ctx, state.Transcript)
	if err != nil || !reading.Complete {
		return reading, err
	}
	event.Private = reading.Private
	if turn, ok := reading.Latest(); ok {
		event.Key = turn.Key
		event.Recap = turn.Recap
	}
	return reading, e.Sessions().Update(id, func(state session.State) (session.State, []session.Entry) {
		state, _ = session.Step(ctx, session.Env{Now: e.Now()}, state, event)
		return state, nil
	})
}

// tidy removes old sessions, and consolidates the bank for a moment.
func (s *Session) tidy(ctx context.Context) error {
	if err := s.engine.Sessions().Expire(s.engine.Now()); err != nil || !s.engine.HasBank() {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, tidyTime)
	defer cancel()
	bank, err := s.engine.Bank(ctx)
	if err == nil {
		_, err = bank.Consolidate(ctx)
	}
	if errors.Is(err, context.DeadlineExceeded) {
		return nil // the next session goes on with it
	}
	return err
}
