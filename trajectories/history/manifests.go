package history

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"example.com/router/trajectories/judge"
)

// A manifest is what one of a project's build files declares.
type manifest struct {
	dependencies []string
	checks       []string // command lines
}

// A parser reads a manifest, and may ask whether another file is there.
type parser func(text string, has func(name string) bool) (manifest, error)

func parserOf(name string) parser {
	switch name {
	case "go.mod":
		return goMod
	case "package.json":
		return packageJSON
	case "Cargo.toml":
		return cargoToml
	case "pyproject.toml":
		return pyproject
	case "requirements.txt":
		return requirements
	case "Makefile", "makefile", "GNUmakefile":
		return recipes("make")
	case "justfile", "Justfile":
		return recipes("just")
	case "mise.toml", ".mise.toml":
		return miseToml
	case "pom.xml":
		return standard("mvn", "mvnw")
	case "build.gradle", "build.gradle.kts":
		return standard("gradle", "gradlew")
	}
	return nil
}

// offer adds the tasks of a runner that are checks, the plainest first.
func (m *manifest) offer(runner string, tasks []string) {
	slices.SortFunc(tasks, func(a, b string) int {
		if len(a) != len(b) {
			return len(a) - len(b)
		}
		return strings.Compare(a, b)
	})
	for _, task := range slices.Compact(tasks) {
		if command := runner + " " + task; plain(task) && !strings.ContainsAny(task, "./") && judge.IsCheck(command) {
			m.checks = append(m.checks, command)
		}
	}
}

func goMod(text string, has func(string) bool) (manifest, error) {
	m := manifest{checks: []string{"go test ./...", "go vet ./..."}}
	if has(".golangci.yml") || has(".golangci.yaml") {
		m.checks = append(m.checks, "golangci-lint run")
	}
	inBlock := false
	for line := range strings.Lines(text) {
		line, comment, _ := strings.Cut(line, "//")
		switch f := strings.Fields(line); {
		case len(f) == 0 || strings.Contains(comment, "indirect"):
		case f[len(f)-1] == "(" || f[0] == ")":
			inBlock = f[0] == "require"
		case inBlock:
			m.dependencies = append(m.dependencies, f[0])
		case f[0] == "require" && len(f) > 1:
			m.dependencies = append(m.dependencies, f[1])
		}
	}
	return m, nil
}

func packageJSON(text string, has func(string) bool) (m manifest, err error) {
	var p struct {
		Scripts         map[string]string
		Dependencies    map[string]any
		DevDependencies map[string]any
	}
	if err := json.Unmarshal([]byte(text), &p); err != nil {
		return m, err
	}
	m.dependencies = append(slices.Sorted(maps.Keys(p.Dependencies)), slices.Sorted(maps.Keys(p.DevDependencies))...)
	runner := "npm"
	for _, lock := range [][2]string{{"yarn.lock", "yarn"}, {"pnpm-lock.yaml", "pnpm"}, {"bun.lock", "bun"}} {
		if has(lock[0]) {
			runner = lock[1]
		}
	}
	if strings.Contains(p.Scripts["test"], "no test specified") {
		delete(p.Scripts, "test") // what npm init writes
	}
	m.offer(runner+" run", slices.Collect(maps.Keys(p.Scripts)))
	return m, nil
}

// tomlKeys calls f with each table of a TOML file, and then each of its keys
// with the text of the value. It knows just enough to list names.
func tomlKeys(text string, f func(table, key, value string)) {
	var table, key string
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		name, value, assigns := strings.Cut(line, "=")
		switch {
		case strings.HasPrefix(line, "#"):
		case strings.HasPrefix(line, "["):
			table, _, _ = strings.Cut(strings.TrimLeft(line, "["), "]")
			key = ""
			f(table, "", "")
		case assigns && plain(strings.TrimSpace(name)):
			key = strings.TrimSpace(name)
			f(table, key, value)
		case strings.HasPrefix(line, `"`) || strings.HasPrefix(line, "'"):
			f(table, key, line) // a list goes on
		}
	}
}

func cargoToml(text string, _ func(string) bool) (manifest, error) {
	m := manifest{checks: []string{"cargo test", "cargo clippy"}}
	tomlKeys(text, func(table, key, _ string) {
		name, _, _ := strings.Cut(key, ".")
		if _, own, ok := strings.Cut(table, "dependencies."); ok {
			name = own
		}
		if strings.Contains(table, "dependencies") && !slices.Contains(m.dependencies, name) {
			m.dependencies = append(m.dependencies, name)
		}
	})
	return m, nil
}

func pyproject(text string, has func(string) bool) (m manifest, err error) {
	tomlKeys(text, func(table, key, value string) {
		switch {
		case strings.HasPrefix(table, "tool.poetry.") && strings.HasSuffix(table, "dependencies") && key != "python":
			m.dependencies = append(m.dependencies, key)
		case table == "project" && key == "dependencies", table == "project.optional-dependencies", table == "dependency-groups":
			value = strings.TrimLeft(value, " [")
			for i, quoted := range strings.Split(value, value[:min(1, len(value))]) {
				if i%2 == 1 {
					m.dependencies = append(m.dependencies, distribution(quoted))
				}
			}
		}
	})
	m.checks = pythonChecks(has, func(tool string) bool {
		return slices.Contains(m.dependencies, tool) || strings.Contains(text, "[tool."+tool)
	})
	return m, nil
}

func requirements(text string, has func(string) bool) (m manifest, err error) {
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "://") {
			m.dependencies = append(m.dependencies, distribution(line))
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

func miseToml(text string, _ func(string) bool) (m manifest, err error) {
	var tasks []string
	tomlKeys(text, func(table, key, _ string) {
		if name, ok := strings.CutPrefix(table, "tasks."); ok {
			tasks = append(tasks, strings.Trim(name, `"`))
		} else if table == "tasks" {
			tasks = append(tasks, key)
		}
	})
	m.offer("mise run", tasks)
	return m, nil
}

// recipes reads files in which a task is a name and a colon at a line's start.
func recipes(runner string) parser {
	return func(text string, _ func(string) bool) (m manifest, err error) {
		var tasks []string
		for line := range strings.Lines(text) {
			if name, rest, ok := strings.Cut(line, ":"); ok && !strings.HasPrefix(rest, "=") {
				tasks = append(tasks, strings.TrimRight(name, " "))
			}
		}
		m.offer(runner, tasks)
		return m, nil
	}
}

// standard stands for build tools that always have a task named test.
func standard(program, wrapper string) parser {
	return func(_ string, has func(string) bool) (manifest, error) {
		if has(wrapper) {
			return manifest{checks: []string{"./" + wrapper + " test"}}, nil
		}
		return manifest{checks: []string{program + " test"}}, nil
	}
}
