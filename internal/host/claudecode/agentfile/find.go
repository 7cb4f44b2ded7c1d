// Package agentfile finds, reads and writes the files in which Claude Code's
// custom agents are defined.
package agentfile

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/mod/semver"

	"example.com/router/internal/agents"
)

// A Place says where a session looks for agents.
type Place struct {
	Dir       string // the working folder
	Root      string // the project's folder, above which nothing is looked for
	ClaudeDir string // the user's own folder of Claude Code
}

// Find returns the agent that a session starts for a type such as "reviewer" or
// "plugin:reviewer", if a file defines it.
func (p Place) Find(agentType string) (agents.Agent, bool) {
	name := agentType
	folders := p.ownFolders()
	if plugin, rest, ofPlugin := strings.Cut(agentType, ":"); ofPlugin {
		name = rest[strings.LastIndex(rest, ":")+1:] // subfolders stand between the two
		folders = p.pluginFolders(plugin)
	}
	for _, agent := range agents.Load(folders...) {
		if agent.Name == name {
			return agent, true
		}
	}
	return agents.Agent{}, false
}

// Own returns the project's agents and the user's. Of two with one name, it keeps
// the one that is nearer to the working folder.
func (p Place) Own() []agents.Agent { return agents.Load(p.ownFolders()...) }

// Folder returns the folder for the project's own agents.
func (p Place) Folder() string { return Folder(p.Root) }

// Text returns the file that defines an agent with a system prompt.
func (Place) Text(agent agents.Agent, prompt string) string { return agent.File(prompt) }

// Folder returns the folder for the agents of the project at root.
func Folder(root string) string { return filepath.Join(root, ".claude", "agents") }

// ownFolders returns the folders from the working one up to the root, and then the
// user's. A worktree has a root of its own, which need not lie under the project's.
func (p Place) ownFolders() []string {
	var folders []string
	for dir := p.Dir; ; dir = filepath.Dir(dir) {
		folders = append(folders, Folder(dir))
		if dir == p.Root || dir == filepath.Dir(dir) {
			break
		}
	}
	return append(folders, filepath.Join(p.ClaudeDir, "agents"))
}

// A pluginCopy is one version of a plugin in the host's cache.
type pluginCopy struct {
	folder   string
	version  string // as semver spells it; a commit's hash is lower than any version
	modified time.Time
}

// pluginFolders returns the agent folders of a plugin, the latest version first.
func (p Place) pluginFolders(plugin string) []string {
	cache := filepath.Join(p.ClaudeDir, "plugins", "cache")
	var copies []pluginCopy
	for _, marketplace := range entriesOf(cache) {
		versions := filepath.Join(cache, marketplace.Name(), plugin)
		for _, version := range entriesOf(versions) {
			folder := filepath.Join(versions, version.Name(), "agents")
			if info, err := os.Stat(folder); err == nil {
				number := "v" + strings.TrimPrefix(version.Name(), "v")
				copies = append(copies, pluginCopy{folder: folder, version: number, modified: info.ModTime()})
			}
		}
	}
	slices.SortStableFunc(copies, func(a, b pluginCopy) int {
		return cmp.Or(semver.Compare(b.version, a.version), b.modified.Compare(a.modified))
	})
	var folders []string
	for _, cached := range copies {
		folders = append(folders, cached.folder)
	}
	return append(folders, filepath.Join(p.ClaudeDir, "skills", plugin, "agents"))
}

// entriesOf lists a folder. One that cannot be read holds no plugin.
func entriesOf(dir string) []os.DirEntry {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil
	}
	return entries
}
