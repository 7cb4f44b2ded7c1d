// Package shellargs reads the arguments of a command: its flags and operands,
// and the command that a wrapper such as env or timeout runs.
package shellargs

import (
	"slices"
	"strings"
)

// An Option is a flag and its value, if it has one. Its name has no dashes.
type Option struct {
	Name  string
	Value string
	Long  bool
}

// Arguments are a command's arguments, told apart.
type Arguments struct {
	Options  []Option
	Operands []string
}

// Parse reads arguments as GNU programs do: -rf is -r -f, flags may follow
// operands, and -- ends them. valued lists the flags that take a value, with
// spaces between.
func Parse(args []string, valued string) Arguments { return parse(args, valued, false) }

// ParseLeading is like [Parse], but the first operand ends the flags.
func ParseLeading(args []string, valued string) Arguments { return parse(args, valued, true) }

func parse(args []string, valued string, leading bool) Arguments {
	var a Arguments
	for len(args) > 0 {
		arg := args[0]
		switch {
		case arg == "--":
			a.Operands = append(a.Operands, args[1:]...)
			return a
		case len(arg) > 1 && arg[0] == '-':
			args = a.readFlag(arg, args[1:], valued)
		case leading:
			a.Operands = args
			return a
		default:
			a.Operands = append(a.Operands, arg)
			args = args[1:]
		}
	}
	return a
}

// readFlag takes in one argument that starts with a dash, and returns what is
// left of the rest.
func (a *Arguments) readFlag(arg string, rest []string, valued string) []string {
	add := func(o Option, hasValue bool) {
		if !hasValue && len(rest) > 0 && Listed(valued, o.Name) {
			o.Value = rest[0]
			rest = rest[1:]
		}
		a.Options = append(a.Options, o)
	}
	if long, ok := strings.CutPrefix(arg, "--"); ok {
		name, value, hasValue := strings.Cut(long, "=")
		add(Option{Name: name, Value: value, Long: true}, hasValue)
		return rest
	}
	for i := 1; i < len(arg); i++ {
		name := arg[i : i+1]
		if Listed(valued, name) {
			add(Option{Name: name, Value: arg[i+1:]}, i+1 < len(arg))
			break
		}
		add(Option{Name: name}, true)
	}
	return rest
}

// Values returns the values of the listed flags.
func (a Arguments) Values(names string) []string {
	var values []string
	for _, o := range a.Options {
		if Listed(names, o.Name) {
			values = append(values, o.Value)
		}
	}
	return values
}

// Has reports whether one of the listed flags is given.
func (a Arguments) Has(names string) bool { return len(a.Values(names)) > 0 }

// Abbreviates reports whether a long flag is given, whole or cut short.
func (a Arguments) Abbreviates(name string) bool {
	return slices.ContainsFunc(a.Options, func(o Option) bool {
		return o.Long && o.Name != "" && strings.HasPrefix(name, o.Name)
	})
}

// Listed reports whether word is in a list that has spaces between its words.
func Listed(list, word string) bool {
	if word == "" || strings.Contains(word, " ") {
		return false
	}
	for from := 0; ; from++ {
		at := strings.Index(list[from:], word)
		if at < 0 {
			return false
		}
		from += at
		end := from + len(word)
		if (from == 0 || list[from-1] == ' ') && (end == len(list) || list[end] == ' ') {
			return true
		}
	}
}
