package claudecode

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"example.com/router/internal/engine"
	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/session"
	"example.com/router/routing"
)

// A pluginCall is one event from the plugin, while it is answered.
type pluginCall struct {
	pluginEvent
	e hostEvent // pluginEvent.E, decoded

	host    Host
	engine  *engine.Engine
	setup   session.Setup
	session *engine.Session
}

func (h Host) answerPlugin(ctx context.Context, e *engine.Engine, event pluginEvent) pluginAnswer {
	call := &pluginCall{pluginEvent: event, host: h, engine: e}
	isTool := event.Event == "tool.pre" || event.Event == "tool.post" // their fields are the tool's own
	if event.E != nil && !isTool {
		if err := json.Unmarshal(event.E, &call.e); err != nil {
			return pluginAnswer{Protocol: protocol, Listen: defaultListen(), Faults: []string{event.Event + ": " + err.Error()}}
		}
	}
	call.open()

	answer := call.dispatch(ctx)
	answer.Protocol = protocol
	answer.Listen = call.listen()
	answer.Faults = call.session.Close()
	if event.Event == "command.run" && answer.Text != "" {
		// Whoever asks hears of the faults again.
		answer.Text = strings.Join(slices.Compact(append([]string{answer.Text}, answer.Faults...)), "\n")
		answer.Faults = nil
	}
	return answer
}

// open opens the session, with all that the host has said of itself.
func (c *pluginCall) open() {
	r := report{settings: c.Settings, model: c.Model, aliases: map[routing.Model]routing.Model{}}
	if r.model == "" && c.Event == "turn.step" && c.e.AgentID == "" {
		r.model = routing.Model(c.e.Model)
	}
	for alias, words := range c.Aliases {
		if id, found := models.FindID(words); found {
			r.aliases[alias] = id
		}
	}
	config, _ := c.engine.Config() // the session tells of an error, and then routes nothing
	c.setup = c.host.setup(config, r)
	c.setup.Limits = c.Usage.limits()

	transcript := c.Info.TranscriptPath
	if !strings.Contains(transcript, c.Session) {
		transcript = "" // after /clear it may be the next session's
	}
	c.session = c.engine.Session(engine.SessionInfo{
		ID:         c.Session,
		Transcript: transcript,
		Setup:      c.setup,
		MayAsk:     c.mayAsk(),
	})
}

func (c *pluginCall) dispatch(ctx context.Context) pluginAnswer {
	var answer engine.Answer
	switch c.Event {
	case "session.start":
		return c.start(ctx)
	case "session.idle":
		answer = c.session.Idle(ctx)
	case "session.end":
		answer = c.session.Finish(ctx)
	case "judge.answered":
		c.session.Judged(ctx, c.completion())
	case "cache.due":
		return c.refreshDue(ctx)
	case "cache.refreshed":
		answer = c.session.Refreshed(ctx, c.completion())
	case "prompt.submit":
		answer = c.prompt(ctx)
	case "turn.step":
		answer = c.step(ctx)
	case "turn.refused":
		answer = c.session.Steer(ctx, session.Refusal{Agent: c.e.AgentID})
	case "turn.complete":
		answer = c.complete(ctx)
	case "agent.spawn":
		return c.spawn(ctx)
	case "skill.call":
		answer = c.callSkill(ctx)
	case "skill.loaded":
		answer = c.session.Steer(ctx, c.skill(c.e.AgentID, string(c.e.Skill), string(c.e.Args)))
	case "tool.route":
		answer = c.declare(ctx)
	case "tool.pre", "tool.post":
		return c.tool(ctx)
	case "command.run":
		answer = c.command(ctx)
	}
	return c.encode(answer)
}

func (c *pluginCall) encode(a engine.Answer) pluginAnswer {
	answer := pluginAnswer{
		Route:    route(a.Rewrite),
		Fallback: a.Fallback,
		Spinner:  a.Spinner,
		Log:      a.Log,
		Text:     a.Text,
		Prompt:   a.Prompt,
		Answered: a.Answered,
		Context:  a.Context,
		Deny:     a.Denial,
		Ask:      a.Confirm,
		Watch:    a.Watch,
	}
	if c.canRefresh() {
		answer.RefreshInMs = a.RefreshIn.Milliseconds()
	}
	for _, q := range a.Questions {
		answer.Questions = append(answer.Questions, c.question(q))
	}
	return answer
}

func defaultListen() listen { return listen{TimeoutMs: shortWait.Milliseconds()} }

func (c *pluginCall) listen() listen {
	l := defaultListen()
	l.Pre = patternOf(c.session.Watched(false), swarmCalls)
	l.Post = patternOf(c.session.Watched(true))
	if c.session.HasUserHooks() {
		l.TimeoutMs = longWait.Milliseconds()
	}
	return l
}

// start offers the route tool and the effort commands, where they have an effect.
func (c *pluginCall) start(ctx context.Context) pluginAnswer {
	started := c.session.Start(ctx)
	answer := c.encode(started)
	if !started.Steers {
		return answer
	}
	for _, effort := range routing.Efforts() {
		answer.Commands = append(answer.Commands, commandSpec{
			Name:         "effort-" + string(effort),
			Description:  fmt.Sprintf("Run one task at %s effort", effort),
			ArgumentHint: "[task]",
		})
	}
	answer.Tool = &toolSpec{
		Name: "route",
		Description: "Set reasoning effort for the rest of this turn, when the kind of work changes. " +
			"For a sub-agent it sets effort only; the model is fixed at spawn.",
		InputSchema: map[string]any{
			"type":                 "object",
			"additionalProperties": false,
			"properties": map[string]any{
				"phase":  map[string]any{"type": "string", "enum": c.setup.Policy.PhaseNames()},
				"effort": map[string]any{"type": "string", "enum": routing.Efforts()},
				"clear":  map[string]any{"type": "boolean"},
			},
		},
	}
	return answer
}
