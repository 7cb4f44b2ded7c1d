package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/router/internal/testenv"
)

// A Terminal is an interactive session, in a tmux server of its own.
type Terminal struct {
	host         *Host
	tmux, socket string
}

// Terminal starts Claude Code and waits for its prompt. It ends with the test.
func (h *Host) Terminal(flags ...string) *Terminal {
	h.t.Helper()
	dir, err := os.MkdirTemp("", "tmux") // a test's own folder is too long a path for a socket
	if err != nil {
		h.t.Fatal(err)
	}
	h.t.Cleanup(func() { os.RemoveAll(dir) })
	term := &Terminal{h, testenv.Need(h.t, "tmux"), filepath.Join(dir, "socket")}
	start := []string{
		"set-option", "-g", "remain-on-exit", "on", ";",
		"new-session", "-d", "-x", "200", "-y", "200", h.claude,
	}
	term.run(slices.Concat(start, h.Flags, flags, allowedTools)...)
	h.t.Cleanup(term.stop)
	term.Await("❯")
	return term
}

// stop lets Claude Code end by itself, so that nothing writes to the test's
// folders while they are removed.
func (t *Terminal) stop() {
	defer t.run("kill-server")
	t.run("run-shell", "kill #{pane_pid} || true")
	t.host.Eventually(func() bool { return t.run("display-message", "-p", "#{pane_dead}") == "1\n" }, t.Screen)
}

func (t *Terminal) run(args ...string) string {
	t.host.t.Helper()
	return t.host.run("", t.tmux, append([]string{"-u", "-f", os.DevNull, "-S", t.socket}, args...)...)
}

// Screen returns the text that is shown.
func (t *Terminal) Screen() string {
	var shown strings.Builder
	for line := range strings.Lines(t.run("capture-pane", "-p", "-J")) {
		if strings.TrimSpace(line) != "" {
			shown.WriteString(line)
		}
	}
	return shown.String()
}

// Await waits until text is shown.
func (t *Terminal) Await(text string) {
	t.host.t.Helper()
	t.awaitCount(text, 1)
}

func (t *Terminal) awaitCount(text string, n int) {
	t.host.t.Helper()
	t.host.Eventually(
		func() bool { return strings.Count(t.Screen(), text) >= n },
		func() string {
			return fmt.Sprintf("%q is not shown %d times:\n%s", text, n, t.Screen())
		},
	)
}

// Type enters a line.
func (t *Terminal) Type(line string) {
	t.host.t.Helper()
	// The space closes the menu that would complete a command's name.
	t.run("send-keys", "-l", line+" ")
	t.Await("❯\u00a0" + line)
	t.run("send-keys", "Enter")
}

// Say enters a line, and waits until answer is shown once more than it was.
func (t *Terminal) Say(line, answer string) {
	t.host.t.Helper()
	shown := strings.Count(t.Screen()+line, answer)
	t.Type(line)
	t.awaitCount(answer, shown+1)
}

// Ask enters a prompt, and waits for the end of its turn.
func (t *Terminal) Ask(prompt string) {
	t.host.t.Helper()
	t.Say(prompt, "s · done ") // as in "Worked for 2s · done 9:57 AM"
}
