package cli

import (
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// respellFlags rewrites the flags that the named command would not take as they
// are: those in the table of aliases, "--format json", "--no-" before a boolean, and
// a boolean with a separate value.
func (c *console) respellFlags(root *cobra.Command, args []string) []string {
	cmd, _, err := root.Find(args)
	if err != nil {
		return args
	}
	r := respeller{cmd: cmd, path: strings.TrimPrefix(cmd.CommandPath(), root.Name()+" "), rest: args, warn: c.warn}
	out := make([]string, 0, len(args))
	var texts []string // the arguments from the first that only looks like a flag
	for len(r.rest) > 0 && r.rest[0] != "--" {
		arg := r.next()
		typed := parseFlag(arg)
		isFlag := strings.HasPrefix(arg, "-") && typed.name != ""
		switch {
		case !isFlag && texts == nil:
			out = append(out, arg)
		case !isFlag || strings.ContainsAny(typed.name, " \n"): // "-v is ignored"
			texts = append(texts, arg)
		default:
			out = append(out, r.respell(typed)...)
		}
	}
	if texts == nil {
		return append(out, r.rest...)
	}
	afterDashes := r.rest[min(1, len(r.rest)):]
	return slices.Concat(out, []string{"--"}, texts, afterDashes)
}

// A typedFlag is a flag as it stands on the command line.
type typedFlag struct {
	arg      string
	name     string
	value    string
	hasValue bool
}

func parseFlag(arg string) typedFlag {
	name, value, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
	return typedFlag{arg: arg, name: name, value: value, hasValue: hasValue}
}

// A respeller goes through the arguments of one command.
type respeller struct {
	cmd  *cobra.Command
	path string   // such as "hooks list"
	rest []string // the arguments that are yet to be read
	warn func(format string, args ...any)
}

func (r *respeller) next() string {
	arg := r.rest[0]
	r.rest = r.rest[1:]
	return arg
}

// takeValue makes the next argument a flag's value, if it is one of those wanted.
func (r *respeller) takeValue(typed *typedFlag, wanted func(string) bool) {
	if !typed.hasValue && len(r.rest) > 0 && wanted(strings.ToLower(r.rest[0])) {
		typed.value = r.next()
		typed.hasValue = true
	}
}

// isClaudeFlows reports whether the command is one that claude-flow has too.
func (r *respeller) isClaudeFlows() bool {
	return strings.HasPrefix(r.path, "hooks ") || strings.HasPrefix(r.path, "swarm ")
}

// respell returns the argument to give cobra for a flag, or none to drop it.
func (r *respeller) respell(typed typedFlag) []string {
	flag := r.cmd.Flag(typed.name)
	if len(typed.name) == 1 {
		flag = r.cmd.Flags().ShorthandLookup(typed.name)
	}
	if flag != nil {
		return r.spell(flag, typed)
	}

	if typed.name == "format" {
		r.takeValue(&typed, isFormat)
		if format := strings.ToLower(typed.value); isFormat(format) {
			return []string{"--json=" + strconv.FormatBool(format == "json")}
		}
	}
	positive, negated := strings.CutPrefix(typed.name, "no-")
	if negated && r.isClaudeFlows() && !typed.hasValue && isSwitch(r.cmd.Flag(positive)) {
		return []string{"--" + positive + "=false"}
	}
	ours, isItsValue, known := flagAlias(r.path, typed.name)
	if !known {
		return []string{typed.arg} // for cobra to read or refuse
	}
	if flag := r.cmd.Flag(ours); flag != nil {
		return r.spell(flag, typed)
	}
	r.takeValue(&typed, isItsValue)
	r.warn("--%s has no effect here", typed.name)
	return nil
}

// spell writes one of the command's own flags as one argument.
func (r *respeller) spell(flag *pflag.Flag, typed typedFlag) []string {
	switch {
	case flag.NoOptDefVal == "":
		r.takeValue(&typed, isAny)
	case isSwitch(flag) && r.isClaudeFlows() && flag.Name != "json":
		r.takeValue(&typed, isBool)
	}
	if typed.hasValue {
		return []string{"--" + flag.Name + "=" + typed.value}
	}
	return []string{"--" + flag.Name}
}

func isSwitch(flag *pflag.Flag) bool { return flag != nil && flag.NoOptDefVal == "true" }

func isAny(string) bool      { return true }
func isBool(s string) bool   { return s == "true" || s == "false" }
func isFormat(s string) bool { return s == "json" || s == "text" || s == "table" }
