// Package llm asks a language model for what the evidence leaves open: a verdict
// on an attempt that has none, and a sentence of advice from one that has. It
// speaks to any server with OpenAI's chat API.
//
// Each attempt is looked at once, in the order of the bank's revisions. The
// cursor and the day's spending are kept in the bank, and a request is paid for
// before it is sent, so neither a crash nor a second process can pass the cap.
package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

// The defaults of [Options].
const (
	DefaultDailyTokens = 100_000
	DefaultTimeoutMs   = 30_000
)

// LockName is the file, beside the database, that a review holds.
const LockName = "judge.lock"

// Options names a model and bounds its use. A zero number takes its default.
type Options struct {
	URL         string `json:"url,omitempty"` // where the API starts, such as http://localhost:11434/v1
	Model       string `json:"model,omitempty"`
	KeyEnv      string `json:"keyEnv,omitempty"`      // the variable that holds the key
	Distill     bool   `json:"distill,omitempty"`     // also write lessons in free text
	DailyTokens int    `json:"dailyTokens,omitempty"` // input and output, in each day of UTC
	TimeoutMs   int    `json:"timeoutMs,omitempty"`   // for one request
}

// A Reviewer is a model at work on a bank.
type Reviewer struct {
	Options
	Bank      *reasoningbank.Bank
	Key       string                    // the value of KeyEnv
	Threshold float64                   // the least quality of a success that is distilled
	Excluded  func(project string) bool // if set, names the projects of which nothing is sent
	Now       func() time.Time
}

// A Review counts what [Reviewer.Review] did.
type Review struct {
	Judged    int  `json:"judged"`
	Distilled int  `json:"distilled"`
	Abstained int  `json:"abstained"` // answers with no verdict or lesson in them
	Tokens    int  `json:"tokens"`    // spent today, by every process
	Capped    bool `json:"capped"`    // the rest waits for another day
	Busy      bool `json:"busy"`      // another process is reviewing
}

// Review goes through the attempts that are new since the last review, until
// there are none, the day's tokens are spent or the server keeps failing.
func (r Reviewer) Review(ctx context.Context) (Review, error) {
	lock := flock.New(filepath.Join(r.Bank.DB().Dir(), LockName))
	if held, err := lock.TryLock(); !held {
		return Review{Busy: err == nil}, err
	}
	defer lock.Close()
	r.DailyTokens, r.TimeoutMs = cmp.Or(r.DailyTokens, DefaultDailyTokens), cmp.Or(r.TimeoutMs, DefaultTimeoutMs)
	run := &run{Reviewer: r, client: newClient(r.URL, r.Key)}
	if err := run.load(ctx); err != nil {
		return Review{}, err
	}
	err := run.all(ctx)
	if run.done.Capped = errors.Is(err, errCapped); run.done.Capped {
		err = nil
	}
	run.done.Tokens = run.ledger.Tokens
	return run.done, errors.Join(err, run.save(ctx, nil))
}

func (r *run) all(ctx context.Context) error {
	// A verdict gives its attempt a new revision, which the next round distills.
	for more := true; more; {
		more = false
		for change, err := range r.Bank.Changes(ctx, "", r.ledger.Cursor) {
			if err != nil {
				return err
			}
			if err := r.review(ctx, change); err != nil {
				return err
			}
			r.ledger.Cursor, more = change.Revision, true
		}
	}
	return nil
}

// review asks what there is to ask about one change, and stores the answer along
// with the cursor.
func (r *run) review(ctx context.Context, change reasoningbank.Change) error {
	q, err := r.question(ctx, change.Trajectory)
	if q == nil {
		return err
	}
	reply, err := r.ask(ctx, q.instructions, q.record)
	if errors.Is(err, errRefused) {
		r.ledger.Cursor = change.Revision // or one attempt would hold up all the rest
	}
	if err != nil {
		return fmt.Errorf("ask %s: %w", r.Model, err)
	}
	r.ledger.Cursor = change.Revision
	return r.save(ctx, func(tx *reasoningbank.Tx) error {
		now, stored, err := tx.Trajectory(change.Trajectory.ID)
		if err != nil || !stored || now.Verdict != change.Trajectory.Verdict {
			return err // it was forgotten or judged meanwhile
		}
		return q.apply(tx, now, parse(reply))
	})
}

// question returns what to ask about a trajectory, or nil.
func (r *run) question(ctx context.Context, t *trajectories.Trajectory) (*question, error) {
	if t == nil || !t.Kind.IsAttempt() || t.Origin != "" || len(t.Steps.Files)+len(t.Steps.Commands) == 0 ||
		r.Excluded != nil && r.Excluded(t.Project) {
		return nil, nil
	}
	switch v := t.Verdict; {
	case isOpen(v):
		return &question{judging, describe(*t, true), r.judge}, nil
	case !r.Distill, v.Outcome == trajectories.Unknown, v.Outcome == trajectories.Success && v.Quality < r.Threshold:
		return nil, nil
	}
	if _, stored, err := r.Bank.Lesson(ctx, r.Bank.LessonID(reasoningbank.Insight(*t, ""))); err != nil || stored {
		return nil, err
	}
	return &question{distilling, describe(*t, false), r.distill}, nil
}
