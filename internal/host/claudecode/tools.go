package claudecode

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/router/internal/engine"
	"example.com/router/internal/textio"
)

// agentTool is the tool that starts sub-agents. It was once called Task.
const agentTool = "Agent"

// maxOutput is how much of a tool's output or a turn's answer a user's hook is
// given, in bytes.
const maxOutput = 16 << 10

// toolsOf returns the names of the tools of one kind.
func toolsOf(kind engine.ToolKind) []string {
	return map[engine.ToolKind][]string{
		engine.CommandTool: {"Bash", "PowerShell"},
		engine.EditTool:    {"Edit", "MultiEdit", "NotebookEdit", "Write"},
	}[kind]
}

// toolCall describes the call of a tool with some input.
func toolCall(tool, agent string, input map[string]any) engine.ToolCall {
	call := engine.ToolCall{
		Agent:   agent,
		Tool:    tool,
		Input:   input,
		Command: textOf(input, "command"),
		File:    cmp.Or(textOf(input, "file_path"), textOf(input, "notebook_path")),
	}
	for _, kind := range []engine.ToolKind{engine.CommandTool, engine.EditTool} {
		if slices.Contains(toolsOf(kind), tool) {
			call.Kind = kind
		}
	}
	return call
}

func textOf(object map[string]any, key string) string {
	text, _ := object[key].(string)
	return text
}

// finished returns a call with how it went. Only a command's text says its exit code.
func finished(call engine.ToolCall, failed bool, output string) engine.ToolCall {
	call.Done = true
	call.Failed = failed
	call.Output = textio.Clip(output, maxOutput)
	if call.Kind != engine.CommandTool {
		return call
	}
	var code int
	if _, err := fmt.Sscanf(strings.TrimPrefix(call.Output, "Error: "), "Exit code %d", &code); !failed {
		call.ExitCode = new(0)
	} else if err == nil {
		call.ExitCode = &code
	}
	return call
}

// patternOf returns a regular expression for the calls that are watched, and any
// further ones, over a tool's name, a space and its command.
func patternOf(watched engine.Watched, further ...string) string {
	if watched.All {
		return "^"
	}
	tools := slices.Clone(watched.Tools)
	for _, kind := range watched.Kinds {
		tools = append(tools, toolsOf(kind)...)
	}
	for _, tool := range tools {
		further = append(further, "^"+regexp.QuoteMeta(tool)+" ")
	}
	return strings.Join(further, "|")
}
