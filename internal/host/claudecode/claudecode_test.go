package claudecode

import (
	"database/sql"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/router/internal/engine"
	"example.com/router/routing"
	"example.com/router/store"
)

type object = map[string]any

// A machine answers each event as a new process would.
type machine struct {
	t    testing.TB
	home string
	env  map[string]string
}

func newMachine(t testing.TB) *machine {
	home := t.TempDir()
	return &machine{t, home, map[string]string{"CLAUDE_CONFIG_DIR": home}}
}

func (m *machine) check(err error) {
	m.t.Helper()
	if err != nil {
		m.t.Fatal(err)
	}
}

func (m *machine) write(name, text string) {
	m.t.Helper()
	path := filepath.Join(m.home, name)
	m.check(os.MkdirAll(filepath.Dir(path), 0o700))
	m.check(os.WriteFile(path, []byte(text), 0o600))
}

func (m *machine) handle(event string) (any, error) {
	a, err := engine.New(m.home, func(name string) string { return m.env[name] })
	m.check(err)
	defer a.Close()
	return Handle(m.t.Context(), a, strings.NewReader(event))
}

func (m *machine) send(event object) any {
	m.t.Helper()
	data, err := json.Marshal(event)
	m.check(err)
	answer, err := m.handle(string(data))
	m.check(err)
	return answer
}

func (m *machine) prompt(text string) pluginAnswer {
	return m.send(object{"event": "turn.step", "session": "s", "text": text, "e": object{"model": "claude-opus-5-5", "effort": "medium"}}).(pluginAnswer)
}

func (m *machine) explore(settings object) route {
	return m.send(object{"event": "agent.spawn", "session": "s", "settings": settings, "e": object{
		"tool_use_id": "call", "prompt": "look", "subagentType": "Explore", "provider": object{"plugin": "engine"}, "parentModel": "claude-opus-5-5",
	}}).(pluginAnswer).Route
}

// bank runs a statement on the bank, and keeps its connection open.
func (m *machine) bank(statement string) {
	db, err := sql.Open("sqlite", filepath.Join(m.home, "model-router", store.FileName))
	m.check(err)
	m.t.Cleanup(func() { db.Close() })
	_, err = db.Exec(statement)
	m.check(err)
}

func TestTenMegabytePaste(t *testing.T) {
	answer := newMachine(t).prompt("ultrathink\n" + strings.Repeat("a line of a long log\n", 500_000))
	if answer.Route.Effort != routing.Max || answer.Faults != nil {
		t.Errorf("got %+v", answer)
	}
}

func TestFaultsLeaveWishesInForce(t *testing.T) {
	for name, c := range map[string]struct {
		spoil         func(*machine)
		told          string
		guessed, rule routing.Effort
	}{
		"a writer":    {func(m *machine) { m.bank("BEGIN IMMEDIATE") }, "", routing.Low, routing.Max},
		"locked":      {func(m *machine) { m.bank("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE") }, "locked", "", routing.Max},
		"newer":       {func(m *machine) { m.bank("PRAGMA user_version = 9999") }, "newer", "", routing.Max},
		"damaged":     {func(m *machine) { m.write("model-router/"+store.FileName, strings.Repeat("x", 4096)) }, "damaged", "", routing.Max},
		"bad entry":   {func(m *machine) { m.write("model-router.json", `{"prefer": 1}`) }, "prefer", routing.Low, routing.Max},
		"bad config":  {func(m *machine) { m.write("model-router.json", `{`) }, "nothing is routed", "", ""},
		"bad pin":     {func(m *machine) { m.env["ROUTER_PIN"] = "hihg" }, "ROUTER_PIN", "", ""},
		"no sessions": {func(m *machine) { m.env["ROUTER_HOME"] = "file"; m.write("file", "") }, "open session", "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			m.prompt("yes")
			c.spoil(m)
			answer := m.prompt("commit this and push")
			if told := strings.Join(answer.Faults, "\n"); answer.Route != (route{Effort: c.guessed}) || !strings.Contains(told, c.told) || (told == "") != (c.told == "") {
				t.Errorf("a guess went on %+v, and the user was told %q", answer.Route, told)
			}
			if got := m.prompt("ultrathink").Route; got != (route{Effort: c.rule}) {
				t.Errorf("a prompt rule went on %+v", got)
			}
		})
	}
}

func TestOnlyKnownIDsAreSent(t *testing.T) {
	const own = "us.anthropic.claude-sonnet-5-5-v1:0"
	for name, c := range map[string]struct {
		env, config string
		settings    object
		want        routing.Model
	}{
		"Anthropic":          {want: "claude-sonnet-5-5"},
		"Bedrock":            {env: "CLAUDE_CODE_USE_BEDROCK=1"},
		"Bedrock, named":     {env: "CLAUDE_CODE_USE_BEDROCK=1 ANTHROPIC_DEFAULT_SONNET_MODEL=" + own, want: own},
		"Vertex, configured": {env: "CLAUDE_CODE_USE_VERTEX=true", config: `{"models": {"sonnet": "claude-sonnet-5@20260101"}}`, want: "claude-sonnet-5@20260101"},
		"overridden":         {env: "CLAUDE_CODE_USE_BEDROCK=1", settings: object{"modelOverrides": object{"claude-sonnet-5-5": own}}, want: own},
		"listed":             {settings: object{"availableModels": []string{"opus", "sonnet"}}, want: "claude-sonnet-5-5"},
		"not listed":         {settings: object{"availableModels": []string{"opus", "claude-sonnet-5"}, "effortLevel": 3}},
	} {
		m := newMachine(t)
		m.write("model-router.json", c.config)
		for pair := range strings.FieldsSeq(c.env) {
			name, value, _ := strings.Cut(pair, "=")
			m.env[name] = value
		}
		if got := m.explore(c.settings); got != (route{c.want, routing.Medium}) {
			t.Errorf("%s: got %+v, want %q", name, got, c.want)
		}
	}
}

func TestSettingsHookTellsAFaultOnce(t *testing.T) {
	m := newMachine(t)
	m.write("model-router.json", `{"prefer": 1}`)
	for i := range 2 {
		answer := m.send(object{"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "hello"}).(settingsAnswer)
		if strings.Contains(answer.SystemMessage, "prefer") != (i == 0) {
			t.Errorf("answer %d says %q", i, answer.SystemMessage)
		}
	}
}

func FuzzHandle(f *testing.F) {
	for _, seed := range []string{
		`{"event":"turn.step","session":"s","text":"<command-name>/a</command-name>","e":{"model":"m","effort":3}}`,
		`{"event":"agent.spawn","session":"s","e":{"tool_use_id":"c","subagentType":"a:b"}}`,
		`{"event":"tool.pre","session":"s","e":null}`,
		`{"event":"command.run","session":"s","e":{"command":"route","args":"why"}}`,
		`{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Agent","tool_use_id":"c","tool_input":{"prompt":1}}`,
		`{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"Agent","tool_input":{},"tool_response":{"agentId":"a"}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, event string) {
		if strings.Contains(strings.ToLower(event), "cwd") || strings.Contains(strings.ToLower(event), "transcript") {
			t.Skip("it could name a path outside the test's folder")
		}
		answer, _ := newMachine(t).handle(event)
		// The executor would turn a panic into a fault.
		if data, err := json.Marshal(answer); err != nil || strings.Contains(string(data), "runtime error") || strings.Contains(string(data), `"allow"`) {
			t.Errorf("%v: %s", err, data)
		}
	})
}
