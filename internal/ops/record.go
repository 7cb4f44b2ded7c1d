package ops

import (
	"cmp"
	"context"
	"slices"

	"example.com/router/hooks"
	"example.com/router/internal/engine"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

// Recorded is an outcome as the bank now holds it.
type Recorded struct {
	Recorded bool    `json:"recorded"` // false if the hook that records is disabled
	Success  bool    `json:"success"`
	Quality  float64 `json:"quality"`
	trajectories.Trajectory
	Notes
}

func recorded(t trajectories.Trajectory) Recorded {
	return Recorded{Recorded: true, Success: t.Verdict.Outcome == trajectories.Success, Quality: t.Verdict.Quality, Trajectory: t}
}

func stated(succeeded bool, reason string) trajectories.Verdict {
	if succeeded {
		return trajectories.Stated(trajectories.Success, reason)
	}
	return trajectories.Stated(trajectories.Failure, reason)
}

// record fires the event of a hook that stores an outcome.
func record[Req any](ctx context.Context, h *Handlers, b builtin[Req, Recorded], in hooks.Input, req Req) (Recorded, error) {
	res, notes, err := b.fire(ctx, h, in, req)
	res.Notes, res.Success = notes, !in.Failed
	return res, err
}

func store(ctx context.Context, a *engine.Engine, t trajectories.Trajectory) (Recorded, error) {
	return storeWith(ctx, a, t)
}

// storeWith records a new trajectory in the current session, and notes with it.
func storeWith(ctx context.Context, a *engine.Engine, t trajectories.Trajectory, notes ...trajectories.Lesson) (Recorded, error) {
	t.ID = reasoningbank.NewID()
	err := update(ctx, a, func(tx *reasoningbank.Tx) (err error) {
		if t, err = recordNew(a, tx, t); err == nil {
			_, err = tx.Remember(notes...)
		}
		return err
	})
	return recorded(t), err
}

func update(ctx context.Context, a *engine.Engine, f func(*reasoningbank.Tx) error) error {
	bank, err := bankToWrite(ctx, a)
	if err != nil {
		return err
	}
	return bank.Update(ctx, f)
}

// recordNew records a trajectory for this project and the current session.
func recordNew(a *engine.Engine, tx *reasoningbank.Tx, t trajectories.Trajectory) (_ trajectories.Trajectory, err error) {
	t.Project = a.Project()
	if t.Session, err = currentSession(a, tx); err != nil {
		return t, err
	}
	return recordAndRead(tx, t)
}

// recordAndRead returns a trajectory as it was stored, which is without secrets.
func recordAndRead(tx *reasoningbank.Tx, t trajectories.Trajectory) (trajectories.Trajectory, error) {
	if _, err := tx.Record(t); err != nil {
		return t, err
	}
	t, _, err := tx.Trajectory(t.ID)
	return t, err
}

func tally(ts []trajectories.Trajectory) (successes, failures int) {
	for _, t := range ts {
		switch t.Verdict.Outcome {
		case trajectories.Success:
			successes++
		case trajectories.Failure:
			failures++
		}
	}
	return successes, failures
}

// whatWentWrong returns the last error that a failed trajectory met, or else the
// reason for its verdict.
func whatWentWrong(t trajectories.Trajectory) string {
	for _, c := range slices.Backward(t.Steps.Commands) {
		if c.Error != "" {
			return c.Error
		}
	}
	return cmp.Or(t.Verdict.Reason, "no reason was given")
}

// usersOwn drops the trajectories that came from teammates. Their text is not
// for a model to read.
func usersOwn(ts []trajectories.Trajectory) []trajectories.Trajectory {
	return slices.DeleteFunc(ts, func(t trajectories.Trajectory) bool { return t.Origin != "" })
}
