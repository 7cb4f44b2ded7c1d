package agentfile

import (
	"path/filepath"
	"strings"

	"example.com/router/routing"
)

// SkillRoute returns the model and effort that a skill or a custom command sets in
// its frontmatter, as written. It is the zero route if no file is found.
//
// A name with colons is a plugin's skill, or a command in a subfolder. A plugin's
// skill may also be called by its bare name.
func (p Place) SkillRoute(name string) routing.Route {
	name = strings.TrimPrefix(name, "/")
	if route, found := skillIn(p.ownSources(), name); found {
		return route
	}
	if plugin, rest, ofPlugin := strings.Cut(name, ":"); ofPlugin {
		route, _ := skillIn(p.pluginSources(plugin), rest)
		return route
	}
	for _, plugin := range p.plugins() {
		if route, found := skillIn(p.pluginSources(plugin), name); found {
			return route
		}
	}
	return routing.Route{}
}

// skillIn reads a skill from the first source that has it.
func skillIn(sources []string, name string) (routing.Route, bool) {
	path := strings.ReplaceAll(name, ":", string(filepath.Separator))
	if !filepath.IsLocal(path) {
		return routing.Route{}, false
	}
	for _, source := range sources {
		for _, file := range []string{
			filepath.Join(source, "skills", path, "SKILL.md"),
			filepath.Join(source, "commands", path+".md"),
		} {
			if fields, found := fieldsOf(file); found {
				return routeOf(fields), true
			}
		}
	}
	return routing.Route{}, false
}
