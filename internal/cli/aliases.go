package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
)

// An alias is another spelling, mostly claude-flow's, of a command or of a flag.
type alias struct {
	under  string // for a flag, the start of the commands that take it
	theirs string // with | between several; a command that ends in - is a prefix, and a flag that ends in = takes any value
	ours   string // empty for a flag that asks for something that the router does not do
}

var aliases = []alias{
	{"", "swarm-", "swarm"},
	{"", "hook pre-|hook post-|hook session-|hook notify", "hooks *"},
	{"", "hooks pre-bash", "hooks pre-command"},
	{"", "hooks post-bash", "hooks post-command"},
	{"", "hooks session-start", "hooks session-restore"},
	{"", "hooks transfer from-project", "hooks transfer"},
	{"", "hooks statusline", "statusline"},
	{"", "hooks ls", "hooks list"},
	{"", "mcp start", "mcp"},

	{"hooks pre-task", "task", "description"},
	{"hooks pre-task", "agent-id|agent-type", "agent"},
	{"hooks post-task", "task", "task-id"},
	{"hooks pre-command", "cwd|d", "working-dir"},
	{"hooks post-command", "duration", "time"},
	{"hooks route", "include-explanation", "verbose"},
	{"hooks transfer", "source-path", "source"},
	{"hooks list", "all", "include-disabled"},
	{"hooks pre-", "auto-spawn-agents|auto-assign-agents|load-context|validate-safety|prepare-resources", ""},
	{"hooks pre-", "no-context|no-suggestions|no-risk|validate-syntax", ""},
	{"hooks post-edit", "operation=", ""},
	{"hooks post-", "format|auto-format|update-memory|train-patterns|train-neural|track-metrics|store-results", ""},
	{"hooks post-task", "analyze-performance|generate-insights|metrics", ""},
	{"hooks session-", "generate-summary|persist-state|load-memory|include-memory|include-agents|persist-memory|summary", ""},
	{"hooks notify", "telemetry|channel=", ""},
	{"hooks route", "no-explanation", ""},
	{"hooks build-agents", "v3-mode", ""},
	{"hooks transfer", "merge", ""},
	{"hooks metrics", "detailed|v3-dashboard", ""},
	{"hooks list", "no-metadata", ""},
}

// respellCommand rewrites the words that name a command. In ours, * stands for the
// last word of theirs as it was typed.
func respellCommand(args []string) []string {
	if len(args) > 0 && args[0] == "--json" {
		return append(args[:1:1], respellCommand(args[1:])...)
	}
	for _, a := range aliases {
		if a.under != "" {
			continue
		}
		for theirs := range strings.SplitSeq(a.theirs, "|") {
			n := strings.Count(theirs, " ") + 1
			if len(args) < n {
				continue
			}
			typed := strings.Join(args[:n], " ")
			if rest, ok := strings.CutPrefix(typed, theirs); ok && (rest != "") == strings.HasSuffix(theirs, "-") {
				ours := a.ours + " " + rest
				if start, ok := strings.CutSuffix(a.ours, "*"); ok {
					ours = start + args[n-1]
				}
				args = append(strings.Fields(ours), args[n:]...)
			}
		}
	}
	return args
}

// respellFlags rewrites the flags that the named command would not take as they
// are: those in the table, "--format json", "--no-" before a boolean, and a boolean
// with a separate value.
func (c *console) respellFlags(root *cobra.Command, args []string) []string {
	cmd, _, err := root.Find(args)
	if err != nil {
		return args
	}
	path := strings.TrimPrefix(cmd.CommandPath(), root.Name()+" ")
	theirs := strings.HasPrefix(path, "hooks ") || strings.HasPrefix(path, "swarm ")
	out := make([]string, 0, len(args))
	var texts []string // the arguments from the first that only looks like a flag
	for len(args) > 0 && args[0] != "--" {
		arg := args[0]
		args = args[1:]
		name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		switch plain := !strings.HasPrefix(arg, "-") || name == ""; {
		case plain && texts == nil:
			out = append(out, arg)
			continue
		case plain || strings.ContainsAny(name, " \n"): // "-v is ignored"
			texts = append(texts, arg)
			continue
		}
		// take makes the next argument the value, if it is one of those wanted.
		take := func(wanted func(string) bool) {
			if !hasValue && len(args) > 0 && wanted(strings.ToLower(args[0])) {
				value, hasValue, args = args[0], true, args[1:]
			}
		}
		flag := cmd.Flag(name)
		if len(name) == 1 {
			flag = cmd.Flags().ShorthandLookup(name)
		}
		if flag == nil && name == "format" {
			if take(isFormat); isFormat(strings.ToLower(value)) {
				out = append(out, "--json="+strconv.FormatBool(strings.EqualFold(value, "json")))
				continue
			}
		}
		if positive, ok := strings.CutPrefix(name, "no-"); ok && theirs && flag == nil && !hasValue {
			if f := cmd.Flag(positive); f != nil && f.NoOptDefVal == "true" {
				flag, value, hasValue = f, "false", true
			}
		}
		if ours, takes, found := flagAlias(path, name); flag == nil && found {
			if flag = cmd.Flag(ours); flag == nil {
				take(takes)
				c.warn("--%s has no effect here", name)
				continue
			}
		}
		switch {
		case flag == nil:
			out = append(out, arg) // for cobra to read or refuse
			continue
		case flag.NoOptDefVal == "":
			take(isAny)
		case theirs && flag.NoOptDefVal == "true" && name != "json":
			take(isBool)
		}
		if arg = "--" + flag.Name; hasValue {
			arg += "=" + value
		}
		out = append(out, arg)
	}
	if texts != nil {
		return slices.Concat(out, []string{"--"}, texts, args[min(1, len(args)):])
	}
	return append(out, args...)
}

func isAny(string) bool      { return true }
func isBool(s string) bool   { return s == "true" || s == "false" }
func isFormat(s string) bool { return s == "json" || s == "text" || s == "table" }

// flagAlias looks a flag up, and says which separate values are its own.
func flagAlias(path, name string) (ours string, takes func(string) bool, found bool) {
	for _, a := range aliases {
		if a.under == "" || !strings.HasPrefix(path, a.under) {
			continue
		}
		switch names := strings.Split(a.theirs, "|"); {
		case slices.Contains(names, name):
			return a.ours, isBool, true
		case slices.Contains(names, name+"="):
			return a.ours, isAny, true
		}
	}
	return "", nil, false
}
