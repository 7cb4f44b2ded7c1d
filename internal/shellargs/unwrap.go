package shellargs

import (
	"path"
	"slices"
	"strings"
)

// A wrapper is a program that runs the rest of its arguments as a command.
type wrapper struct {
	names  string
	valued string // its flags that take a value
	own    int    // its operands before the command
	verbs  string // if set, its one operand must be among these, and flags may follow it
	root   bool   // it raises privileges
}

var wrappers = []wrapper{
	{names: "sudo doas pkexec", valued: "u g h p C D R T U r t user group host prompt chdir", root: true},
	{names: "env", valued: "u C S unset chdir split-string"},
	{names: "command builtin nohup setsid busybox toybox caffeinate unbuffer noglob"},
	{names: "exec", valued: "a"},
	{names: "time", valued: "f o format output"},
	{names: "nice ionice", valued: "n c adjustment class"},
	{names: "stdbuf", valued: "i o e"},
	{names: "strace ltrace", valued: "e o p s"},
	{names: "npx bunx uvx", valued: "p package from with"},
	{names: "timeout gtimeout", valued: "s k signal kill-after", own: 1},
	{names: "flock", valued: "w E timeout", own: 1},
	{names: "chroot taskset chrt", own: 1},
	{names: "uv poetry pipenv pdm hatch", valued: "p python with group extra directory project", verbs: "run"},
	{names: "bundle npm pnpm yarn", valued: "C F filter dir prefix", verbs: "exec"},
}

// Wrapped is the command that a wrapper runs.
type Wrapped struct {
	Arguments          // the wrapper's own
	Argv      []string // the command; it may be empty
	Root      bool     // it runs as another user
}

// IsWrapper reports whether a program can run its arguments as a command.
func IsWrapper(program string) bool {
	return slices.ContainsFunc(wrappers, func(w wrapper) bool { return Listed(w.names, program) })
}

// Unwrap takes one wrapper, such as "timeout 60" or "uv run", off a command. It
// reports false if the command does not start with one.
func Unwrap(argv []string) (Wrapped, bool) {
	if len(argv) == 0 {
		return Wrapped{}, false
	}
	program := path.Base(argv[0])
	i := slices.IndexFunc(wrappers, func(w wrapper) bool { return Listed(w.names, program) })
	if i < 0 {
		return Wrapped{}, false
	}
	w := wrappers[i]
	own := ParseLeading(argv[1:], w.valued)
	command := own.Operands[min(w.own, len(own.Operands)):]
	if w.verbs != "" {
		if len(command) == 0 || !Listed(w.verbs, command[0]) {
			return Wrapped{}, false
		}
		command = ParseLeading(command[1:], w.valued).Operands
	}
	for len(command) > 0 && (command[0] == "-" || strings.Contains(command[0], "=")) {
		command = command[1:] // NAME=VALUE
	}
	return Wrapped{Arguments: own, Argv: command, Root: w.root}, true
}
