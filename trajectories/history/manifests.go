package history

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"golang.org/x/mod/modfile"

	"example.com/router/trajectories/judge"
)

// A manifest is what one of a project's build files declares.
type manifest struct {
	dependencies []string
	checks       []string // command lines
}

// UsualChecks returns the checks that follow from a project's language alone. No
// word of them comes from a repository.
func UsualChecks() []string {
	return []string{"go test ./...", "go vet ./...", "cargo test", "cargo clippy", "pytest", "mvn test", "gradle test"}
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

// addChecks adds the tasks of a runner that are checks, the shortest first.
func (m *manifest) addChecks(runner string, tasks []string) {
	slices.SortFunc(tasks, func(a, b string) int { return cmp.Or(len(a)-len(b), strings.Compare(a, b)) })
	for _, task := range slices.Compact(tasks) {
		if command := runner + " " + task; plain(task) && !strings.ContainsAny(task, "./") && judge.IsCheck(command) {
			m.checks = append(m.checks, command)
		}
	}
}

// addDependencies adds the keys of some tables, each once.
func (m *manifest) addDependencies(tables ...map[string]any) {
	for _, table := range tables {
		for _, name := range sortedKeys(table) {
			m.addDependency(name)
		}
	}
}

func (m *manifest) addDependency(name string) {
	const most = 2000
	if len(m.dependencies) < most && plain(name) && !slices.Contains(m.dependencies, name) {
		m.dependencies = append(m.dependencies, name)
	}
}

func sortedKeys[V any](table map[string]V) []string { return slices.Sorted(maps.Keys(table)) }

func goMod(text string, has func(string) bool) (manifest, error) {
	file, err := modfile.ParseLax("go.mod", []byte(text), nil)
	if err != nil {
		return manifest{}, err
	}
	m := manifest{checks: []string{"go test ./...", "go vet ./..."}}
	if has(".golangci.yml") || has(".golangci.yaml") {
		m.checks = append(m.checks, "golangci-lint run")
	}
	for _, required := range file.Require {
		if !required.Indirect {
			m.addDependency(required.Mod.Path)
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
	m.addDependencies(p.Dependencies, p.DevDependencies)
	runner := "npm"
	switch {
	case has("bun.lock"):
		runner = "bun"
	case has("pnpm-lock.yaml"):
		runner = "pnpm"
	case has("yarn.lock"):
		runner = "yarn"
	}
	if strings.Contains(p.Scripts["test"], "no test specified") {
		delete(p.Scripts, "test") // what npm init writes
	}
	m.addChecks(runner+" run", sortedKeys(p.Scripts))
	return m, nil
}

// cargoTables are the places in a Cargo.toml, or in a part of one, that name crates.
type cargoTables struct {
	Dependencies map[string]any `toml:"dependencies"`
	Dev          map[string]any `toml:"dev-dependencies"`
	Build        map[string]any `toml:"build-dependencies"`
}

func cargoToml(text string, _ func(string) bool) (manifest, error) {
	var file struct {
		cargoTables
		Workspace cargoTables
		Target    map[string]cargoTables
	}
	if err := toml.Unmarshal([]byte(text), &file); err != nil {
		return manifest{}, err
	}
	parts := []cargoTables{file.cargoTables, file.Workspace}
	for _, target := range sortedKeys(file.Target) {
		parts = append(parts, file.Target[target])
	}
	m := manifest{checks: []string{"cargo test", "cargo clippy"}}
	for _, part := range parts {
		m.addDependencies(part.Dependencies, part.Dev, part.Build)
	}
	return m, nil
}

func miseToml(text string, _ func(string) bool) (m manifest, err error) {
	var file struct{ Tasks map[string]any }
	if err := toml.Unmarshal([]byte(text), &file); err != nil {
		return m, err
	}
	m.addChecks("mise run", sortedKeys(file.Tasks))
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
		m.addChecks(runner, tasks)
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
