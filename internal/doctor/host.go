package doctor

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/router/internal/host/claudecode/install"
	"example.com/router/internal/textio"
)

const (
	pluginName   = "model-router"
	hostPatience = 30 * time.Second
)

// claude asks the user's Claude Code something that needs no model.
func claude(ctx context.Context, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, hostPatience)
	defer cancel()
	cmd := exec.CommandContext(ctx, "claude", args...)
	cmd.WaitDelay = time.Second
	return cmd.Output()
}

func (e *exam) installation() install.Status {
	return install.Folder(e.Host.Dir()).Inspect(e.executable)
}

func (e *exam) host(ctx context.Context) {
	firstWithMods, have := []int{2, 1, 287}, make([]int, 3)
	out, err := claude(ctx, "--version")
	if err == nil {
		_, err = fmt.Sscanf(string(out), "%d.%d.%d", &have[0], &have[1], &have[2])
	}
	version := fmt.Sprintf("Claude Code %d.%d.%d", have[0], have[1], have[2])
	switch {
	case err != nil:
		e.note(Warning, "install Claude Code, or put claude on your PATH", "the version of Claude Code is unknown: %v", err)
	case slices.Compare(have, firstWithMods) >= 0:
		e.ok("%s, which loads mods", version)
	case e.installation().Mode == install.SettingsHooks:
		e.note(Warning, "run 'claude update', then 'router install'", "%s loads no mods, so only sub-agents are routed", version)
	default:
		e.note(Problem, "run 'claude update', or 'router install --settings-hooks'", "%s loads no mods; 2.1.287 and later do", version)
	}
}

func (e *exam) plugin(ctx context.Context) {
	status := e.installation()
	for _, problem := range status.Problems {
		if at := strings.LastIndex(problem, ": run "); at >= 0 {
			e.note(Problem, problem[at+len(": "):], "%s", problem[:at])
		} else {
			e.note(Problem, "edit "+status.Settings, "%s", problem)
		}
	}
	switch {
	case len(status.Problems) > 0:
	case status.Mode == install.None:
		e.note(Warning, "run 'router install'", "not installed, so no session is routed")
	case status.Mode == install.SettingsHooks:
		e.ok("settings hooks are installed, and match this build")
	default:
		e.loaded(ctx)
	}
}

// loaded asks the host itself whether it takes the plugin.
func (e *exam) loaded(ctx context.Context) {
	var plugins []struct {
		ID      string
		Enabled bool
	}
	out, err := claude(ctx, "plugin", "list", "--json")
	if err != nil || json.Unmarshal(out, &plugins) != nil {
		e.ok("installed, and matches this build; Claude Code could not be asked if it loads")
		return
	}
	for _, p := range plugins {
		if p.ID != pluginName+"@skills-dir" {
			continue
		}
		if p.Enabled {
			e.ok("loaded by Claude Code, and matches this build")
		} else {
			e.note(Problem, "run 'claude plugin enable "+p.ID+"'", "installed, but disabled in Claude Code")
		}
		return
	}
	e.note(Problem, "run 'router install --settings-hooks'", "installed, but Claude Code does not list it")
}

// rivals looks for other tools that choose the model. Two would undo each other,
// and outcomes would be credited to routes that were never used.
func (e *exam) rivals(context.Context) {
	var settings struct {
		EnabledPlugins map[string]bool
		Hooks          json.RawMessage
	}
	if f, err := os.Open(e.installation().Settings); err == nil {
		defer f.Close()
		_ = json.NewDecoder(textio.NewReader(f)).Decode(&settings) // the plugin's check reports on the file
	}
	found := len(e.findings)
	for _, id := range slices.Sorted(maps.Keys(settings.EnabledPlugins)) {
		if settings.EnabledPlugins[id] && strings.Contains(id, "router") && id != pluginName+"@skills-dir" {
			e.note(Warning, "run 'claude plugin disable "+id+"'", "the plugin %s may also choose models", id)
		}
	}
	manifests, _ := filepath.Glob(filepath.Join(e.Host.Dir(), "skills", "*router*", ".claude-plugin"))
	for _, manifest := range manifests {
		if dir := filepath.Dir(manifest); filepath.Base(dir) != pluginName {
			e.note(Warning, "move it out of the skills folder", "the plugin in %s may also choose models", dir)
		}
	}
	for _, name := range []string{"claude-flow", "ruflo"} {
		if strings.Contains(string(settings.Hooks), name) {
			e.note(Warning, "take them out of "+e.installation().Settings, "the hooks of %s also route tasks", name)
		}
	}
	if _, err := os.Stat(filepath.Join(e.UserHome, ".claude-code-router")); err == nil {
		e.note(Warning, "start Claude Code with claude, not with ccr", "claude-code-router is set up, and its proxy replaces the model")
	}
	if len(e.findings) == found {
		e.ok("no other router was found")
	}
}
