// Package claudecode is the door through which Claude Code reaches the router:
// one event comes in, from the plugin or from a settings hook, and one answer
// goes out. It translates, and leaves every decision to the hooks.
package claudecode

import (
	"bytes"
	"context"
	"errors"
	"io"
	"slices"

	"example.com/router/hooks"
	"example.com/router/internal/engine"
	"example.com/router/internal/ops"
	"example.com/router/internal/session"
	"example.com/router/internal/textio"
	"example.com/router/store"
)

// Handle reads one event and returns the answer, to be written as JSON. It fails
// only if it cannot read the event. Any other fault is in the answer, which then
// changes only what the router is sure of.
func Handle(ctx context.Context, a *engine.Engine, r io.Reader) (any, error) {
	e, err := readEvent(r)
	if err != nil {
		return nil, err
	}
	d := &door{engine: a.In(e.Dir), uncut: e.uncut}
	switch {
	case e.Event != "" && e.Session != "":
		d.open(e.Session, ops.Moment{Transcript: e.Info.TranscriptPath, Settings: e.Settings})
		return d.plugin(ctx, e.pluginEvent), nil
	case e.HookEventName != "" && e.SessionID != "":
		d.open(e.SessionID, ops.Moment{Transcript: e.TranscriptPath, Settings: a.SavedSettings(), AliasesOnly: true})
		return d.settings(ctx, e.settingsEvent), nil
	}
	return nil, errors.New("read the event: it has no hook_event_name or no session_id")
}

// A door holds one event while it is answered.
type door struct {
	engine  *engine.Engine
	hooks   *ops.Handlers
	session string
	moment  ops.Moment // what every event of this call has in common
	uncut   []byte     // the event, if its prompt was cut short
	faults  []string
}

func (d *door) open(id string, m ops.Moment) {
	d.hooks, d.session, d.moment = ops.ForSession(d.engine), id, m
}

// close returns all that went wrong, in words for the user.
func (d *door) close() []string {
	d.note(d.hooks.Close())
	if d.engine.Excluded() {
		return d.faults
	}
	c, err := d.engine.Config()
	if err != nil {
		d.faults = append(d.faults, d.hooks.Unrouted())
	}
	for _, problem := range c.Problems {
		d.faults = append(d.faults, "config: "+problem)
	}
	for i, fault := range d.faults {
		d.faults[i] = textio.OneLine(fault)
	}
	return slices.Compact(d.faults)
}

func (d *door) note(err error) {
	if err == nil {
		return
	}
	// One fault of the bank is told once, whichever hooks come upon it.
	for _, cause := range []error{store.ErrBusy, store.ErrDamaged, store.ErrFull, store.ErrNewer, store.ErrReadOnly} {
		if errors.Is(err, cause) {
			err = cause
		}
	}
	d.faults = append(d.faults, err.Error()+" (see 'router doctor')")
}

func (d *door) noted(r ops.Response) ops.Response {
	d.note(r.Err)
	d.note(r.Report.Err())
	return r
}

// announce runs all hooks on an event.
func (d *door) announce(ctx context.Context, in hooks.Input, e session.Event) ops.Response {
	m := d.moment
	in.Session, m.Event = d.session, e
	return d.noted(d.hooks.Announce(ctx, in, m))
}

// steer passes an event to the route hook alone.
func (d *door) steer(ctx context.Context, e session.Event) ops.Response {
	m := d.moment
	m.Event = e
	return d.noted(d.hooks.Steer(ctx, d.session, m))
}

func (d *door) idle(ctx context.Context) { d.noted(d.hooks.Idle(ctx, d.session, d.moment)) }

// prompt announces what the user has entered.
func (d *door) prompt(ctx context.Context, text string, midTurn bool) ops.Response {
	if !session.IsPrompt(text) {
		return ops.Response{}
	}
	d.moment.Prompt = true
	var e session.Event
	if midTurn {
		e = session.Interjection{Text: task(text), Skewed: d.lifts(text)}
	}
	return d.announce(ctx, hooks.Input{Event: hooks.PreTask, Task: task(text)}, e)
}

// lifts reports whether the host by itself lifts the effort of a prompt's turn to
// xhigh, which it does for one word, unless it runs headless.
func (d *door) lifts(prompt string) bool {
	says := func(text []byte) bool { return bytes.Contains(bytes.ToLower(text), []byte("ultrathink")) }
	return d.engine.Getenv("CLAUDE_CODE_ENTRYPOINT") != "sdk-cli" && (says([]byte(prompt)) || says(d.uncut))
}

func (d *door) spawn(ctx context.Context, e session.Spawn) ops.Response {
	d.moment.Model = e.Host.Model
	return d.announce(ctx, hooks.Input{Event: hooks.PreTask, Task: e.Task, Agent: e.Agent.Type, Tool: agentTool}, e)
}

func (d *door) end(ctx context.Context, e session.End) {
	d.announce(ctx, hooks.Input{Event: hooks.PostTask, Agent: e.Agent, Failed: e.Ending != session.Answered}, e)
}

func (d *door) tool(ctx context.Context, call ops.ToolCall) ops.ToolAnswer {
	call.Session = d.session
	answer := d.hooks.Tool(ctx, call)
	d.note(answer.Err)
	return answer
}

// task returns the part of a prompt that is routed.
func task(prompt string) string { return textio.Clip(prompt, maxTask) }

// What a hook may put into its data, for the host to act on.
func rewrittenInput(data map[string]any) map[string]any {
	input, _ := data["input"].(map[string]any)
	return input
}

func watches(data map[string]any) bool { return data["watch"] == true }
