package ops

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"example.com/router/internal/engine"
	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

// errReachesExcluded refuses work that is done outside the excluded folders, but
// names something in one.
var errReachesExcluded = errors.New("this names a folder that is listed under exclude, so it is not recorded")

// Recorded is an outcome as the bank now holds it.
type Recorded struct {
	Recorded bool    `json:"recorded"` // false if recording is turned off
	Success  bool    `json:"success"`
	Quality  float64 `json:"quality"`
	trajectories.Trajectory
	Notes
}

// recorded describes the trajectory that was stored, which is the zero one if none was.
func recorded(stored trajectories.Trajectory, succeeded bool, notes Notes) Recorded {
	return Recorded{
		Recorded:   stored.ID != "",
		Success:    succeeded,
		Quality:    stored.Verdict.Quality,
		Trajectory: stored,
		Notes:      notes,
	}
}

func stated(succeeded bool, reason string) trajectories.Verdict {
	if succeeded {
		return trajectories.Stated(trajectories.Success, reason)
	}
	return trajectories.Stated(trajectories.Failure, reason)
}

// bankToWrite returns the bank, unless nothing may be recorded in this folder.
func bankToWrite(ctx context.Context, e *engine.Engine) (*reasoningbank.Bank, error) {
	if err := e.MayRecord(); err != nil {
		return nil, err
	}
	return e.Bank(ctx)
}

// update changes the bank in one transaction, if the gate allows.
func (o *Operations) update(ctx context.Context, change func(*reasoningbank.Tx) error) error {
	bank, err := bankToWrite(ctx, o.engine)
	if err != nil {
		return err
	}
	return bank.Update(ctx, change)
}

// storeNew records a new trajectory in the current session, and notes with it. It
// returns the trajectory as it was stored.
func (o *Operations) storeNew(
	ctx context.Context, t trajectories.Trajectory, notes ...trajectories.Lesson,
) (trajectories.Trajectory, error) {
	t.ID = reasoningbank.NewID()
	var stored trajectories.Trajectory
	err := o.update(ctx, func(tx *reasoningbank.Tx) (err error) {
		if stored, err = o.recordInSession(tx, t); err != nil {
			return err
		}
		return o.remember(tx, notes...)
	})
	if err != nil {
		return trajectories.Trajectory{}, err
	}
	return stored, nil
}

// recordInSession records a trajectory for this project and the current session.
func (o *Operations) recordInSession(tx *reasoningbank.Tx, t trajectories.Trajectory) (trajectories.Trajectory, error) {
	session, err := o.currentSession(tx)
	if err != nil {
		return trajectories.Trajectory{}, err
	}
	t.Project = o.engine.Project()
	t.Session = session
	return o.record(tx, t)
}

// record passes a trajectory through the gate, and returns it as it was stored.
func (o *Operations) record(tx *reasoningbank.Tx, t trajectories.Trajectory) (trajectories.Trajectory, error) {
	t, allowed := o.gate.Trajectory(t)
	if !allowed {
		return t, errReachesExcluded
	}
	if _, err := tx.Record(t); err != nil {
		return t, err
	}
	stored, _, err := tx.Trajectory(t.ID)
	return stored, err
}

// remember passes notes through the gate, and stores them.
func (o *Operations) remember(tx *reasoningbank.Tx, notes ...trajectories.Lesson) error {
	for _, note := range notes {
		note, allowed := o.gate.Lesson(note)
		if !allowed {
			return errReachesExcluded
		}
		if _, err := tx.Remember(note); err != nil {
			return err
		}
	}
	return nil
}

// showable drops the trajectories whose text is not for a model to read: those of
// teammates, and those that name a folder which has been excluded since.
func (o *Operations) showable(all []trajectories.Trajectory) []trajectories.Trajectory {
	return slices.DeleteFunc(all, func(t trajectories.Trajectory) bool {
		return t.Origin != "" || o.gate.ExcludesTrajectory(t)
	})
}

// whatWentWrong returns the last error that a failed trajectory met, or else the
// reason for its verdict.
func whatWentWrong(t trajectories.Trajectory) string {
	for _, command := range slices.Backward(t.Steps.Commands) {
		if command.Error != "" {
			return command.Error
		}
	}
	return cmp.Or(t.Verdict.Reason, "no reason was given")
}

// summary returns the start of a text's first line.
func summary(text string) string {
	const maxBytes = 200
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return textio.Clip(textio.OneLine(line), maxBytes)
}
