package e2e

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/routing"
)

// Prompts whose phase is not in doubt.
const (
	rote  = "commit this and push"
	debug = "why does the login test fail?"
)

func times(n int, route string) []string { return slices.Repeat([]string{route}, n) }

func contains(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("want %q in:\n%s", part, text)
		}
	}
}

// last returns the latest decision, as `explain --last` gives it.
func (h *Host) last() (d routing.Decision) {
	h.t.Helper()
	if err := json.Unmarshal([]byte(h.Router("explain", "--last", "--json")), &d); err != nil {
		h.t.Fatal(err)
	}
	return d
}

// onBothMachines runs a test on an ordinary machine and on a managed one.
func onBothMachines(t *testing.T, test func(*testing.T, *Host)) {
	t.Parallel()
	for _, name := range []string{"ordinary", "managed"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := Installed(t)
			if name == "managed" {
				h.Manage(`{"permissions": {"deny": ["WebFetch"]}}`)
			}
			test(t, h)
		})
	}
}

func TestMainJob(t *testing.T) { onBothMachines(t, mainJob) }

func mainJob(t *testing.T, h *Host) {
	h.API.Script("ultrathink",
		Agent("Explore", "find the parser"), Agent("Explore", "find the lexer", "model", "opus"), Bash("true"))
	h.Claude("ultrathink about the design")
	h.Want("ultrathink", times(4, "opus@max")...)
	h.Want("find the parser", "sonnet@medium")
	h.Want("find the lexer", "opus@medium")

	h.Claude(rote)
	h.Want(rote, "opus@low")
	contains(t, h.Router("explain", "--last"), rote, "mechanical", "/route switch on")

	if err := os.Remove(h.Path("model-router/bin/router")); err != nil {
		t.Fatal(err)
	}
	contains(t, h.Claude("push it again"), "done")
	h.Want("push it again", "opus@medium")
}

// TestPrecedence sets every level for the main loop, and then takes them away
// from the top, so that each is seen to beat all those under it.
func TestPrecedence(t *testing.T) {
	t.Parallel()
	const table = `"phases": {"mechanical": {"effort": "high"}}`
	for _, c := range []struct {
		source              routing.Source
		config, pin, prompt string
		learned             bool
		want                string
	}{
		{routing.SourceOff, `"enabled": false, ` + table, "low", rote + " ultrathink", true, "medium"},
		{routing.SourcePin, table, "low", rote + " ultrathink", true, "low"},
		{routing.SourceDeclared, table, "", rote + " ultrathink", true, "max"},
		{routing.SourceTable, table, "", rote, true, "high"},
		{routing.SourceLearned, "", "", rote, true, "xhigh"},
		{routing.SourceDefault, "", "", rote, false, "low"},
		{routing.SourceSession, "", "", "yes", false, "medium"},
	} {
		t.Run(string(c.source), func(t *testing.T) {
			t.Parallel()
			h := Installed(t)
			if c.learned {
				h.teach(rote, "", "opus", "xhigh")
			}
			h.Configure("{" + c.config + "}")
			h.Env = append(h.Env, "ROUTER_PIN="+c.pin)
			h.Claude(c.prompt)
			h.Want(c.prompt, "opus@"+c.want)
			if got := h.last().Source.Effort; got != c.source {
				t.Errorf("the effort came from %s", got)
			}
		})
	}
}

// teach records that a task succeeds on one route, and fails on all others.
func (h *Host) teach(task, agent string, model routing.Model, effort routing.Effort) {
	var batch strings.Builder
	for _, m := range []routing.Model{models.Haiku, models.Sonnet, models.Opus} {
		for _, e := range routing.Efforts() {
			outcome, count := "failure", 8
			if m == model && e == effort {
				outcome, count = "success", 100
			}
			line := encode(Input{"task": task, "agent": agent, "model": h.Model(m), "effort": e, "outcome": outcome})
			batch.WriteString(strings.Repeat(line+"\n", count))
		}
	}
	h.run(batch.String(), h.Binary(), "record", "--batch", "-")
}

func TestLevelsChosenInTheHostArePins(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		settings string // OPUS stands for the host's own
		env      string
		flags    []string
		want     string
	}{
		"flag":             {flags: []string{"--effort", "high"}, want: "opus@high"},
		"environment":      {env: "CLAUDE_CODE_EFFORT_LEVEL=medium", want: "opus@medium"},
		"saved":            {settings: `"modelSettings": {"OPUS": {"effortLevel": "high"}}`, want: "opus@max"},
		"saved for all":    {settings: `"effortLevel": "low"`, want: "opus@max"},
		"same as unheeded": {settings: `"effortLevel": "low"`, flags: []string{"--effort", "low"}, want: "opus@low"},
		"like the keyword": {flags: []string{"--effort", "xhigh"}, want: "opus@xhigh"},
		"model's default":  {flags: []string{"--model", string(olderOpus())}, want: short(olderOpus()) + "@max"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := Installed(t)
			h.Write(h.Path("settings.json"), "{"+strings.ReplaceAll(c.settings, "OPUS", string(h.Model(models.Opus)))+"}")
			h.Env = append(h.Env, strings.Fields(c.env)...)
			h.API.Script("ultrathink", Agent("Plan", "weigh the options"))
			h.Claude("ultrathink", c.flags...)
			h.Want("ultrathink", c.want, c.want)
			h.Want("weigh the options", "opus@xhigh")
		})
	}
}

