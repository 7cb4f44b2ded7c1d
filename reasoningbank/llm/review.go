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

// progressState names the bank's state that holds the [progress] of reviews.
const progressState = "judge"

// Options names an endpoint and bounds its use. A zero number takes its default.
type Options struct {
	URL         string `json:"url,omitempty"` // where the API starts, such as http://localhost:11434/v1
	Model       string `json:"model,omitempty"`
	KeyEnv      string `json:"keyEnv,omitempty"`      // the variable that holds the key
	Distill     bool   `json:"distill,omitempty"`     // also draft lessons
	DailyTokens int    `json:"dailyTokens,omitempty"` // input and output, in each day of UTC
	TimeoutMs   int    `json:"timeoutMs,omitempty"`   // for one request
}

// A Reviewer asks an endpoint about the attempts in a bank, in the order of the
// bank's revisions.
type Reviewer struct {
	Options
	Bank      *reasoningbank.Bank
	Key       string  // the value of KeyEnv
	Threshold float64 // the least quality of a success from which a lesson is drafted
	Gate      Gate
	// Admits reports whether anything of a trajectory may be sent.
	Admits func(trajectories.Trajectory) bool
	Now    func() time.Time
}

// A Review counts what [Reviewer.Review] did.
type Review struct {
	Judged    int  `json:"judged"`
	Distilled int  `json:"distilled"`
	Abstained int  `json:"abstained"` // answers that gave no verdict or lesson
	Tokens    int  `json:"tokens"`    // spent today, by every process
	Capped    bool `json:"capped"`    // the rest waits for another day
	Busy      bool `json:"busy"`      // another process is reviewing

	// Resumes is set while the server has asked to be left alone.
	Resumes time.Time `json:"resumes,omitzero"`
}

// progress is what reviews remember.
type progress struct {
	Cursor  int64     `json:"cursor"` // the last revision that was looked at
	Day     string    `json:"day"`
	Tokens  int       `json:"tokens"` // spent on that day
	Resumes time.Time `json:"resumes,omitzero"`
}

// A run is one review. It holds the lock, so its progress is the only copy in use.
type run struct {
	Reviewer
	endpoint endpoint
	progress progress
	asked    map[string]bool // by the ID of a trajectory
	done     Review
}

// Review goes through the attempts that are new since the last review, until there
// are none, the day's tokens are spent or the server keeps failing.
func (r Reviewer) Review(ctx context.Context) (Review, error) {
	lock := flock.New(filepath.Join(r.Bank.Dir(), LockName))
	if held, err := lock.TryLock(); !held {
		return Review{Busy: err == nil}, err
	}
	defer lock.Close()
	r.DailyTokens = cmp.Or(r.DailyTokens, DefaultDailyTokens)
	r.TimeoutMs = cmp.Or(r.TimeoutMs, DefaultTimeoutMs)
	saved, err := reasoningbank.LoadCursor[progress](ctx, r.Bank, progressState)
	if err != nil {
		return Review{}, err
	}
	run := &run{
		Reviewer: r,
		endpoint: endpoint{url: r.URL, model: r.Model, key: r.Key},
		progress: saved,
		asked:    map[string]bool{},
	}
	run.startDay()

	reviewErr := run.all(ctx)
	if errors.Is(reviewErr, errCapped) {
		run.done.Capped = true
		reviewErr = nil
	}
	if run.mustWait() {
		run.done.Resumes = run.progress.Resumes
	}
	run.done.Tokens = run.progress.Tokens
	saveErr := run.save(ctx)
	return run.done, errors.Join(reviewErr, saveErr)
}

func (r *run) save(ctx context.Context) error {
	return r.Bank.Update(context.WithoutCancel(ctx), func(tx *reasoningbank.Tx) error {
		return tx.SaveCursor(progressState, r.progress)
	})
}

func (r *run) all(ctx context.Context) error {
	if r.mustWait() {
		return nil
	}
	// An answer gives its attempt a new revision, which the next round passes over.
	for more := true; more; {
		more = false
		for change, err := range r.Bank.Changes(ctx, "", r.progress.Cursor) {
			if err != nil {
				return err
			}
			if err := r.review(ctx, change); err != nil {
				return err
			}
			r.progress.Cursor = change.Revision
			more = true
		}
	}
	return nil
}

// review asks what there is to ask about one change, and stores the answer along
// with the cursor.
func (r *run) review(ctx context.Context, change reasoningbank.Change) error {
	t := change.Trajectory
	if t == nil || r.asked[t.ID] {
		return nil
	}
	q, err := r.question(ctx, *t)
	if err != nil || q == nil {
		return err
	}
	answer, err := r.ask(ctx, *q)
	if errors.Is(err, errRefused) {
		r.progress.Cursor = change.Revision // or one attempt would hold up all the rest
	}
	if err != nil {
		return fmt.Errorf("ask %s: %w", r.Model, err)
	}
	r.progress.Cursor = change.Revision
	r.asked[t.ID] = true
	return r.Bank.Update(context.WithoutCancel(ctx), func(tx *reasoningbank.Tx) error {
		if err := r.take(tx, t.ID, answer); err != nil {
			return err
		}
		return tx.SaveCursor(progressState, r.progress)
	})
}

// question returns what to ask about a trajectory, or nil.
func (r *run) question(ctx context.Context, t trajectories.Trajectory) (*Question, error) {
	didSomething := len(t.Steps.Files)+len(t.Steps.Commands) > 0
	if !t.Kind.IsAttempt() || t.Origin != "" || !didSomething || t.Verdict.CutShort() ||
		t.Verdict.By == trajectories.ByModel || !r.Admits(t) {
		return nil, nil
	}
	if t.Verdict.Outcome != trajectories.Unknown {
		if !r.drafts(t.Verdict) {
			return nil, nil
		}
		if _, stored, err := r.Bank.Lesson(ctx, r.Bank.LessonID(reasoningbank.Insight(t, ""))); err != nil || stored {
			return nil, err
		}
	}
	return turnQuestion(r.Gate, Turn{Trajectory: t}, r.Distill, "")
}

// drafts reports whether a lesson is wanted from an attempt with this verdict.
func (r *run) drafts(v trajectories.Verdict) bool {
	goodEnough := v.Outcome == trajectories.Success && v.Quality >= r.Threshold
	return r.Distill && (goodEnough || v.Outcome == trajectories.Failure)
}

// take stores an answer about an attempt, and counts it.
func (r *run) take(tx *reasoningbank.Tx, id string, answer Answer) error {
	t, stands, err := adopt(tx, opinion{Turn: id, Outcome: answer.Outcome}, answer.Phase)
	if err != nil || !stands {
		return err
	}
	drafted := false
	if r.drafts(t.Verdict) {
		if drafted, err = draft(tx, r.Bank, r.Gate, t, answer.Lesson); err != nil {
			return err
		}
	}
	if t.Verdict.By == trajectories.ByModel {
		r.done.Judged++
	}
	if drafted {
		r.done.Distilled++
	} else if answer.Outcome == trajectories.Unknown {
		r.done.Abstained++
	}
	return nil
}
