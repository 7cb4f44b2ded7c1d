package judge

import (
	"path"
	"slices"
	"strings"
)

// An action is a set of things that commands do.
type action uint8

const (
	inert  action = 0         // cd, echo, tail
	looks  action = 1 << iota // reads and changes nothing
	checks                    // tests, lints or builds
	chores                    // commits, pushes, moves, formats
	other
)

// A family is a set of kinds of check.
type family uint8

const (
	tests family = 1 << iota
	lints
	builds
)

// IsCheck reports whether a command line tests, lints or builds.
func IsCheck(line string) bool { return read(line).families != 0 }

// classify says what one program does with its arguments.
func classify(args []string) (action, family) {
	args = unwrap(args)
	if len(args) == 0 {
		return inert, 0
	}
	program, rest := strings.TrimSuffix(path.Base(args[0]), ".exe"), args[1:]
	flag := func(names ...string) bool {
		return slices.ContainsFunc(rest, func(arg string) bool { return slices.Contains(names, arg) })
	}
	if flag("--help", "--version", "--list", "-list", "--collect-only", "--dry-run") {
		return looks, 0
	}
	switch program {
	case "cd", "pushd", "popd", "echo", "printf", "set", "source", ".", "true", "sleep", "head", "tail", "tee", "sort", "uniq", "cut":
		return inert, 0
	case "ls", "cat", "grep", "rg", "find", "fd", "wc", "tree", "pwd", "which", "stat", "file", "diff", "jq", "du":
		return looks, 0
	case "mv", "cp", "rm", "mkdir", "rmdir", "chmod", "ln", "touch":
		return chores, 0
	case "pytest", "unittest", "tox", "nox", "jest", "vitest", "mocha", "rspec", "phpunit", "ctest", "bats", "gotestsum":
		return checks, tests
	case "golangci-lint", "staticcheck", "eslint", "flake8", "pylint", "mypy", "pyright", "rubocop", "shellcheck", "phpstan":
		return checks, lints
	case "tsc", "ninja":
		return checks, builds
	case "gofmt", "goimports", "prettier", "black", "rustfmt":
		if flag("--check") {
			return checks, lints
		}
		return chores, 0
	case "git":
		return subcommand(rest, "add commit push pull fetch checkout switch stash merge rebase reset restore tag mv rm cherry-pick",
			"status log diff show blame grep branch ls-files rev-parse remote"), 0
	case "gh":
		return subcommand(rest[min(1, len(rest)):], "create merge close", "view list diff checks status"), 0
	case "make", "gmake":
		if len(operands(rest)) == 0 {
			return checks, builds
		}
		return targets(operands(rest))
	case "just", "task", "mvn", "mvnw", "gradle", "gradlew", "sbt", "rake":
		return targets(operands(rest))
	case "go", "cargo", "npm", "pnpm", "yarn", "bun", "deno", "mise", "dotnet", "mix", "swift", "zig", "bazel", "dart", "flutter",
		"composer", "ruff", "biome", "playwright", "turbo", "nx", "rails", "cabal", "stack", "manage.py":
		names := operands(rest)
		if len(names) > 1 && (names[0] == "run" || names[0] == "run-script") && program != "go" && program != "cargo" {
			names = names[1:]
		}
		if slices.Equal(names[:min(1, len(names))], []string{"ci"}) && program == "npm" {
			return other, 0 // it installs
		}
		return targets(names[:min(1, len(names))])
	case "node":
		if flag("--test") {
			return checks, tests
		}
	case "cmake":
		if flag("--build") {
			return checks, builds
		}
	}
	if strings.Contains(args[0], "/") || strings.HasSuffix(program, ".sh") {
		return targets([]string{program}) // a script of the project's own
	}
	return other, 0
}

// unwrap drops what only starts another program, such as "timeout 60" or "uv run".
func unwrap(args []string) []string {
	for len(args) > 1 {
		switch program := path.Base(args[0]); {
		case slices.Contains([]string{"env", "timeout", "nice", "time", "npx", "bunx", "uvx", "bash", "sh", "python", "python3"}, program):
			args = args[1:]
		case args[1] == "run" && slices.Contains([]string{"uv", "poetry", "pipenv", "pdm", "hatch"}, program), args[1] == "exec":
			args = args[2:]
		default:
			return args
		}
		for len(args) > 0 && (!isOperand(args[0]) || strings.Trim(args[0], "0123456789smh") == "" && args[0] != "sh") {
			args = args[1:]
		}
	}
	return args
}

func isOperand(arg string) bool {
	return !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+") && !strings.Contains(arg, "=")
}

// operands returns the arguments that are neither options nor their values.
func operands(args []string) []string {
	var names []string
	for i, arg := range args {
		isValue := i > 0 && slices.Contains([]string{"-C", "-c", "-f", "-j", "--prefix", "--filter", "--cwd", "--dir", "--workspace"}, args[i-1])
		if isOperand(arg) && !isValue {
			names = append(names, arg)
		}
	}
	return names
}

func subcommand(args []string, choreNames, lookNames string) action {
	names := operands(args)
	switch {
	case len(names) == 0:
		return other
	case slices.Contains(strings.Fields(choreNames), names[0]):
		return chores
	case slices.Contains(strings.Fields(lookNames), names[0]):
		return looks
	}
	return other
}

// targets says what a task runner does from the words in the names of its
// tasks, such as "test:unit" or "run_tests.sh".
func targets(names []string) (does action, families family) {
	for _, name := range names {
		switch found, formats := target(name); {
		case found != 0:
			does, families = does|checks, families|found
		case formats:
			does |= chores
		default:
			does |= other
		}
	}
	if does == inert {
		does = other
	}
	return does, families
}

func target(name string) (families family, formats bool) {
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return strings.ContainsRune(":-_./", r) }) {
		switch word {
		case "test", "tests", "nextest", "spec", "e2e":
			families |= tests
		case "lint", "vet", "clippy", "typecheck", "analyze":
			families |= lints
		case "build", "compile":
			families |= builds
		case "check", "verify", "ci":
			if families == 0 {
				families = tests | lints | builds
			}
		case "fmt", "format":
			formats = true
		case "watch", "clean", "setup", "deploy", "release", "publish", "install", "update":
			return 0, false
		}
	}
	return families, formats
}
