package judge

import (
	"strconv"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"example.com/router/internal/shellargs"
)

// A script is what a command line does, as far as its text shows.
type script struct {
	actions  action
	families family // of its checks

	checks   []string // the source of each check, and of each cd before one
	scope    scope
	discards []string // the paths whose changes it throws away; "." for all

	hidden      bool // a check could fail and the line still succeed
	ownsFailure bool // if the line fails, a check has
	view        view
	holdsText   bool // it has a heredoc, or writes or prints text of its own
	printsFiles bool

	source   string
	dirs     []string // the source of each cd since the last check
	pipefail bool
	errexit  bool
}

// A view is how much of a check's output a command line lets through.
type view struct {
	muted    bool // some goes to a file
	filtered bool // lines are picked out, and not for naming failures
	head     int  // only so many lines from its start; 0 for all
}

// A setting is where a statement stands in its line.
type setting struct {
	counts bool // if it fails, the line does
	piped  bool // it reads the output of another
}

// Setting up a parser takes longer than parsing most lines.
var parsers = sync.Pool{New: func() any { return syntax.NewParser() }}

func readScript(line string) script {
	var s script
	s.line(line, setting{counts: true})
	return s
}

// line reads a command line. One that is no valid Bash does something unknown.
func (s *script) line(line string, in setting) {
	// The parser recurses, and a longer line is a file being written.
	const longest = 16 << 10
	if len(line) > longest {
		s.actions |= other
		return
	}
	parser := parsers.Get().(*syntax.Parser)
	file, err := parser.Parse(strings.NewReader(line), "")
	parsers.Put(parser)
	if err != nil {
		s.actions |= other
		return
	}
	outer := s.source
	s.source = line
	s.list(file.Stmts, in)
	s.source = outer
}

// list reads statements that run one after another.
func (s *script) list(stmts []*syntax.Stmt, in setting) {
	for i, stmt := range stmts {
		s.stmt(stmt, setting{counts: in.counts && (i == len(stmts)-1 || s.errexit), piped: in.piped})
	}
}

func (s *script) stmt(stmt *syntax.Stmt, in setting) {
	in.counts = in.counts && !stmt.Background && !stmt.Negated
	for _, r := range stmt.Redirs {
		s.redirect(r)
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		s.call(cmd, in)
	case *syntax.BinaryCmd:
		pipe := cmd.Op == syntax.Pipe || cmd.Op == syntax.PipeAll
		s.stmt(cmd.X, setting{counts: in.counts && (cmd.Op == syntax.AndStmt || pipe && s.pipefail), piped: in.piped})
		s.stmt(cmd.Y, setting{counts: in.counts && cmd.Op != syntax.OrStmt, piped: pipe})
	case *syntax.Subshell:
		s.list(cmd.Stmts, in)
	case *syntax.Block:
		s.list(cmd.Stmts, in)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			s.stmt(cmd.Stmt, in)
		}
	case *syntax.ForClause:
		s.list(cmd.Do, setting{})
	case *syntax.DeclClause, nil:
	default:
		s.actions |= other
	}
}

func (s *script) redirect(r *syntax.Redirect) {
	switch r.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc:
		s.holdsText = true
	case syntax.RdrOut, syntax.AppOut, syntax.RdrAll, syntax.AppAll:
		s.view.muted = true
		if !isScratch(text(r.Word)) {
			s.actions |= other
			s.holdsText = true
		}
	}
}

func (s *script) call(call *syntax.CallExpr, in setting) {
	args := make([]string, len(call.Args))
	for i, word := range call.Args {
		args[i] = text(word)
	}
	args = unwrap(args)
	switch {
	case len(args) == 0:
		return
	case len(args) > 1 && args[0] == "set":
		s.pipefail = s.pipefail || args[len(args)-1] == "pipefail" && strings.HasPrefix(args[1], "-")
		s.errexit = s.errexit || strings.HasPrefix(args[1], "-e")
	case len(args) == 3 && isShell(args[0]) && args[1] == "-c":
		s.line(args[2], in)
		return
	case args[0] == "cd":
		s.dirs = append(s.dirs, s.sourceOf(call))
		s.scope.enter(args[1:])
	case in.piped:
		s.view.narrow(args)
	case shellargs.Listed("cat head tail sed awk grep rg bat less more nl jq diff git", args[0]):
		s.printsFiles = s.printsFiles || args[0] != "git" || subcommand(args[1:]) == looks
	}
	does, families := classify(args)
	s.actions |= does
	s.families |= families
	if does&discards != 0 {
		s.discards = append(s.discards, discarded(args[1:])...)
	}
	if families != 0 {
		s.checks = append(append(s.checks, s.dirs...), s.sourceOf(call))
		s.dirs = nil
		s.scope.add(args)
		s.hidden = s.hidden || !in.counts
	}
	// Whatever runs after a check may be what failed, unless it cannot fail.
	if in.counts && does != inert {
		s.ownsFailure = families != 0
	}
}

// sourceOf returns a call as it was written, up to any heredoc within it.
func (s *script) sourceOf(call *syntax.CallExpr) string {
	return withoutHeredoc(s.source[call.Pos().Offset():call.End().Offset()])
}

// withoutHeredoc returns a command line up to the start of its first heredoc.
func withoutHeredoc(line string) string {
	before, _, _ := strings.Cut(line, "<<")
	return strings.TrimSpace(before)
}

// narrow takes in a program that output is piped through.
func (v *view) narrow(args []string) {
	const defaultLines = 10
	switch args[0] {
	case "tail", "tee", "cat":
	case "head":
		v.head = defaultLines
		if n, err := strconv.Atoi(strings.TrimLeft(args[len(args)-1], "-n")); err == nil {
			v.head = max(n, 1)
		}
	default:
		v.filtered = v.filtered || !strings.Contains(strings.Join(args, " "), "FAIL") || shellargs.Parse(args, "").Has("v c")
	}
}

// text returns a word without its quotes, and with "$" for each expansion.
func text(word *syntax.Word) string {
	if word == nil {
		return ""
	}
	return join(word.Parts)
}

func join(parts []syntax.WordPart) string {
	var b strings.Builder
	for _, part := range parts {
		switch part := part.(type) {
		case *syntax.Lit:
			b.WriteString(part.Value)
		case *syntax.SglQuoted:
			b.WriteString(part.Value)
		case *syntax.DblQuoted:
			b.WriteString(join(part.Parts))
		default:
			b.WriteByte('$')
		}
	}
	return b.String()
}

func isScratch(path string) bool {
	return strings.HasPrefix(path, "/dev/") || strings.HasPrefix(path, "/tmp/") || strings.HasSuffix(path, ".log")
}
