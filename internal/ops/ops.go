// Package ops holds claude-flow's operations and the swarm's. Each is a method
// that takes a request and returns a result, and both the command line and the MCP
// server call it.
//
// An operation that stands for an event, such as [Operations.PreEdit], also runs
// the user's hooks on that event. Its own work has the name of a built-in hook, so
// that the user can list it and disable it.
package ops

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/agents"
	"example.com/router/internal/audit"
	"example.com/router/internal/engine"
	"example.com/router/internal/hookrun"
	"example.com/router/internal/privacy"
)

// AgentFiles is the files in which the host defines custom agents.
type AgentFiles interface {
	// Own returns the project's agents and the user's.
	Own() []agents.Agent
	// Folder returns the folder for the project's own agents. It need not exist.
	Folder() string
	// Text returns the file that defines an agent with a system prompt.
	Text(agent agents.Agent, prompt string) string
}

// Operations serves one command or one MCP call, in the working folder of its
// engine. It must be closed.
type Operations struct {
	engine      *engine.Engine
	agentFiles  AgentFiles
	hostSession string
	gate        *privacy.Gate
	trail       hookrun.Trail
	hooks       *hookrun.Runner
}

// New returns the operations for an engine. hostSession is the id of the session
// that started this process, or empty outside any.
func New(e *engine.Engine, agentFiles AgentFiles, hostSession string) *Operations {
	// A config that cannot be read is reported by each operation that needs one.
	// The guard needs none, and goes on with the defaults.
	settings, _ := e.Config()
	gate := e.Gate()
	trail := hookrun.Gated(audit.In(e.Home), gate, e.Dir)
	return &Operations{
		engine:      e,
		agentFiles:  agentFiles,
		hostSession: hostSession,
		gate:        gate,
		trail:       trail,
		hooks:       hookrun.New(settings.Hooks, trail, e.Getenv, e.Log),
	}
}

// Close adds the hooks that ran to the audit trail.
func (o *Operations) Close() error { return o.hooks.Close() }

// RunsCommands reports whether an operation may start one of the user's commands.
func (o *Operations) RunsCommands() bool { return o.hooks.HasCommands() }

// RunDetached runs one of the user's background hooks to its end.
func (o *Operations) RunDetached(ctx context.Context, name string, in hooks.Input) error {
	return o.hooks.RunDetached(ctx, name, in)
}

// Notes is what an operation has to say besides its result.
type Notes struct {
	Context  []string `json:"hookContext,omitempty"` // from the user's own hooks
	Warnings []string `json:"warnings"`
}

// Said returns the notes of the result that they are embedded in.
func (n Notes) Said() Notes { return n }

func (n *Notes) warn(format string, args ...any) {
	n.Warnings = append(n.Warnings, fmt.Sprintf(format, args...))
}

// notesOf gathers what the user's hooks said, and names those that failed.
func notesOf(report hooks.Report) Notes {
	notes := Notes{Context: report.Context, Warnings: []string{}}
	for _, result := range report.Results {
		if result.Status == hooks.Failed {
			notes.warn("the hook %s failed: %v", result.Hook, result.Err)
		}
	}
	return notes
}

// before runs the user's hooks on an event that precedes some work, and then the
// work of the built-in hook, unless one of them aborts.
func (o *Operations) before(
	ctx context.Context, builtin string, in hooks.Input, work func(context.Context) error,
) (Notes, error) {
	if _, err := o.engine.Config(); err != nil {
		return Notes{}, err
	}
	in.Dir = o.engine.Dir
	report := o.hooks.Fire(ctx, in)
	notes := notesOf(report)
	if report.Aborted {
		return notes, fmt.Errorf("a hook refused: %s", report.Message)
	}
	err := o.runBuiltin(ctx, builtin, in, work)
	return o.explainSkip(notes, builtin, err)
}

// after does the work of a built-in hook, and then runs the user's hooks, which so
// see what it has recorded.
func (o *Operations) after(
	ctx context.Context, builtin string, in hooks.Input, work func(context.Context) error,
) (Notes, error) {
	if _, err := o.engine.Config(); err != nil {
		return Notes{}, err
	}
	in.Dir = o.engine.Dir
	err := o.runBuiltin(ctx, builtin, in, work)
	report := o.hooks.Fire(ctx, in)
	notes := notesOf(report)
	if report.Aborted {
		notes.warn("%s", report.Message)
	}
	return o.explainSkip(notes, builtin, err)
}

// workTimeout outlasts the store's own wait for the write lock.
const workTimeout = 15 * time.Second

func (o *Operations) runBuiltin(
	ctx context.Context, name string, in hooks.Input, work func(context.Context) error,
) error {
	ctx, cancel := context.WithTimeout(ctx, workTimeout)
	defer cancel()
	return o.hooks.Builtin(ctx, name, in, work)
}

// explainSkip adds a warning if a built-in hook left its work undone because the
// user turned it, or the router, off. That is no failure: their scripts go on.
func (o *Operations) explainSkip(notes Notes, builtin string, err error) (Notes, error) {
	switch {
	case o.hooks.Disabled(builtin):
		notes.warn("the hook %s is disabled", builtin)
	case errors.Is(err, privacy.ErrOff):
		notes.warn("%v", err)
		return notes, nil
	}
	return notes, err
}
