package guard

import (
	"slices"
	"strings"

	"example.com/router/internal/shellargs"
)

// unwrap follows the command that a wrapper such as env or sudo runs.
func (c call) unwrap() string {
	a, ok := shellargs.Unwrap(append([]string{c.name}, c.args...))
	if !ok {
		return derived(c.stdin)
	}
	argv := a.Argv
	if a.Root {
		c.sh.flag(Medium, "", "%s runs a command as another user", c.name)
	}
	switch {
	case c.name == "command" && a.Has("v V"):
		return strings.Join(argv, "\n")
	case c.name == "env" && a.Has("S split-string"):
		return c.sh.script(strings.Join(append(a.Values("S split-string"), argv...), " "), c.stdin)
	case c.name == "flock" && len(argv) > 0 && argv[0] == "-c", a.Root && len(argv) == 0 && a.Has("s i"):
		argv = append([]string{"sh"}, argv...)
	}
	if dirs := a.Values("C chdir"); c.name == "env" && len(dirs) > 0 {
		return c.sh.subshell(func() string {
			c.sh.dir = c.sh.resolve(dirs[0])
			return c.sh.call(argv, c.stdin)
		})
	}
	return c.sh.call(argv, c.stdin)
}

// shell follows the script that a shell gets from -c, a file or its input.
func (c call) shell() string {
	for len(c.args) > 0 && strings.HasPrefix(c.args[0], "+") {
		c.args = c.args[1:] // an option that is turned off
	}
	a := c.parseLeading("o O rcfile init-file")
	switch {
	case a.Has("n version help"):
		return unknown
	case a.Has("c") && len(a.Operands) > 0:
		return c.sh.subshell(func() string {
			c.sh.args = a.Operands[min(2, len(a.Operands)):] // the first is $0
			return c.sh.script(a.Operands[0], c.stdin)
		})
	case readsStdin(a) || a.Has("s"):
		if c.stdin == unknown {
			c.sh.flag(High, "Save the script and read it first", "%s runs commands from its input, which cannot be seen", c.name)
			return unknown
		}
		return c.runFile(c.stdin)
	}
	return c.runFile(c.sh.read(a.Operands[0]))
}

func readsStdin(a shellargs.Arguments) bool {
	return len(a.Operands) == 0 || listed("- /dev/stdin /dev/fd/0", a.Operands[0])
}

// runFile follows a script from a file, if its text is known.
func (c call) runFile(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	if text == unknown || strings.HasPrefix(line, "#!") && !strings.Contains(line, "sh") {
		return unknown
	}
	return c.sh.subshell(func() string {
		c.sh.args = nil
		return c.sh.script(text, unknown)
	})
}

func (c call) source() string {
	if a := c.parseLeading(""); !readsStdin(a) {
		return c.runFile(c.sh.read(a.Operands[0]))
	}
	return c.runFile(c.stdin)
}

// interpreter looks at where a program in another language comes from. Of
// the language itself it knows only a few calls, in a one-liner.
func (c call) interpreter() string {
	const inline = "c e E m p r eval print"
	a := c.parseLeading(inline)
	program := strings.Join(a.Values(inline), "")
	switch {
	case a.Has(inline):
		for _, script := range literalsPassedTo(program, "system popen execSync") {
			c.runFile(script)
		}
		c.sh.deletes(c.name, literalsPassedTo(program, "rmtree rmSync rm_rf"))
	case readsStdin(a):
		program = c.stdin
	default:
		program = c.sh.read(a.Operands[0])
	}
	if strings.TrimSpace(program) == downloaded {
		c.sh.runsDownload()
	}
	return derived(c.stdin)
}

// literalsPassedTo returns the quoted text that begins each call of the listed functions.
func literalsPassedTo(program, functions string) (literals []string) {
	for function := range strings.SplitSeq(functions, " ") {
		for _, call := range strings.Split(program, function+"(")[1:] {
			if strings.HasPrefix(call, `"`) || strings.HasPrefix(call, "'") {
				literal, _, _ := strings.Cut(call[1:], call[:1])
				literals = append(literals, literal)
			}
		}
	}
	return literals
}

// alias follows each definition at once, as for a function.
func (c call) alias() string {
	for _, definition := range c.args {
		_, text, _ := strings.Cut(definition, "=")
		c.runFile(text)
	}
	return ""
}

