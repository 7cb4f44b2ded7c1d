package learn

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
	"example.com/router/trajectories/turns"
)

// How long one call of [Learner.Session] goes on reading. The next takes up what is left.
const (
	sessionBudget = 5 * time.Second
	rejudgeBudget = 500 * time.Millisecond // of that, for other sessions after an upgrade
)

// ErrNoTurn is why [Learner.Rate] has nothing to rate.
var ErrNoTurn = errors.New("no turn of this session has been recorded yet")

// A Reading is what a live session's transcript showed.
type Reading struct {
	// Turns are those of the last few of the main loop that are stored, as they are
	// stored, oldest first.
	Turns []turns.Turn
	// Complete is false if time ran out before all was read.
	Complete bool
	// Private says that the latest turn of the main loop reached into an excluded folder.
	Private bool

	endsUnstored bool
}

// Latest returns the latest turn of the main loop, unless that is not stored.
func (r Reading) Latest() (turns.Turn, bool) {
	if len(r.Turns) == 0 || r.endsUnstored || !r.Complete {
		return turns.Turn{}, false
	}
	return r.Turns[len(r.Turns)-1], true
}

func (r *Reading) add(tx *reasoningbank.Tx, c candidate) error {
	t, stored, err := tx.Trajectory(c.ID)
	if err != nil {
		return err
	}
	r.Private = c.Private
	r.endsUnstored = !stored || !c.admitted
	if !r.endsUnstored {
		c.Trajectory = t
		r.Turns = append(r.Turns[max(0, len(r.Turns)+1-turns.Hindsight):], c.Turn)
		return nil
	}
	for i := range r.Turns {
		if r.Turns[i].NextID == c.ID {
			r.Turns[i].NextPrompt = ""
		}
	}
	return nil
}

// Session catches up on the transcript at path and those of its sub-agents. The
// session works in the folder dir. Both paths are absolute.
func (l *Learner) Session(ctx context.Context, dir, path string) (Reading, error) {
	const commitsAfterRevert = 20
	files, err := l.source.OfSession(path)
	if err != nil || len(files) == 0 {
		return Reading{Complete: err == nil}, err
	}
	r := l.start(Options{Path: dir, MaxCommits: commitsAfterRevert})
	if filepath.Base(files[0].Path) == filepath.Base(path) {
		r.live = files[0].Path
	}
	complete, err := within(ctx, sessionBudget, func(ctx context.Context) error { return r.transcripts(ctx, files, nil) })
	r.reading.Complete = complete
	if !complete {
		return r.reading, err
	}
	if latest, ok := r.reading.Latest(); ok && latest.Reverts {
		if _, err := within(ctx, sessionBudget, r.commits); err != nil {
			return r.reading, err
		}
	}
	_, err = within(ctx, rejudgeBudget, l.start(Options{}).rejudge)
	return r.reading, err
}

// within runs a job for at most some time, and reports whether it came to its end.
// Running out of time is no error.
func within(ctx context.Context, limit time.Duration, job func(context.Context) error) (bool, error) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	err := job(ctx)
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return false, nil
	}
	return err == nil, err
}

// Rate stores the user's own verdict on the latest turn of a session, and
// returns that turn.
func (l *Learner) Rate(
	ctx context.Context, dir, path string, outcome trajectories.Outcome,
) (trajectories.Trajectory, error) {
	reading, err := l.Session(ctx, dir, path)
	if err != nil {
		return trajectories.Trajectory{}, err
	}
	t, ok := reading.Latest()
	if !ok {
		return trajectories.Trajectory{}, ErrNoTurn
	}
	t.Verdict = trajectories.Stated(outcome, "the user said so with /route")
	return t.Trajectory, l.bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		_, err := rule(tx, t.ID, t.Verdict)
		return err
	})
}
