package transcript

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
	"example.com/router/trajectories/redact"
)

// maxFiles is how many of the files that a turn changed are kept.
const maxFiles = 100

// A call is a use of a tool that counts once its result is known.
type call struct {
	command    string
	background bool
	change     trajectories.File
	asks       bool // it puts a plan or a question to the user
}

func (a *attempt) call(block gjson.Result) {
	var c call
	switch input := block.Get("input"); block.Get("name").Str {
	case "Bash", "PowerShell":
		c.command, c.background = input.Get("command").Str, input.Get("run_in_background").Bool()
	case "Edit", "MultiEdit", "Write", "NotebookEdit":
		c.change = change(input)
	case "Read", "Grep", "Glob", "LS", "LSP", "WebFetch", "WebSearch":
		a.Steps.Reads++
		return
	case "Agent", "Task":
		a.Delegated = true
		return
	case "ExitPlanMode":
		a.Planned, c.asks = true, true
	case "AskUserQuestion":
		c.asks = true
	default:
		return
	}
	const maxAwaited = 256
	if len(a.calls) >= maxAwaited {
		clear(a.calls)
	}
	c.command = strings.Clone(c.command)
	a.calls[keep(block.Get("id").Str)] = c
}

// change reads the input of a tool that edits a file.
func change(input gjson.Result) (f trajectories.File) {
	count := func(edit gjson.Result) {
		var before, after string
		for key, value := range edit.ForEach {
			switch key.Str {
			case "file_path", "notebook_path":
				f.Path = keep(value.Str)
			case "old_string":
				before = value.Str
			case "new_string", "content", "new_source":
				after = value.Str
			}
		}
		added, deleted := changedLines(before, after)
		f.Added, f.Deleted = f.Added+added, f.Deleted+deleted
	}
	count(input)
	for _, edit := range input.Get("edits").ForEach {
		count(edit)
	}
	return f
}

// changedLines counts the lines between those that two texts start and end with.
func changedLines(before, after string) (added, deleted int) {
	for before != "" && after != "" {
		b, restBefore, _ := strings.Cut(before, "\n")
		a, restAfter, _ := strings.Cut(after, "\n")
		if a != b {
			break
		}
		before, after = restBefore, restAfter
	}
	for before != "" && after != "" {
		b, a := strings.LastIndexByte(before, '\n'), strings.LastIndexByte(after, '\n')
		if before[b+1:] != after[a+1:] {
			break
		}
		before, after = before[:max(b, 0)], after[:max(a, 0)]
	}
	return countLines(after), countLines(before)
}

func countLines(s string) int {
	if s == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(s, "\n"), "\n") + 1
}

// result takes in the result of a tool call.
func (a *attempt) result(e *entry, block gjson.Result) {
	a.tick(e)
	id, failed := block.Get("tool_use_id").Str, block.Get("is_error").Bool()
	c, awaited := a.calls[id]
	delete(a.calls, id)
	var output string
	if failed || c.command != "" {
		output = textOf(block.Get("content"))
	}
	switch rejected := e.denial == "user-rejected" || failed && strings.HasPrefix(output, "The user doesn't want to proceed"); {
	case rejected && c.asks:
		a.excuse = true
	case rejected:
		a.Ending = judge.Rejected
	case !awaited:
	case c.command != "":
		a.Run(c.command, c.background, failed, output)
	case c.change.Path != "" && !failed:
		a.changed(c.change)
	}
}

func (a *attempt) changed(f trajectories.File) {
	path, inside := a.place.relative(f.Path)
	switch {
	case strings.Contains(path, ".claude/plans/"):
		a.Planned = true
		return
	case !inside && (strings.Contains(path, "/.claude/") || strings.Contains(path, "/tmp/")):
		return // the model's own notes
	}
	if !judge.IsProse(path) {
		a.Steps.Edits++
	}
	f.Path = redact.String(path)
	files := &a.Steps.Files
	if !inside {
		files = &a.Elsewhere
	}
	if i := slices.IndexFunc(*files, func(old trajectories.File) bool { return old.Path == f.Path }); i >= 0 {
		(*files)[i].Added += f.Added
		(*files)[i].Deleted += f.Deleted
	} else if len(*files) < maxFiles {
		*files = append(*files, f)
	}
}
