package install

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tailscale/hujson"
	"mvdan.cc/sh/v3/syntax"
)

// binaryMarker ends the program of every command that the router puts into the
// settings, however the start of its path is spelt.
const binaryMarker = PluginName + "/bin/router"

// The subcommands that the settings run.
const (
	hookVerb       = "hook"
	statusLineVerb = "statusline"
)

// hookCommand returns the JSON members that make a hook run the installed binary.
func (f Folder) hookCommand() string {
	if f.windows {
		// The host's shell may be Git Bash or PowerShell. With args it needs neither.
		return fmt.Sprintf(`"command": %s, "args": [%s]`, jsonString(f.binary()), jsonString(hookVerb))
	}
	// A crash of the Go runtime exits with 2, which the host would take as an order
	// to block.
	return `"command": ` + jsonString(posixQuote(f.binary())+" "+hookVerb+" || exit 1")
}

// statusLineCommand returns the shell line for the status line, which takes no args.
func (f Folder) statusLineCommand() string {
	path := filepath.ToSlash(f.binary())
	switch {
	case !f.windows:
		return posixQuote(path) + " " + statusLineVerb
	case !strings.ContainsAny(path, " '\"$`&;,(){}[]#@"):
		return path + " " + statusLineVerb
	}
	// Git Bash and PowerShell call a quoted path in different ways. Both can start
	// PowerShell.
	return powerShellStart + strings.ReplaceAll(path, "'", "''") + "' " + statusLineVerb + `"`
}

const powerShellStart = `powershell -NoProfile -Command "& '`

func posixQuote(text string) string { return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'" }

func jsonString(text string) string { return string(hujson.String(text)) }

// mentionsBinary reports whether the text of a settings file may hold a command of
// the router's. JSON has several ways to write the separators of a path.
func mentionsBinary(text []byte) bool {
	return strings.Contains(strings.NewReplacer(`\\`, "/", `\/`, "/").Replace(string(text)), binaryMarker)
}

// isBinary reports whether a word of a command, quoted or not, is the installed binary.
func isBinary(word string) bool {
	path := strings.NewReplacer(`\`, "/", `"`, "", "'", "").Replace(word)
	return strings.HasSuffix(strings.TrimSuffix(path, ".exe"), binaryMarker)
}

// runs reports whether an entry of the settings runs the installed binary with a
// verb, and nothing of the user's own. People who keep their settings in a
// repository rewrite the path, as with $HOME or ~, and it is still the router's.
func runs(entry hujson.ValueTrimmed, verb string) bool {
	object, _ := entry.(*hujson.Object)
	command, _ := member(object, "command").(hujson.Literal)
	line := command.String()
	if args, execForm := member(object, "args").(*hujson.Array); execForm {
		return isBinary(line) && len(args.Elements) == 1 && isString(args.Elements[0], verb)
	}
	if rest, wrapped := strings.CutPrefix(line, powerShellStart); wrapped {
		program, hasVerb := strings.CutSuffix(rest, " "+verb+`"`)
		return hasVerb && isBinary(program)
	}
	words := onlyCall(line)
	return len(words) == 2 && isBinary(words[0]) && words[1] == verb
}

func isString(value hujson.Value, want string) bool {
	literal, _ := value.Value.(hujson.Literal)
	return literal.String() == want
}

// onlyCall returns the words, as written, of a shell line that is one call. It may
// be followed by "|| exit N" or "|| true".
func onlyCall(line string) []string {
	if len(line) > maxCommandBytes {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(line), "")
	if err != nil || len(file.Stmts) != 1 {
		return nil
	}
	statement := file.Stmts[0]
	if either, ok := statement.Cmd.(*syntax.BinaryCmd); ok && either.Op == syntax.OrStmt {
		if fallback := wordsOf(line, either.Y); len(fallback) == 0 || fallback[0] != "exit" && fallback[0] != "true" {
			return nil
		}
		statement = either.X
	}
	return wordsOf(line, statement)
}

// maxCommandBytes is far above the length of any command that the router writes.
const maxCommandBytes = 8 << 10

func wordsOf(line string, statement *syntax.Stmt) []string {
	call, isCall := statement.Cmd.(*syntax.CallExpr)
	if !isCall {
		return nil
	}
	var words []string
	for _, word := range call.Args {
		words = append(words, line[word.Pos().Offset():word.End().Offset()])
	}
	return words
}
