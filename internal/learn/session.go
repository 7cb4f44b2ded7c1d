package learn

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/router/internal/engine"
	"example.com/router/internal/host/claudecode/transcript"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

// sessionBudget is how long one call of [Session] goes on reading. The next call
// takes up what is left.
const sessionBudget = 5 * time.Second

// ErrNoTurn is why [Rate] has nothing to rate.
var ErrNoTurn = errors.New("no turn of this session has been recorded yet")

// Session catches up on one session's transcript and those of its sub-agents.
// It returns the latest turn of the main loop, or the zero value.
func Session(ctx context.Context, a *engine.Engine, path string) (latest trajectories.Trajectory, err error) {
	if path == "" || a.Excluded() {
		return latest, nil
	}
	files, err := transcript.OfSession(a.Abs(path))
	if err != nil || len(files) == 0 {
		return latest, err
	}
	const commitsAfterRevert = 20
	r, err := start(ctx, a, Options{MaxCommits: commitsAfterRevert})
	if err != nil {
		return latest, err
	}
	bounded, cancel := context.WithTimeout(ctx, sessionBudget)
	defer cancel()
	if err := r.transcripts(bounded, files, ""); err != nil && !errors.Is(err, context.DeadlineExceeded) {
		return latest, err
	}
	id := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
	turns, err := r.bank.Trajectories(ctx, reasoningbank.Filter{Session: id, Kind: string(trajectories.KindTurn), Limit: 1})
	if err != nil || len(turns) == 0 {
		return latest, err
	}
	reverts := func(c trajectories.Command) bool { return strings.Contains(c.Line, "git revert") }
	if r.Transcripts > 0 && slices.ContainsFunc(turns[0].Steps.Commands, reverts) {
		if err := r.commits(bounded); !errors.Is(err, context.DeadlineExceeded) {
			return turns[0], err
		}
	}
	return turns[0], nil
}

// Rate stores the user's own verdict on the latest turn of a session, and
// returns that turn.
func Rate(ctx context.Context, a *engine.Engine, path string, outcome trajectories.Outcome) (trajectories.Trajectory, error) {
	if a.Excluded() {
		return trajectories.Trajectory{}, engine.ErrExcluded
	}
	t, err := Session(ctx, a, path)
	if err != nil {
		return t, err
	}
	if t.ID == "" {
		return t, ErrNoTurn
	}
	bank, err := a.Bank(ctx)
	if err != nil {
		return t, err
	}
	t.Verdict = trajectories.Stated(outcome, "the user said so with /route")
	return t, bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		_, err := amend(tx, t.ID, func(stored *trajectories.Trajectory) { stored.Verdict = t.Verdict })
		return err
	})
}
