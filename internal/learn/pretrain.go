package learn

import (
	"context"
	"path/filepath"
	"slices"
	"strings"
)

// Options says what [Learner.Pretrain] reads. With only a path, that is all there
// is on the project.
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
	Stage string // "sessions" or "commits"
	Done  int64
	Total int64
}

// Pretrain learns from a project's past sessions, commits and files, as far as
// they are new. The paths in opts are absolute. After an error, the summary says
// what was stored before it.
func (l *Learner) Pretrain(ctx context.Context, opts Options) (Summary, error) {
	r := l.start(opts)
	// Sessions come before commits, so that a commit finds the turn that made it.
	for _, stage := range []struct {
		skip bool
		run  func(context.Context) error
	}{
		{skip: opts.NoTranscripts, run: r.pastSessions},
		{skip: opts.NoTranscripts, run: r.rejudge},
		{skip: opts.NoFacts, run: r.facts},
		{skip: opts.NoGit, run: r.commits},
		{run: r.dropBookmarks},
	} {
		if stage.skip {
			continue
		}
		if err := stage.run(ctx); err != nil {
			return r.Summary, err
		}
	}
	if unpriced := r.spent.Unpriced; len(unpriced) > 0 {
		names := make([]string, len(unpriced))
		for i, model := range unpriced {
			names[i] = string(model)
		}
		r.note("No price is known for %s. Add one under catalog in the config.", strings.Join(names, ", "))
	}
	_, err := l.bank.Consolidate(ctx)
	return r.Summary, err
}

func (r *run) pastSessions(ctx context.Context) error {
	if dir := r.opts.Transcripts; dir != "" {
		files, err := r.source.Under(dir)
		if err != nil {
			return err
		}
		if len(files) == 0 {
			r.note("There are no transcripts (*.jsonl) under %s.", dir)
		}
		return r.transcripts(ctx, files, nil)
	}
	if err := r.claim(ctx, r.Project); err != nil {
		return err
	}
	roots := append(r.bank.FormerRoots(r.Project), r.Project)
	for _, root := range roots {
		files, err := r.source.OfProject(root)
		if err != nil {
			return err
		}
		// The subfolders of a former root no longer lead to a repository.
		belongs := func(project string) bool {
			return slices.Contains(roots, project) || root != r.Project && isWithin(root, project)
		}
		if err := r.transcripts(ctx, files, belongs); err != nil {
			return err
		}
	}
	return nil
}

func isWithin(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}

// claim has the bank look, once in a run, at which repository is at a root.
func (r *run) claim(ctx context.Context, root string) error {
	if r.claimed[root] || !filepath.IsAbs(root) {
		return nil
	}
	r.claimed[root] = true
	return r.bank.Claim(ctx, root)
}
