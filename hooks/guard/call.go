package guard

import (
	"path"
	"slices"
	"strings"
)

// A call is one program about to run.
type call struct {
	sh    *shell
	name  string // without folder or .exe, in lower case
	args  []string
	stdin string
}

// call follows one simple command.
func (sh *shell) call(argv []string, stdin string) string {
	if len(argv) == 0 {
		return ""
	}
	if !sh.spend(size(argv) + len(stdin)) {
		return unknown
	}
	if _, ok := sh.funcs[argv[0]]; ok {
		return sh.callFunction(argv[0], argv[1:], stdin)
	}
	c := call{sh, programName(argv[0]), argv[1:], stdin}
	if text, ok := sh.files[sh.resolve(argv[0])]; ok && strings.Contains(argv[0], "/") {
		return c.runFile(text)
	}
	switch {
	case strings.Contains(c.name, downloaded):
		sh.runsDownload()
	case c.name == unknown:
		sh.flag(Medium, "", "The program to run is known only at run time")
	}
	c.lookUp()
	if follow := follower(c.name); follow != nil {
		return sh.nested(func() string { return follow(c) })
	}
	if check := checker(c.name); check != nil {
		check(c)
	}
	return derived(stdin)
}

func programName(arg string) string {
	name := strings.TrimSuffix(strings.ToLower(path.Base(arg)), ".exe")
	if family, _, _ := strings.Cut(name, "."); family == "mkfs" {
		return family // mkfs.ext4
	}
	if strings.HasPrefix(name, "python") {
		return strings.TrimRight(name, "0123456789.")
	}
	return name
}

// follower returns the function for a program whose output, or whose effect on
// the shell, matters to what comes after it.
func follower(name string) func(call) string {
	switch name {
	case "sh", "bash", "zsh", "dash", "ksh", "ash", "fish", "csh", "tcsh":
		return call.shell
	case "python", "node", "perl", "ruby", "php", "pwsh", "powershell":
		return call.interpreter
	case "eval", "watch":
		return call.eval
	case "source", ".":
		return call.source
	case "trap":
		return call.trap
	case "alias":
		return call.alias
	case "su", "runuser", "script":
		return call.su
	case "ssh":
		return call.ssh
	case "docker", "podman", "docker-compose", "kubectl":
		return call.container
	case "xargs", "parallel":
		return call.xargs
	case "find":
		return call.find
	case "cd", "pushd":
		return call.cd
	case "pwd":
		return func(c call) string { return c.sh.dir + "\n" }
	case "mktemp":
		return func(call) string { return "/tmp/tmp.XXXXXX\n" }
	case "which":
		return func(c call) string { return strings.Join(c.parse("").operands, "\n") }
	case "ls":
		return call.ls
	case "dirname", "realpath", "readlink":
		return call.pathOf
	case "git":
		return call.git
	case "read":
		return call.read
	case "echo", "printf":
		return call.echo
	case "cat":
		return call.cat
	case "tee":
		return call.tee
	case "base64":
		return call.base64
	case "curl", "wget", "fetch":
		return call.download
	case "nc", "ncat", "netcat":
		return call.netcat
	}
	if _, ok := wrapperNamed(name); ok {
		return call.unwrap
	}
	return nil
}

// checker returns the function for a program whose risk needs more than a row of
// the rules.
func checker(name string) func(call) {
	switch name {
	case "rm", "unlink", "rimraf":
		return call.remove
	case "shred", "truncate":
		return call.erase
	case "chmod", "chown", "chgrp":
		return call.permissions
	case "mv", "cp":
		return call.transfer
	case "rsync":
		return call.rsync
	case "dd":
		return call.dd
	case "kill":
		return call.kill
	case "ln", "sed":
		return call.inPlace
	case "drop", "delete":
		return call.sqlAlone
	case "psql", "mysql", "mariadb", "sqlite3", "sqlcmd", "duckdb", "clickhouse-client", "cockroach", "cqlsh", "bq", "snowsql":
		return call.sql
	case "mongo", "mongosh":
		return call.mongo
	}
	return nil
}

// An option is a flag and its value, if it has one. Its name has no dashes.
type option struct {
	name, value string
	long        bool
}

// arguments are a call's arguments, told apart.
type arguments struct {
	options  []option
	operands []string
}

// parse reads the arguments as GNU programs do: -rf is -r -f, flags may follow
// operands, and -- ends them. valued lists the flags that take a value, with
// spaces between.
func (c call) parse(valued string) arguments { return parseArgs(c.args, valued, false) }

// parseLeading is like parse, but the first operand ends the flags.
func (c call) parseLeading(valued string) arguments { return parseArgs(c.args, valued, true) }

func parseArgs(args []string, valued string, leading bool) arguments {
	var a arguments
	for len(args) > 0 {
		arg := args[0]
		switch {
		case arg == "--":
			a.operands = append(a.operands, args[1:]...)
			return a
		case len(arg) > 1 && arg[0] == '-':
			args = a.readFlag(arg, args[1:], valued)
		case leading:
			a.operands = args
			return a
		default:
			a.operands, args = append(a.operands, arg), args[1:]
		}
	}
	return a
}

// readFlag takes in one argument that starts with a dash, and returns what is
// left of the rest.
func (a *arguments) readFlag(arg string, rest []string, valued string) []string {
	add := func(o option, hasValue bool) {
		if !hasValue && len(rest) > 0 && listed(valued, o.name) {
			o.value, rest = rest[0], rest[1:]
		}
		a.options = append(a.options, o)
	}
	if long, ok := strings.CutPrefix(arg, "--"); ok {
		name, value, hasValue := strings.Cut(long, "=")
		add(option{name, value, true}, hasValue)
		return rest
	}
	for i := 1; i < len(arg); i++ {
		name := arg[i : i+1]
		if listed(valued, name) {
			add(option{name: name, value: arg[i+1:]}, i+1 < len(arg))
			break
		}
		add(option{name: name}, true)
	}
	return rest
}

// values returns the values of the listed flags.
func (a arguments) values(names string) []string {
	var values []string
	for _, o := range a.options {
		if listed(names, o.name) {
			values = append(values, o.value)
		}
	}
	return values
}

// has reports whether one of the listed flags is given.
func (a arguments) has(names string) bool { return len(a.values(names)) > 0 }

// abbreviates reports whether a long flag is given, whole or cut short.
func (a arguments) abbreviates(name string) bool {
	return slices.ContainsFunc(a.options, func(o option) bool {
		return o.long && o.name != "" && strings.HasPrefix(name, o.name)
	})
}

// listed reports whether word is in a list that has spaces between its words.
func listed(list, word string) bool {
	for item := range strings.SplitSeq(list, " ") {
		if item == word {
			return word != ""
		}
	}
	return false
}
