package ops

import (
	"context"
	"errors"
	"slices"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/engine"
	"example.com/router/internal/learn"
	"example.com/router/internal/session"
	"example.com/router/trajectories/judge"
)

const (
	// learnPatience bounds the learning after a turn, which no prompt waits for.
	learnPatience = 30 * time.Second
	// consolidateSlice is how long the end of a session spends on tidying. The
	// host allows 1.5 s for everything.
	consolidateSlice = 200 * time.Millisecond
	// caughtUp is how many other sessions a new one looks at for unread turns.
	caughtUp = 8
)

// offerLessons adds close lessons to a prompt, each at most once in a session.
func offerLessons(ctx context.Context, a *engine.Engine, in hooks.Input, m Moment) (out hooks.Output, err error) {
	if c, _ := a.Config(); !m.Prompt || !c.Lessons || !a.HasBank() {
		return out, nil
	}
	// Each fault that could arise here is the route hook's to tell.
	world, _ := worldOf(a, in.Session, m)
	state, _ := a.Sessions().Read(in.Session)
	if !state.Steered(world) {
		return out, nil
	}
	ctx, cancel := context.WithTimeout(ctx, bankPatience/2)
	defer cancel()
	var ids []string
	if bank, err := a.Bank(ctx); err == nil {
		out.Context, ids, _ = bank.Offer(ctx, a.Project(), in.Task, state.Offered)
	}
	if len(ids) == 0 {
		return hooks.Output{}, nil
	}
	err = a.Sessions().Update(in.Session, func(s session.State) (session.State, []session.Entry) {
		s.Offered = slices.Concat(s.Offered, ids)
		return s, nil
	})
	if err != nil {
		return hooks.Output{}, err
	}
	return out, nil
}

// learnSession reads what is new in the transcript. The host writes the end of a
// turn only after announcing it, so this waits for an idle moment or the end.
func learnSession(ctx context.Context, a *engine.Engine, in hooks.Input, m Moment) (hooks.Output, error) {
	if c, _ := a.Config(); !c.Enabled || in.Event == hooks.PostTask && !m.Idle {
		return hooks.Output{}, nil
	}
	state, err := a.Sessions().Read(in.Session)
	switch {
	case err != nil: // the route hook is disabled, and keeps no state
		_, err = learn.Session(ctx, a, m.Transcript)
	case state.Used.IsZero() && m.Idle:
		err = catchUp(ctx, a)
	default:
		err = read(ctx, a, in.Session, state)
	}
	return hooks.Output{}, err
}

// catchUp reads the latest sessions that ended before they were learned from.
func catchUp(ctx context.Context, a *engine.Engine) (err error) {
	seen := 0
	for id, state := range a.Sessions().Recent() {
		if state.Unread {
			err = errors.Join(err, read(ctx, a.In(state.Project), id, state))
		}
		if seen++; seen > caughtUp {
			break
		}
	}
	return err
}

// read learns from a session, and notes there how its latest turn left its checks.
func read(ctx context.Context, a *engine.Engine, id string, state session.State) error {
	reading := session.Reading{Began: a.Now()}
	turn, err := learn.Session(ctx, a, state.Transcript)
	if err != nil {
		return err
	}
	_, reading.Failing = judge.Failing(turn.Steps)
	return a.Sessions().Update(id, func(s session.State) (session.State, []session.Entry) {
		s, _ = session.Step(ctx, session.World{Now: a.Now()}, s, reading)
		return s, nil
	})
}

func consolidate(ctx context.Context, a *engine.Engine, _ hooks.Input, _ Moment) (hooks.Output, error) {
	if err := a.Sessions().Expire(a.Now()); err != nil || !a.HasBank() {
		return hooks.Output{}, err
	}
	ctx, cancel := context.WithTimeout(ctx, consolidateSlice)
	defer cancel()
	bank, err := a.Bank(ctx)
	if err == nil {
		_, err = bank.Consolidate(ctx)
	}
	return hooks.Output{}, err
}
