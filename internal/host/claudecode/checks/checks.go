// Package checks holds the checks of "router doctor" that concern Claude Code:
// its version, the router's place in it, and other tools that choose its model.
package checks

import (
	"context"
	"os/exec"
	"sync"
	"time"

	"example.com/router/internal/host"
	"example.com/router/internal/host/claudecode/install"
)

// ClaudeCode checks one user's installation.
type ClaudeCode struct {
	folder   install.Folder
	status   install.Status
	project  string
	userHome string
}

// New returns the checks for sessions in a project. executable is the program that
// those sessions should be running.
func New(folder install.Folder, executable, project, userHome string) ClaudeCode {
	return ClaudeCode{
		folder:   folder,
		status:   folder.Inspect(executable, project),
		project:  project,
		userHome: userHome,
	}
}

// Setup checks Claude Code's version, and that it runs the router. lastSession is
// when a session last reached the router, or zero.
func (c ClaudeCode) Setup(ctx context.Context, lastSession time.Time) []host.Finding {
	var version host.Finding
	var asking sync.WaitGroup
	asking.Go(func() { version = c.version(ctx) })
	plugin := c.plugin(ctx, lastSession)
	asking.Wait()
	return append([]host.Finding{version}, plugin...)
}

// askClaude asks the user's Claude Code something that needs no model.
func askClaude(ctx context.Context, args ...string) ([]byte, error) {
	const timeout = 30 * time.Second
	ctx, cancel := context.WithTimeout(ctx, timeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "claude", args...)
	cmd.WaitDelay = time.Second
	return cmd.Output()
}
