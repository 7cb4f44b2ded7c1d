package transcript

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"example.com/router/trajectories/judge"
	"example.com/router/trajectories/turns"
)

// A pendingCall is a use of a tool that awaits its result.
type pendingCall struct {
	id    string
	kind  turns.CallKind
	input value
}

func kindOfTool(name []byte) turns.CallKind {
	switch string(name) {
	case "Bash", "PowerShell":
		return turns.CallShell
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		return turns.CallEdit
	case "Read", "Grep", "Glob", "LS", "LSP", "WebFetch", "WebSearch":
		return turns.CallRead
	case "Agent", "Task":
		return turns.CallDelegate
	case "ExitPlanMode":
		return turns.CallPlan
	case "AskUserQuestion":
		return turns.CallAsk
	}
	return turns.CallOther
}

func (t *translator) await(b block) {
	const maxAwaited = 256
	if len(t.calls) >= maxAwaited {
		t.calls = slices.Delete(t.calls, 0, 1)
	}
	t.calls = append(t.calls, pendingCall{id: b.id.name(), kind: kindOfTool(b.tool.bare()), input: bytes.Clone(b.input)})
}

// result reads the result of a tool call.
func (t *translator) result(e *entry, b block) {
	t.results++
	var pending pendingCall
	if i := slices.IndexFunc(t.calls, func(c pendingCall) bool { return b.id.is(c.id) }); i >= 0 {
		pending = t.calls[i]
		t.calls = slices.Delete(t.calls, i, i+1)
	}
	content := b.content
	c := turns.Call{
		Kind:     pending.kind,
		Failed:   b.failed,
		Rejected: e.denial.is("user-rejected") || b.failed && startsWith(content, "The user doesn't want to proceed"),
		Input:    pending.input.allText,
		Output:   func() string { return outputOf(content) },
	}
	background := readInput(&c, pending.input)
	switch c.Kind {
	case turns.CallShell:
		c.Exit = exitCode(b, background)
	case turns.CallEdit:
		placeEdit(&c)
	}
	t.add(c)
}

// readInput fills in what a call's input says, and reports whether it runs in the
// background.
func readInput(c *turns.Call, input value) (background bool) {
	var edit turns.Edit
	s := scan(input)
	for key := range s.fields() {
		switch string(key) {
		case "file_path", "notebook_path", "path":
			c.Path = s.value().name()
		case "command":
			c.Command = s.value().text()
		case "run_in_background":
			background = s.value().isTrue()
		case "old_string":
			edit.Before = s.value().text()
		case "new_string", "content", "new_source":
			edit.After = s.value().text()
		case "edits":
			for range s.elements() {
				one := s.value()
				c.Edits = append(c.Edits, turns.Edit{Before: one.get("old_string").text(), After: one.get("new_string").text()})
			}
		}
	}
	if c.Kind == turns.CallEdit && c.Edits == nil {
		c.Edits = []turns.Edit{edit}
	}
	return background
}

// placeEdit tells the model's plans and notes from changes to a project.
func placeEdit(c *turns.Call) {
	path := strings.ReplaceAll(c.Path, `\`, "/")
	checkout, inWorktree, ok := strings.Cut(path, "/.claude/worktrees/")
	if ok {
		_, rest, _ := strings.Cut(inWorktree, "/")
		path = checkout + "/" + rest
		c.Counterpart = path
	}
	switch {
	case path == "":
		c.Kind = turns.CallOther
	case strings.Contains(path, ".claude/plans/"):
		c.Kind = turns.CallPlan
	case strings.Contains(path, "/.claude/projects/"):
		c.Kind = turns.CallNote
	}
}

// exitCode reads how a command ended. The result of one that failed starts
// "Exit code N"; any other error means that it never ran.
func exitCode(result block, background bool) int {
	if background || startsWith(result.content, "Command running in background") {
		return judge.NoExit
	}
	if !result.failed {
		return 0
	}
	code, _ := cutExitCode(textOf(readBlocks(scan(result.content), nil)))
	return code
}

func cutExitCode(text string) (code int, rest string) {
	first, rest, _ := strings.Cut(text, "\n")
	number, ok := strings.CutPrefix(strings.TrimPrefix(first, "Error: "), "Exit code ")
	code, err := strconv.Atoi(strings.TrimSpace(number))
	if !ok || err != nil {
		return judge.NoExit, text
	}
	return code, rest
}

// outputOf returns what a tool printed, without the host's own remarks.
func outputOf(content value) string {
	_, text := cutExitCode(textOf(readBlocks(scan(content), nil)))
	if text == "(Bash completed with no output)" {
		return ""
	}
	text, _, _ = strings.Cut(text, "Shell cwd was reset to ")
	return strings.TrimSpace(text)
}

// startsWith reports whether the first text of some content starts with words that
// need no escapes.
func startsWith(content value, words string) bool {
	if !content.isString() {
		blocks := readBlocks(scan(content), nil)
		return len(blocks) > 0 && bytes.HasPrefix(blocks[0].text.bare(), []byte(words))
	}
	return bytes.HasPrefix(content.bare(), []byte(words))
}
