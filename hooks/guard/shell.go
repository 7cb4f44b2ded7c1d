package guard

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// Text that cannot be known without running the command is stood in for by a
// private-use rune, which then flows through variables, pipes and files like any
// other text.
const (
	unknown    = "\ue000"
	downloaded = "\ue001" // unknown, and from the network
)

func isKnown(text string) bool { return !strings.ContainsAny(text, unknown+downloaded) }

// derived stands for what an unknown program makes of its input.
func derived(input string) string {
	if strings.Contains(input, downloaded) {
		return downloaded
	}
	return unknown
}

// A shell follows a script without running it. It takes every branch, in order.
// Its methods take a statement's standard input and return its standard output.
type shell struct {
	start Place  // in the form of toPOSIX
	dir   string // after any cd
	vars  map[string]string
	args  []string // $1 and on; nil if unknown
	funcs map[string]*syntax.Stmt
	files map[string]string // what the script itself has written

	depth    int
	work     int
	maxWork  int
	gaveUp   bool // part of the command was not followed
	concerns []Concern
}

func newShell(at Place, commandLength int) *shell {
	at = at.normal()
	return &shell{
		start:   at,
		maxWork: baseWork + workPerByte*commandLength,
		dir:     at.Dir,
		vars:    map[string]string{"HOME": at.Home, "TMPDIR": "/tmp", "IFS": " \t\n"},
		funcs:   map[string]*syntax.Stmt{},
		files:   map[string]string{},
	}
}

// flag notes a concern, once. It keeps only as many of a risk as can be shown.
func (sh *shell) flag(risk Risk, advice, format string, args ...any) {
	alike := 0
	for _, c := range sh.concerns {
		if c.Risk == risk {
			alike++
		}
	}
	if risk == Low || alike >= maxConcerns {
		return
	}
	what := strings.NewReplacer(unknown, "…", downloaded, "…").Replace(fmt.Sprintf(format, args...))
	if c := (Concern{Risk: risk, What: what, Advice: advice}); !slices.Contains(sh.concerns, c) {
		sh.concerns = append(sh.concerns, c)
	}
}

// nested runs fn one level deeper.
func (sh *shell) nested(fn func() string) string {
	sh.depth++
	defer func() { sh.depth-- }()
	return fn()
}

// subshell runs fn and then undoes its changes to the folder and the variables.
func (sh *shell) subshell(fn func() string) string {
	if !sh.spend(len(sh.vars) * 16) {
		return unknown
	}
	dir := sh.dir
	vars := maps.Clone(sh.vars)
	args := sh.args
	defer func() {
		sh.dir = dir
		sh.vars = vars
		sh.args = args
	}()
	return sh.nested(fn)
}

// script follows source text.
func (sh *shell) script(src, stdin string) string {
	if !sh.spend(len(src)) {
		return unknown
	}
	stmts, err := parse(src, syntax.LangBash)
	if errors.Is(err, errTooDeep) {
		sh.refuseUnread()
	} else if err != nil {
		if zsh, zshErr := parse(src, syntax.LangZsh); zshErr == nil {
			stmts = zsh
		} else {
			sh.flag(Medium, "Check its quoting", "Part of the command is not valid shell, and was not assessed")
		}
	}
	return sh.nested(func() string { return sh.stmts(stmts, stdin) })
}

// parse returns the statements before any error, since a shell would run those.
func parse(src string, lang syntax.LangVariant) ([]*syntax.Stmt, error) {
	var stmts []*syntax.Stmt
	for stmt, err := range syntax.NewParser(syntax.Variant(lang)).StmtsSeq(shallowReader{strings.NewReader(src)}) {
		if err != nil {
			return stmts, err
		}
		stmts = append(stmts, stmt)
	}
	return stmts, nil
}

func (sh *shell) stmts(list []*syntax.Stmt, stdin string) string {
	var out strings.Builder
	for _, s := range list {
		out.WriteString(sh.stmt(s, stdin))
	}
	return out.String()
}

