package ops

import (
	"context"
	"slices"
	"strings"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/config"
	"example.com/router/internal/hookrun"
	"example.com/router/internal/shellhook"
)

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
				return hooks.Output{}, shellhook.Detach(in, "hooks", hookrun.DetachedCommand, c.Name)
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
