package install

import (
	"encoding/json"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/router/internal/textio"
)

// A registry is Claude Code's record of the plugins that it has installed, by id.
type registry struct {
	Plugins map[string][]struct {
		Scope       string
		InstallPath string
	}
}

func (f Folder) registry() registry {
	var installed registry
	readHostFile(f.path("plugins", "installed_plugins.json"), &installed)
	return installed
}

// Plugins tells, by id, whether each plugin that the settings name is enabled for
// sessions in a project. With no project, only the user's own settings count, and
// those of their organisation.
func (f Folder) Plugins(project string) map[string]bool {
	enabled := map[string]bool{}
	for _, path := range f.settingsFiles(project) {
		var settings struct{ EnabledPlugins map[string]bool }
		readHostFile(path, &settings)
		maps.Copy(enabled, settings.EnabledPlugins)
	}
	for id, copies := range f.registry().Plugins {
		for _, installed := range copies {
			if installed.Scope == "managed" {
				enabled[id] = true
			}
		}
	}
	return enabled
}

// settingsFiles lists the settings that apply in a project, the weakest first.
func (f Folder) settingsFiles(project string) []string {
	if project == "" {
		return []string{f.settings()}
	}
	return []string{
		f.settings(),
		filepath.Join(project, ".claude", "settings.json"),
		filepath.Join(project, ".claude", "settings.local.json"),
	}
}

// IsOurs reports whether a plugin's id stands for the router. A team may list it in
// a marketplace of any name, and a stranger may give their plugin its name: the
// files tell which, if Claude Code has fetched them.
func (f Folder) IsOurs(id string) bool {
	if !strings.HasPrefix(id, PluginName+"@") {
		return false
	}
	for _, installed := range f.registry().Plugins[id] {
		if _, err := os.Stat(installed.InstallPath); err == nil {
			return isOurPlugin(installed.InstallPath)
		}
	}
	return true
}

// MarketplacePlugin returns the id of an enabled copy of the plugin that came from
// a marketplace, or "" if there is none.
func (f Folder) MarketplacePlugin(project string) string {
	plugins := f.Plugins(project)
	for _, id := range slices.Sorted(maps.Keys(plugins)) {
		if plugins[id] && id != SkillsID && f.IsOurs(id) {
			return id
		}
	}
	return ""
}

// readHostFile decodes as much of one of Claude Code's JSON files as it can. The
// file is the host's, and so is complaining about it.
func readHostFile(path string, into any) {
	file, err := os.Open(path)
	if err != nil {
		return
	}
	defer file.Close()
	_ = json.NewDecoder(textio.NewReader(io.LimitReader(file, maxSettingsBytes))).Decode(into)
}

// HookText returns the hooks of the user's settings as JSON, in which other tools
// can be looked for.
func (f Folder) HookText() string {
	var settings struct{ Hooks json.RawMessage }
	readHostFile(f.settings(), &settings)
	return string(settings.Hooks)
}
