package ops

import (
	"context"
	"errors"
	"slices"
	"sync"

	"example.com/router/hooks"
	"example.com/router/internal/audit"
	"example.com/router/internal/config"
	"example.com/router/internal/engine"
)

// inSessions lists the built-in hooks that run on a session's events.
func inSessions(a *engine.Engine) []hooks.Hook {
	return slices.Concat(
		sessionGuard(a),
		swarmHooks(a),
		sessionHooks(a),
	)
}

// Handlers is the hooks of one door, for one event or one command.
type Handlers struct {
	Engine *engine.Engine

	config   config.Config // the defaults, if the file is broken
	registry *hooks.Registry
	faults   []error // in registering hooks

	commands sync.RWMutex // each of the user's commands holds it for reading while it runs

	mu   sync.Mutex
	runs []audit.Entry // not yet in the trail
}

// ForSession returns the hooks that run in a Claude Code session.
func ForSession(a *engine.Engine) *Handlers { return newHandlers(a, inSessions(a)) }

func newHandlers(a *engine.Engine, builtin []hooks.Hook) *Handlers {
	h := &Handlers{Engine: a, registry: hooks.New(hooks.Options{NoStats: true})}
	h.config, _ = a.Config() // whatever needs the config reports the error
	for _, hook := range slices.Concat(builtin, h.userHooks()) {
		hook.Disabled = h.disabled(hook.Name)
		if _, err := h.registry.Register(hook); err != nil {
			h.faults = append(h.faults, err)
		}
	}
	h.registry.Subscribe(func(res hooks.Result) {
		// A detached hook has only been started, and records for itself how it ends.
		if res.Status != hooks.Succeeded || !h.detaches(res.Hook, res.Event) {
			h.keep(res)
		}
	})
	return h
}

func (h *Handlers) disabled(name string) bool { return slices.Contains(h.config.Hooks.Disabled, name) }

// keep holds a result for the audit trail.
func (h *Handlers) keep(res hooks.Result) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.runs = append(h.runs, audit.Run(res))
}

// Fire runs the hooks of an event. One that fails does not stop the others.
func (h *Handlers) Fire(ctx context.Context, in hooks.Input) hooks.Report {
	if in.Dir == "" {
		in.Dir = h.Engine.Dir
	}
	return h.registry.Execute(ctx, in, hooks.ContinueOnError(), hooks.Only(func(name string) bool { return h.wants(name, in) }))
}

// Close adds the runs to the audit trail, unless the folder is excluded. It also
// reports any hook that could not be registered.
func (h *Handlers) Close() error {
	h.registry.Wait()
	h.commands.Lock() // a command that ran out of time is being killed
	defer h.commands.Unlock()

	h.mu.Lock()
	defer h.mu.Unlock()
	runs := h.runs
	if h.runs = nil; len(runs) == 0 || h.Engine.Excluded() {
		return errors.Join(h.faults...)
	}
	return errors.Join(append(h.faults, h.trail().Append(runs...))...)
}

func (h *Handlers) trail() audit.Trail { return audit.In(h.Engine.Home) }

// resultOf returns what the built-in hook of that name added to an event's data.
func resultOf[T any](report hooks.Report, name string) (result T, ok bool) {
	if i := slices.IndexFunc(report.Results, func(res hooks.Result) bool { return res.Hook == name }); i >= 0 {
		result, ok = report.Outputs[i].Data[name].(T)
	}
	return result, ok
}
