package agentfile

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/semver"
)

// projectFolder is where a project keeps what it adds to Claude Code.
const projectFolder = ".claude"

// A Place says where a session looks for agents and skills. Each folder that it
// looks in is a source, with the subfolders agents, skills and commands.
type Place struct {
	Dir       string // the working folder
	Root      string // the top of its checkout, above which nothing is looked for
	ClaudeDir string // the user's own folder of Claude Code
}

// ownSources returns the sources from the working folder up to the root, and then
// the user's.
func (p Place) ownSources() []string {
	var sources []string
	for dir := p.Dir; ; dir = filepath.Dir(dir) {
		sources = append(sources, filepath.Join(dir, projectFolder))
		if dir == p.Root || dir == filepath.Dir(dir) {
			break
		}
	}
	return append(sources, p.ClaudeDir)
}

// pluginCache holds a folder MARKETPLACE/PLUGIN/VERSION for each copy of a plugin.
func (p Place) pluginCache() string { return filepath.Join(p.ClaudeDir, "plugins", "cache") }

// plugins returns the names of the plugins that came from marketplaces.
func (p Place) plugins() []string {
	var names []string
	for _, marketplace := range namesIn(p.pluginCache()) {
		names = append(names, namesIn(filepath.Join(p.pluginCache(), marketplace))...)
	}
	return names
}

// A pluginCopy is one version of a plugin in the cache.
type pluginCopy struct {
	folder   string
	version  string // as semver spells it; a commit's hash is lower than any version
	modified time.Time
}

// pluginSources returns the copies of a plugin, the latest version first.
func (p Place) pluginSources(plugin string) []string {
	if !filepath.IsLocal(plugin) {
		return nil
	}
	var copies []pluginCopy
	for _, marketplace := range namesIn(p.pluginCache()) {
		versions := filepath.Join(p.pluginCache(), marketplace, plugin)
		for _, version := range namesIn(versions) {
			folder := filepath.Join(versions, version)
			if info, err := os.Stat(folder); err == nil {
				number := "v" + strings.TrimPrefix(version, "v")
				copies = append(copies, pluginCopy{folder: folder, version: number, modified: info.ModTime()})
			}
		}
	}
	slices.SortStableFunc(copies, func(a, b pluginCopy) int {
		return cmp.Or(semver.Compare(b.version, a.version), b.modified.Compare(a.modified))
	})
	var sources []string
	for _, cached := range copies {
		sources = append(sources, cached.folder)
	}
	return append(sources, filepath.Join(p.ClaudeDir, "skills", plugin))
}

// namesIn lists a folder. One that cannot be read holds no plugin.
func namesIn(dir string) []string {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
