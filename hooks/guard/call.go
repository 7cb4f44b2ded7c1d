package guard

import (
	"path"
	"strings"

	"example.com/router/internal/shellargs"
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
	c := call{sh: sh, name: programName(argv[0]), args: argv[1:], stdin: stdin}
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
		return func(c call) string { return strings.Join(c.parse("").Operands, "\n") }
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
	if shellargs.IsWrapper(name) {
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
	case "psql", "mysql", "mariadb", "sqlite3", "sqlcmd", "duckdb", "clickhouse-client", "cockroach",
		"cqlsh", "bq", "snowsql":
		return call.sql
	case "mongo", "mongosh":
		return call.mongo
	}
	return nil
}

// parse reads the arguments as GNU programs do. valued lists the flags that take
// a value, with spaces between.
func (c call) parse(valued string) shellargs.Arguments { return shellargs.Parse(c.args, valued) }

// parseLeading is like parse, but the first operand ends the flags.
func (c call) parseLeading(valued string) shellargs.Arguments {
	return shellargs.ParseLeading(c.args, valued)
}

// listed reports whether word is in a list that has spaces between its words.
func listed(list, word string) bool { return shellargs.Listed(list, word) }
