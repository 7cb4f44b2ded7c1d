package engine

import (
	"context"
	"fmt"
	"slices"
	"time"

	"example.com/router/hooks"
	"example.com/router/hooks/guard"
	"example.com/router/internal/config"
	"example.com/router/internal/hookrun"
)

// A ToolKind says what a tool does, as far as hooks tell tools apart.
type ToolKind int

// The kinds of tool.
const (
	OtherTool ToolKind = iota
	CommandTool
	EditTool
)

// events returns those that a call of such a tool raises, before it runs or after.
func (k ToolKind) events(done bool) []hooks.Event {
	pre, post := []hooks.Event{hooks.PreToolUse}, []hooks.Event{hooks.PostToolUse}
	switch k {
	case CommandTool:
		pre, post = append(pre, hooks.PreCommand), append(post, hooks.PostCommand)
	case EditTool:
		pre, post = append(pre, hooks.PreEdit), append(post, hooks.PostEdit)
	case OtherTool:
	}
	if done {
		return post
	}
	return pre
}

// A ToolCall is one use of a tool in a session.
type ToolCall struct {
	Agent     string // the ID of the sub-agent that makes it, if any
	AgentType string // if the host says

	Tool       string
	Kind       ToolKind
	Input      map[string]any // for the user's hooks
	Command    string
	File       string
	JoinsSwarm bool // it acts in a swarm, which needs to be told who calls

	Done     bool
	Failed   bool
	Duration time.Duration
	ExitCode *int
	Output   string
}

// Tool answers a tool call, before it runs or after. Only one that has yet to run
// can be denied, and nothing here can grant a permission.
func (s *Session) Tool(ctx context.Context, call ToolCall) Answer {
	warning := s.guard(ctx, call)
	if warning != "" && s.config.Guard == config.GuardDeny {
		return Answer{Denial: warning}
	}
	if call.AgentType == "" && call.Agent != "" && s.hooks.HasCommands() {
		call.AgentType = s.peek().AgentType(call.Agent)
	}
	answer := s.userHooks(ctx, hooks.Input{
		Agent:      call.AgentType,
		AgentID:    call.Agent,
		Tool:       call.Tool,
		Command:    call.Command,
		File:       call.File,
		Failed:     call.Failed,
		DurationMs: call.Duration.Milliseconds(),
		ExitCode:   call.ExitCode,
		Output:     call.Output,
		Data:       map[string]any{"toolInput": call.Input},
	}, call.Kind.events(call.Done)...)

	switch {
	case answer.Denial != "":
	case call.Done:
		s.deliverMessages(ctx, hooks.PostToolUse, call.Agent, &answer)
	default:
		answer.Confirm = warning
		if call.JoinsSwarm {
			s.builtin(ctx, hookrun.SwarmIdentity, hooks.PreToolUse, func(context.Context) error {
				answer.Watch = true
				return s.shareSwarm()
			})
		}
	}
	return answer
}

func (s *Session) guards() bool {
	return s.config.Guard != config.GuardOff && !s.hooks.Disabled(hookrun.Guard)
}

// guard returns a warning if a call is of a critical command. Unlike the rest of
// the router, it also works in an excluded folder.
func (s *Session) guard(ctx context.Context, call ToolCall) (warning string) {
	if !s.guards() || call.Kind != CommandTool || call.Done {
		return ""
	}
	in := hooks.Input{Event: hooks.PreCommand, Session: s.info.ID}
	err := s.hooks.Builtin(ctx, hookrun.Guard, in, func(context.Context) error {
		assessment := guard.Assess(call.Command, s.engine.GuardPlace(s.engine.Dir))
		if assessment.ShouldProceed() {
			return nil
		}
		warning = fmt.Sprintf("The router's guard rates this command %s. %s.", assessment.Risk, assessment.Concerns[0].What)
		if s.config.Guard == config.GuardDeny {
			return hooks.Abort(warning)
		}
		return nil
	})
	if warning == "" && err != nil {
		s.fault(err)
		return "The router's guard could not rate this command."
	}
	return warning
}

// GuardPlace returns what the guard needs to know of a command that runs in dir.
func (e *Engine) GuardPlace(dir string) guard.Place {
	return guard.Place{Dir: dir, Home: e.UserHome, Precious: append(e.Host.PrivateDirs(), e.Host.Dir(), e.Home)}
}

// Watched says which tool calls the guard and the user's hooks want to see. By
// default that is none, and a session's tool calls start no process.
type Watched struct {
	All   bool
	Kinds []ToolKind
	Tools []string // by the names that the user gave
}

// Watched returns the calls to report before they run, or else after.
func (s *Session) Watched(done bool) Watched {
	w := Watched{Tools: s.hooks.WatchedTools(OtherTool.events(done)[0])}
	w.All = slices.Contains(w.Tools, hookrun.AnyTool) || done && s.awaitsSwarmMail()
	for _, kind := range []ToolKind{CommandTool, EditTool} {
		guarded := kind == CommandTool && !done && s.guards()
		if guarded || s.hooks.Watches(kind.events(done)[1]) {
			w.Kinds = append(w.Kinds, kind)
		}
	}
	return w
}

// HasUserHooks reports whether an answer may have to wait for a hook of the user's.
func (s *Session) HasUserHooks() bool { return s.hooks.HasCommands() }
