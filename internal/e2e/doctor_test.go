package e2e

import (
	"os/exec"
	"strings"
	"testing"
)

func TestDoctorAsksTheHost(t *testing.T) {
	t.Parallel()
	h := Installed(t)
	out := h.Router("doctor")
	if !strings.Contains(out, "which loads mods") || !strings.Contains(out, "loaded by Claude Code") {
		t.Errorf("after install:\n%s", out)
	}

	h.run("", h.claude, "plugin", "disable", "model-router@skills-dir")
	doctor := exec.CommandContext(t.Context(), h.Binary(), "doctor")
	doctor.Dir = h.Project
	doctor.Env = h.Env
	report, err := doctor.Output()
	if err == nil || !strings.Contains(string(report), "claude plugin enable model-router@skills-dir") {
		t.Errorf("with the plugin disabled: %v\n%s", err, report)
	}
}
