package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// critical is so to the guard and not to the host, and would do nothing if it ran.
const critical = "false && mkfs.ext4 /dev/sdzz9"

// logged runs a turn, and returns the lines that the plugin showed the user.
func (h *Host) logged(prompt string) (lines []string) {
	h.t.Helper()
	for line := range strings.Lines(h.Claude(prompt, "--output-format", "stream-json", "--verbose")) {
		if strings.Contains(line, `"ui_log"`) {
			lines = append(lines, line)
		}
	}
	return lines
}

func TestBrokenBinaryIsToldOnce(t *testing.T) {
	t.Parallel()
	for name, script := range map[string]string{
		"missing":    "",
		"hung":       "exec sleep 600",
		"crashing":   "kill -SEGV $$",
		"rubbish":    "echo rubbish",
		"other JSON": `echo '{"route":{"model":"x"}}'`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := Installed(t)
			binary := h.Path("model-router/bin/router")
			if err := os.Remove(binary); err != nil {
				t.Fatal(err)
			}
			if script != "" {
				h.Write(binary, "#!/bin/sh\n"+script+"\n")
			}
			h.API.Script(rote, Agent("Explore", "find the parser"), Use(routeTool, Input{"effort": "max"}))
			if lines := h.logged(rote); len(lines) != 1 || !strings.Contains(lines[0], "unrouted") {
				t.Errorf("the user was told %q", lines)
			}
			h.Want("", times(4, "opus@medium")...)
		})
	}
}

func TestPinHoldsWithADamagedBank(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.Write(h.Path("model-router/bank.db"), strings.Repeat("not a database ", 100))
	h.Env = append(h.Env, "ROUTER_PIN=high")
	h.API.Script(rote, Agent("Explore", "find the parser"))
	if lines := h.logged(rote); len(lines) != 1 || !strings.Contains(lines[0], "doctor") {
		t.Errorf("the user was told %q", lines)
	}
	h.Want(rote, times(2, "opus@high")...)
	h.Want("find the parser", "opus@medium")
}

func TestToolCallsStartNoProcess(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	binary, count := h.Path("model-router/bin/router"), filepath.Join(h.Home, "events")
	h.Write(binary, "#!/bin/sh\n{ cat; echo; } | tee -a '"+count+"' | '"+h.Binary()+"' hook\n")
	h.API.Script(rote, Bash("true"), Bash("true"), Bash("true"))
	h.Claude(rote)
	h.Want(rote, times(4, "opus@low")...)
	events, err := os.ReadFile(count)
	if err != nil || strings.Contains(string(events), `"tool.`) || strings.Count(string(events), `"turn.step"`) != 1 {
		t.Errorf("%v; the binary heard of:\n%s", err, events)
	}
}

func TestHooksInASession(t *testing.T) {
	t.Parallel()
	for _, flags := range [][]string{nil, {"--settings-hooks"}} {
		t.Run(strings.Join(flags, ""), func(t *testing.T) {
			t.Parallel()
			h := Installed(t, flags...)
			h.Configure(`{"guard": "deny", "hooks": {"disabled": ["route"], "commands": [
				{"name": "mine", "event": "PostCommand", "command": "echo said-by-my-hook"}]}}`)
			h.API.Script(rote, Bash(critical), Bash("true"), Agent("Explore", "find the parser"))
			h.Claude(rote)
			h.Want("", times(5, "opus@medium")...)
			sent := h.API.Requests(rote)
			contains(t, sent[1].Results[0], "guard rates this command critical")
			contains(t, sent[2].Body, "said-by-my-hook")
		})
	}
}
