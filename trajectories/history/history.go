// Package history reads what a repository can teach: its commits, through the
// git program, and its layout, dependencies and check commands.
//
// A repository may be anyone's. Only git's plumbing is used, with each setting
// that could start a program or reach a network overruled.
package history

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"example.com/router/internal/textio"
	"example.com/router/trajectories/project"
)

// Why [Open] finds no history.
var (
	ErrNoRepository = errors.New("not in a git repository")
	ErrNoGit        = errors.New("git is not installed, or not in PATH")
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
	shallow, err := git(ctx, checkout, "", "rev-parse", "--is-shallow-repository")
	if err != nil {
		return nil, err
	}
	head, err := git(ctx, checkout, "", "rev-list", "--max-count=1", "--ignore-missing", "HEAD", "--")
	r.head = strings.TrimSpace(head)
	if err != nil || r.head == "" {
		return nil, cmp.Or(err, ErrNoCommits)
	}
	if strings.TrimSpace(shallow) == "true" {
		roots, err := git(ctx, checkout, "", "rev-list", "--max-parents=0", r.head, "--")
		if err != nil {
			return nil, err
		}
		r.edge = strings.Fields(roots)
	}
	settings, err := git(ctx, checkout, "", "config", "--list", "-z")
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
	if r.Shallow() {
		notes = append(notes,
			"This is a shallow clone. To learn its whole history, run `git fetch --unshallow` and pretrain again.")
	}
	if r.treeless {
		notes = append(notes, "This is a treeless clone, so commits were read without their files. "+
			"To learn those too, pretrain in a clone made with `--filter=blob:none` or with no filter.")
	}
	return notes
}

// Shallow reports whether the clone lacks the start of its history.
func (r *Repo) Shallow() bool { return len(r.edge) > 0 }

// git runs one of git's commands in dir and returns what it prints.
func git(ctx context.Context, dir, input string, args ...string) (string, error) {
	safely := []string{"--no-pager", "-C", dir, "-c", "core.fsmonitor=false", "-c", "log.showSignature=false"}
	cmd := exec.CommandContext(ctx, "git", append(safely, args...)...)
	// Inside one of git's hooks, variables such as GIT_DIR name another repository.
	cmd.Env = slices.DeleteFunc(os.Environ(), func(v string) bool {
		kept := strings.HasPrefix(v, "GIT_CONFIG_") || strings.HasPrefix(v, "GIT_EXEC_PATH=")
		return strings.HasPrefix(v, "GIT_") && !kept
	})
	cmd.Env = append(cmd.Env, "GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0", "GIT_FLUSH=0")
	var out strings.Builder
	var complaint bytes.Buffer
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout = &out
	cmd.Stderr = &complaint
	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", ErrNoGit
	case err != nil:
		const shown = 400
		why := textio.OneLine(textio.Clip(complaint.String(), shown))
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(why, err.Error()))
	}
	return out.String(), nil
}
