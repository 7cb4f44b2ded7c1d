// Package agentfile finds, reads and writes the Markdown files in which Claude
// Code's custom agents are defined. It also reads the routes of skills, whose files
// have the same form.
package agentfile

import (
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/router/internal/agents"
	"example.com/router/internal/textio"
)

// maxFiles is how many files of one folder are read, far above any real collection.
const maxFiles = 1000

// Find returns the agent that a session starts for a type such as "reviewer" or
// "plugin:reviewer", if a file defines it.
func (p Place) Find(agentType string) (agents.Agent, bool) {
	name := agentType
	sources := p.ownSources()
	if plugin, rest, ofPlugin := strings.Cut(agentType, ":"); ofPlugin {
		name = rest[strings.LastIndex(rest, ":")+1:] // subfolders stand between the two
		sources = p.pluginSources(plugin)
	}
	for _, agent := range load(sources) {
		if agent.Name == name {
			return agent, true
		}
	}
	return agents.Agent{}, false
}

// Own returns the project's agents and the user's. Of two with one name, it keeps
// the one that is nearer to the working folder.
func (p Place) Own() []agents.Agent { return load(p.ownSources()) }

// Folder returns the folder for the project's own agents.
func (p Place) Folder() string { return Folder(p.Root) }

// Folder returns the folder for the agents of the project at root.
func Folder(root string) string { return filepath.Join(root, projectFolder, "agents") }

// load reads the agents of each source. Of two with one name, the earlier wins.
// Like Claude Code, it passes over a file that has no name or no description.
func load(sources []string) []agents.Agent {
	var all []agents.Agent
	for _, source := range sources {
		for _, path := range markdownFiles(filepath.Join(source, "agents")) {
			fields, _ := fieldsOf(path)
			agent := agents.Agent{
				Name:        fields["name"],
				Description: fields["description"],
				Route:       routeOf(fields),
				Path:        path,
			}
			taken := slices.ContainsFunc(all, func(other agents.Agent) bool { return other.Name == agent.Name })
			if agent.Name != "" && agent.Description != "" && !taken {
				all = append(all, agent)
			}
		}
	}
	return all
}

// markdownFiles lists a folder and its subfolders, as far as they can be read.
func markdownFiles(dir string) []string {
	var paths []string
	// A trailing separator makes the walk follow a folder that is itself a link. The
	// walk cannot fail, since its function returns no error.
	_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.EqualFold(filepath.Ext(path), ".md") {
			paths = append(paths, path)
		}
		if len(paths) == maxFiles {
			return fs.SkipAll
		}
		return nil
	})
	return paths
}

// Text returns the file that defines an agent with a system prompt.
func (Place) Text(agent agents.Agent, prompt string) string {
	lines := []string{
		"---",
		"name: " + agent.Name,
		"description: " + strconv.Quote(textio.OneLine(agent.Description)),
	}
	if agent.Route.Model != "" {
		lines = append(lines, "model: "+string(agent.Route.Model))
	}
	if agent.Route.Effort != "" {
		lines = append(lines, "effort: "+string(agent.Route.Effort))
	}
	lines = append(lines, "---", "", strings.TrimSpace(prompt), "")
	return strings.Join(lines, "\n")
}
