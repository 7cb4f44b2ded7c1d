package claudecode

import (
	"cmp"
	"context"
	"maps"
	"strings"

	"example.com/router/hooks"
	"example.com/router/internal/engine"
	"example.com/router/internal/ops"
	"example.com/router/internal/session"
	"example.com/router/routing"
)

// A settingsEvent is what a settings hook reads on its standard input.
type settingsEvent struct {
	HookEventName  string `json:"hook_event_name"`
	SessionID      string `json:"session_id"`
	TranscriptPath string `json:"transcript_path"`
	AgentID        string `json:"agent_id"`
	Effort         struct{ Level word }
	Prompt         string

	ToolName     string         `json:"tool_name"`
	ToolUseID    string         `json:"tool_use_id"`
	ToolInput    map[string]any `json:"tool_input"`
	ToolResponse any            `json:"tool_response"`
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

// settings answers a settings hook. Those can route sub-agents only.
func (d *door) settings(ctx context.Context, e settingsEvent) (answer settingsAnswer) {
	var log []string
	switch e.HookEventName {
	case "SessionStart":
		r := d.announce(ctx, hooks.Input{Event: hooks.SessionStart}, session.Boundary{})
		answer.Specific.AdditionalContext = paragraphs(r.Report.Context)
	case "UserPromptSubmit":
		r := d.prompt(ctx, e.Prompt, false)
		answer.Specific.AdditionalContext = paragraphs(r.Report.Context)
		if r.Report.Aborted {
			answer.Decision, answer.Reason = "block", r.Report.Message
		}
	case "PreToolUse", "PostToolUse", "PostToolUseFailure":
		answer.Specific, log = d.settingsTool(ctx, e)
	case "SubagentStop":
		d.end(ctx, session.End{Agent: cmp.Or(e.AgentID, "unknown"), Ending: session.Answered})
	case "Stop":
		d.end(ctx, session.End{Ending: session.Answered})
		d.idle(ctx)
	case "SessionEnd":
		d.announce(ctx, hooks.Input{Event: hooks.SessionEnd}, session.Boundary{})
	}
	answer.Specific.HookEventName = e.HookEventName
	if log = append(log, d.untold(d.close())...); len(log) > 0 {
		answer.SystemMessage = "router: " + strings.Join(log, "\nrouter: ")
	}
	return answer
}

func paragraphs(texts []string) string { return strings.Join(texts, "\n\n") }

// untold returns the faults that are new in this session: all of them, if its
// state cannot be kept.
func (d *door) untold(faults []string) []string {
	if len(faults) > 0 && !d.engine.Excluded() {
		_ = d.engine.Sessions().Update(d.session, func(s session.State) (session.State, []session.Entry) {
			s, faults = s.Tell(faults)
			return s, nil
		})
	}
	return faults
}

func (d *door) settingsTool(ctx context.Context, e settingsEvent) (out specificOutput, log []string) {
	done := e.HookEventName != "PreToolUse"
	t := d.tool(ctx, ops.ToolCall{
		Agent: e.AgentID, Tool: e.ToolName, Input: e.ToolInput, Done: done, Failed: e.HookEventName == "PostToolUseFailure",
	})
	out = specificOutput{
		AdditionalContext: paragraphs(t.Context), UpdatedInput: rewrittenInput(t.Data),
		PermissionDecision: t.Permission, PermissionDecisionReason: t.Reason,
	}
	switch {
	case e.ToolName != agentTool && e.ToolName != "Task" || e.ToolInput == nil || t.Permission != "":
	case done:
		d.started(ctx, e)
	default:
		r := d.spawn(ctx, d.settingsSpawn(e))
		if r.Report.Aborted {
			out.PermissionDecision, out.PermissionDecisionReason = "deny", r.Report.Message
		} else if r.Rewrite != (routing.Route{}) {
			out.UpdatedInput = d.fill(e.ToolInput, r.Rewrite)
		}
		log = r.Log
	}
	return out, log
}

func (d *door) settingsSpawn(e settingsEvent) session.Spawn {
	text := func(key string) string { s, _ := e.ToolInput[key].(string); return s }
	agent := engine.AgentOfType(cmp.Or(text("subagent_type"), "general-purpose"))
	if _, replaced := d.frontmatter(agent.Type); replaced {
		agent.Builtin = false
	}
	return d.explicit(session.Spawn{
		Call: e.ToolUseID, Task: task(text("prompt")), Agent: agent,
		Explicit: routing.Route{Model: routing.Model(text("model")), Effort: word(text("effort")).level()},
		// No settings hook is told the session's model.
		Host: routing.Route{Effort: e.Effort.Level.level()}.Or(d.engine.SavedRoute()),
	})
}

// fill returns the input of an Agent call with its absent parameters set. The
// host takes a model only by its alias.
func (d *door) fill(input map[string]any, r routing.Route) map[string]any {
	c, _ := d.engine.Config()
	alias := d.engine.Provider(c.Policy, d.moment.Settings, "").Alias(r.Model)
	input = maps.Clone(input)
	for key, value := range map[string]string{"model": string(alias), "effort": string(r.Effort)} {
		if input[key] == nil && value != "" {
			input[key] = value
		}
	}
	return input
}

// started learns a sub-agent's ID from the result of the call that started it.
func (d *door) started(ctx context.Context, e settingsEvent) {
	response, _ := e.ToolResponse.(map[string]any)
	id, _ := response["agentId"].(string)
	if id == "" {
		return
	}
	d.steer(ctx, session.AgentRequest{Agent: id, Call: e.ToolUseID, First: true})
	if response["status"] == "completed" {
		d.steer(ctx, session.End{Agent: id, Ending: session.Answered})
	}
}
