// Package hooks runs handlers on the events of a coding session.
//
// A [Registry] holds each event's hooks in order of priority, and
// [Registry.Execute] runs them. A [Handler] succeeds, fails, or aborts the
// operation with [Abort]. Whatever it does, panicking and hanging included, the
// caller gets a [Report] within the time limit.
//
// The package knows nothing of routing, and keeps nothing on disk: to persist
// results, use [Registry.Subscribe].
package hooks

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"
)

// An Event is a moment at which hooks run.
type Event string

// The events.
const (
	PreToolUse   Event = "PreToolUse"
	PostToolUse  Event = "PostToolUse"
	PreEdit      Event = "PreEdit"
	PostEdit     Event = "PostEdit"
	PreCommand   Event = "PreCommand"
	PostCommand  Event = "PostCommand"
	PreTask      Event = "PreTask"
	PostTask     Event = "PostTask"
	SessionStart Event = "SessionStart"
	SessionEnd   Event = "SessionEnd"
)

var events = []Event{
	PreToolUse, PostToolUse, PreEdit, PostEdit, PreCommand, PostCommand,
	PreTask, PostTask, SessionStart, SessionEnd,
}

// Events returns every event.
func Events() []Event { return slices.Clone(events) }

// IsBefore reports whether the event comes before an operation, which an abort can
// then still stop.
func (e Event) IsBefore() bool { return strings.HasPrefix(string(e), "Pre") || e == SessionStart }

// ParseEvent reads an event's name in any letter case, with or without dashes:
// "PreEdit" and "pre-edit" are the same.
func ParseEvent(s string) (Event, error) {
	name := strings.ReplaceAll(strings.TrimSpace(s), "-", "")
	for _, e := range events {
		if strings.EqualFold(name, string(e)) {
			return e, nil
		}
	}
	return "", fmt.Errorf("unknown event %q: choose one of %v", s, events)
}

// A Priority orders the hooks of one event: the highest runs first, and equals
// run in the order in which they were registered. Any positive value will do.
type Priority int

// The named priorities. A hook at Background starts once the others have given
// their answer, so it can neither delay that answer nor add to it.
const (
	Critical   Priority = 1000
	High       Priority = 100
	Normal     Priority = 50
	Low        Priority = 10
	Background Priority = 1
)

var priorities = []struct {
	name  string
	value Priority
}{
	{"critical", Critical},
	{"high", High},
	{"normal", Normal},
	{"low", Low},
	{"background", Background},
}

// ParsePriority reads a priority's name in any letter case, or a positive number.
func ParsePriority(s string) (Priority, error) {
	for _, p := range priorities {
		if strings.EqualFold(s, p.name) {
			return p.value, nil
		}
	}
	if n, err := strconv.Atoi(s); err == nil && n > 0 {
		return Priority(n), nil
	}
	const choices = "critical, high, normal, low, background or a positive number"
	return 0, fmt.Errorf("unknown priority %q: choose %s", s, choices)
}

// String returns the priority's name, or its number if it has none.
func (p Priority) String() string {
	for _, named := range priorities {
		if named.value == p {
			return named.name
		}
	}
	return strconv.Itoa(int(p))
}

// A Hook is a handler and the terms on which it runs.
type Hook struct {
	// Name is what people call the hook. Hooks on different events may share a
	// name, and are then enabled and disabled together.
	Name        string
	Description string
	Category    string // a heading for lists, such as "routing"
	Event       Event
	Priority    Priority      // Normal if zero
	Timeout     time.Duration // the registry's default if zero
	Disabled    bool
	Handler     Handler
}

// A Handler does a hook's work. It returns an error to fail, or the error made
// by [Abort] to stop the operation. It should return when ctx ends; one that does
// not is left behind, and what it returns later is dropped.
type Handler func(ctx context.Context, in Input) (Output, error)

// An Input describes an event. Fields that do not apply to it are empty.
type Input struct {
	Event   Event  `json:"event"`
	Session string `json:"sessionId,omitempty"`
	Dir     string `json:"cwd,omitempty"`
	Agent   string `json:"agent,omitempty"`   // the sub-agent's type, such as "reviewer"
	AgentID string `json:"agentId,omitempty"` // which sub-agent of that type, once it has started

	Tool    string `json:"tool,omitempty"`
	File    string `json:"filePath,omitempty"`
	Command string `json:"command,omitempty"`
	Task    string `json:"task,omitempty"`

	// How the operation went, on an event that follows it.
	Failed     bool   `json:"failed,omitempty"`
	DurationMs int64  `json:"durationMs,omitempty"`
	ExitCode   *int   `json:"exitCode,omitempty"` // of a command
	Output     string `json:"output,omitempty"`   // what it printed or answered

	// Data is the caller's own, together with what earlier hooks have added.
	// Handlers must not change it.
	Data map[string]any `json:"data,omitempty"`
}

// An Output is what a handler adds to the answer. The zero value adds nothing.
type Output struct {
	Context string         `json:"context,omitempty"` // text for the model or the user
	Data    map[string]any `json:"data,omitempty"`    // for later hooks and the caller
}

// Abort returns the error with which a handler stops the operation. It may be
// wrapped. The handler's Output still counts.
func Abort(message string) error { return abortError(message) }

type abortError string

func (e abortError) Error() string { return string(e) }
