package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/config"
	"example.com/router/internal/engine"
	"example.com/router/internal/shellhook"
)

const categoryUser = "user"

// DetachedCommand is the word after "router hooks" that leads to [RunDetached].
const DetachedCommand = "run-detached"

// userHooks returns the commands in the user's config as hooks.
func (h *Handlers) userHooks() []hooks.Hook {
	if h.Engine.Getenv(shellhook.EnvName) != "" {
		return nil
	}
	var all []hooks.Hook
	for _, c := range h.config.Hooks.Commands {
		hook := h.commandHook(c)
		if c.Priority == hooks.Background {
			// Whoever started this process waits for it to end, so only another
			// process can keep the command from delaying the answer.
			hook.Handler = func(_ context.Context, in hooks.Input) (hooks.Output, error) {
				return hooks.Output{}, shellhook.Detach(in, "hooks", DetachedCommand, c.Name)
			}
		}
		all = append(all, hook)
	}
	return all
}

func (h *Handlers) commandHook(c config.CommandHook) hooks.Hook {
	return hooks.Hook{
		Name: c.Name, Description: "Your own command", Category: categoryUser, Event: c.Event, Priority: c.Priority,
		Timeout: time.Duration(c.TimeoutMs) * time.Millisecond,
		Handler: func(ctx context.Context, in hooks.Input) (hooks.Output, error) {
			h.commands.RLock()
			defer h.commands.RUnlock()
			return shellhook.Run(ctx, c.Name, c.Command, in)
		},
	}
}

// command returns the user's hook with a name and an event, if there is one.
func (h *Handlers) command(name string, event hooks.Event) (config.CommandHook, bool) {
	for _, c := range h.config.Hooks.Commands {
		if c.Name == name && c.Event == event {
			return c, true
		}
	}
	return config.CommandHook{}, false
}

func (h *Handlers) detaches(name string, event hooks.Event) bool {
	c, _ := h.command(name, event)
	return c.Priority == hooks.Background
}

// wants reports whether a hook takes the tool of an event.
func (h *Handlers) wants(name string, in hooks.Input) bool {
	c, _ := h.command(name, in.Event)
	return len(c.Tools) == 0 || slices.ContainsFunc(c.Tools, func(tool string) bool {
		return tool == AnyTool || strings.EqualFold(tool, in.Tool)
	})
}

// RunDetached runs one of the user's background hooks to its end, or to its time
// limit, and records how it went.
func RunDetached(ctx context.Context, a *engine.Engine, name string, in hooks.Input) error {
	h := &Handlers{Engine: a.In(in.Dir), registry: hooks.New(hooks.Options{})}
	h.config, _ = a.Config()
	c, ok := h.command(name, in.Event)
	if !ok {
		return fmt.Errorf("%s has no hook called %q", in.Event, name)
	}
	if _, err := h.registry.Register(h.commandHook(c)); err != nil {
		return err
	}
	h.registry.Subscribe(h.keep)
	h.Fire(ctx, in)
	return h.Close()
}
