//go:build unix

package ops_test

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/router/hooks"
	"example.com/router/internal/engine"
	"example.com/router/internal/host/claudecode"
	"example.com/router/internal/host/claudecode/agentfile"
	"example.com/router/internal/ops"
	"example.com/router/internal/privacy"
	"example.com/router/internal/testenv"
	"example.com/router/reasoningbank"
	"example.com/router/store"
	"example.com/router/trajectories"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newEngine returns an engine in a scratch home, with a config file.
func newEngine(t *testing.T, config string) *engine.Engine {
	t.Helper()
	home := t.TempDir()
	env := map[string]string{"HOME": home, "CLAUDE_CONFIG_DIR": home, "USER": "coder"}
	e, err := claudecode.NewEngine(t.TempDir(), func(name string) string { return env[name] })
	must(t, err)
	must(t, os.WriteFile(e.ConfigPath(), []byte(config), 0o600))
	t.Cleanup(func() { must(t, e.Close()) })
	return e
}

func operationsOf(e *engine.Engine) *ops.Operations {
	return ops.New(e, agentfile.Place{Dir: e.Dir, Root: e.Dir, ClaudeDir: e.Host.Dir()}, "")
}

func wantEmptyHome(t *testing.T, e *engine.Engine) {
	t.Helper()
	left, err := filepath.Glob(filepath.Join(e.Home, "*"))
	must(t, err)
	testenv.Equal(t, "the router's folder", left, nil)
}

func TestAnExcludedFolderIsGuardedAndLeavesNoFile(t *testing.T) {
	e := newEngine(t, `{"exclude": ["/"]}`)
	operations := operationsOf(e)

	advice, err := operations.PreCommand(t.Context(), ops.CommandRequest{Command: "rm -fr ~"})
	must(t, err)
	testenv.Equal(t, "shouldProceed", advice.ShouldProceed, false)
	_, err = operations.PostEdit(t.Context(), ops.EditOutcome{FilePath: "a.go"})
	if !errors.Is(err, privacy.ErrExcluded) {
		t.Errorf("post-edit gave %v, want %v", err, privacy.ErrExcluded)
	}
	must(t, operations.Close())
	wantEmptyHome(t, e)
}

func TestWithTheRouterOffScriptsGoOnAndNothingIsStored(t *testing.T) {
	e := newEngine(t, `{"enabled": false}`)
	operations := operationsOf(e)

	result, err := operations.PostCommand(t.Context(), ops.CommandOutcome{Command: "make"})
	must(t, err)
	testenv.Equal(t, "recorded", result.Recorded, false)
	testenv.Equal(t, "warnings", result.Warnings, []string{privacy.ErrOff.Error()})
	must(t, operations.Close())
	wantEmptyHome(t, e)
}

func TestNothingThatNamesAnExcludedFolderIsStored(t *testing.T) {
	e := newEngine(t, `{"exclude": ["~/clients"]}`)
	secret := filepath.Join(e.UserHome, "clients", "marked.txt")
	must(t, os.MkdirAll(filepath.Dir(secret), 0o700))
	ctx := t.Context()
	o := operationsOf(e)
	refused := func(_ any, err error) bool { return err != nil && strings.Contains(err.Error(), "exclude") }

	for what, wasRefused := range map[string]bool{
		"a file":    refused(o.PostEdit(ctx, ops.EditOutcome{FilePath: secret})),
		"a command": refused(o.PostCommand(ctx, ops.CommandOutcome{Command: "cat " + secret})),
		"an output": refused(o.PostCommand(ctx, ops.CommandOutcome{Command: "make", Output: secret})),
		"a task":    refused(o.PreTask(ctx, ops.TaskRequest{Description: "read " + secret})),
		"a note":    refused(o.StoreMemory(ctx, ops.MemoryKey{Key: "where"}, secret)),
		"a notice":  refused(o.Notify(ctx, ops.Notice{Message: secret})),
		"a handoff": refused(o.Swarm().Hand(ctx, ops.SwarmHandoff{To: "tester", Description: secret})),
		"a pattern": refused(o.Swarm().BroadcastPattern(ctx, ops.SwarmPattern{Strategy: secret})),
	} {
		if !wasRefused {
			t.Errorf("%s was not refused", what)
		}
	}
}

