package history

import (
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// poetryTables are the places under [tool.poetry] that name dependencies.
type poetryTables struct {
	Dependencies map[string]any
	Dev          map[string]any `toml:"dev-dependencies"`
	Group        map[string]struct{ Dependencies map[string]any }
}

func pyproject(text string, has func(string) bool) (m manifest, err error) {
	var file struct {
		Project struct {
			Dependencies []any
			Optional     map[string][]any `toml:"optional-dependencies"`
		}
		Groups map[string][]any `toml:"dependency-groups"`
		Tool   struct {
			Poetry             poetryTables
			Pytest, Ruff, Mypy any
		}
	}
	if err := toml.Unmarshal([]byte(text), &file); err != nil {
		return m, err
	}
	m.addRequirements(file.Project.Dependencies)
	for _, groups := range []map[string][]any{file.Project.Optional, file.Groups} {
		for _, name := range sortedKeys(groups) {
			m.addRequirements(groups[name])
		}
	}
	poetry := file.Tool.Poetry
	delete(poetry.Dependencies, "python")
	m.addDependencies(poetry.Dependencies, poetry.Dev)
	for _, name := range sortedKeys(poetry.Group) {
		m.addDependencies(poetry.Group[name].Dependencies)
	}
	settings := map[string]any{"pytest": file.Tool.Pytest, "ruff": file.Tool.Ruff, "mypy": file.Tool.Mypy}
	m.checks = pythonChecks(has, func(tool string) bool {
		return settings[tool] != nil || slices.Contains(m.dependencies, tool)
	})
	return m, nil
}

// addRequirements adds the strings of a list, whose other items refer to groups.
func (m *manifest) addRequirements(list []any) {
	for _, item := range list {
		if requirement, ok := item.(string); ok {
			m.addDependency(distribution(requirement))
		}
	}
}

func requirements(text string, has func(string) bool) (m manifest, err error) {
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "://") {
			m.addDependency(distribution(line))
		}
	}
	m.checks = pythonChecks(has, func(tool string) bool { return slices.Contains(m.dependencies, tool) })
	return m, nil
}

// distribution returns the name in a requirement such as "Flask[async]>=3".
func distribution(requirement string) string {
	requirement = strings.ToLower(strings.TrimSpace(requirement))
	return strings.TrimSuffix(requirement, strings.TrimLeft(requirement, "abcdefghijklmnopqrstuvwxyz0123456789-_."))
}

func pythonChecks(has, uses func(string) bool) (checks []string) {
	runner := ""
	switch {
	case has("uv.lock"):
		runner = "uv run "
	case has("poetry.lock"):
		runner = "poetry run "
	}
	for _, command := range []string{"pytest", "ruff check .", "mypy ."} {
		if uses(strings.Fields(command)[0]) {
			checks = append(checks, runner+command)
		}
	}
	return checks
}
