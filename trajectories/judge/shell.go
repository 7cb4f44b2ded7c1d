package judge

import (
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A script is what a command line does, as far as its text shows.
type script struct {
	actions  action
	families family // of its checks

	hidden      bool // a check could fail and the line still succeed
	ownsFailure bool // if the line fails, a check has

	pipefail, errexit bool
}

func read(line string) (s script) {
	s.line(line, true)
	return s
}

// line reads a command line. One that is no valid Bash does something unknown.
func (s *script) line(line string, counts bool) {
	// The parser recurses, and a longer line is a file being written.
	const longest = 16 << 10
	if len(line) > longest {
		s.actions |= other
		return
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil {
		s.actions |= other
		return
	}
	s.list(file.Stmts, counts)
}

// list reads statements that run one after another. If counts is set, a failure
// of the list is a failure of the line.
func (s *script) list(stmts []*syntax.Stmt, counts bool) {
	for i, stmt := range stmts {
		s.stmt(stmt, counts && (i == len(stmts)-1 || s.errexit))
	}
}

func (s *script) stmt(stmt *syntax.Stmt, counts bool) {
	counts = counts && !stmt.Background && !stmt.Negated
	for _, r := range stmt.Redirs {
		if (r.Op == syntax.RdrOut || r.Op == syntax.AppOut) && !scratch(text(r.Word)) {
			s.actions |= other
		}
	}
	switch cmd := stmt.Cmd.(type) {
	case *syntax.CallExpr:
		s.call(cmd, counts)
	case *syntax.BinaryCmd:
		s.stmt(cmd.X, counts && (cmd.Op == syntax.AndStmt || cmd.Op != syntax.OrStmt && s.pipefail))
		s.stmt(cmd.Y, counts && cmd.Op != syntax.OrStmt)
	case *syntax.Subshell:
		s.list(cmd.Stmts, counts)
	case *syntax.Block:
		s.list(cmd.Stmts, counts)
	case *syntax.TimeClause:
		if cmd.Stmt != nil {
			s.stmt(cmd.Stmt, counts)
		}
	case *syntax.ForClause:
		s.list(cmd.Do, false)
	case *syntax.DeclClause, nil:
	default:
		s.actions |= other
	}
}

func (s *script) call(call *syntax.CallExpr, counts bool) {
	args := make([]string, len(call.Args))
	for i, word := range call.Args {
		args[i] = text(word)
	}
	switch {
	case len(args) > 1 && args[0] == "set":
		s.pipefail = s.pipefail || args[len(args)-1] == "pipefail" && strings.HasPrefix(args[1], "-")
		s.errexit = s.errexit || strings.HasPrefix(args[1], "-e")
	case len(args) == 3 && (args[0] == "bash" || args[0] == "sh") && args[1] == "-c":
		s.line(args[2], counts)
		return
	}
	does, families := classify(args)
	s.actions |= does
	s.families |= families
	if families != 0 && !counts {
		s.hidden = true
	}
	// Whatever runs after a check may be what failed, unless it cannot fail.
	if counts && does != inert {
		s.ownsFailure = families != 0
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

func scratch(path string) bool {
	return strings.HasPrefix(path, "/dev/") || strings.HasPrefix(path, "/tmp/") || strings.HasSuffix(path, ".log")
}
