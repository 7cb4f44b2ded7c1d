// Package history reads what a repository can teach: its commits, through the
// git program, and its layout, dependencies and check commands.
//
// A repository may be anyone's. Only git's plumbing is used, with each setting
// that could start a program or reach a network overruled.
package history

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"example.com/router/internal/git"
	"example.com/router/trajectories/project"
)

// Why [Open] finds no history.
var (
	ErrNoRepository = errors.New("not in a git repository")
	ErrNoGit        = git.ErrNotInstalled
	ErrNoCommits    = errors.New("the repository has no commits yet")
)

// A Repo is a repository's history, up to the commit that is checked out.
type Repo struct {
	checkout string
	project  string
	key      string // of the project, from which the IDs of commits derive
	head     string
	partial  bool     // a clone that may lack the contents of files
	treeless bool     // a clone that also lacks the lists of files in old commits
	edge     []string // the commits whose parents a shallow clone lacks
}

// Open opens the repository that holds dir.
func Open(ctx context.Context, dir string) (*Repo, error) {
	checkout, isRepo := project.Checkout(dir)
	if !isRepo {
		return nil, ErrNoRepository
	}
	r := &Repo{checkout: checkout}
	r.project, _ = project.Root(dir)
	r.key = r.project
	shallow, err := git.Run(ctx, checkout, "", "rev-parse", "--is-shallow-repository")
	if err != nil {
		return nil, err
	}
	head, err := git.Run(ctx, checkout, "", "rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--")
	r.head = strings.TrimSpace(head)
	if err != nil || r.head == "" {
		return nil, cmp.Or(err, ErrNoCommits)
	}
	if strings.TrimSpace(shallow) == "true" {
		roots, err := git.Run(ctx, checkout, "", "rev-list", "--max-parents=0", r.head, "--")
		if err != nil {
			return nil, err
		}
		r.edge = strings.Fields(roots)
	}
	settings, err := git.Run(ctx, checkout, "", "config", "--list", "-z")
	if err != nil {
		return nil, err
	}
	r.readFilter(settings)
	return r, nil
}

// readFilter notes what a partial clone has left out.
func (r *Repo) readFilter(settings string) {
	for setting := range strings.SplitSeq(settings, "\x00") {
		name, value, _ := strings.Cut(setting, "\n")
		switch {
		case name == "extensions.partialclone", strings.HasSuffix(name, ".promisor"):
			r.partial = true
		case strings.HasSuffix(name, ".partialclonefilter") && strings.Contains(value, "tree"):
			r.treeless = true
		}
	}
}

// SetKey makes the IDs of commits derive from a key that follows the project when
// it moves. Until then they derive from its root.
func (r *Repo) SetKey(key string) { r.key = key }

// Notes tells the user what this clone cannot teach.
func (r *Repo) Notes() (notes []string) {
	if len(r.edge) > 0 {
		notes = append(notes,
			"This is a shallow clone. To learn its whole history, run `git fetch --unshallow` and pretrain again.")
	}
	if r.treeless {
		notes = append(notes, "This is a treeless clone, so commits were read without their files. "+
			"To learn those too, pretrain in a clone made with `--filter=blob:none` or with no filter.")
	}
	return notes
}
