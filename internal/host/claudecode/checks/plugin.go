package checks

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"example.com/router/internal/host"
	"example.com/router/internal/host/claudecode/install"
)

const pluginCheck = host.Check("plugin")

// sessionVouchesFor is how long a session shows that the plugin loads, if nothing
// has changed since. Asking Claude Code takes longer than all other checks together.
const sessionVouchesFor = time.Hour

func (c ClaudeCode) plugin(ctx context.Context, lastSession time.Time) []host.Finding {
	var findings []host.Finding
	for _, problem := range c.status.Problems {
		findings = append(findings, pluginCheck.Failed("%s", problem.What).WithFix("%s", problem.Fix))
	}
	switch {
	case len(findings) > 0:
		return findings
	case c.status.Mode == install.None:
		return []host.Finding{c.notInstalled()}
	case c.status.Mode == install.SettingsHooks:
		return []host.Finding{pluginCheck.Passed("settings hooks are installed, and match this build")}
	case lastSession.After(c.status.Changed) && time.Since(lastSession) < sessionVouchesFor:
		return []host.Finding{c.loaded()}
	}
	return []host.Finding{c.askIfLoaded(ctx)}
}

func (c ClaudeCode) notInstalled() host.Finding {
	for _, id := range slices.Sorted(maps.Keys(c.folder.Plugins(c.project))) {
		if id != install.SkillsID && c.folder.IsOurs(id) {
			return disabled(id)
		}
	}
	return pluginCheck.Warns("not installed, so no session is routed").WithFix("run 'router install'")
}

func disabled(id string) host.Finding {
	return pluginCheck.Failed("installed, but disabled in Claude Code").WithFix("run 'claude plugin enable %s'", id)
}

func (c ClaudeCode) loaded() host.Finding {
	if c.status.Mode == install.Marketplace {
		return pluginCheck.Passed("loaded by Claude Code, as %s", c.status.PluginID)
	}
	return pluginCheck.Passed("loaded by Claude Code, and matches this build")
}

// askIfLoaded asks the host itself, which also knows an organisation's rules.
func (c ClaudeCode) askIfLoaded(ctx context.Context) host.Finding {
	var plugins []struct {
		ID      string
		Enabled bool
	}
	out, err := askClaude(ctx, "plugin", "list", "--json")
	if err != nil || json.Unmarshal(out, &plugins) != nil {
		return pluginCheck.Passed("installed; Claude Code could not be asked if it loads")
	}
	for _, plugin := range plugins {
		if plugin.ID != c.status.PluginID {
			continue
		}
		if !plugin.Enabled {
			return disabled(plugin.ID)
		}
		return c.loaded()
	}
	if c.status.Mode == install.Marketplace {
		return pluginCheck.
			Failed("the settings enable %s, but Claude Code does not list it", c.status.PluginID).
			WithFix("run 'claude plugin install %s'", c.status.PluginID)
	}
	return pluginCheck.
		Failed("installed, but Claude Code does not list it; your organisation may allow only marketplaces").
		WithFix("install it from a marketplace (docs/install.md), or run 'router install --settings-hooks'")
}
