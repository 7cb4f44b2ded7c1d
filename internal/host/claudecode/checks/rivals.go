package checks

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/router/internal/host"
)

const rivalsCheck = host.Check("rivals")

// Rivals looks for other tools that choose the model. Two would undo each other,
// and outcomes would be credited to routes that were never used.
func (c ClaudeCode) Rivals() []host.Finding {
	findings := slices.Concat(c.rivalPlugins(), c.rivalSkills(), c.rivalHooks(), c.rivalProxy())
	if len(findings) == 0 {
		return []host.Finding{rivalsCheck.Passed("no other router was found")}
	}
	return findings
}

func (c ClaudeCode) rivalPlugins() []host.Finding {
	var findings []host.Finding
	enabled := c.folder.Plugins(c.project)
	for _, id := range slices.Sorted(maps.Keys(enabled)) {
		name, _, _ := strings.Cut(id, "@") // the rest names a marketplace
		if enabled[id] && strings.Contains(name, "router") && !c.folder.IsOurs(id) {
			finding := rivalsCheck.Warns("the plugin %s may also choose models", id)
			findings = append(findings, finding.WithFix("run 'claude plugin disable %s'", id))
		}
	}
	return findings
}

func (c ClaudeCode) rivalSkills() []host.Finding {
	skills := filepath.Dir(c.status.Plugin)
	entries, err := os.ReadDir(skills)
	if err != nil {
		return nil // there is no skills folder
	}
	var findings []host.Finding
	for _, entry := range entries {
		dir := filepath.Join(skills, entry.Name())
		if strings.Contains(entry.Name(), "router") && dir != c.status.Plugin && exists(dir, ".claude-plugin") {
			finding := rivalsCheck.Warns("the plugin in %s may also choose models", dir)
			findings = append(findings, finding.WithFix("move it out of the skills folder"))
		}
	}
	return findings
}

func (c ClaudeCode) rivalHooks() []host.Finding {
	var findings []host.Finding
	hooks := c.folder.HookText()
	for _, tool := range []string{"claude-flow", "ruflo"} {
		if strings.Contains(hooks, tool) {
			finding := rivalsCheck.Warns("the hooks of %s also route tasks", tool)
			findings = append(findings, finding.WithFix("take them out of %s", c.status.Settings))
		}
	}
	return findings
}

func (c ClaudeCode) rivalProxy() []host.Finding {
	if !exists(c.userHome, ".claude-code-router") {
		return nil
	}
	finding := rivalsCheck.Warns("claude-code-router is set up, and its proxy replaces the model")
	return []host.Finding{finding.WithFix("start Claude Code with claude, not with ccr")}
}

func exists(dir, name string) bool {
	_, err := os.Stat(filepath.Join(dir, name))
	return err == nil
}
