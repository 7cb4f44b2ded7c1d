package judge

import (
	"path"
	"slices"
	"strings"

	"example.com/router/internal/shellargs"
)

// An action is a set of things that commands do.
type action uint8

const (
	inert action = 0 // cd, echo, tail

	looks    action = 1 << (iota - 1) // reads and changes nothing
	checks                            // tests, lints or builds
	chores                            // commits, pushes, moves, formats
	ships                             // commits, pushes, or opens or merges a pull request
	discards                          // throws away changes that are not committed
	reverts                           // undoes a commit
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
func IsCheck(line string) bool { return readScript(line).families != 0 }

// classify says what one program does with its arguments.
func classify(args []string) (action, family) {
	program, rest := strings.TrimSuffix(path.Base(args[0]), ".exe"), args[1:]
	flag := func(names string) bool {
		return slices.ContainsFunc(rest, func(arg string) bool { return shellargs.Listed(names, arg) })
	}
	if flag("--help --version --list -list --collect-only --dry-run") {
		return looks, 0
	}
	switch program {
	case "cd", "pushd", "popd", "echo", "printf", "set", "source", ".", "true", "sleep",
		"head", "tail", "tee", "sort", "uniq", "cut":
		return inert, 0
	case "ls", "cat", "grep", "rg", "find", "fd", "wc", "tree", "pwd", "which", "stat", "file", "diff", "jq", "du":
		return looks, 0
	case "mv", "cp", "rm", "mkdir", "rmdir", "chmod", "ln", "touch":
		return chores, 0
	case "pytest", "unittest", "tox", "nox", "jest", "vitest", "mocha", "rspec", "phpunit", "ctest", "bats", "gotestsum":
		return checks, tests
	case "golangci-lint", "staticcheck", "eslint", "flake8", "pylint", "mypy", "pyright", "rubocop", "shellcheck",
		"phpstan":
		return checks, lints
	case "tsc", "ninja":
		return checks, builds
	case "gofmt", "goimports", "prettier", "black", "rustfmt":
		if flag("--check") {
			return checks, lints
		}
		return chores, 0
	case "git":
		return subcommand(rest), 0
	case "gh":
		return githubCommand(operands(rest)), 0
	case "make", "gmake":
		if len(operands(rest)) == 0 {
			return checks, builds
		}
		return targets(operands(rest))
	case "just", "task", "mvn", "mvnw", "gradle", "gradlew", "sbt", "rake":
		return targets(operands(rest))
	case "go", "cargo", "npm", "pnpm", "yarn", "bun", "deno", "mise", "dotnet", "mix", "swift", "zig", "bazel", "dart",
		"flutter", "composer", "ruff", "biome", "playwright", "turbo", "nx", "rails", "cabal", "stack", "manage.py":
		return toolchain(program, operands(rest))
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

// toolchain says what a program does whose first operand names its task.
func toolchain(program string, names []string) (action, family) {
	if len(names) > 1 && (names[0] == "run" || names[0] == "run-script") && program != "go" && program != "cargo" {
		names = names[1:]
	}
	switch {
	case len(names) == 0, program == "npm" && names[0] == "ci": // which installs
		return other, 0
	case shellargs.Listed("pnpm yarn bun", program) && shellargs.Listed("tsc eslint jest vitest", names[0]):
		return classify(names)
	}
	return targets(names[:1])
}

// unwrap drops what only starts another program, such as "timeout 60" or "python -m".
func unwrap(args []string) []string {
	for len(args) > 1 {
		if wrapped, ok := shellargs.Unwrap(args); ok {
			if args[0] == "command" && wrapped.Has("v V") {
				return []string{"which"}
			}
			args = wrapped.Argv
			continue
		}
		interpreter := isShell(args[0]) || strings.HasPrefix(path.Base(args[0]), "python")
		own := shellargs.ParseLeading(args[1:], "")
		if !interpreter || own.Has("c") || len(own.Operands) == 0 {
			break
		}
		args = own.Operands
	}
	return args
}

func isShell(program string) bool { return shellargs.Listed("bash sh zsh", path.Base(program)) }

// operands returns the arguments that are neither options nor their values.
func operands(args []string) []string {
	var names []string
	for i, arg := range args {
		isValue := i > 0 && shellargs.Listed("-C -c -f -F -j --prefix --filter --cwd --dir --workspace", args[i-1])
		if !isValue && !strings.HasPrefix(arg, "-") && !strings.HasPrefix(arg, "+") && !strings.Contains(arg, "=") {
			names = append(names, arg)
		}
	}
	return names
}

// subcommand says what git does with its arguments.
func subcommand(args []string) action {
	const rote = "add pull fetch checkout switch stash merge rebase reset restore tag mv rm cherry-pick"
	names := operands(args)
	switch {
	case len(names) == 0:
		return other
	case names[0] == "commit" || names[0] == "push":
		return chores | ships
	case names[0] == "revert":
		return chores | reverts
	case len(discarded(args)) > 0:
		return chores | discards
	case shellargs.Listed(rote, names[0]):
		return chores
	case shellargs.Listed("status log diff show blame grep branch ls-files rev-parse remote", names[0]):
		return looks
	}
	return other
}

// discarded returns the paths whose changes git throws away, with "." for all.
func discarded(args []string) []string {
	names := operands(args)
	has := func(flag string) bool { return slices.Contains(args, flag) }
	switch {
	case len(names) == 0:
		return nil
	case names[0] == "reset" && has("--hard"):
		return []string{"."}
	case names[0] == "restore" && (!has("--staged") && !has("-S") || has("--worktree")):
		return names[1:]
	case names[0] == "checkout" && !has("-b") && !has("-B"):
		// An operand that is no path is a branch.
		return slices.DeleteFunc(names[1:], func(name string) bool { return !has("--") && !strings.Contains(name, ".") })
	}
	return nil
}

func githubCommand(names []string) action {
	switch {
	case len(names) < 2:
		return other
	case names[0] == "pr" && (names[1] == "create" || names[1] == "merge"):
		return chores | ships
	case shellargs.Listed("create close", names[1]):
		return chores
	case shellargs.Listed("view list diff checks status", names[1]):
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
			does |= checks
			families |= found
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