func (sh *shell) stmt(s *syntax.Stmt, stdin string) string {
	if !sh.spend(0) {
		return unknown
	}
	var targets []string
	for _, r := range s.Redirs {
		switch r.Op {
		case syntax.Hdoc, syntax.DashHdoc:
			stdin = sh.document(r.Hdoc)
		case syntax.WordHdoc:
			stdin = sh.literal(r.Word)
		case syntax.RdrIn:
			stdin = sh.read(sh.literal(r.Word))
		default:
			targets = append(targets, sh.literal(r.Word))
		}
	}
	out := sh.command(s.Cmd, stdin)
	for _, target := range targets {
		sh.write("A redirection", target, out)
	}
	if !sh.spend(len(out)) {
		return unknown
	}
	return out
}

func (sh *shell) command(cmd syntax.Command, stdin string) string {
	switch cmd := cmd.(type) {
	case nil:
		return ""
	case *syntax.CallExpr:
		argv := sh.fields(cmd.Args)
		sh.assign(cmd.Assigns)
		return sh.call(argv, stdin)
	case *syntax.DeclClause:
		sh.assign(cmd.Args)
		return ""
	case *syntax.BinaryCmd:
		left := sh.stmt(cmd.X, stdin)
		if isPipe(cmd) {
			return sh.stmt(cmd.Y, left)
		}
		return left + sh.stmt(cmd.Y, stdin)
	case *syntax.Subshell:
		return sh.subshell(func() string { return sh.stmts(cmd.Stmts, stdin) })
	case *syntax.FuncDecl:
		sh.declare(cmd)
		return ""
	case *syntax.ForClause:
		if loop, ok := cmd.Loop.(*syntax.WordIter); ok && loop.Name != nil && len(loop.Items) > 0 {
			for _, item := range sh.fields(loop.Items) {
				sh.set(loop.Name.Value, item)
				sh.stmts(cmd.Do, stdin)
			}
			return unknown
		}
	}
	return sh.within(cmd, stdin)
}

func isPipe(cmd *syntax.BinaryCmd) bool { return cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll }

// within follows every statement and word inside a node that needs no more care,
// such as a block, a loop or a condition.
func (sh *shell) within(parent syntax.Node, stdin string) string {
	var out strings.Builder
	syntax.Walk(parent, func(n syntax.Node) bool {
		switch n := n.(type) {
		case *syntax.Stmt:
			out.WriteString(sh.stmt(n, stdin))
		case *syntax.Word:
			sh.literal(n)
		default:
			return true
		}
		return false
	})
	return out.String()
}

// declare notes a function. Its body is followed at once as well, because it may
// be called in ways that cannot be seen.
func (sh *shell) declare(fn *syntax.FuncDecl) {
	if fn.Body == nil {
		return
	}
	sh.subshell(func() string {
		sh.args = nil
		return sh.stmt(fn.Body, unknown)
	})
	if fn.Name == nil {
		return
	}
	sh.funcs[fn.Name.Value] = fn.Body
	if forksItself(fn) {
		sh.flag(Critical, "", "The function %s starts copies of itself without end: a fork bomb", brief(fn.Name.Value))
	}
}

// forksItself reports whether a function calls itself in the background or on
// both sides of a pipe.
func forksItself(fn *syntax.FuncDecl) bool {
	isSelf := func(s *syntax.Stmt) bool {
		call, ok := s.Cmd.(*syntax.CallExpr)
		return ok && len(call.Args) == 1 && call.Args[0].Lit() == fn.Name.Value
	}
	for n := range syntax.Preorder(fn.Body) {
		if s, ok := n.(*syntax.Stmt); ok && s.Background && isSelf(s) {
			return true
		}
		if b, ok := n.(*syntax.BinaryCmd); ok && isPipe(b) && isSelf(b.X) && isSelf(b.Y) {
			return true
		}
	}
	return false
}

// callFunction follows a function with its arguments. The function is out of
// scope meanwhile, which ends any recursion.
func (sh *shell) callFunction(name string, args []string, stdin string) string {
	body := sh.funcs[name]
	saved := sh.args
	delete(sh.funcs, name)
	sh.args = args
	defer func() {
		sh.funcs[name] = body
		sh.args = saved
	}()
	return sh.nested(func() string { return sh.stmt(body, stdin) })
}

// brief shortens a piece of the command for a message.
func brief(text string) string {
	const limit = 80
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:limit], "") + "…"
}
