package cli

import (
	"slices"
	"strings"
)

// An alias is another spelling, mostly claude-flow's, of a command or of a flag. A
// command that ends in - is a prefix, and a flag that ends in = takes any value.
type alias struct {
	under  string // for a flag, the start of the commands that take it
	theirs string // with | between several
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
	{"hooks session-", "generate-summary|summary|persist-state|persist-memory", ""},
	{"hooks session-", "load-memory|include-memory|include-agents", ""},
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

// flagAlias looks a flag up for the command at path, such as "hooks list". It returns
// our name for it, and a test for the separate values that are its own.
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
