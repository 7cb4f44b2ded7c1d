// Package git runs git for reading a repository that nobody has vouched for.
package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"example.com/router/internal/textio"
)

// ErrNotInstalled means that there is no git on PATH.
var ErrNotInstalled = errors.New("git is not installed, or not in PATH")

// Run runs one of git's commands in dir, with some input, and returns what it
// prints. Git takes no lock, reaches no network and starts none of the programs
// that the repository's config may name for watching files or checking signatures.
func Run(ctx context.Context, dir, input string, args ...string) (string, error) {
	options := []string{"--no-pager", "-C", dir, "-c", "core.fsmonitor=false", "-c", "log.showSignature=false"}
	cmd := exec.CommandContext(ctx, "git", append(options, args...)...)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), mayRedirect),
		"GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0", "GIT_FLUSH=0")
	var stdout, stderr strings.Builder
	cmd.Stdin = strings.NewReader(input)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr

	switch err := cmd.Run(); {
	case ctx.Err() != nil:
		return "", ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return "", ErrNotInstalled
	case err != nil:
		const shown = 400 // bytes
		complaint := textio.OneLine(textio.Clip(stderr.String(), shown))
		return "", fmt.Errorf("git %s: %s", args[0], cmp.Or(complaint, err.Error()))
	}
	return stdout.String(), nil
}

// mayRedirect reports whether a variable could point git at another repository,
// as GIT_DIR does inside one of git's own hooks.
func mayRedirect(variable string) bool {
	return strings.HasPrefix(variable, "GIT_") &&
		!strings.HasPrefix(variable, "GIT_CONFIG_") &&
		!strings.HasPrefix(variable, "GIT_EXEC_PATH=")
}
