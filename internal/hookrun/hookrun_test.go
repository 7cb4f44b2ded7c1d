//go:build unix

package hookrun_test

import (
	"context"
	"errors"
	"log/slog"
	"strings"
	"testing"

	"example.com/router/hooks"
	"example.com/router/internal/audit"
	"example.com/router/internal/config"
	"example.com/router/internal/hookrun"
	"example.com/router/internal/testenv"
)

func newRunner(t *testing.T, settings config.Hooks) (*hookrun.Runner, audit.Trail) {
	t.Helper()
	trail := audit.In(t.TempDir())
	noVariables := func(string) string { return "" }
	return hookrun.New(settings, trail, noVariables, slog.New(slog.DiscardHandler)), trail
}

// runsIn closes the runner, and returns "name status" for each entry of its trail.
func runsIn(t *testing.T, runner *hookrun.Runner, trail audit.Trail) []string {
	t.Helper()
	if err := runner.Close(); err != nil {
		t.Fatal(err)
	}
	entries, _, err := trail.Read()
	if err != nil {
		t.Fatal(err)
	}
	var runs []string
	for _, entry := range entries {
		runs = append(runs, entry.Hook+" "+string(entry.Status))
	}
	return runs
}

func TestBuiltinsAreNotedOrSkipped(t *testing.T) {
	runner, trail := newRunner(t, config.Hooks{Disabled: []string{"off"}})
	run := func(name string, work func() error) error {
		in := hooks.Input{Event: hooks.PreTask}
		return runner.Builtin(t.Context(), name, in, func(context.Context) error { return work() })
	}
	broken := errors.New("broken")

	if err := run("off", func() error { return broken }); err != nil {
		t.Errorf("a disabled hook gave %v", err)
	}
	if err := run("fine", func() error { return nil }); err != nil {
		t.Errorf("a working hook gave %v", err)
	}
	if err := run("fails", func() error { return broken }); !errors.Is(err, broken) {
		t.Errorf("a failing hook gave %v, want %v", err, broken)
	}
	if err := run("aborts", func() error { return hooks.Abort("no") }); hooks.StatusOf(err) != hooks.Aborted {
		t.Errorf("an aborting hook gave %v", err)
	}
	if err := run("panics", func() error { panic("oh") }); err == nil || !strings.Contains(err.Error(), "oh") {
		t.Errorf("a panicking hook gave %v", err)
	}
	want := []string{"fine succeeded", "fails failed", "aborts aborted", "panics failed"}
	testenv.Equal(t, "the trail", runsIn(t, runner, trail), want)
}

func TestDataReachesLaterHooksAndNotTheCaller(t *testing.T) {
	runner, trail := newRunner(t, config.Hooks{Commands: []config.CommandHook{
		{Name: "first", Event: hooks.PreToolUse, Command: `echo '{"data": {"route": "max"}}'`},
		{Name: "second", Event: hooks.PreCommand, Command: `grep -o '"route":"max"'`},
	}})
	report := runner.FireEach(t.Context(), hooks.Input{Dir: t.TempDir()}, hooks.PreToolUse, hooks.PreCommand)

	testenv.Equal(t, "the context", report.Context, []string{`"route":"max"`})
	testenv.Equal(t, "the data", report.Data, nil)
	testenv.Equal(t, "the trail", runsIn(t, runner, trail), []string{"first succeeded", "second succeeded"})
}

func TestAnAbortSkipsLaterEventsOnlyBeforeAnOperation(t *testing.T) {
	abort := func(event hooks.Event) config.CommandHook {
		return config.CommandHook{Name: "stop", Event: event, Command: "echo $ROUTER_EVENT >&2; exit 2"}
	}
	runner, _ := newRunner(t, config.Hooks{Commands: []config.CommandHook{
		abort(hooks.PreToolUse), abort(hooks.PreEdit), abort(hooks.PostToolUse), abort(hooks.PostEdit),
	}})
	before := runner.FireEach(t.Context(), hooks.Input{}, hooks.PreToolUse, hooks.PreEdit)
	after := runner.FireEach(t.Context(), hooks.Input{}, hooks.PostToolUse, hooks.PostEdit)

	testenv.Equal(t, "the message before", before.Message, "PreToolUse")
	testenv.Equal(t, "the message after", after.Message, "PostToolUse\nPostEdit")
}

func TestAHookSeesOnlyItsTools(t *testing.T) {
	runner, _ := newRunner(t, config.Hooks{
		Disabled: []string{"off"},
		Commands: []config.CommandHook{
			{Name: "reads", Event: hooks.PostToolUse, Tools: []string{"Read"}, Command: "echo read"},
			{Name: "off", Event: hooks.PostToolUse, Command: "echo off"},
			{Name: "all", Event: hooks.PreToolUse, Command: "true"},
		},
	})
	testenv.Equal(t, "tools after", runner.WatchedTools(hooks.PostToolUse), []string{"Read"})
	testenv.Equal(t, "tools before", runner.WatchedTools(hooks.PreToolUse), []string{hookrun.AnyTool})
	for tool, want := range map[string][]string{"Read": {"read"}, "Grep": nil} {
		report := runner.Fire(t.Context(), hooks.Input{Event: hooks.PostToolUse, Tool: tool})
		testenv.Equal(t, tool, report.Context, want)
	}
}
