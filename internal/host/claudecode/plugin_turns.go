package claudecode

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"example.com/router/internal/agents"
	"example.com/router/internal/engine"
	"example.com/router/internal/host"
	"example.com/router/internal/host/claudecode/typed"
	"example.com/router/internal/session"
	"example.com/router/internal/textio"
	"example.com/router/routing"
	"example.com/router/trajectories/judge"
)

// byUser reports whether a person typed the event's text, at the prompt or as the
// argument of a headless run.
func (c *pluginCall) byUser() bool { return c.e.Origin.Kind == "composer" || c.e.Origin.Kind == "sdk" }

func (c *pluginCall) prompt(ctx context.Context) engine.Answer {
	text := typed.Read(c.e.Text).Text
	if text == "" {
		return engine.Answer{}
	}
	return c.session.Prompt(ctx, engine.Prompt{
		Text:      text,
		ByUser:    c.byUser(),
		MidTurn:   c.e.TurnID != "",
		HostMoved: c.e.TurnID != "" && c.host.raisesEffort(c.e.Text),
	})
}

func (c *pluginCall) step(ctx context.Context) engine.Answer {
	e := c.e
	if e.AgentID != "" {
		request := session.AgentRequest{Agent: e.AgentID, Call: c.Call, First: e.Index == 0, Model: routing.Model(e.Model)}
		return c.session.Steer(ctx, request)
	}
	message := typed.Read(c.Text)
	request := session.Request{
		PromptID:  c.Info.PromptID,
		First:     e.Index == 0,
		Text:      message.Text,
		Unrouted:  routing.Route{Model: routing.Model(e.Model), Effort: e.Effort.level()},
		HostMoved: e.Effort.level() == routing.XHigh && c.host.raisesEffort(c.Text),
		Tokens:    c.Usage.Context.Tokens,
		Cache:     c.Usage.cache(),
	}
	if message.Kind == typed.Command {
		request.Skill = new(c.skill("", message.Command, message.Args))
	}
	// On a managed machine no event shows a plugin the permission mode. The reason
	// for which an edit would be held back always does.
	if strings.Contains(c.EditCheck, "plan mode") {
		request.Mode = routing.Plan
	}
	request.Launch = c.launch(request)

	var opinion *host.Completion
	if c.Completion != nil {
		opinion = new(c.completion())
	}
	return c.session.Request(ctx, request, opinion)
}

// launch returns what of the host's flags and environment is in force at a request.
// After /clear a flag may have been replaced by /effort.
func (c *pluginCall) launch(r session.Request) session.Launch {
	launch := launchOf(parentArgs())
	asked := routing.Route{Model: r.Unrouted.Model, Effort: launch.Effort}.Capped(c.setup.EffortCap)
	if c.setup.Policy.Catalog.Fit(asked) != r.Unrouted && !r.HostMoved && r.Skill == nil {
		launch.Effort = ""
	}
	if c.setup.Level != "" {
		launch.Effort = c.setup.Level
	}
	return launch
}

func (c *pluginCall) complete(ctx context.Context) engine.Answer {
	end := session.End{Agent: c.e.AgentID, Ending: endingOf(c.e.Reason)}
	if end.Agent == "" {
		end.Tokens = c.Usage.Context.Tokens
		end.TTL = c.e.Usage.ttl()
		end.Cache = c.Usage.cache()
	}
	return c.session.End(ctx, end, engine.Result{
		Model:    c.e.Usage.Model,
		Duration: time.Duration(c.e.DurationMs) * time.Millisecond,
		Answer:   textio.Clip(c.e.Answer, maxOutput),
	})
}

// endingOf reads why a turn ended. Whatever is no answer and no interruption says
// nothing of the route.
func endingOf(reason string) judge.Ending {
	switch reason {
	case "answer":
		return judge.Answered
	case "aborted":
		return judge.Interrupted
	}
	return judge.APIError
}

func (c *pluginCall) spawn(ctx context.Context) pluginAnswer {
	e := c.e
	agent := routing.Agent{
		Type:        e.SubagentType,
		Builtin:     e.Provider.Plugin == "engine",
		NeverRouted: e.Fork || e.IsTeammate || e.Workflow != nil || e.Resume != nil,
	}
	var file agents.Agent
	if !agent.Builtin && !agent.NeverRouted {
		// An agent whose file cannot be found may have set anything.
		var found bool
		file, found = c.host.agentFile(agent.Type, c.engine.Place())
		agent.NeverRouted = !found
	}
	spawn := session.Spawn{
		Call:     e.ToolUseID,
		Task:     typed.Read(e.Prompt).Text,
		Agent:    agent,
		Explicit: c.host.explicit(routing.Route{Model: routing.Model(e.Model), Effort: e.Effort.level()}, file),
		Unrouted: routing.Route{Model: e.ParentModel},
	}
	answer := c.encode(c.session.Spawn(ctx, spawn, agentTool, true))
	if len(answer.Context) > 0 && !agent.NeverRouted {
		// Marked like the host's own additions, it is no part of the task when that is
		// read back from the transcript.
		answer.Prompt = e.Prompt + "\n\n" + typed.Reminder(strings.Join(answer.Context, "\n\n"))
	}
	answer.Context = nil
	return answer
}

func (c *pluginCall) tool(ctx context.Context) pluginAnswer {
	// The host spreads a call's arguments beside its own three fields.
	var input map[string]any
	if json.Unmarshal(c.E, &input) != nil {
		return pluginAnswer{} // it is no tool call
	}
	tool, agent := textOf(input, "tool"), textOf(input, "agentId")
	for _, own := range []string{"tool", "agentId", "tool_use_id"} {
		delete(input, own)
	}
	call := toolCall(tool, agent, input)
	if c.Event == "tool.post" {
		call = finished(call, c.Result.Failed, c.Result.Text)
		call.Duration = time.Duration(c.Result.DurationMs) * time.Millisecond
	}
	identified := withCaller(call, c.Session)
	call.JoinsSwarm = identified != nil

	answer := c.encode(c.session.Tool(ctx, call))
	if answer.Watch {
		answer.Input = identified
	}
	return answer
}
