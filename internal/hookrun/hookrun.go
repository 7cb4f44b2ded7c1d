// Package hookrun runs the user's own hooks beside the router, and keeps the
// audit trail of those and of the built-in ones.
//
// A user's hook is a shell command. It may add context or abort an operation, and
// nothing else that it prints reaches the caller. A built-in hook is a part of the
// router that has a name, so that it can be listed and disabled. The caller runs
// it directly, through [Runner.Builtin].
package hookrun

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"runtime/debug"
	"slices"
	"sync"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/audit"
	"example.com/router/internal/config"
	"example.com/router/internal/shellhook"
)

// The names of the built-in hooks that run in sessions.
const (
	Route         = "route"
	Lessons       = "lessons"
	Learn         = "learn"
	Consolidate   = "consolidate"
	Guard         = "guard"
	SwarmIdentity = "swarm-identity"
	SwarmContext  = "swarm-context"
)

// A Runner runs the hooks of one event or one command. It is safe for concurrent
// use, and must be closed.
type Runner struct {
	disabled []string
	commands []config.CommandHook // those that are enabled
	registry *hooks.Registry
	trail    Trail
	log      *slog.Logger
	refused  error // why some commands could not be registered

	running sync.RWMutex // each command holds it for reading while it runs

	mu   sync.Mutex
	runs []audit.Entry // not yet in the trail
}

// New returns a runner for the user's settings. It touches no file. In a process
// that one of the user's hooks started, it runs none of them, so that a hook can
// call the router without setting itself off.
func New(settings config.Hooks, trail Trail, getenv func(string) string, log *slog.Logger) *Runner {
	r := &Runner{
		disabled: settings.Disabled,
		registry: hooks.New(hooks.Options{NoStats: true}),
		trail:    trail,
		log:      log,
	}
	if getenv(shellhook.EnvName) != "" {
		return r
	}
	for _, command := range settings.Commands {
		if !r.Disabled(command.Name) {
			r.register(command)
		}
	}
	r.registry.Subscribe(r.noteUnlessDetached)
	return r
}

// Disabled reports whether the user has disabled the hooks of that name.
func (r *Runner) Disabled(name string) bool { return slices.Contains(r.disabled, name) }

// Builtin does the work of a built-in hook on the caller's goroutine, unless that
// hook is disabled, and notes the run for the trail. Of the input it reads only
// the event and the session. It returns the work's own error, or one for a panic.
// An error made by [hooks.Abort] is noted as an abort.
func (r *Runner) Builtin(ctx context.Context, name string, in hooks.Input, work func(context.Context) error) error {
	if r.Disabled(name) {
		return nil
	}
	start := time.Now()
	err := r.survive(ctx, name, work)
	result := hooks.Result{
		Hook:     name,
		Event:    in.Event,
		Session:  in.Session,
		Status:   hooks.StatusOf(err),
		Err:      err,
		Start:    start,
		Duration: time.Since(start),
	}
	r.note(result)
	return err
}

// survive calls work, and turns a panic into an error.
func (r *Runner) survive(ctx context.Context, name string, work func(context.Context) error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("hook %s: panic: %v", name, value)
			r.log.ErrorContext(ctx, "panic", "hook", name, "stack", string(debug.Stack()))
		}
	}()
	return work(ctx)
}

// note holds a result until [Runner.Close]. The log gets no error, since what a
// hook printed may quote a prompt.
func (r *Runner) note(result hooks.Result) {
	r.log.Debug("hook", "name", result.Hook, "event", result.Event, "status", result.Status, "took", result.Duration)

	r.mu.Lock()
	defer r.mu.Unlock()
	r.runs = append(r.runs, audit.Run(result))
}

// Close waits until the commands that it started are gone, and adds all runs to
// the trail in one write. It also reports any hook that could not be registered.
func (r *Runner) Close() error {
	r.registry.Wait()
	r.running.Lock() // a command that ran out of time is still being killed
	defer r.running.Unlock()

	r.mu.Lock()
	runs := r.runs
	r.runs = nil
	r.mu.Unlock()

	if len(runs) == 0 {
		return r.refused
	}
	err := r.trail.Append(runs...)
	return errors.Join(r.refused, err)
}