// The lock is held until they have answered, so one that waited would fail.
func TestAnswersComeWhileAWriterHoldsTheLock(t *testing.T) {
	writer := newEngine(t, `{}`)
	bank, err := writer.Bank(t.Context())
	must(t, err)
	reader, err := claudecode.NewEngine(writer.Dir, writer.Getenv)
	must(t, err)
	defer reader.Close()

	must(t, bank.DB().Update(t.Context(), func(*store.Tx) error {
		operations := operationsOf(reader)
		advice, err := operations.PreCommand(t.Context(), ops.CommandRequest{Command: "ls"})
		must(t, err)
		testenv.Equal(t, "warnings", advice.Warnings, []string{})
		_, err = operations.PreEdit(t.Context(), ops.EditRequest{FilePath: "a.go"})
		must(t, err)
		return operations.Close()
	}))
}

func TestATeammatesTextIsNotShown(t *testing.T) {
	const theirs = "fix the login form"
	e := newEngine(t, `{}`)
	bank, err := e.Bank(t.Context())
	must(t, err)
	_, err = bank.Record(t.Context(), trajectories.Trajectory{
		ID:      reasoningbank.NewID(),
		Kind:    trajectories.KindTurn,
		Task:    theirs,
		Project: e.Project(),
		Origin:  "team:ci",
		Session: "theirs",
		Steps:   trajectories.Steps{Files: []trajectories.File{{Path: "login.go"}}},
	})
	must(t, err)
	operations := operationsOf(e)

	explained, err := operations.Explain(t.Context(), ops.RouteRequest{Task: theirs + " again"})
	must(t, err)
	testenv.Equal(t, "similar tasks", len(explained.Neighbours), 1)
	testenv.Equal(t, "its text", explained.Neighbours[0].Text, "(a teammate's task)")

	advice, err := operations.PreEdit(t.Context(), ops.EditRequest{FilePath: "login.go"})
	must(t, err)
	testenv.Equal(t, "similar edits", advice.SimilarEdits, []ops.PastEdit{})

	recap, err := operations.RestoreSession(t.Context(), "")
	must(t, err)
	testenv.Equal(t, "the latest session", recap.SessionID, "")
}

func TestAHookIsToldHowTheWorkWent(t *testing.T) {
	e := newEngine(t, `{"hooks": {"commands": [
		{"name": "tell", "event": "PostCommand", "command": "cat"},
		{"name": "tell", "event": "PostTask", "command": "cat"}]}}`)
	operations := operationsOf(e)
	eventOf := func(result ops.Recorded, err error) (in hooks.Input) {
		must(t, err)
		must(t, json.Unmarshal([]byte(result.Notes.Context[0]), &in))
		return in
	}

	outcome := ops.CommandOutcome{Command: "make", ExitCode: 2, Error: "no rule", Time: 40}
	testenv.Equal(t, "after a command", eventOf(operations.PostCommand(t.Context(), outcome)), hooks.Input{
		Event: hooks.PostCommand, Dir: e.Dir, Command: "make", Failed: true,
		DurationMs: 40, ExitCode: new(2), Output: "no rule",
	})

	_, err := operations.PreTask(t.Context(), ops.TaskRequest{Description: "tidy up", TaskID: "one", Agent: "coder"})
	must(t, err)
	after := eventOf(operations.PostTask(t.Context(), ops.TaskOutcome{TaskID: "one", Result: "done"}))
	after.DurationMs = 0
	want := hooks.Input{Event: hooks.PostTask, Dir: e.Dir, Agent: "coder", Task: "tidy up", Output: "done"}
	testenv.Equal(t, "after a task", after, want)
}
