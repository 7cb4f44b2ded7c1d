package claudecode

import (
	"cmp"
	"context"
	"maps"
	"strings"
	"time"

	"example.com/router/internal/engine"
	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/host/claudecode/typed"
	"example.com/router/internal/session"
	"example.com/router/internal/textio"
	"example.com/router/routing"
	"example.com/router/trajectories/judge"
)

// A settingsEvent is what a settings hook reads on its standard input.
type settingsEvent struct {
	HookEventName  string `json:"hook_event_name"`
	SessionID      string `json:"session_id"`
	TranscriptPath string `json:"transcript_path"`
	AgentID        string `json:"agent_id"`
	AgentType      string `json:"agent_type"`
	Effort         struct{ Level word }
	Prompt         string
	LastMessage    string `json:"last_assistant_message"`

	ToolName     string         `json:"tool_name"`
	ToolUseID    string         `json:"tool_use_id"`
	ToolInput    map[string]any `json:"tool_input"`
	ToolResponse any            `json:"tool_response"`
	Error        word
	DurationMs   float64 `json:"duration_ms"`
}

// A settingsAnswer is what a settings hook prints.
type settingsAnswer struct {
	SystemMessage string         `json:"systemMessage,omitempty"`
	Decision      string         `json:"decision,omitempty"`
	Reason        string         `json:"reason,omitempty"`
	Specific      specificOutput `json:"hookSpecificOutput,omitzero"`
}

type specificOutput struct {
	HookEventName            string         `json:"hookEventName"`
	AdditionalContext        string         `json:"additionalContext,omitempty"`
	PermissionDecision       string         `json:"permissionDecision,omitempty"`
	PermissionDecisionReason string         `json:"permissionDecisionReason,omitempty"`
	UpdatedInput             map[string]any `json:"updatedInput,omitempty"`
}

// IsZero reports whether there is nothing to say.
func (o specificOutput) IsZero() bool {
	return o.AdditionalContext == "" && o.PermissionDecision == "" && o.UpdatedInput == nil
}

// A hookCall is one event from a settings hook, while it is answered. Such hooks
// can route sub-agents only, and are never told the session's model.
type hookCall struct {
	settingsEvent

	host    Host
	engine  *engine.Engine
	setup   session.Setup
	session *engine.Session

	input map[string]any // for the tool call, if it is to change
}

func (h Host) answerSettingsHook(ctx context.Context, e *engine.Engine, event settingsEvent) settingsAnswer {
	config, _ := e.Config() // the session tells of an error, and then routes nothing
	c := &hookCall{settingsEvent: event, host: h, engine: e, setup: h.Setup(config, e.Place())}
	c.setup.Allowed = aliased(c.setup)
	c.session = e.Session(engine.SessionInfo{ID: event.SessionID, Transcript: event.TranscriptPath, Setup: c.setup})

	a := c.dispatch(ctx)
	answer := settingsAnswer{Specific: specificOutput{
		HookEventName:     event.HookEventName,
		AdditionalContext: strings.Join(a.Context, "\n\n"),
		UpdatedInput:      c.input,
	}}
	switch {
	case a.Denial != "" && event.HookEventName == "UserPromptSubmit":
		answer.Decision = "block"
		answer.Reason = a.Denial
	case event.HookEventName != "PreToolUse":
	case a.Denial != "":
		answer.Specific.PermissionDecision = "deny"
		answer.Specific.PermissionDecisionReason = a.Denial
	case a.Confirm != "":
		answer.Specific.PermissionDecision = "ask"
		answer.Specific.PermissionDecisionReason = a.Confirm
	}
	for _, line := range append(a.Log, c.session.Untold(c.session.Close())...) {
		answer.SystemMessage = strings.TrimPrefix(answer.SystemMessage+"\nrouter: "+line, "\n")
	}
	return answer
}

