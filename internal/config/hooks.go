package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/router/hooks"
	"example.com/router/trajectories/redact"
)

// maxHookTimeout is the longest that a command hook may run, in milliseconds.
const maxHookTimeout = 600_000

// Hooks is the user's say over hooks.
type Hooks struct {
	Disabled []string      `json:"disabled"` // by name, built-in or the user's own
	Commands []CommandHook `json:"commands"`
}

// A CommandHook is a shell command that runs on an event.
type CommandHook struct {
	Name      string         `json:"name"`
	Event     hooks.Event    `json:"event"`
	Command   string         `json:"command"`
	Priority  hooks.Priority `json:"priority,omitempty"`
	TimeoutMs int            `json:"timeoutMs,omitempty"`
	Tools     []string       `json:"tools,omitempty"` // for PreToolUse and PostToolUse; all if empty
}

func (c *Config) hooks() value {
	disabled := list(&c.Hooks.Disabled, func(name *string) value { return text(name, parseHookName) })
	commands := list(&c.Hooks.Commands, c.commandHook).shownAs(func() any {
		shown := append([]CommandHook{}, c.Hooks.Commands...)
		for i := range shown {
			shown[i].Command = redact.String(shown[i].Command)
		}
		return shown
	})
	return section(
		key{"disabled", "Hooks by name.", disabled},
		key{"commands", "Shell commands that run on events.", commands},
	)
}

func (c *Config) commandHook(h *CommandHook) value {
	parsePriority := func(v any) (hooks.Priority, error) { return hooks.ParsePriority(fmt.Sprint(v)) }
	priority := parsed(&h.Priority, parsePriority, func() schema { return schema{"type": []string{"string", "integer"}} })
	tools := parsed(&h.Tools, asItIs, func() schema { return schema{"type": "array", "items": schema{"type": "string"}} })
	return record(
		key{"name", "What you call it.", text(&h.Name, parseHookName)},
		key{"event", "When it runs.", choice(&h.Event, hooks.ParseEvent, hooks.Events()...)},
		key{"command", "What the shell runs.", text(&h.Command, asItIs)},
		key{"priority", "critical, high, normal, low, background, or a number.", priority},
		key{"timeoutMs", "How long it may run.", number(&h.TimeoutMs, 1, maxHookTimeout)},
		key{"tools", "For PreToolUse and PostToolUse; all if left out.", tools},
	).then(func() error {
		twin := func(other CommandHook) bool { return other.Name == h.Name && other.Event == h.Event }
		switch {
		case h.Name == "" || h.Event == "" || strings.TrimSpace(h.Command) == "":
			return errors.New("a hook needs a name, an event and a command")
		case len(h.Tools) > 0 && h.Event != hooks.PreToolUse && h.Event != hooks.PostToolUse:
			return errors.New("tools is only for PreToolUse and PostToolUse")
		case slices.ContainsFunc(c.Hooks.Commands, twin):
			return fmt.Errorf("%s has a hook called %s already", h.Event, h.Name)
		}
		return nil
	})
}

func parseHookName(s string) (string, error) {
	const maxLength = 64
	name := strings.ToLower(strings.TrimSpace(s))
	if !isWord(name, "-_.") || len(name) > maxLength || name[0] == '-' {
		return "", fmt.Errorf("a hook's name is up to %d letters, digits, dashes, dots and underscores", maxLength)
	}
	return name, nil
}
