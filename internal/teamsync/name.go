package teamsync

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"unicode"

	"example.com/router/internal/git"
	"example.com/router/trajectories/redact"
)

// maxName is the longest name of a project or a source, in bytes.
const maxName = 128

// DefaultName returns the name that every clone of a repository arrives at,
// wherever it lies and whatever its remote: that of its root commit.
func DefaultName(ctx context.Context, root string) (string, error) {
	commit, err := git.Run(ctx, root, "", "rev-list", "--max-parents=0", "--first-parent", "HEAD", "--")
	if err != nil || commit == "" {
		return "", errors.New("this folder has no git commit to name the project by: give a name with --project")
	}
	shallow, err := git.Run(ctx, root, "", "rev-parse", "--is-shallow-repository")
	if err != nil || strings.TrimSpace(shallow) != "false" {
		return "", errors.New("a shallow clone lacks the root commit that names the project: " +
			"give the name that `router sync status` shows in a full clone with --project")
	}
	return fmt.Sprintf("git-%.16s", commit), nil
}

// checkName accepts a name that is safe to show and to type into a shell.
func checkName(what, name string) error {
	const marks = "._-@/+"
	odd := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(marks, r)
	}
	if redact.String(name) != name {
		return fmt.Errorf("the %s name looks like a secret: choose another", what)
	}
	if name == "" || len(name) > maxName || strings.ContainsFunc(name, odd) || strings.ContainsAny(name[:1], marks) {
		return fmt.Errorf("bad %s name %.40q: start with a letter or digit, and use up to %d of those and %s",
			what, name, maxName, marks)
	}
	return nil
}