// aliased returns the allowed models that have an alias, since the Agent tool takes
// no full id. It is never nil.
func aliased(setup session.Setup) []routing.Model {
	ids := []routing.Model{}
	for _, alias := range models.Aliases() {
		if id := setup.Policy.Resolve(alias); mayUse(setup, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

func (c *hookCall) dispatch(ctx context.Context) engine.Answer {
	result := engine.Result{AgentType: c.AgentType, Answer: textio.Clip(c.LastMessage, maxOutput)}
	switch c.HookEventName {
	case "SessionStart":
		return c.session.Start(ctx)
	case "UserPromptSubmit":
		if text := typed.Read(c.Prompt).Text; text != "" {
			return c.session.Prompt(ctx, engine.Prompt{Text: text, ByUser: true})
		}
	case "PreToolUse", "PostToolUse", "PostToolUseFailure":
		return c.tool(ctx)
	case "SubagentStop":
		c.session.End(ctx, session.End{Agent: cmp.Or(c.AgentID, "unknown"), Ending: judge.Answered}, result)
	case "Stop":
		c.session.End(ctx, session.End{Ending: judge.Answered}, result)
		c.session.Idle(ctx)
	case "SessionEnd":
		c.session.Finish(ctx)
	}
	return engine.Answer{}
}

func (c *hookCall) tool(ctx context.Context) engine.Answer {
	call := toolCall(c.ToolName, c.AgentID, c.ToolInput)
	call.AgentType = c.AgentType
	if c.HookEventName != "PreToolUse" {
		call = finished(call, c.HookEventName == "PostToolUseFailure", c.output())
		call.Duration = time.Duration(c.DurationMs) * time.Millisecond
	}
	identified := withCaller(call, c.SessionID)
	call.JoinsSwarm = identified != nil
	answer := c.session.Tool(ctx, call)
	if answer.Watch {
		c.input = identified
	}

	switch startsAgent := (c.ToolName == agentTool || c.ToolName == "Task") && c.ToolInput != nil; {
	case !startsAgent || answer.Denial != "" || answer.Confirm != "":
	case call.Done:
		answer.Log = c.started(ctx).Log
	default:
		spawned := c.spawn(ctx)
		answer.Denial = spawned.Denial
		answer.Log = spawned.Log
	}
	return answer
}

// output returns what a finished call printed or answered.
func (c *hookCall) output() string {
	switch response := c.ToolResponse.(type) {
	case string:
		return response
	case map[string]any:
		return strings.TrimSpace(textOf(response, "stdout") + "\n" + textOf(response, "stderr"))
	}
	return string(c.Error)
}

// spawn fills the absent parameters of an Agent call.
func (c *hookCall) spawn(ctx context.Context) engine.Answer {
	input := c.ToolInput
	agent, fixed := c.host.Agent(cmp.Or(textOf(input, "subagent_type"), defaultAgent), c.engine.Place())
	if !agent.Builtin {
		// An agent whose file cannot be found may have set anything.
		_, found := c.host.agentFile(agent.Type, c.engine.Place())
		agent.NeverRouted = agent.NeverRouted || !found
	}
	named := routing.Route{Model: routing.Model(textOf(input, "model")), Effort: word(textOf(input, "effort")).level()}
	answer := c.session.Spawn(ctx, session.Spawn{
		Call:     c.ToolUseID,
		Task:     typed.Read(textOf(input, "prompt")).Text,
		Agent:    agent,
		Explicit: named.Or(fixed),
		Unrouted: routing.Route{Effort: c.Effort.Level.level()},
	}, agentTool, false)

	if answer.Rewrite == (routing.Route{}) {
		return answer
	}
	c.input = maps.Clone(input)
	for _, alias := range models.Aliases() {
		if c.input["model"] == nil && c.setup.Policy.Resolve(alias) == answer.Rewrite.Model {
			c.input["model"] = alias
		}
	}
	if c.input["effort"] == nil && answer.Rewrite.Effort != "" {
		c.input["effort"] = answer.Rewrite.Effort
	}
	return answer
}

// started learns a sub-agent's ID and model from the result of the call that started it.
func (c *hookCall) started(ctx context.Context) engine.Answer {
	response, _ := c.ToolResponse.(map[string]any)
	id := textOf(response, "agentId")
	if id == "" {
		return engine.Answer{}
	}
	model := routing.Model(textOf(response, "resolvedModel"))
	answer := c.session.Steer(ctx, session.AgentRequest{Agent: id, Call: c.ToolUseID, First: true, Model: model})
	if response["status"] == "completed" {
		c.session.Steer(ctx, session.End{Agent: id, Ending: judge.Answered})
	}
	return answer
}