func TestPinnedModel(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.teach(debug, "", "opus", "high")
	plain := modelWithoutEfforts()
	h.Env = append(h.Env, "ROUTER_PIN=model="+string(plain))
	h.Claude(rote)
	h.Want(rote, "opus@low")
	contains(t, h.Claude("/route"), "waiting for /route switch on")

	// That model takes no effort, so none is sent or credited.
	h.Configure(`{"mainModelSwitch": true}`)
	h.Claude(debug)
	h.Want(debug, short(plain))
	turn := h.recorded(debug)
	if turn.Route != (routing.Route{Model: plain}) || turn.Source.Model != routing.SourcePin {
		t.Errorf("recorded %s from %+v", turn.Route, turn.Source)
	}
}

func TestWarmCacheHoldsTheRoute(t *testing.T) {
	t.Parallel()
	t.Run("model", func(t *testing.T) {
		t.Parallel()
		h := Installed(t)
		h.Configure(`{"mainModelSwitch": true}`)
		h.API.SetContext(150_000)
		h.Claude(debug)
		h.Claude(rote, "--continue")
		h.Want(rote, "opus@low")
		contains(t, h.Claude("/route why", "--continue"), "cache: ", "150", "rewrite $", "held")
	})
	t.Run("effort", func(t *testing.T) {
		t.Parallel()
		h := Installed(t)
		h.API.SetContext(80_000)
		h.Claude(debug, "--model", string(olderOpus()))
		h.Claude(rote, "--model", string(olderOpus()), "--continue")
		h.Want("", efforts(short(olderOpus()), "high high")...)
	})
}

func TestRefusedModelIsRetriedAndCoolsDown(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.Configure(`{"mainModelSwitch": true}`)
	h.API.Refuse(h.Model(models.Haiku))
	h.API.Refuse(h.Model(models.Sonnet))
	h.API.Script(rote, Agent("Explore", "find the parser"), Agent("Explore", "list the tests"))
	h.API.Script("find the parser", Bash("true"))
	if out := h.Claude(rote); out != "done\n" {
		t.Errorf("the turn ended with %q", out)
	}
	h.Want(rote, "haiku@low", "opus@low", "opus@low", "opus@low")
	h.Want("find the parser", "sonnet@medium", "opus@medium", "opus@medium")
	h.Want("list the tests", "opus@medium")
}

func TestGatewayGetsOnlyItsOwnIDs(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	opus, sonnet := "eu.anthropic."+h.Model(models.Opus), "eu.anthropic."+h.Model(models.Sonnet)
	h.Env = append(h.Env, "ANTHROPIC_MODEL="+string(opus), "ANTHROPIC_DEFAULT_SONNET_MODEL="+string(sonnet))
	h.API.Script("go", Agent("Explore", "find the parser"), Agent("general-purpose", rote))
	h.Claude("go")
	h.Want("find the parser", short(sonnet)+"@medium")
	h.Want(rote, short(opus)+"@low")
}

func TestHugePasteIsRouted(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	// The host itself refuses a prompt much longer than these 2 MB.
	h.Claude("ultrathink about this log\n" + strings.Repeat("a line of a long log\n", 100_000))
	h.Want("ultrathink", "opus@max")
}

func TestUnroutedSessions(t *testing.T) {
	t.Parallel()
	for _, mode := range []string{"shadow", "control", "excluded"} {
		t.Run(mode, func(t *testing.T) {
			t.Parallel()
			h := Installed(t)
			configs := map[string]Input{
				"shadow":   {"shadow": true},
				"control":  {"trial": 1},
				"excluded": {"exclude": []string{h.Project}},
			}
			h.Configure(encode(configs[mode]))
			h.API.Script(rote, Agent("Explore", "find the parser"))
			h.Claude(rote)
			h.Want("", times(3, "opus@medium")...)
			if strings.Contains(h.API.Requests(rote)[0].Body, "mcp__model-router__route") {
				t.Error("the route tool was offered")
			}
			if mode == "excluded" {
				if kept, _ := os.ReadDir(h.Path("model-router")); len(kept) != 1 {
					t.Errorf("more than the binary was kept: %v", kept)
				}
				return
			}
			turn := h.recorded(rote)
			if string(turn.Mode) != mode || turn.Proposed.Effort != routing.Low || turn.Route.Effort != routing.Medium {
				t.Errorf("recorded mode %q, proposed %s, sent %s", turn.Mode, turn.Proposed, turn.Route)
			}
		})
	}
}
