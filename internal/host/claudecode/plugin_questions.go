package claudecode

import (
	"cmp"
	"context"
	"time"

	"example.com/router/internal/host"
	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/session"
	"example.com/router/routing"
)

// The plugin can ask a model on the user's own login. The judge, the second opinion
// and the refresh of a prompt cache all go that way.

const (
	// endTimeout is what a question may take of the 1.5 s that the host allows for
	// the end of a session.
	endTimeout = time.Second
	// headlessTimeout is how long a headless run may stay alive for a question.
	headlessTimeout = 8 * time.Second
	// refreshTimeout is how long a refresh may take.
	refreshTimeout = time.Minute
)

// smallModel returns the model that questions go to.
func (c *pluginCall) smallModel() routing.Model { return c.setup.Policy.Resolve(models.Haiku) }

// mayAsk is [engine.SessionInfo.MayAsk]. An organisation's data rules forbid it,
// whichever they are. Nobody who leaves a terminal is kept waiting for an answer.
func (c *pluginCall) mayAsk() bool {
	leaving := c.Event == "session.end" && !c.Headless
	return len(c.Info.DataRules) == 0 && mayUse(c.setup, c.smallModel()) && !leaving
}

func (c *pluginCall) question(q host.Question) question {
	switch {
	case c.Event == "session.end":
		q.Timeout = min(q.Timeout, endTimeout)
	case c.Headless:
		q.Timeout = min(q.Timeout, headlessTimeout)
	}
	return question{ID: q.ID, Request: completeRequest{
		route:     route(c.setup.Policy.Catalog.Fit(routing.Route{Model: c.smallModel(), Effort: routing.Low})),
		System:    q.System,
		Prompt:    q.Prompt,
		Schema:    q.Schema,
		MaxTokens: q.MaxTokens,
		TimeoutMs: max(q.Timeout.Milliseconds(), 1),
	}}
}

// completion returns what came of a question or a refresh.
func (c *pluginCall) completion() host.Completion {
	if c.Completion == nil {
		return host.Completion{Failure: "the plugin sent no result"}
	}
	result := host.Completion{
		ID:    c.Completion.ID,
		Text:  c.Completion.Text,
		Model: cmp.Or(c.Completion.Model, c.smallModel()),
		Usage: c.Completion.Usage.billed(),
	}
	if !c.Completion.IsAnswered {
		result.Failure = cmp.Or(c.Completion.Error, c.Completion.Reason, "no answer")
	}
	return result
}

// canRefresh reports whether someone may come back to this session, and the host can
// send its conversation again. The versions that report the cache are those that can.
func (c *pluginCall) canRefresh() bool { return !c.Headless && c.Usage.PromptCache != nil }

func (c *pluginCall) refreshDue(ctx context.Context) pluginAnswer {
	if !c.canRefresh() {
		return pluginAnswer{}
	}
	due := c.session.RefreshDue(ctx, session.RefreshDue{Cache: c.Usage.cache()})
	answer := c.encode(due)
	if due.Refresh != (routing.Route{}) {
		// Unless they are named, it would go to the session's own model and effort.
		answer.Questions = []question{{Request: completeRequest{
			route:     route(due.Refresh),
			From:      &struct{}{},
			Prompt:    "Reply with a full stop.",
			MaxTokens: 1,
			TimeoutMs: refreshTimeout.Milliseconds(),
		}}}
	}
	return answer
}
