package claudecode

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/ops"
	"example.com/router/internal/session"
	"example.com/router/routing"
)

// plugin answers an event from the plugin.
func (d *door) plugin(ctx context.Context, e pluginEvent) pluginAnswer {
	answer, err := d.dispatch(ctx, e)
	d.note(err)
	answer.Protocol, answer.Listen, answer.Faults = protocol, d.listen(), d.close()
	if e.Event == "command.run" && answer.Text != "" {
		// Whoever asks hears of the faults again.
		answer.Text, answer.Faults = strings.Join(slices.Compact(append([]string{answer.Text}, answer.Faults...)), "\n"), nil
	}
	return answer
}

func (d *door) dispatch(ctx context.Context, p pluginEvent) (pluginAnswer, error) {
	if p.Event == "tool.pre" || p.Event == "tool.post" {
		return d.pluginTool(ctx, p)
	}
	var e hostEvent
	if p.E != nil {
		if err := json.Unmarshal(p.E, &e); err != nil {
			return pluginAnswer{}, fmt.Errorf("%s: %w", p.Event, err)
		}
	}
	var r ops.Response
	switch p.Event {
	case "session.start":
		return d.start(ctx), nil
	case "session.idle":
		d.idle(ctx)
	case "session.end":
		if !strings.Contains(d.moment.Transcript, d.session) {
			d.moment.Transcript = "" // after /clear it may be the next session's
		}
		d.announce(ctx, hooks.Input{Event: hooks.SessionEnd}, session.Boundary{})
	case "prompt.submit":
		r = d.prompt(ctx, e.Text, e.TurnID != "")
	case "turn.step":
		r = d.step(ctx, p, e)
	case "turn.refused":
		r = d.steer(ctx, session.Refusal{Agent: e.AgentID})
	case "turn.complete":
		d.end(ctx, endOf(e))
	case "agent.spawn":
		r = d.spawn(ctx, d.explicit(spawnOf(p, e)))
	case "skill.call":
		if effort, ok := session.EffortSkill(string(e.Skill)); ok {
			r = d.steer(ctx, session.EffortCall{Agent: e.AgentID, Effort: effort, Exists: e.Exists})
		}
	case "skill.loaded":
		r = d.steer(ctx, d.skill(p, e.AgentID, string(e.Skill), string(e.Args)))
	case "tool.route":
		r = d.steer(ctx, session.Declaration{Agent: e.AgentID, Phase: string(e.Phase), Effort: string(e.Effort), Clear: e.Clear})
	case "command.run":
		r = d.command(ctx, e)
	}
	return answerOf(r), nil
}

func answerOf(r ops.Response) pluginAnswer {
	answer := pluginAnswer{
		Route: route(r.Rewrite), Fallback: r.Fallback, Spinner: r.Spinner, Log: r.Log,
		Text: r.Text, Prompt: r.Prompt, Answered: r.Answered,
		Context: r.Report.Context, Watch: watches(r.Report.Data),
	}
	if r.Report.Aborted {
		answer.Deny = cmp.Or(r.Report.Message, "stopped by a hook")
	}
	return answer
}

// start offers the route tool and the effort commands, where they have an effect.
func (d *door) start(ctx context.Context) pluginAnswer {
	r := d.announce(ctx, hooks.Input{Event: hooks.SessionStart}, session.Boundary{})
	answer := answerOf(r)
	if !r.Steers {
		return answer
	}
	for _, effort := range routing.Efforts() {
		answer.Commands = append(answer.Commands, commandSpec{"effort-" + string(effort), fmt.Sprintf("Run one task at %s effort", effort), "[task]"})
	}
	c, _ := d.engine.Config()
	answer.Tool = &toolSpec{
		Name: "route",
		Description: "Set reasoning effort for the rest of this turn, when the kind of work changes. " +
			"For a sub-agent it sets effort only; the model is fixed at spawn.",
		InputSchema: map[string]any{"type": "object", "additionalProperties": false, "properties": map[string]any{
			"phase":  map[string]any{"type": "string", "enum": c.PhaseNames()},
			"effort": map[string]any{"type": "string", "enum": routing.Efforts()},
			"clear":  map[string]any{"type": "boolean"},
		}},
	}
	return answer
}

