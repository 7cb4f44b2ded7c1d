package hookrun

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/config"
	"example.com/router/internal/shellhook"
)

// AnyTool stands for every tool in a list of tools.
const AnyTool = "*"

// DetachedCommand is the word after "router hooks" that leads to
// [Runner.RunDetached].
const DetachedCommand = "run-detached"

func (r *Runner) register(command config.CommandHook) {
	hook := r.hookFor(command)
	if command.Priority == hooks.Background {
		// Whoever started this process waits for it to end, so only another process
		// can keep the command from delaying the answer.
		hook.Handler = func(_ context.Context, in hooks.Input) (hooks.Output, error) {
			return hooks.Output{}, shellhook.Detach(in, "hooks", DetachedCommand, command.Name)
		}
	}
	if _, err := r.registry.Register(hook); err != nil {
		r.refused = errors.Join(r.refused, err)
		return
	}
	r.commands = append(r.commands, command)
}

// hookFor returns a hook that runs the command in this process.
func (r *Runner) hookFor(command config.CommandHook) hooks.Hook {
	return hooks.Hook{
		Name:     command.Name,
		Event:    command.Event,
		Priority: command.Priority,
		Timeout:  time.Duration(command.TimeoutMs) * time.Millisecond,
		Handler: func(ctx context.Context, in hooks.Input) (hooks.Output, error) {
			r.running.RLock()
			defer r.running.RUnlock()
			return shellhook.Run(ctx, command.Name, command.Command, in)
		},
	}
}

// command returns the user's hook with a name and an event, if there is one.
func (r *Runner) command(name string, event hooks.Event) (config.CommandHook, bool) {
	for _, command := range r.commands {
		if command.Name == name && command.Event == event {
			return command, true
		}
	}
	return config.CommandHook{}, false
}

// noteUnlessDetached leaves out a background hook that has only been started: its
// own process notes how it ends.
func (r *Runner) noteUnlessDetached(result hooks.Result) {
	command, _ := r.command(result.Hook, result.Event)
	if command.Priority != hooks.Background || result.Status != hooks.Succeeded {
		r.note(result)
	}
}

// Fire runs the user's hooks for in.Event, in the folder in.Dir. One that fails
// does not stop the others. The report holds their context, their failures and an
// abort, but no data: what a hook prints as data is for later hooks alone.
func (r *Runner) Fire(ctx context.Context, in hooks.Input) hooks.Report {
	return r.FireEach(ctx, in, in.Event)
}

// FireEach is [Runner.Fire] for a moment that is several events, such as a tool
// call that is also an edit. An abort before an operation skips the later events.
// Aborts after one are all kept, each on a line of the message.
func (r *Runner) FireEach(ctx context.Context, in hooks.Input, events ...hooks.Event) hooks.Report {
	var all hooks.Report
	for _, event := range events {
		if !r.Watches(event) {
			continue
		}
		in.Event = event
		takesTool := hooks.Only(func(name string) bool { return r.takesTool(name, event, in.Tool) })
		report := r.registry.Execute(ctx, in, hooks.ContinueOnError(), takesTool)
		in.Data = report.Data

		all.Results = append(all.Results, report.Results...)
		all.Context = append(all.Context, report.Context...)
		if !report.Aborted {
			continue
		}
		all.Aborted = true
		all.Message = strings.TrimSpace(all.Message + "\n" + report.Message)
		if event.IsBefore() {
			break
		}
	}
	return all
}

func (r *Runner) takesTool(name string, event hooks.Event, tool string) bool {
	command, _ := r.command(name, event)
	return len(command.Tools) == 0 || slices.ContainsFunc(command.Tools, func(wanted string) bool {
		return wanted == AnyTool || strings.EqualFold(wanted, tool)
	})
}

// HasCommands reports whether any of the user's own hooks is enabled.
func (r *Runner) HasCommands() bool { return len(r.commands) > 0 }

// Watches reports whether one of the user's hooks runs on the event.
func (r *Runner) Watches(event hooks.Event) bool { return r.registry.Listens(event) }

// WatchedTools returns the tools that the user's hooks on [hooks.PreToolUse] or
// [hooks.PostToolUse] ask for. It holds [AnyTool] if one of them names none.
func (r *Runner) WatchedTools(event hooks.Event) []string {
	var tools []string
	for _, command := range r.commands {
		switch {
		case command.Event != event:
		case len(command.Tools) == 0:
			tools = append(tools, AnyTool)
		default:
			tools = append(tools, command.Tools...)
		}
	}
	return tools
}

// RunDetached runs one of the user's background hooks to its end, or to its time
// limit, and notes how it went. It is called in the process that [Runner.Fire]
// started for that hook.
func (r *Runner) RunDetached(ctx context.Context, name string, in hooks.Input) error {
	command, found := r.command(name, in.Event)
	if !found {
		return fmt.Errorf("%s has no hook called %q", in.Event, name)
	}
	alone := hooks.New(hooks.Options{NoStats: true})
	if _, err := alone.Register(r.hookFor(command)); err != nil {
		return err
	}
	alone.Subscribe(r.note)
	alone.Execute(ctx, in)
	alone.Wait()
	return nil
}
