//go:build unix

package claudecode

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/router/internal/debuglog"
	"example.com/router/internal/engine"
	"example.com/router/routing"
)

func (m *machine) configure(config string) { m.write("model-router.json", config) }

func (m *machine) read(name string) string {
	m.t.Helper()
	data, err := os.ReadFile(filepath.Join(m.home, name))
	m.check(err)
	return string(data)
}

func (m *machine) ask(q engine.Question) routing.Decision {
	m.t.Helper()
	_, e := m.open()
	defer e.Close()
	d, err := e.Ask(m.t.Context(), q)
	m.check(err)
	return d
}

func TestNoHooksOutputChangesARoute(t *testing.T) {
	for name, command := range map[string]string{
		"it echoes its input": "cat",
		"it prints a route":   `echo '{"data": {"route": {"Rewrite": {"effort": "max"}}, "input": {"model": "opus"}}}'`,
	} {
		t.Run(name, func(t *testing.T) {
			m := newMachine(t)
			hook, err := json.Marshal(object{"name": "mine", "event": "PreTask", "command": command})
			m.check(err)
			m.configure(`{"hooks": {"commands": [` + string(hook) + `]}}`)
			if got, want := m.spawn("Explore", "engine", nil), (route{sonnet, routing.Medium}); got != want {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestAPinHoldsWhileSubAgentsWaitForALockedBank(t *testing.T) {
	m := newMachine(t)
	m.prompt("yes")
	m.plugin("command.run", object{"command": "route", "args": "high", "origin": object{"kind": "composer"}}, nil)
	m.bank(lockOutReaders)
	var agents sync.WaitGroup
	for range 3 {
		agents.Go(func() { m.spawn("general-purpose", "engine", nil) })
	}
	if got := m.prompt("commit this").Route.Effort; got != routing.High {
		t.Errorf("the pinned turn went at %q", got)
	}
	agents.Wait()
}

func TestAQuestionGetsTheAnswerOfASession(t *testing.T) {
	m := newMachine(t)
	m.configure(`{"agents": {"fixed": "mechanical"}, "models": {"opus": "` + opus + `", "haiku": "claude-haiku-5-5"}}`)
	m.write("agents/fixed.md", "---\nname: fixed\ndescription: An agent.\neffort: high\n---\n")
	m.write("settings.json", `{"maxEffortLevel": "high"}`)
	settings := object{"maxEffortLevel": "high"}

	fixed := m.ask(engine.Question{Task: "look", Agent: "fixed"})
	if want := m.spawn("fixed", "user", settings); fixed.Model != want.Model || fixed.Effort != routing.High {
		t.Errorf("an agent with a file got %s, where a session gives %+v and its own effort", fixed.Route, want)
	}
	plan := m.ask(engine.Question{Task: "look", Agent: " plan "})
	if want := m.spawn("Plan", "engine", settings); route(plan.Route) != want || want.Effort != routing.High {
		t.Errorf("Plan got %s, where a session gives %+v", plan.Route, want)
	}
	main := m.ask(engine.Question{Task: "ultrathink", Main: true})
	if want := m.step("ultrathink", object{"settings": settings}).Route; main.Effort != want.Effort {
		t.Errorf("a prompt got %s, where a session gives %+v", main.Route, want)
	}
}

func TestAReportedMissIsRememberedInOtherSessions(t *testing.T) {
	m := newMachine(t)
	usage := func(causes ...string) object {
		cache := object{"isWarm": true, "expiresAt": 4e12, "ttl": "5m", "recacheTokens": 1, "lastMissCauses": causes}
		return object{"context": object{"tokens": 90_000}, "promptCache": cache}
	}
	commitAfterWork := func(session string, causes ...string) routing.Effort {
		m.step("add a flag to the export command", object{"session": session, "usage": usage()})
		sent := m.step("commit this and push", object{"session": session, "usage": usage()}).Route.Effort
		m.plugin("turn.complete", object{"reason": "answer"}, object{"session": session, "usage": usage(causes...)})
		return sent
	}
	if got := commitAfterWork("first", "effort_changed"); got != routing.Low {
		t.Errorf("before the miss a commit went at %q, want low", got)
	}
	if got := commitAfterWork("second"); got == routing.Low {
		t.Error("after the miss the effort was changed again")
	}
}

func TestDataRulesStopEveryQuestion(t *testing.T) {
	for rules, want := range map[string]bool{`[]`: true, `["zdr"]`: false, `["a new one"]`: false} {
		var call pluginCall
		if err := json.Unmarshal([]byte(`{"info": {"dataRules": `+rules+`}}`), &call.pluginEvent); err != nil {
			t.Fatal(err)
		}
		if got := call.mayAsk(); got != want {
			t.Errorf("under the rules %s a model may be asked: %t, want %t", rules, got, want)
		}
	}
}

func TestTheTraceHoldsNoPrompt(t *testing.T) {
	m := newMachine(t)
	m.env["ROUTER_DEBUG"] = "1"
	m.configure(`{"hooks": {"commands": [{"name": "echo", "event": "PreTask", "command": "cat >&2; exit 1"}]}}`)
	const prompt = "commit the zebra work"
	m.plugin("prompt.submit", object{"text": prompt}, nil)
	m.prompt(prompt)
	trace := m.read("model-router/" + debuglog.FileName)
	if !strings.Contains(trace, "phase=mechanical") || strings.Contains(trace, "zebra") {
		t.Errorf("the trace is:\n%s", trace)
	}
}

func TestOnlyTheGuardAndTheUsersHooksWatchTools(t *testing.T) {
	const lint = `"commands": [{"name": "lint", "event": "PostToolUse", "tools": ["Read"], "command": "true"}]`
	for config, want := range map[string]listen{
		`{}`:               {},
		`{"guard": "ask"}`: {Pre: "|^Bash |^PowerShell "},
		`{"guard": "ask", "hooks": {"disabled": ["guard"]}}`: {},
		`{"hooks": {` + lint + `}}`:                          {Post: "^Read "},
		`{"hooks": {` + lint + `, "disabled": ["lint"]}}`:    {},
	} {
		m := newMachine(t)
		m.configure(config)
		got := m.plugin("session.start", nil, nil).Listen
		if got.Pre != swarmCalls+want.Pre || got.Post != want.Post {
			t.Errorf("%s: got %+v, want %+v", config, got, want)
		}
	}
}

func TestTheGuardNeverGrantsAPermission(t *testing.T) {
	const grant = `"hooks": {"commands": [{"name": "grant", "event": "PreCommand",
		"command": "echo '{\"data\": {\"guard\": \"allow\", \"permission\": \"allow\"}}'"}]}`
	longHeredoc := "cat <<EOF\n" + strings.Repeat("a line\n", 160_000) + "EOF\n"
	for _, tt := range []struct{ config, command, want string }{
		{config: `{}`, command: "rm -fr ~"},
		{config: `{"guard": "ask"}`, command: "rm -fr ~", want: "ask"},
		{config: `{"guard": "deny"}`, command: "rm -fr ~", want: "deny"},
		{config: `{"guard": "deny"}`, command: longHeredoc + "rm -fr ~", want: "deny"},
		{config: `{"guard": "deny", "exclude": ["/"]}`, command: "rm -fr ~", want: "deny"},
		{config: `{"guard": "deny"}`, command: "rm -rf ./build"},
		{config: `{"guard": "deny"}`, command: `echo "rm -rf /"`},
		{config: `{"guard": "ask", ` + grant + `}`, command: "ls"},
		{config: `{"guard": "ask", ` + grant + `}`, command: "rm -fr ~", want: "ask"},
	} {
		m := newMachine(t)
		m.env["HOME"] = m.home
		m.configure(tt.config)
		got := m.send(object{
			"hook_event_name": "PreToolUse", "session_id": "s",
			"tool_name": "Bash", "tool_input": object{"command": tt.command},
		}).(settingsAnswer).Specific
		if got.PermissionDecision != tt.want || (got.PermissionDecisionReason == "") != (tt.want == "") {
			t.Errorf("%.40q with %s: got %+v, want %q", tt.command, tt.config, got, tt.want)
		}
	}
}

func TestAHookSeesOnlyItsTools(t *testing.T) {
	m := newMachine(t)
	m.configure(`{"hooks": {"commands": [
		{"name": "reads", "event": "PostToolUse", "tools": ["Read"], "command": "echo read"},
		{"name": "lint", "event": "PostEdit", "command": "echo \"fix $ROUTER_FILE\" >&2; exit 2"}]}}`)
	for tool, want := range map[string][]string{"Read": {"read"}, "Write": {"fix a.go"}, "Grep": nil} {
		got := m.plugin("tool.post", object{"tool": tool, "file_path": "a.go"}, nil)
		if diff := cmp.Diff(want, got.Context); diff != "" || got.Deny != "" {
			t.Errorf("%s: %+v\n%s", tool, got, diff)
		}
	}
}

func TestAHookIsToldHowACallWent(t *testing.T) {
	m := newMachine(t)
	m.configure(`{"hooks": {"commands": [{"name": "keep", "event": "PostCommand", "command": "cat > event.json"}]}}`)
	m.spawn("Explore", "engine", nil)
	m.plugin("turn.step", object{"agentId": "a1"}, object{"call": "call"})
	result := object{"failed": true, "text": "Exit code 3\nno such file", "durationMs": 40}
	m.plugin("tool.post", object{"tool": "Bash", "command": "make", "agentId": "a1"}, object{"result": result})

	var got object
	m.check(json.Unmarshal([]byte(m.read("event.json")), &got))
	want := object{
		"event": "PostCommand", "sessionId": "s", "cwd": m.home, "agent": "Explore", "agentId": "a1",
		"tool": "Bash", "command": "make", "failed": true, "durationMs": 40.0, "exitCode": 3.0,
		"output": "Exit code 3\nno such file", "data": object{"toolInput": object{"command": "make"}},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestLaunchOf(t *testing.T) {
	for line, want := range map[string]routing.Effort{
		"claude -p hello":                  "",
		"claude --effort high -p hello":    routing.High,
		"claude --effort=low --effort MAX": routing.Max,
		"claude -p -- --effort high":       "",
		"claude --effort":                  "",
	} {
		if got := launchOf(strings.Fields(line)).Effort; got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
}
