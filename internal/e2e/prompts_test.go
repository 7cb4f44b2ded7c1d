package e2e

import (
	"runtime"
	"strings"
	"testing"
)

func TestOnlyWhatThePersonTypedIsRouted(t *testing.T) {
	t.Parallel()
	log := strings.Repeat("a line of a long log\n", 250)
	for name, c := range map[string]struct{ prompt, want string }{
		"an opened file": {
			prompt: "<ide_opened_file>The user opened /src/design.md in the IDE.</ide_opened_file>\n" + rote,
			want:   "low",
		},
		"a selection": {
			prompt: "<ide_selection>review why the architecture fails; ultrathink</ide_selection>\n" + rote,
			want:   "low",
		},
		"the keyword in a path":   {prompt: "add a section on flags to docs/ultrathink.md", want: "medium"},
		"the keyword negated":     {prompt: change + ", and don't ultrathink this", want: "medium"},
		"the keyword after a log": {prompt: rote + "\n" + log + "ultrathink", want: "max"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h := Installed(t)
			h.Claude(c.prompt)
			h.Want("", "opus@"+c.want)
		})
	}
}

func TestPlanModeIsThePlanPhase(t *testing.T) {
	onBothMachines(t, func(t *testing.T, h *Host) {
		h.Claude(change, "--permission-mode", "plan")
		h.Want(change, "opus@high")
		if got := h.last().Phase; got != "plan" {
			t.Errorf("the phase is %q, want plan", got)
		}

		h.Configure(`{"mainModelSwitch": true}`)
		h.Claude("rename the export command", "--permission-mode", "plan", "--model", "opusplan")
		h.Want("rename the export", "opus@high")
	})
}

func TestAFlagIsAPinEvenAtTheSavedLevel(t *testing.T) {
	t.Parallel()
	if runtime.GOOS == "windows" {
		t.Skip("the host's flags cannot be read there")
	}
	h := Installed(t)
	h.Claude(rote, "--effort", "medium")
	h.Want(rote, "opus@medium")
}

func TestASkillsOwnEffortIsNoPin(t *testing.T) {
	onBothMachines(t, func(_ *testing.T, h *Host) {
		h.defineSkill("deep", "effort: max")
		h.API.Script(change, Skill("deep", ""))
		h.converse([]string{change, rote})
		h.Want("", efforts("opus", "medium max low")...)
	})
}

func TestARefusedToolCostsOnlyThatTool(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.Manage(`{"allowedMcpServers": []}`)
	if lines := h.logged("/effort-high " + rote); len(lines) != 0 {
		t.Errorf("the user was told %q", lines)
	}
	h.Want(rote, "opus@high")
	if strings.Contains(h.API.Requests(rote)[0].Body, routeTool) {
		t.Error("the route tool was offered, so this test shows nothing")
	}
}

func TestTheLogAndRouteSayWhatIsSent(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.Configure(`{"verbose": true}`)
	h.API.Script(rote, Use(routeTool, Input{"effort": "high"}))
	lines := h.logged(rote)
	h.Want(rote, "opus@low", "opus@low")
	for _, text := range append(lines, h.Claude("/route", "--continue"), h.Claude("/route log", "--continue")) {
		if !strings.Contains(text, "low") || strings.Contains(text, "high") {
			t.Errorf("low was sent, and the user is told:\n%s", text)
		}
	}
	contains(t, h.Claude("/route help"), "why", "remember", "mechanical")
}

func TestTwoCopiesOfThePluginRouteOnce(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	h.Configure(`{"verbose": true}`)
	second := h.Path("second-copy")
	h.run("", "cp", "-r", h.Path("skills/model-router"), second)
	h.Write(second+"/.claude-plugin/plugin.json", `{"name": "router-again"}`)
	h.Flags = append(h.Flags, "--plugin-dir", second)
	if lines := h.logged(rote); len(lines) != 1 {
		t.Errorf("the user was told %q", lines)
	}
	h.Want(rote, "opus@low")
	if got := h.last().Source.Effort; got != "default" {
		t.Errorf("the effort came from %s", got)
	}
}
