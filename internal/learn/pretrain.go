// Package learn carries what transcripts and repositories show into the bank.
//
// [Pretrain] and [Session] share one path. Files are read outside the write
// lock, and each short transaction stores some rows along with the cursors that
// cover them. So a run may be killed at any point, repeated, or raced by
// another, and the bank ends up the same.
package learn

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"example.com/router/internal/engine"
	"example.com/router/internal/host/claudecode/transcript"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// Options says what [Pretrain] reads. The zero value is all that there is on
// the project of the working folder.
type Options struct {
	Path string // a folder of the project

	NoGit         bool
	NoFacts       bool // layout, dependencies and check commands
	NoTranscripts bool

	Transcripts string // read every transcript under this folder, whatever its project
	MaxCommits  int    // read only so many of the latest commits
	Force       bool   // read again what has been read

	Progress func(Progress) // if set, it is called after each transaction
}

// Progress says how far one stage has come.
type Progress struct {
	Stage       string // "sessions" or "commits"
	Done, Total int64
}

// A Summary says what one run changed in the bank.
type Summary struct {
	Project string `json:"project"`

	Commits reasoningbank.Tally `json:"commits"`
	Turns   reasoningbank.Tally `json:"turns"`
	Agents  reasoningbank.Tally `json:"agents"`
	Facts   reasoningbank.Tally `json:"facts"` // lessons from the project's files

	Transcripts int      `json:"transcripts"` // files with something new
	Reverted    int      `json:"reverted"`    // commits newly known to be so
	Checks      []string `json:"checks"`      // the commands that the project declares

	// These count the turns and agents that were added.
	Successes int                   `json:"successes"`
	Failures  int                   `json:"failures"`
	Phases    map[routing.Phase]int `json:"phases"`

	Tokens routing.Tokens `json:"tokens"` // newly counted
	Cost   float64        `json:"cost"`   // their list price in USD

	Notes []string `json:"notes"` // what could not be read, and why
}

// A run is one call of [Pretrain] or [Session].
type run struct {
	app  *engine.Engine
	bank *reasoningbank.Bank
	opts Options
	Summary
}

func start(ctx context.Context, a *engine.Engine, opts Options) (*run, error) {
	bank, err := a.Bank(ctx)
	return &run{app: a, bank: bank, opts: opts, Summary: Summary{
		Project: a.Project(), Checks: []string{}, Phases: map[routing.Phase]int{}, Notes: []string{},
	}}, err
}

// Pretrain learns from a project's past sessions, commits and files, as far as
// they are new. After an error, the summary says what was stored before it.
func Pretrain(ctx context.Context, a *engine.Engine, opts Options) (Summary, error) {
	here := a.In(opts.Path)
	if opts.MaxCommits < 0 {
		return Summary{}, fmt.Errorf("cannot read %d commits", opts.MaxCommits)
	}
	if err := needFolder(here.Dir); err != nil {
		return Summary{}, err
	}
	if here.Excluded() {
		if opts.Transcripts == "" {
			return Summary{}, engine.ErrExcluded
		}
		opts.NoGit, opts.NoFacts = true, true
	}
	if opts.Transcripts != "" {
		opts.Transcripts = a.Abs(opts.Transcripts)
		if err := needFolder(opts.Transcripts); err != nil {
			return Summary{}, err
		}
	}
	r, err := start(ctx, here, opts)
	if err != nil {
		return Summary{}, err
	}
	// Sessions come before commits, so that a revert finds the turn to blame.
	for _, stage := range []struct {
		skip bool
		run  func(context.Context) error
	}{
		{opts.NoTranscripts, r.pastSessions},
		{opts.NoFacts, r.facts},
		{opts.NoGit, r.commits},
	} {
		if stage.skip {
			continue
		}
		if err := stage.run(ctx); err != nil {
			return r.Summary, err
		}
	}
	return r.Summary, Tidy(ctx, r.bank)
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

func (r *run) pastSessions(ctx context.Context) error {
	if dir := r.opts.Transcripts; dir != "" {
		files, err := transcript.Under(dir)
		if err != nil {
			return err
		}
		if len(files) == 0 {
			r.note("There are no transcripts (*.jsonl) under %s.", dir)
		}
		return r.transcripts(ctx, files, "")
	}
	files, err := transcript.OfProject(r.app.ClaudeDir, r.Project)
	if err != nil {
		return err
	}
	return r.transcripts(ctx, files, r.Project)
}

func (r *run) note(format string, args ...any) {
	const most = 20
	if len(r.Notes) < most {
		r.Notes = append(r.Notes, fmt.Sprintf(format, args...))
	}
}

func (r *run) progress(stage string, done, total int64) {
	if r.opts.Progress != nil {
		r.opts.Progress(Progress{stage, done, total})
	}
}

// loadCursor returns the cursor of a name. One that cannot be decoded is as good
// as none, since reading anything again does no harm.
func loadCursor[C any](ctx context.Context, bank *reasoningbank.Bank, name string) (cursor C, err error) {
	data, err := bank.State(ctx, name)
	if json.Unmarshal(data, &cursor) != nil {
		cursor = *new(C)
	}
	return cursor, err
}

func saveCursor(tx *reasoningbank.Tx, name string, cursor any) error {
	data, err := json.Marshal(cursor)
	if err != nil {
		return err
	}
	return tx.SetState(name, data)
}

// amend changes a stored trajectory, if it is there, and reports whether that
// made a difference.
func amend(tx *reasoningbank.Tx, id string, change func(*trajectories.Trajectory)) (bool, error) {
	t, stored, err := tx.Trajectory(id)
	if err != nil || !stored {
		return false, err
	}
	change(&t)
	tally, err := tx.Record(t)
	return tally.Updated > 0, err
}
