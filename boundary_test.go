package router_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// adapter is the one place that may know Claude Code, besides its plugin.
const adapter = "internal/host/claudecode"

// hostWords are the kinds of thing that only the adapter may name in a string.
var hostWords = []struct{ kind, pattern string }{
	{"a model", `(?i)\bclaude-(opus|sonnet|haiku|fable|mythos|\d)|^(opus|sonnet|haiku|fable)(@\w+)?$`},
	{"a variable", `\b(CLAUDE|ANTHROPIC)_[A-Z]`},
	{"a path", `\.claude\b|CLAUDE(\.local)?\.md|settings(\.local)?\.json`},
	{"a tool", `^(Bash|PowerShell|MultiEdit|NotebookEdit|Glob|Grep|WebFetch|TodoWrite|ExitPlanMode)$|mcp__`},
	{"an agent", `^(Explore|Plan|general-purpose)$`},
	{"a tag", `system-reminder|task-notification|<command-|<ide_`},
	{"a field", `\b(parentUuid|isSidechain|isMeta|toolUseResult|tool_use_id|transcript_path|hook_event_name|` +
		`cache_read_input_tokens|cache_creation_input_tokens|subagent_type)\b`},
}

// helpFields are those of a command whose text is only shown to people.
var helpFields = []string{"Use", "Short", "Long", "Example"}

func TestOnlyTheAdapterKnowsClaudeCode(t *testing.T) {
	files := token.NewFileSet()
	for _, path := range productFiles(t) {
		if under(path, adapter) || under(path, "mods") {
			continue
		}
		file, err := parser.ParseFile(files, path, nil, parser.SkipObjectResolution)
		if err != nil {
			t.Fatal(err)
		}
		ast.Inspect(file, func(node ast.Node) bool {
			if isHelp(node) {
				return false
			}
			if kind, text := hostWordIn(node); kind != "" {
				t.Errorf("%s: %.80q names %s of Claude Code", files.Position(node.Pos()), text, kind)
			}
			return true
		})
	}
}

// productFiles lists the Go files that the binary is built from.
func productFiles(t *testing.T) (paths []string) {
	t.Helper()
	err := filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		path = filepath.ToSlash(path)
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (strings.HasPrefix(path, ".") && path != "." || indexOf(path, forTests) >= 0):
			return fs.SkipDir
		case strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go"):
			paths = append(paths, path)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

// isHelp reports whether a node is a command's description or a flag's definition.
func isHelp(node ast.Node) bool {
	if call, ok := node.(*ast.CallExpr); ok {
		method, ok := call.Fun.(*ast.SelectorExpr)
		return ok && strings.HasSuffix(method.Sel.Name, "Var")
	}
	field, ok := node.(*ast.KeyValueExpr)
	if !ok {
		return false
	}
	name, ok := field.Key.(*ast.Ident)
	return ok && slices.Contains(helpFields, name.Name)
}

// hostWordIn returns what a string or a struct's tag names of the host, if anything.
func hostWordIn(node ast.Node) (kind, text string) {
	literal, ok := node.(*ast.BasicLit)
	if !ok || literal.Kind != token.STRING {
		return "", ""
	}
	text, err := strconv.Unquote(literal.Value)
	if err != nil {
		return "", ""
	}
	for i, pattern := range hostPatterns() {
		if pattern.MatchString(text) {
			return hostWords[i].kind, text
		}
	}
	return "", ""
}

var hostPatterns = sync.OnceValue(func() (patterns []*regexp.Regexp) {
	for _, word := range hostWords {
		patterns = append(patterns, regexp.MustCompile(word.pattern))
	}
	return patterns
})
