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
	"example.com/router/reasoningbank"
)

// A builtin is the hook that does an operation's work: it takes the event's
// payload, a Req, and adds a Res to the event's data under its own name.
type builtin[Req, Res any] struct {
	name, category, description string

	event hooks.Event
	work  func(context.Context, *engine.Engine, Req) (Res, error)
}

// inOperations lists the built-in hooks that run for "router hooks" and MCP.
func inOperations(a *engine.Engine) []hooks.Hook {
	return []hooks.Hook{
		guardHook(a, config.GuardDeny),
		commandHistory.hook(a),
		recordCommand.hook(a),
		editContext.hook(a),
		recordEdit.hook(a),
		openTask.hook(a),
		recordTask.hook(a),
		restoreSession.hook(a),
		closeSession.hook(a),
	}
}

// workTimeout outlasts the store's own wait for the write lock.
const workTimeout = 15 * time.Second

func (b builtin[Req, Res]) hook(a *engine.Engine) hooks.Hook {
	// The user's hooks come first before an operation, so that they can stop it,
	// and last after one, so that they see what was recorded.
	priority := hooks.High
	if isBefore(b.event) {
		priority = hooks.Low
	}
	return hooks.Hook{
		Name: b.name, Category: b.category, Description: b.description, Event: b.event, Priority: priority, Timeout: workTimeout,
		Handler: func(ctx context.Context, in hooks.Input) (hooks.Output, error) {
			here := a // which may already know its project
			if in.Dir != a.Dir {
				here = a.In(in.Dir)
			}
			res, err := b.work(ctx, here, in.Payload.(Req))
			return hooks.Output{Data: map[string]any{b.name: res}}, err
		},
	}
}

func isBefore(e hooks.Event) bool {
	return strings.HasPrefix(string(e), "Pre") || e == hooks.SessionStart
}

// resultOf returns what the built-in hook of that name added to an event's data,
// whatever a later hook has put in its place.
func resultOf[T any](report hooks.Report, name string) (result T, ok bool) {
	if i := slices.IndexFunc(report.Results, func(res hooks.Result) bool { return res.Hook == name }); i >= 0 {
		result, ok = report.Outputs[i].Data[name].(T)
	}
	return result, ok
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

// notesOf gathers what the hooks said, and names those that failed.
func notesOf(report hooks.Report) Notes {
	notes := Notes{Context: report.Context, Warnings: []string{}}
	for _, res := range report.Results {
		if res.Status == hooks.Failed {
			notes.warn("the hook %s failed: %v", res.Hook, res.Err)
		}
	}
	return notes
}

// fire runs the event's hooks and returns what this one made of the request: the
// zero Res, with a warning, if it is disabled. It is an error if this hook fails,
// or if another stops an operation that has yet to happen.
func (b builtin[Req, Res]) fire(ctx context.Context, h *Handlers, in hooks.Input, req Req) (res Res, notes Notes, err error) {
	if _, err := h.Engine.Config(); err != nil {
		return res, notes, err
	}
	in.Event, in.Payload = b.event, req
	report := h.Fire(ctx, in)
	for _, run := range report.Results {
		if run.Hook == b.name && run.Err != nil {
			return res, notes, run.Err
		}
	}
	res, _ = resultOf[Res](report, b.name)
	switch notes = notesOf(report); {
	case report.Aborted && isBefore(b.event):
		return res, notes, fmt.Errorf("a hook refused: %s", report.Message)
	case report.Aborted:
		notes.warn("%s", report.Message)
	case h.disabled(b.name):
		notes.warn("the hook %s is disabled", b.name)
	}
	return res, notes, nil
}

// bankToWrite returns the bank, unless nothing may be recorded in this folder.
func bankToWrite(ctx context.Context, a *engine.Engine) (*reasoningbank.Bank, error) {
	if a.Excluded() {
		return nil, engine.ErrExcluded
	}
	return a.Bank(ctx)
}

// ErrInvalid is matched by the error of a request that is wrong in itself.
const ErrInvalid = invalidError("invalid request")

type invalidError string

func (e invalidError) Error() string      { return string(e) }
func (invalidError) Is(target error) bool { return target == ErrInvalid }

func invalidf(format string, args ...any) error { return invalidError(fmt.Sprintf(format, args...)) }

// choose returns the choice that value names in any letter case, or the first if
// value is empty.
func choose(what, value string, choices ...string) (string, error) {
	name := strings.ToLower(strings.TrimSpace(value))
	switch {
	case name == "":
		return choices[0], nil
	case !slices.Contains(choices, name):
		return "", invalidf("unknown %s %q: choose among %s", what, value, strings.Join(choices, ", "))
	}
	return name, nil
}

// need refuses a text that is missing, or longer than limit bytes.
func need(what, text string, limit int) error {
	switch {
	case strings.TrimSpace(text) == "":
		return invalidf("no %s was given", what)
	case len(text) > limit:
		return invalidf("the %s is over the limit of %d bytes", what, limit)
	}
	return nil
}

// Limits on requests, in bytes.
const (
	maxLabel = 256
	maxPath  = 4096
	maxText  = 1 << 20
)
