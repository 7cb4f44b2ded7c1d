package ops

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/router/hooks"
	"example.com/router/internal/config"
)

// AnyTool stands for every tool in a list of tools.
const AnyTool = "*"

// toolKinds gives the tools whose calls are also edit or command events.
var toolKinds = []struct {
	pre, post hooks.Event
	tools     []string
}{
	{hooks.PreCommand, hooks.PostCommand, []string{"Bash"}},
	{hooks.PreEdit, hooks.PostEdit, []string{"Edit", "MultiEdit", "NotebookEdit", "Write"}},
}

// Watched names the tools whose calls a hook wants to see, before and after.
type Watched struct {
	Pre  []string `json:"pre,omitempty"`
	Post []string `json:"post,omitempty"`
}

// WatchedTools returns what the guard and the user's own hooks watch. By default
// that is nothing, and a session's tool calls start no process.
func (h *Handlers) WatchedTools() Watched {
	var w Watched
	for _, kind := range toolKinds {
		if h.registry.Listens(kind.pre) {
			w.Pre = append(w.Pre, kind.tools...)
		}
		if h.registry.Listens(kind.post) {
			w.Post = append(w.Post, kind.tools...)
		}
	}
	for _, c := range h.config.Hooks.Commands {
		tools := c.Tools
		if len(tools) == 0 {
			tools = []string{AnyTool}
		}
		switch {
		case h.disabled(c.Name):
		case c.Event == hooks.PreToolUse:
			w.Pre = append(w.Pre, tools...)
		case c.Event == hooks.PostToolUse:
			w.Post = append(w.Post, tools...)
		}
	}
	return w
}

// A ToolCall is one use of a tool in a session.
type ToolCall struct {
	Session, Dir, Agent string

	Tool         string
	Input        map[string]any
	Done, Failed bool
	Payload      any // for the hooks
}

// A ToolAnswer is what the hooks say of a tool call.
type ToolAnswer struct {
	// Permission is empty, "ask" or "deny". No hook can grant one.
	Permission string
	Reason     string

	Context []string
	Data    map[string]any
	Err     error // of the hooks that failed
}

// Tool fires the events of a tool call: that for any tool, and then that for an
// edit or a command, if it is one. An abort denies a call that has yet to run; for
// one that is done, its message becomes context.
func (h *Handlers) Tool(ctx context.Context, call ToolCall) ToolAnswer {
	text := func(key string) string { s, _ := call.Input[key].(string); return s }
	in := hooks.Input{
		Session: call.Session, Dir: call.Dir, Agent: call.Agent, Failed: call.Failed, Payload: call.Payload,
		Tool: call.Tool, Command: text("command"), File: cmp.Or(text("file_path"), text("notebook_path")),
	}
	answer := ToolAnswer{Data: map[string]any{"toolInput": call.Input}}
	for _, in.Event = range call.events() {
		in.Data = answer.Data
		report := h.Fire(ctx, in)
		answer.Context, answer.Data = append(answer.Context, report.Context...), report.Data
		answer.Err = errors.Join(answer.Err, report.Err())
		switch {
		case report.Aborted && call.Done:
			answer.Context = append(answer.Context, report.Message)
		case report.Aborted:
			answer.Permission, answer.Reason = string(config.GuardDeny), report.Message
			return answer
		}
		if risk, ok := resultOf[Risk](report, guardName); ok && !risk.ShouldProceed {
			answer.Permission, answer.Reason = string(config.GuardAsk), risk.warning()
		}
	}
	return answer
}

func (c ToolCall) events() []hooks.Event {
	pre, post := []hooks.Event{hooks.PreToolUse}, []hooks.Event{hooks.PostToolUse}
	for _, kind := range toolKinds {
		if slices.Contains(kind.tools, c.Tool) {
			pre, post = append(pre, kind.pre), append(post, kind.post)
		}
	}
	if c.Done {
		return post
	}
	return pre
}
