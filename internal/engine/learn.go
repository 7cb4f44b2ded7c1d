package engine

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"example.com/router/internal/learn"
	"example.com/router/internal/privacy"
	"example.com/router/trajectories"
)

// learner opens the bank for learning.
func (e *Engine) learner(ctx context.Context) (*learn.Learner, error) {
	c, err := e.Config()
	if err != nil {
		return nil, err
	}
	bank, err := e.Bank(ctx)
	if err != nil {
		return nil, err
	}
	journals := func(id string) (learn.Journal, error) { return e.Sessions().Journal(id) }
	return learn.New(bank, e.Host.Transcripts(), journals, e.Gate(), c.Policy), nil
}

// Pretrain learns from a project's past sessions, commits and files, as far as they
// are new. With no path in opts, the project is that of the working folder.
func (e *Engine) Pretrain(ctx context.Context, opts learn.Options) (learn.Summary, error) {
	if opts.MaxCommits < 0 {
		return learn.Summary{}, fmt.Errorf("cannot read %d commits", opts.MaxCommits)
	}
	opts.Path = e.Abs(opts.Path)
	if err := needFolder(opts.Path); err != nil {
		return learn.Summary{}, err
	}
	if opts.Transcripts != "" {
		opts.Transcripts = e.Abs(opts.Transcripts)
		if err := needFolder(opts.Transcripts); err != nil {
			return learn.Summary{}, err
		}
	}
	switch err := e.In(opts.Path).MayRecord(); {
	case errors.Is(err, privacy.ErrExcluded) && opts.Transcripts != "":
		// The transcripts of other projects can still be read from here.
		opts.NoGit = true
		opts.NoFacts = true
	case err != nil:
		return learn.Summary{}, err
	}
	learner, err := e.learner(ctx)
	if err != nil {
		return learn.Summary{}, err
	}
	summary, err := learner.Pretrain(ctx, opts)
	if err != nil {
		return summary, err
	}
	return summary, e.NoteModels(summary.Models...)
}

func needFolder(path string) error {
	switch info, err := os.Stat(path); {
	case errors.Is(err, fs.ErrNotExist):
		return fmt.Errorf("%s: no such folder", path)
	case err != nil:
		return err
	case !info.IsDir():
		return fmt.Errorf("%s is a file, not a folder", path)
	}
	return nil
}

// LearnSession stores what is new in a session's transcript and in those of its
// sub-agents. Where nothing may be recorded it reads nothing, and that is complete.
func (e *Engine) LearnSession(ctx context.Context, transcriptPath string) (learn.Reading, error) {
	switch err := e.MayRecord(); {
	case transcriptPath == "", errors.Is(err, privacy.ErrExcluded), errors.Is(err, privacy.ErrOff):
		return learn.Reading{Complete: true}, nil
	case err != nil:
		return learn.Reading{}, err
	}
	learner, err := e.learner(ctx)
	if err != nil {
		return learn.Reading{}, err
	}
	return learner.Session(ctx, e.Dir, e.Abs(transcriptPath))
}

// Rate stores the user's own verdict on the latest turn of a session, and returns
// that turn.
func (e *Engine) Rate(
	ctx context.Context, transcriptPath string, outcome trajectories.Outcome,
) (trajectories.Trajectory, error) {
	if err := e.MayRecord(); err != nil {
		return trajectories.Trajectory{}, err
	}
	if transcriptPath == "" {
		return trajectories.Trajectory{}, learn.ErrNoTurn
	}
	learner, err := e.learner(ctx)
	if err != nil {
		return trajectories.Trajectory{}, err
	}
	return learner.Rate(ctx, e.Dir, e.Abs(transcriptPath), outcome)
}

// TidyTranscripts judges again what an earlier version read, and forgets how far
// deleted transcripts were read. While nothing may be recorded it does neither.
func (e *Engine) TidyTranscripts(ctx context.Context) error {
	c, err := e.Config()
	if err != nil || !c.Enabled || c.ExcludeUnreadable {
		return err
	}
	learner, err := e.learner(ctx)
	if err != nil {
		return err
	}
	return learner.Tidy(ctx)
}
