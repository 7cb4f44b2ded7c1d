package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/router/hooks"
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

func (c *Config) setHooks(e entry) error {
	e.fields([]field{
		{"disabled", list(appended(&c.Hooks.Disabled, parseHookName))},
		{"commands", list(c.addCommandHook)},
	})
	return nil
}

func (c *Config) addCommandHook(e entry) error {
	var h CommandHook
	err := e.whole([]field{
		{"name", parsed(&h.Name, parseHookName)},
		{"event", parsed(&h.Event, hooks.ParseEvent)},
		{"command", set(&h.Command)},
		{"priority", parsed(&h.Priority, func(v any) (hooks.Priority, error) { return hooks.ParsePriority(fmt.Sprint(v)) })},
		{"timeoutMs", between(&h.TimeoutMs, 1, maxHookTimeout)},
		{"tools", set(&h.Tools)},
	})
	switch {
	case err != nil:
		return err
	case h.Name == "" || h.Event == "" || strings.TrimSpace(h.Command) == "":
		return errors.New("a hook needs a name, an event and a command")
	case len(h.Tools) > 0 && h.Event != hooks.PreToolUse && h.Event != hooks.PostToolUse:
		return errors.New("tools is only for PreToolUse and PostToolUse")
	case slices.ContainsFunc(c.Hooks.Commands, func(other CommandHook) bool { return other.Name == h.Name && other.Event == h.Event }):
		return fmt.Errorf("%s has a hook called %s already", h.Event, h.Name)
	}
	c.Hooks.Commands = append(c.Hooks.Commands, h)
	return nil
}

func parseHookName(s string) (string, error) {
	const maxLength = 64
	name := strings.ToLower(strings.TrimSpace(s))
	if !isWord(name, "-_.") || len(name) > maxLength || name[0] == '-' {
		return "", fmt.Errorf("a hook's name is up to %d letters, digits, dashes, dots and underscores", maxLength)
	}
	return name, nil
}
