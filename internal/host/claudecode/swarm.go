package claudecode

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"example.com/router/internal/engine"
	"example.com/router/internal/shellargs"
	"example.com/router/swarm"
)

// swarmCalls matches the tool calls by which a session or a sub-agent can join a
// swarm, written as the tool's name, a space and its command if it has one. The
// plugin reports just these, so the other calls start no process.
const swarmCalls = `^(Bash|PowerShell) [\s\S]*router[\s\S]*swarm|` +
	`^mcp__.*router.*__(swarm_|tasks_create|task_orchestrate)`

// withCaller returns the input of a call to the swarm with the caller's ID written
// into it, or nil for any other call. Claude Code gives a command its session's ID
// but not its sub-agent's, and an MCP server only that of the session it began in.
func withCaller(call engine.ToolCall, session string) map[string]any {
	caller := cmp.Or(call.Agent, session)
	if call.Done || call.Input == nil || swarm.NameFor(caller) != caller {
		return nil
	}
	input := maps.Clone(call.Input)
	if isSwarmTool(call.Tool) {
		input["hostAgent"] = caller
		return input
	}
	ends := swarmCommandEnds(call.Command)
	if call.Kind != engine.CommandTool || len(ends) == 0 {
		return nil
	}
	if call.Agent != "" {
		command := call.Command
		for _, end := range slices.Backward(ends) {
			command = command[:end] + " --" + engine.CallerFlag + "=" + caller + command[end:]
		}
		input["command"] = command
	}
	return input
}

// isSwarmTool reports whether a tool is one of ours that is told who calls it.
func isSwarmTool(name string) bool {
	server, tool, _ := strings.Cut(strings.TrimPrefix(name, "mcp__"), "__")
	ofSwarm := strings.HasPrefix(tool, "swarm_") && tool != "swarm_init"
	createsTask := tool == "tasks_create" || tool == "task_orchestrate"
	return strings.Contains(server, "router") && (ofSwarm || createsTask)
}

// swarmCommandEnds returns, in order, where a flag can be added to each `router
// swarm` of a shell command. At the end, it leaves permission rules matching.
// A plain command reads the same in PowerShell.
func swarmCommandEnds(command string) (ends []uint) {
	if !strings.Contains(command, "swarm") {
		return nil
	}
	file, err := syntax.NewParser().Parse(strings.NewReader(command), "")
	if err != nil {
		return nil
	}
	for node := range syntax.Preorder(file) {
		call, ok := node.(*syntax.CallExpr)
		if !ok {
			continue
		}
		words := make([]string, len(call.Args))
		for i, arg := range call.Args {
			words[i] = strings.Trim(command[arg.Pos().Offset():arg.End().Offset()], `"'`)
		}
		if dashes := slices.Index(words, "--"); dashes >= 0 {
			words = words[:dashes]
		}
		if runsSwarm(words) {
			ends = append(ends, call.Args[len(words)-1].End().Offset())
		}
	}
	slices.Sort(ends)
	return ends
}

// runsSwarm reports whether the words of a call run "router swarm", perhaps under
// wrappers such as env or timeout.
func runsSwarm(words []string) bool {
	for wrapped, ok := shellargs.Unwrap(words); ok; wrapped, ok = shellargs.Unwrap(words) {
		words = wrapped.Argv
	}
	if len(words) == 0 || strings.TrimSuffix(path.Base(strings.ReplaceAll(words[0], `\`, "/")), ".exe") != "router" {
		return false
	}
	for _, word := range words[1:] {
		if !strings.HasPrefix(word, "-") {
			return word == "swarm" || strings.HasPrefix(word, "swarm-")
		}
	}
	return false
}