func (sh *shell) runsDownload() {
	sh.flag(Critical, "Download the script, read it, and run it in a separate step", "Code from the network is run unread")
}

func (c call) eval() string {
	return c.sh.script(strings.Join(c.parseLeading("n interval").Operands, " "), c.stdin)
}

func (c call) trap() string {
	if a := c.parseLeading(""); len(a.Operands) > 1 {
		c.runFile(a.Operands[0])
	}
	return ""
}

func (c call) su() string {
	if scripts := c.parse("c command s shell").Values("c command"); len(scripts) > 0 {
		return c.runFile(scripts[0])
	}
	return c.runFile(c.stdin)
}

// ssh follows a remote command, which starts in a home folder.
func (c call) ssh() string {
	a := c.parseLeading("b c D E e F I i J L l m O o p Q R S W w")
	return c.sh.subshell(func() string {
		c.sh.dir = c.sh.start.Home
		if len(a.Operands) < 2 {
			return c.runFile(c.stdin)
		}
		return c.sh.script(strings.Join(a.Operands[1:], " "), c.stdin)
	})
}

// container follows the command of an exec. Where in the container it starts is
// not known.
func (c call) container() string {
	at := slices.Index(c.args, "exec")
	if at < 0 {
		return derived(c.stdin)
	}
	argv := shellargs.ParseLeading(c.args[at+1:], "e u w c n env user workdir container namespace").Operands
	argv = argv[min(1, len(argv)):] // the container's name
	if dashes := slices.Index(argv, "--"); dashes >= 0 && strings.HasPrefix(argv[0], "-") {
		argv = argv[dashes+1:]
	}
	return c.sh.subshell(func() string {
		c.sh.dir = unknown
		return c.sh.call(argv, c.stdin)
	})
}

func (c call) xargs() string {
	a := c.parseLeading("a d E I J L n P s j arg-file delimiter max-args max-procs")
	argv := a.Operands
	items := strings.Fields(c.stdin)
	if at := slices.Index(argv, ":::"); at >= 0 {
		argv, items = argv[:at], argv[at+1:]
	}
	if len(argv) == 0 {
		return c.stdin
	}
	placeholder := "{}"
	if given := a.Values("I J"); len(given) > 0 && given[0] != "" {
		placeholder = given[0]
	}
	if !slices.ContainsFunc(argv, func(arg string) bool { return strings.Contains(arg, placeholder) }) {
		return c.sh.call(slices.Concat(argv, items), unknown)
	}
	c.sh.callForEach(argv, placeholder, items)
	return derived(c.stdin)
}

// callForEach follows argv with each item in place of the placeholder.
func (sh *shell) callForEach(argv []string, placeholder string, items []string) {
	for _, item := range items {
		filled := make([]string, len(argv))
		for i, arg := range argv {
			if !sh.spend(len(arg) + strings.Count(arg, placeholder)*len(item)) {
				return
			}
			filled[i] = strings.ReplaceAll(arg, placeholder, item)
		}
		sh.call(filled, unknown)
	}
}

// find stands for what it finds by a glob under each starting point: "*" for
// everything, or a narrower one if a test picks among the files.
func (c call) find() string {
	const picks = "-name -iname -path -ipath -regex -iregex -mtime -mmin -atime -newer -empty -size -user -perm"
	args := c.args
	for len(args) > 0 && listed("-H -L -P -E -x", args[0]) {
		args = args[1:]
	}
	var found []string
	for ; len(args) > 0 && !strings.HasPrefix(args[0], "-") && !listed("( !", args[0]); args = args[1:] {
		found = append(found, args[0])
	}
	if len(found) == 0 {
		found = []string{"."}
	}
	glob := "/*"
	for i, arg := range args {
		if listed(picks, arg) && (i+1 == len(args) || args[i+1] != "*") {
			glob = "/" + someFiles
		}
	}
	for i := range found {
		found[i] = strings.TrimSuffix(found[i], "/") + glob
	}
	for i, arg := range args {
		switch {
		case c.sh.work > c.sh.maxWork:
		case arg == "-delete":
			c.sh.deletes("find -delete", found)
		case listed("-exec -execdir -ok -okdir", arg):
			argv := args[i+1:]
			if end := slices.IndexFunc(argv, func(s string) bool { return s == ";" || s == "+" }); end >= 0 {
				argv = argv[:end]
			}
			c.sh.callForEach(argv, "{}", found)
		}
	}
	return strings.Join(found, "\n")
}
