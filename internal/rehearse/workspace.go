package rehearse

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/router/internal/shellhook"
	"example.com/router/internal/textio"
)

// A workspace is one temporary folder for all of a run's copies, and the processes
// that run in them. Neither outlives the router, even if that is killed.
type workspace struct {
	dir     string
	setup   string        // prepares a copy
	timeout time.Duration // of a check or the setup
	janitor *janitor
}

func newWorkspace(setup string, timeout time.Duration) (*workspace, error) {
	dir, err := os.MkdirTemp("", "router-rehearse-")
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	j, err := startJanitor(dir)
	if err != nil {
		return nil, errors.Join(err, os.Remove(dir))
	}
	return &workspace{dir: dir, setup: setup, timeout: timeout, janitor: j}, nil
}

func (w *workspace) close() error { return w.janitor.finish() }

// A setupError says that a copy could not be prepared.
type setupError struct{ output string }

func (e setupError) Error() string { return "the setup failed: " + lastLine(e.output) }

// withCopy calls use with a prepared copy of some files, and then removes it.
func (w *workspace) withCopy(ctx context.Context, files tree, use func(dir string) error) error {
	dir, err := os.MkdirTemp(w.dir, "copy-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir) // what cannot be removed now is left to the janitor
	if err := files.write(dir); err != nil {
		return fmt.Errorf("copy the commit: %w", err)
	}
	if w.setup != "" {
		prepared, err := w.shell(ctx, dir, w.setup)
		if err != nil {
			return err
		}
		if !prepared.passed {
			return setupError{prepared.output}
		}
	}
	return use(dir)
}

// A checked is one run of a shell command.
type checked struct {
	passed bool
	output string // its end
}

// check runs a check some times over in a fresh copy of some files, and stops once
// it does not do as expected.
func (w *workspace) check(
	ctx context.Context, files tree, line string, pass bool, times int,
) (runs []checked, err error) {
	err = w.withCopy(ctx, files, func(dir string) error {
		for range times {
			run, err := w.shell(ctx, dir, line)
			runs = append(runs, run)
			if err != nil || run.passed != pass {
				return err
			}
		}
		return nil
	})
	return runs, err
}

// shell runs a command line. One that runs out of time has failed.
func (w *workspace) shell(ctx context.Context, dir, line string) (checked, error) {
	limited, cancel := context.WithTimeout(ctx, w.timeout)
	defer cancel()
	var output tail
	cmd := shellhook.Shell(limited, line)
	cmd.Dir = dir
	// Go would answer a second run from its cache, and so hide a flaky test.
	cmd.Env = append(environment(), "GOFLAGS="+strings.TrimSpace(os.Getenv("GOFLAGS")+" -count=1"))
	cmd.Stdout = &output
	cmd.Stderr = &output

	err := w.run(cmd)
	if ctx.Err() != nil {
		return checked{}, ctx.Err()
	}
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited && limited.Err() == nil {
		return checked{}, err
	}
	text := strings.ReplaceAll(textio.Uncoloured(output.String()), dir, ".")
	return checked{passed: err == nil, output: text}, nil
}

// run runs a command in a group of processes, which ends with it.
func (w *workspace) run(cmd *exec.Cmd) error {
	ownGroup(cmd)
	cmd.WaitDelay = 3 * time.Second
	if err := cmd.Start(); err != nil {
		return err
	}
	defer w.janitor.watch(cmd.Process)()
	if err := cmd.Wait(); !errors.Is(err, exec.ErrWaitDelay) {
		return err
	}
	return nil // it has passed, and left something running that holds its output
}

// environment returns the user's own, without what points to their checkout.
func environment() []string {
	return slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return strings.HasPrefix(name, "GIT_") || slices.Contains([]string{"PWD", "OLDPWD", "INIT_CWD", "GOWORK"}, name)
	})
}

// A tail keeps the end of what is written to it.
type tail struct {
	mu   sync.Mutex
	text []byte
}

func (t *tail) Write(p []byte) (int, error) {
	const kept = 6000 // bytes
	t.mu.Lock()
	defer t.mu.Unlock()
	t.text = append(t.text, p...)
	t.text = t.text[max(0, len(t.text)-kept):]
	return len(p), nil
}

func (t *tail) String() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	return strings.ToValidUTF8(string(t.text), "")
}

func lastLine(output string) string {
	const longest = 200
	output = strings.TrimSpace(output)
	return textio.OneLine(textio.Clip(output[strings.LastIndexByte(output, '\n')+1:], longest))
}
