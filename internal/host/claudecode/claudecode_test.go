package claudecode

import (
	"database/sql"
	"encoding/json"
	"maps"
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
	h, e := m.open()
	defer e.Close()
	return h.Handle(m.t.Context(), e, strings.NewReader(event))
}

func (m *machine) open() (Host, *engine.Engine) {
	getenv := func(name string) string { return m.env[name] }
	h, err := New(m.home, getenv)
	m.check(err)
	return h, engine.New(h, m.home, getenv)
}

func (m *machine) send(event object) any {
	m.t.Helper()
	data, err := json.Marshal(event)
	m.check(err)
	answer, err := m.handle(string(data))
	m.check(err)
	return answer
}

// The models of the host that these tests stand in for.
const (
	opus   = "claude-opus-5-5"
	sonnet = "claude-sonnet-5-5"
)

// plugin sends an event as the plugin would, with more fields beside the host's own.
func (m *machine) plugin(name string, e, more object) pluginAnswer {
	m.t.Helper()
	aliases := object{"opus": opus, "sonnet": "past what " + sonnet + " can"}
	event := object{"event": name, "session": "s", "e": e, "aliases": aliases}
	maps.Copy(event, more)
	return m.send(event).(pluginAnswer)
}

func (m *machine) step(text string, more object) pluginAnswer {
	m.t.Helper()
	fields := object{"text": text}
	maps.Copy(fields, more)
	return m.plugin("turn.step", object{"model": opus, "effort": "medium"}, fields)
}

func (m *machine) prompt(text string) pluginAnswer { return m.step(text, nil) }

func (m *machine) spawn(agent, provider string, settings object) route {
	m.t.Helper()
	e := object{
		"tool_use_id": "call", "prompt": "look", "subagentType": agent,
		"provider": object{"plugin": provider}, "parentModel": opus,
	}
	return m.plugin("agent.spawn", e, object{"settings": settings}).Route
}

// bank runs a statement on the bank, and keeps its connection open.
func (m *machine) bank(statement string) {
	db, err := sql.Open("sqlite", filepath.Join(m.home, "model-router", store.FileName))
	m.check(err)
	m.t.Cleanup(func() { db.Close() })
	_, err = db.Exec(statement)
	m.check(err)
}

const lockOutReaders = "PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE"

func TestTenMegabytePaste(t *testing.T) {
	answer := newMachine(t).prompt(strings.Repeat("a line of a long log\n", 500_000) + "ultrathink")
	if answer.Route.Effort != routing.Max || answer.Faults != nil {
		t.Errorf("got %+v", answer)
	}
}

func TestFaultsLeaveWishesInForce(t *testing.T) {
	bank := func(statement string) func(*machine) { return func(m *machine) { m.bank(statement) } }
	file := func(name, text string) func(*machine) { return func(m *machine) { m.write(name, text) } }
	damage := file("model-router/"+store.FileName, strings.Repeat("x", 4096))
	badEntry := file("model-router.json", `{"prefer": 1}`)
	homeIsAFile := func(m *machine) {
		m.env["ROUTER_HOME"] = "file"
		m.write("file", "")
	}
	for name, c := range map[string]struct {
		spoil         func(*machine)
		told          string
		guessed, rule routing.Effort
	}{
		"a writer":    {spoil: bank("BEGIN IMMEDIATE"), guessed: routing.Low, rule: routing.Max},
		"locked":      {spoil: bank(lockOutReaders), told: "locked", rule: routing.Max},
		"newer":       {spoil: bank("PRAGMA user_version = 9999"), told: "newer", rule: routing.Max},
		"damaged":     {spoil: damage, told: "damaged", rule: routing.Max},
		"bad entry":   {spoil: badEntry, told: "prefer", guessed: routing.Low, rule: routing.Max},
		"bad config":  {spoil: file("model-router.json", `{`), told: "nothing is routed"},
		"bad exclude": {spoil: file("model-router.json", `{"exlude": ["~/work"]}`), told: "nothing is routed"},
		"bad pin":     {spoil: func(m *machine) { m.env["ROUTER_PIN"] = "hihg" }, told: "ROUTER_PIN"},
		"no sessions": {spoil: homeIsAFile, told: "open session"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			m := newMachine(t)
			m.prompt("yes")
			c.spoil(m)
			answer := m.prompt("commit this and push")
			told := strings.Join(answer.Faults, "\n")
			if answer.Route != (route{Effort: c.guessed}) || !strings.Contains(told, c.told) || (told == "") != (c.told == "") {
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
		"Anthropic":      {want: "claude-sonnet-5-5"},
		"Bedrock":        {env: "CLAUDE_CODE_USE_BEDROCK=1"},
		"Bedrock, named": {env: "CLAUDE_CODE_USE_BEDROCK=1 ANTHROPIC_DEFAULT_SONNET_MODEL=" + own, want: own},
		"Vertex, configured": {
			env:    "CLAUDE_CODE_USE_VERTEX=true",
			config: `{"models": {"sonnet": "claude-sonnet-5@20260101"}}`,
			want:   "claude-sonnet-5@20260101",
		},
		"overridden": {
			env:      "CLAUDE_CODE_USE_BEDROCK=1",
			settings: object{"modelOverrides": object{sonnet: own}},
			want:     own,
		},
		"listed":     {settings: object{"availableModels": []string{"opus", "sonnet"}}, want: "claude-sonnet-5-5"},
		"not listed": {settings: object{"availableModels": []string{"opus", "claude-sonnet-5"}, "effortLevel": 3}},
	} {
		m := newMachine(t)
		m.write("model-router.json", c.config)
		for pair := range strings.FieldsSeq(c.env) {
			name, value, _ := strings.Cut(pair, "=")
			m.env[name] = value
		}
		if got := m.spawn("Explore", "engine", c.settings); got != (route{c.want, routing.Medium}) {
			t.Errorf("%s: got %+v, want %q", name, got, c.want)
		}
	}
}

func TestSettingsHookTellsAFaultOnce(t *testing.T) {
	m := newMachine(t)
	m.write("model-router.json", `{"prefer": 1}`)
	for i := range 2 {
		event := object{"hook_event_name": "UserPromptSubmit", "session_id": "s", "prompt": "hello"}
		answer := m.send(event).(settingsAnswer)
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
		`{"hook_event_name":"PreToolUse","session_id":"s","tool_name":"Agent","tool_input":{"prompt":1}}`,
		`{"hook_event_name":"PostToolUse","session_id":"s","tool_name":"Agent","tool_input":{},` +
			`"tool_response":{"agentId":"a"}}`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, event string) {
		if strings.Contains(strings.ToLower(event), "cwd") || strings.Contains(strings.ToLower(event), "transcript") {
			t.Skip("it could name a path outside the test's folder")
		}
		answer, _ := newMachine(t).handle(event)
		// A built-in hook would turn a panic into a fault.
		data, err := json.Marshal(answer)
		if err != nil || strings.Contains(string(data), "runtime error") || strings.Contains(string(data), `"allow"`) {
			t.Errorf("%v: %s", err, data)
		}
	})
}
