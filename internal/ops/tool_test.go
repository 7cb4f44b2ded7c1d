//go:build unix

package ops_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/router/internal/engine"
	"example.com/router/internal/ops"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

// configured returns an app in a scratch home, with a config file.
func configured(t *testing.T, config string) *engine.Engine {
	t.Helper()
	home := t.TempDir()
	env := map[string]string{"HOME": home, "CLAUDE_CONFIG_DIR": home}
	a, err := engine.New(t.TempDir(), func(name string) string { return env[name] })
	if err == nil {
		err = os.WriteFile(a.ConfigPath(), []byte(config), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { a.Close() })
	return a
}

func TestOnlyTheGuardAndTheUsersHooksWatchTools(t *testing.T) {
	const lint = `"commands": [{"name": "lint", "event": "PostToolUse", "tools": ["Read"], "command": "true"}]`
	for config, want := range map[string]ops.Watched{
		`{}`:               {},
		`{"guard": "ask"}`: {Pre: []string{"Bash"}},
		`{"guard": "ask", "hooks": {"disabled": ["guard"]}}`: {},
		`{"hooks": {` + lint + `}}`:                          {Post: []string{"Read"}},
		`{"hooks": {` + lint + `, "disabled": ["lint"]}}`:    {},
	} {
		if diff := cmp.Diff(want, ops.ForSession(configured(t, config)).WatchedTools()); diff != "" {
			t.Errorf("%s: %s", config, diff)
		}
	}
}

func TestTheGuardNeverGrantsAPermission(t *testing.T) {
	const grant = `"hooks": {"commands": [{"name": "grant", "event": "PreCommand",
		"command": "echo '{\"data\": {\"guard\": \"allow\", \"permission\": \"allow\"}}'"}]}`
	for _, tt := range []struct{ config, command, want string }{
		{`{}`, "rm -fr ~", ""},
		{`{"guard": "ask"}`, "rm -fr ~", "ask"},
		{`{"guard": "deny"}`, "rm -fr ~", "deny"},
		{`{"guard": "deny"}`, "rm -rf ./build", ""},
		{`{"guard": "deny"}`, `echo "rm -rf /"`, ""},
		{`{"guard": "ask", ` + grant + `}`, "ls", ""},
		{`{"guard": "ask", ` + grant + `}`, "rm -fr ~", "ask"},
	} {
		h := ops.ForSession(configured(t, tt.config))
		got := h.Tool(t.Context(), ops.ToolCall{Tool: "Bash", Input: map[string]any{"command": tt.command}})
		if got.Permission != tt.want || (got.Reason == "") != (tt.want == "") || got.Err != nil {
			t.Errorf("%s with %s: got %+v, want %q", tt.command, tt.config, got, tt.want)
		}
	}
}

func TestAHookSeesOnlyItsTools(t *testing.T) {
	a := configured(t, `{"hooks": {"commands": [
		{"name": "reads", "event": "PostToolUse", "tools": ["Read"], "command": "echo read"},
		{"name": "lint", "event": "PostEdit", "command": "echo \"fix $ROUTER_FILE\" >&2; exit 2"}]}}`)
	for tool, want := range map[string][]string{"Read": {"read"}, "Write": {"fix a.go"}, "Grep": nil} {
		got := ops.ForSession(a).Tool(t.Context(), ops.ToolCall{Tool: tool, Done: true, Input: map[string]any{"file_path": "a.go"}})
		if diff := cmp.Diff(want, got.Context); diff != "" || got.Permission != "" {
			t.Errorf("%s: %+v\n%s", tool, got, diff)
		}
	}
}

func TestAnExcludedFolderIsGuardedAndNotRecorded(t *testing.T) {
	a := configured(t, `{"exclude": ["/"]}`)
	h := ops.ForOperations(a)
	advice, err := h.PreCommand(t.Context(), ops.CommandRequest{Command: "rm -fr ~"})
	_, editErr := h.PostEdit(t.Context(), ops.EditOutcome{FilePath: "a.go"})
	if err != nil || advice.ShouldProceed || editErr == nil || h.Close() != nil {
		t.Errorf("got %+v, %v and %v", advice, err, editErr)
	}
	if left, _ := filepath.Glob(filepath.Join(a.Home, "*")); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

// The lock is held until they have answered, so one that waited would fail.
func TestAnswersComeWhileAWriterHoldsTheLock(t *testing.T) {
	writer := configured(t, `{}`)
	bank, err := writer.Bank(t.Context())
	if err == nil {
		_, err = bank.Record(t.Context(), trajectories.Trajectory{Kind: trajectories.KindTurn, Task: "a task", Project: writer.Project(), Cost: 2})
	}
	if err != nil {
		t.Fatal(err)
	}
	a, _ := engine.New(writer.Dir, writer.Getenv)
	defer a.Close()
	err = bank.DB().Write(t.Context(), func(*sql.Tx) error {
		if line := ops.StatusLineOf(t.Context(), a, ""); line.Today == nil || *line.Today != 2 {
			t.Errorf("got %+v", line)
		}
		h := ops.ForOperations(a)
		if advice, err := h.PreCommand(t.Context(), ops.CommandRequest{Command: "ls"}); err != nil || len(advice.Warnings) > 0 {
			t.Errorf("got %+v, %v", advice, err)
		}
		if _, err := h.PreEdit(t.Context(), ops.EditRequest{FilePath: "a.go"}); err != nil {
			return err
		}
		return h.Close()
	})
	if err != nil {
		t.Error(err)
	}
}

func TestATeammatesTextIsNotShown(t *testing.T) {
	a := configured(t, `{}`)
	bank, err := a.Bank(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	if _, err := bank.Record(t.Context(), trajectories.Trajectory{
		ID: reasoningbank.NewID(), Kind: trajectories.KindTurn, Task: "fix the login form", Project: a.Project(), Origin: "team:ci",
		Session: "theirs", Steps: trajectories.Steps{Files: []trajectories.File{{Path: "login.go"}}},
	}); err != nil {
		t.Fatal(err)
	}
	h := ops.ForOperations(a)
	if e, err := h.Explain(t.Context(), ops.RouteRequest{Task: "fix the login form again"}); err != nil || len(e.Neighbours) != 1 || e.Neighbours[0].Text == "fix the login form" {
		t.Errorf("got %+v, %v", e.Neighbours, err)
	}
	if advice, err := h.PreEdit(t.Context(), ops.EditRequest{FilePath: "login.go"}); err != nil || len(advice.SimilarEdits) > 0 {
		t.Errorf("got %+v, %v", advice, err)
	}
	if r, err := h.RestoreSession(t.Context(), ""); err != nil || r.SessionID != "" {
		t.Errorf("got %+v, %v", r, err)
	}
}
