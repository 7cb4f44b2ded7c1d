package guard

import (
	"errors"
	"io"
	"runtime"

	"mvdan.cc/sh/v3/syntax"
)

const splitIt = "Split it into smaller commands"

// spend charges for a step over some text, and reports whether to take it.
func (sh *shell) spend(bytes int) bool {
	sh.work += stepCost + bytes
	if sh.work <= sh.maxWork && sh.depth <= maxDepth {
		return true
	}
	if !sh.gaveUp {
		sh.gaveUp = true
		sh.flag(High, splitIt, "The command is too long or too deeply nested to be followed in full")
	}
	return false
}

func (sh *shell) refuseUnread() {
	sh.flag(Critical, splitIt, "The command is too long or too deeply nested to be read")
}

// skim rates each simple command and pipeline of a script once, as it is written.
// It is for a script whose loops or calls took too long to follow, and keeps them
// from hiding what comes after.
func (sh *shell) skim(src string) {
	again := newShell(sh.start, len(src))
	again.concerns = sh.concerns
	stmts, err := parse(src, syntax.LangBash)
	for _, stmt := range stmts {
		syntax.Walk(stmt, again.followIfSimple)
	}
	if err != nil || again.gaveUp {
		again.refuseUnread()
	}
	sh.concerns = again.concerns
}

// followIfSimple follows a simple command or a pipeline. Of any other node it
// reports that it must be looked into.
func (sh *shell) followIfSimple(n syntax.Node) bool {
	stmt, ok := n.(*syntax.Stmt)
	if !ok {
		return true
	}
	_, isCall := stmt.Cmd.(*syntax.CallExpr)
	binary, isBinary := stmt.Cmd.(*syntax.BinaryCmd)
	if !isCall && (!isBinary || !isPipe(binary)) {
		return sh.spend(0)
	}
	sh.stmt(stmt, unknown)
	return false
}

var errTooDeep = errors.New("nested too deeply")

// A shallowReader fails once its caller has recursed too far. The parser has no
// limit of its own, and a stack that overflows ends the process.
type shallowReader struct{ io.Reader }

func (r shallowReader) Read(p []byte) (int, error) {
	const maxFrames = 10_000
	var frame [1]uintptr
	if runtime.Callers(maxFrames, frame[:]) > 0 {
		return 0, errTooDeep
	}
	return r.Reader.Read(p)
}
