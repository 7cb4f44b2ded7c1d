package claudecode

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"example.com/router/internal/agents"
	"example.com/router/internal/session"
	"example.com/router/routing"
)

// agentTool is the tool that starts sub-agents.
const agentTool = "Agent"

// explicit completes a spawn with all that its caller, the environment and its
// definition have set. The host shows no frontmatter, so the file is read. An
// agent whose file cannot be found may have set anything, and is left alone.
func (d *door) explicit(e session.Spawn) session.Spawn {
	e.Explicit.Model = cmp.Or(e.Explicit.Model, d.engine.AgentModel())
	if !e.Agent.Builtin && !e.Agent.NeverRouted {
		own, found := d.frontmatter(e.Agent.Type)
		e.Explicit, e.Agent.NeverRouted = e.Explicit.Or(own), !found
	}
	if e.Explicit.Model == "inherit" {
		e.Explicit.Model = e.Host.Model
	}
	return e
}

// frontmatter returns the route in the file of a custom agent.
func (d *door) frontmatter(kind string) (route routing.Route, found bool) {
	var dirs []string
	if plugin, name, ok := strings.Cut(kind, ":"); ok {
		kind = name[strings.LastIndex(name, ":")+1:]
		dirs, _ = filepath.Glob(filepath.Join(d.engine.ClaudeDir, "plugins", "cache", "*", plugin, "*", "agents"))
		slices.Reverse(dirs) // the latest version first
		dirs = append(dirs, filepath.Join(d.engine.ClaudeDir, "skills", plugin, "agents"))
	} else {
		for dir := d.engine.Dir; ; dir = filepath.Dir(dir) {
			dirs = append(dirs, filepath.Join(dir, ".claude", "agents"))
			if dir == d.engine.Project() || dir == filepath.Dir(dir) {
				break
			}
		}
		dirs = append(dirs, filepath.Join(d.engine.ClaudeDir, "agents"))
	}
	for _, agent := range agents.Load(dirs...) {
		if agent.Name == kind {
			return agent.Route, true
		}
	}
	return routing.Route{}, false
}
