package guard

import (
	"io"
	"path"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"
)

// expansion lets the shell library expand words against what is known. With no
// way to read a folder, it leaves globs as they are.
func (sh *shell) expansion() *expand.Config {
	return &expand.Config{
		Env: environ{sh},
		CmdSubst: func(w io.Writer, cs *syntax.CmdSubst) error {
			_, err := io.WriteString(w, sh.subshell(func() string { return sh.stmts(cs.Stmts, unknown) }))
			return err
		},
		ProcSubst: func(ps *syntax.ProcSubst) (string, error) {
			out := sh.subshell(func() string { return sh.stmts(ps.Stmts, unknown) })
			name := "/dev/fd/" + strconv.Itoa(len(sh.files)+10)
			sh.files[name] = out
			return name, nil
		},
	}
}

// fields expands words into arguments.
func (sh *shell) fields(words []*syntax.Word) []string {
	var fields []string
	for _, w := range words {
		sh.prepare(w)
		for field, err := range expand.FieldsSeq(sh.expansion(), w) {
			if err != nil {
				fields = append(fields, sh.unexpanded(w))
				break
			}
			if !sh.spend(len(field)) {
				return fields
			}
			fields = append(fields, field)
		}
	}
	return fields
}

// literal expands a word that is not split: a value or a redirection's target.
func (sh *shell) literal(w *syntax.Word) string { return sh.single(w, expand.Literal) }

// document expands a here-document.
func (sh *shell) document(w *syntax.Word) string { return sh.single(w, expand.Document) }

func (sh *shell) single(w *syntax.Word, how func(*expand.Config, *syntax.Word) (string, error)) string {
	if w == nil || !sh.spend(0) {
		return ""
	}
	sh.prepare(w)
	text, err := how(sh.expansion(), w)
	if err != nil {
		return sh.unexpanded(w)
	}
	sh.spend(len(text))
	return text
}

// unexpanded follows the commands inside a node that the library did not expand.
func (sh *shell) unexpanded(n syntax.Node) string {
	syntax.Walk(n, func(n syntax.Node) bool {
		s, ok := n.(*syntax.Stmt)
		if ok {
			sh.subshell(func() string { return sh.stmt(s, unknown) })
		}
		return !ok
	})
	return unknown
}

// prepare deals with two forms before the library sees them. It follows the
// fallback in ${name:-$(fallback)}, which would be passed over because every
// unknown variable looks set. And it reads ${name//a/b} as ${name}, because a
// replacement can square the length of a text, over and over.
func (sh *shell) prepare(w *syntax.Word) {
	syntax.Walk(w, func(n syntax.Node) bool {
		if p, ok := n.(*syntax.ParamExp); ok && (p.Exp != nil || p.Repl != nil) {
			sh.unexpanded(p)
			for inner := range syntax.Preorder(p) {
				if q, ok := inner.(*syntax.ParamExp); ok {
					q.Repl = nil
				}
			}
			return false
		}
		_, followedLater := n.(*syntax.Stmt)
		return !followedLater
	})
}

func (sh *shell) assign(assigns []*syntax.Assign) {
	for _, a := range assigns {
		value := sh.literal(a.Value)
		switch {
		case a.Name == nil || a.Naked:
		case a.Array != nil:
			sh.set(a.Name.Value, sh.unexpanded(a.Array))
		case a.Append:
			sh.set(a.Name.Value, environ{sh}.Get(a.Name.Value).Str+value)
		default:
			sh.set(a.Name.Value, value)
		}
	}
}

func (sh *shell) set(name, value string) {
	if len(value) > maxValue {
		value = derived(value)
	}
	sh.vars[name] = value
}

// environ shows a shell's variables to the library. One that the script has not
// set is unknown, and never read from this process.
type environ struct{ sh *shell }

func (e environ) Get(name string) expand.Variable {
	value, isSet := e.sh.vars[name]
	user, isTilde := strings.CutPrefix(name, "HOME ") // how the library asks for ~user
	n, notNumber := strconv.Atoi(name)
	switch args := e.sh.args; {
	case isSet:
	case name == "PWD":
		value = e.sh.dir
	case isTilde:
		value = path.Join("/home", user)
	case args != nil && (name == "@" || name == "*"):
		value = unknown
		if e.sh.spend(size(args)) {
			return expand.Variable{Set: true, Kind: expand.Indexed, List: args}
		}
	case notNumber == nil && n >= 1 && n <= len(args):
		value = args[n-1]
	default:
		value = unknown
	}
	if name != "IFS" && !e.sh.spend(len(value)) {
		value = unknown
	}
	return expand.Variable{Set: true, Kind: expand.String, Str: value}
}

func (environ) Each(func(string, expand.Variable) bool) {}

// size is the work of going over a list of arguments.
func size(args []string) (bytes int) {
	for _, arg := range args {
		bytes += len(arg) + 16
	}
	return bytes
}
