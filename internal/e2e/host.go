// Package e2e runs the router inside real Claude Code, headless or in a
// terminal, against a mock of the API. Its tests assert on what reaches the wire.
//
// Each [Host] has a home, a project and a mock of its own, and sees nothing of
// the environment but PATH, so tests can run side by side.
package e2e

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/router/internal/testenv"
)

// timeout is how long anything may take before a test gives up. It is far more
// than is needed, so that a loaded machine does not fail a test.
const timeout = 2 * time.Minute

const dummyKey = "dummy-key-for-the-mock-api"

// A Host is one user's machine.
type Host struct {
	API     *API
	Home    string
	Project string   // the working directory
	Env     []string // of everything that is run; tests may append to it
	Flags   []string // of every run of Claude Code

	t      testing.TB
	claude string
}

// binary is the router under test, which TestMain builds.
var binary string

// New returns a machine with Claude Code on it, and the router not yet installed.
func New(t testing.TB) *Host {
	t.Helper()
	claude := testenv.Need(t, "claude")
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	h := &Host{
		API:     NewAPI(t),
		Home:    filepath.Join(root, "home"),
		Project: filepath.Join(root, "project"),
		Flags:   []string{"--permission-mode", "default"},
		t:       t,
		claude:  claude,
	}
	h.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + h.Home, "LANG=C.UTF-8", "CLAUDE_CODE_TMPDIR=" + root,
		"ANTHROPIC_API_KEY=" + dummyKey, "ANTHROPIC_BASE_URL=" + h.API.URL,
		"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "DISABLE_TELEMETRY=1",
		"DISABLE_ERROR_REPORTING=1", "DISABLE_AUTOUPDATER=1",
	}
	h.Write(filepath.Join(h.Project, "README.md"), "A project.\n")
	h.Write(filepath.Join(h.Home, ".claude.json"), encode(Input{
		"hasCompletedOnboarding": true,
		"customApiKeyResponses":  Input{"approved": []string{dummyKey[len(dummyKey)-20:]}},
		"projects":               Input{h.Project: Input{"hasTrustDialogAccepted": true}},
	}))
	return h
}

// Installed returns a machine on which `router install` was run with flags.
func Installed(t testing.TB, flags ...string) *Host {
	t.Helper()
	h := New(t)
	h.Router(append([]string{"install"}, flags...)...)
	return h
}

// Path returns the path of a file in Claude Code's folder.
func (h *Host) Path(name string) string { return filepath.Join(h.Home, ".claude", name) }

// Write creates a file and its folders.
func (h *Host) Write(path, text string) {
	h.t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		h.t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o700); err != nil {
		h.t.Fatal(err)
	}
}

// Configure writes the router's config file.
func (h *Host) Configure(json string) { h.Write(h.Path("model-router.json"), json) }

// Binary returns the path of a router built from this source.
func (h *Host) Binary() string { return binary }

// Router runs the router, and returns its standard output.
func (h *Host) Router(args ...string) string {
	h.t.Helper()
	return h.run("", h.Binary(), args...)
}

// Claude runs one headless turn, and returns its standard output.
func (h *Host) Claude(prompt string, flags ...string) string {
	h.t.Helper()
	return h.run(prompt, h.claude, slices.Concat([]string{"-p"}, h.Flags, flags, allowedTools)...)
}

// Manage makes the machine one with managed settings, as those of Team and
// Enterprise accounts are.
func (h *Host) Manage(settings string) { h.Flags = append(h.Flags, "--managed-settings", settings) }

var allowedTools = []string{"--allowedTools", "Agent", "Skill", "Bash", "Edit", "Write", "Workflow"}

func (h *Host) run(stdin, program string, args ...string) string {
	h.t.Helper()
	ctx, cancel := context.WithTimeout(context.Background(), timeout)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir, cmd.Env, cmd.Stdin, cmd.Stderr = h.Project, h.Env, strings.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		h.t.Fatalf("%s %q: %v\n%s%s", filepath.Base(program), args, err, out, &stderr)
	}
	return string(out)
}

// Want fails the test unless the requests for the prompt with cue in it went on
// exactly these routes, written as MODEL@EFFORT; see [Host.Named].
func (h *Host) Want(cue string, routes ...string) {
	h.t.Helper()
	var sent []string
	for _, req := range h.API.Requests(cue) {
		sent = append(sent, h.Named(req.Route))
	}
	if got, want := strings.Join(sent, " "), strings.Join(routes, " "); got != want {
		h.t.Errorf("%q was sent on [%s], want [%s]", cue, got, want)
	}
}

// Eventually waits until done reports true. On giving up it prints state.
func (h *Host) Eventually(done func() bool, state func() string) {
	h.t.Helper()
	for deadline := time.Now().Add(timeout); !done(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			h.t.Fatalf("gave up waiting: %s", state())
		}
	}
}