func (d *door) step(ctx context.Context, p pluginEvent, e hostEvent) ops.Response {
	if e.AgentID != "" {
		return d.steer(ctx, session.AgentRequest{Agent: e.AgentID, Call: p.Call, First: e.Index == 0})
	}
	d.moment.Model = routing.Model(e.Model)
	req := session.Request{
		PromptID: p.Info.PromptID, First: e.Index == 0, Text: task(p.Text),
		Host:  routing.Route{Model: d.moment.Model, Effort: e.Effort.level()},
		Saved: d.engine.SavedEfforts(p.Settings, d.moment.Model), Level: word(d.engine.Getenv("CLAUDE_CODE_EFFORT_LEVEL")).level(),
		Tokens: p.Usage.Context.Tokens, RateLimit: p.rateLimit(), Skewed: e.Effort.level() == routing.XHigh && d.lifts(p.Text),
	}
	req.TTL, _ = time.ParseDuration(p.Settings.PromptCacheTTL) // zero if it is not set
	if name := tagged(req.Text, "command-name"); name != "" && strings.HasPrefix(req.Text, "<command-") {
		args := tagged(req.Text, "command-args")
		req.Text, req.Skill = strings.TrimSpace(name+" "+args), new(d.skill(p, "", strings.TrimPrefix(name, "/"), args))
	}
	return d.steer(ctx, req)
}

// tagged returns the text that the host has put between two tags.
func tagged(text, tag string) string {
	_, text, _ = strings.Cut(text, "<"+tag+">")
	text, _, _ = strings.Cut(text, "</"+tag+">")
	return text
}

// skill describes a skill that has loaded. One of a plugin may have been called
// by its bare name.
func (d *door) skill(p pluginEvent, agent, name, args string) session.Skill {
	name = strings.TrimPrefix(name, "/")
	own, found := p.Skills[name]
	for full, frontmatter := range p.Skills {
		if !found && strings.HasSuffix(full, ":"+name) {
			name, own, found = full, frontmatter, true
		}
	}
	c, _ := d.engine.Config()
	model, _ := c.ParseModel(string(own.Model)) // "inherit" is no model
	return session.Skill{Agent: agent, Name: name, Args: args, Route: routing.Route{Model: model, Effort: own.Effort.level()}}
}

func spawnOf(p pluginEvent, e hostEvent) session.Spawn {
	return session.Spawn{
		Call: e.ToolUseID, Task: task(e.Prompt), RateLimit: p.rateLimit(),
		Agent: routing.Agent{
			Type: e.SubagentType, Builtin: e.Provider.Plugin == "engine",
			NeverRouted: e.Fork || e.IsTeammate || e.Workflow != nil || e.Resume != nil,
		},
		Explicit: routing.Route{Model: routing.Model(e.Model), Effort: e.Effort.level()},
		Host:     routing.Route{Model: routing.Model(e.ParentModel)},
	}
}

func endOf(e hostEvent) session.End {
	end := session.End{Agent: e.AgentID, Ending: session.Ending(e.Reason)}
	if e.Usage.HourWrites > 0 {
		end.TTL = time.Hour
	}
	return end
}

// command answers /route and /effort-low, and takes note of the host's /effort.
func (d *door) command(ctx context.Context, e hostEvent) (r ops.Response) {
	args := strings.TrimSpace(string(e.Args))
	switch effort, typed := session.EffortSkill(string(e.Command)); {
	case typed:
		r = d.steer(ctx, session.TypedEffort{Effort: effort, Task: args, Exists: e.Exists})
	case e.Command == "effort" && (args == "auto" || word(args).level() != ""):
		r = d.steer(ctx, session.Level{Effort: word(args).level()})
	case e.Command == "route":
		r = d.steer(ctx, session.RouteCommand{Args: args, ByUser: e.Origin.Kind == "composer"})
		r.Text = cmp.Or(r.Text, d.hooks.Unrouted(), "nothing is routed")
	}
	return r
}

func (d *door) pluginTool(ctx context.Context, p pluginEvent) (pluginAnswer, error) {
	// The host spreads a call's arguments beside its own three fields.
	var input map[string]any
	if err := json.Unmarshal(p.E, &input); err != nil {
		return pluginAnswer{}, fmt.Errorf("%s: %w", p.Event, err)
	}
	take := func(key string) string {
		value, _ := input[key].(string)
		delete(input, key)
		return value
	}
	take("tool_use_id")
	t := d.tool(ctx, ops.ToolCall{Tool: take("tool"), Agent: take("agentId"), Input: input, Done: p.Event == "tool.post", Failed: p.Failed})
	answer := pluginAnswer{Context: t.Context, Input: rewrittenInput(t.Data), Watch: watches(t.Data)}
	switch reason := cmp.Or(t.Reason, "stopped by a hook"); t.Permission {
	case "deny":
		answer.Deny = reason
	case "ask":
		answer.Ask = reason
	}
	return answer, nil
}

func (d *door) listen() listen {
	pattern := func(tools []string, more ...string) string {
		if slices.Contains(tools, ops.AnyTool) {
			return "^"
		}
		for _, tool := range tools {
			more = append(more, "^"+regexp.QuoteMeta(tool)+" ")
		}
		return strings.Join(more, "|")
	}
	watched, wait := d.hooks.WatchedTools(), shortWait
	if c, _ := d.engine.Config(); len(c.Hooks.Commands) > 0 {
		wait = longWait
	}
	return listen{pattern(watched.Pre, ops.SwarmCalls), pattern(watched.Post), wait.Milliseconds()}
}
