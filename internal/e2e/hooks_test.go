package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/router/internal/host/claudecode/models"
)

// resultOf returns what the model was told of the calls in its nth reply to cue.
func resultOf(t *testing.T, h *Host, cue string, n int) string {
	t.Helper()
	requests := h.API.Requests(cue)
	if len(requests) <= n {
		t.Fatalf("%q made only %d requests", cue, len(requests))
	}
	return strings.Join(requests[n].Results, "\n")
}

func wantIn(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("no %q in %.1500s", part, text)
		}
	}
}

func TestClaudeListsAndCallsTheMCPTools(t *testing.T) {
	t.Parallel()
	h := New(t)
	servers := encode(Input{"mcpServers": Input{"router": Input{"command": h.Binary(), "args": []string{"mcp"}}}})
	h.API.Script("use the tools",
		Use("mcp__router__hooks_pre-command", Input{"command": "git reset --hard"}),
		Use("mcp__router__hooks_post-edit", Input{"filePath": "README.md", "success": true}),
		Use("mcp__router__memory_store", Input{"key": "db", "value": "orders live in PostgreSQL"}),
		Use("mcp__router__memory_search", Input{"query": "orders"}),
		Use("mcp__router__hooks_explain", Input{"task": "review this diff"}),
		Use("mcp__router__hooks_route", Input{"task": " "}))
	h.Claude("use the tools", "--mcp-config", servers, "--allowedTools", "mcp__router")

	if got := strings.Count(h.API.Requests("use the tools")[0].Body, "mcp__router__"); got != 12 {
		t.Errorf("the model was offered %d tools, want 12", got)
	}
	answers := []string{"uncommitted changes", "0.9", "PostgreSQL", "PostgreSQL", "reviewer", "no task was given"}
	for i, want := range answers {
		wantIn(t, resultOf(t, h, "use the tools", i+1), want)
	}
	wantIn(t, h.Router("hooks", "metrics", "--json"), `"trajectories":1,"memories":1`)
}

func TestClaudeLoadsBuiltAgents(t *testing.T) {
	t.Parallel()
	h := New(t)
	h.Write(filepath.Join(h.Project, "go.mod"), "module shop\n")
	h.Configure(`{"phases": {"verify": {"model": "haiku", "effort": "high"}}}`)
	h.Router("hooks", "pretrain")
	h.Router("hooks", "build-agents")
	h.API.Script("delegate", Agent("project-tester", "cover the parser"))
	h.Claude("delegate")

	wantIn(t, h.API.Requests("delegate")[0].Body,
		"project-coder", "project-reviewer", "project-security-auditor", "project-performance-engineer")
	h.Want("cover the parser", "haiku@high")
	wantIn(t, h.API.Requests("cover the parser")[0].Body, "Write tests that fail without the change", "go test ./...")
}

// The command is harmless: the guard sees a critical one in a branch that the
// shell never takes, of a program that is not there.
const neverRun = "false && no-such-folder/dropdb shop; echo it-$((6*7))"

func TestTheGuardActsOnlyWhenAskedTo(t *testing.T) {
	t.Parallel()
	for mode, flags := range map[string][]string{"plugin": nil, "settings": {"--settings-hooks"}} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			h := Installed(t, flags...)
			for _, guard := range []string{"off", "ask", "deny"} {
				h.Configure(`{"guard": "` + guard + `"}`)
				cue := "with the guard at " + guard
				h.API.Script(cue, Bash(neverRun), Bash("echo fine-$((6*7))"))
				h.Claude(cue) // with no one to ask, a question is a refusal

				got := resultOf(t, h, cue, 1)
				if ran := strings.Contains(got, "it-42"); ran != (guard == "off") {
					t.Errorf("%s: %s", guard, got)
				}
				if guard != "off" {
					wantIn(t, got, "dropdb deletes a database")
				}
				wantIn(t, resultOf(t, h, cue, 2), "fine-42")
			}
		})
	}
}

func TestTheUsersHooksRunInASession(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.Configure(`{"hooks": {"commands": [
		{"name": "protect", "event": "PreEdit",
			"command": "case $ROUTER_FILE in *prod*) echo not in production >&2; exit 2;; esac"},
		{"name": "lint", "event": "PostEdit", "command": "echo linted-$((6*7))"},
		{"name": "remind", "event": "PreTask", "command": "echo reminder-$((6*7))"}]}}`)
	prod := filepath.Join(h.Project, "prod.yaml")
	h.API.Script("write two files",
		Use("Write", Input{"file_path": prod, "content": "x"}),
		Use("Write", Input{"file_path": filepath.Join(h.Project, "dev.yaml"), "content": "x"}))
	h.Claude("write two files")

	wantIn(t, resultOf(t, h, "write two files", 1), "not in production")
	wantIn(t, h.API.Requests("write two files")[2].Body, "reminder-42", "linted-42")
	if _, err := os.Stat(prod); err == nil {
		t.Error("the protected file was written")
	}
}

func TestSessionsRunThroughTheRegistry(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.Configure(`{"phases": {"mechanical": {"effort": "low"}}}`)
	h.Claude("commit this and push")
	h.Want("commit this and push", "opus@low")
	var list struct{ Hooks []struct{ Runs int } }
	if err := json.Unmarshal([]byte(h.Router("hooks", "list", "--category", "routing", "--json")), &list); err != nil {
		t.Fatal(err)
	}
	runs := 0
	for _, hook := range list.Hooks {
		runs += hook.Runs
	}
	if runs == 0 {
		t.Errorf("no run was counted: %+v", list)
	}

	session := h.API.Requests("commit this and push")[0].Session
	line := h.run(encode(Input{"session_id": session}), h.Binary(), "statusline")
	wantIn(t, line, h.Short(models.Opus)+" low · mechanical (session, table) · $")

	h.Router("hooks", "disable", "route")
	h.Claude("commit that and push")
	h.Want("commit that and push", "opus@medium")
}
