package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"example.com/router/internal/session"
	"example.com/router/routing"
)

// A Question is a task to route outside a session, as people write it in flags
// or in a line of a batch.
type Question struct {
	Task     string  `json:"task"`
	Agent    string  `json:"agent"`
	Main     bool    `json:"main"`
	Model    string  `json:"model"`
	Effort   string  `json:"effort"`
	Previous string  `json:"previous"`
	Failed   Strings `json:"failed"`

	Prefer string `json:"-"` // in place of the config's
	Brief  bool   `json:"-"` // no similar tasks are wanted
}

// Strings is a list that JSON may also give as one string.
type Strings []string

// UnmarshalJSON implements [json.Unmarshaler].
func (s *Strings) UnmarshalJSON(data []byte) error {
	if data[0] != '"' {
		return json.Unmarshal(data, (*[]string)(s))
	}
	*s = make(Strings, 1)
	return json.Unmarshal(data, &(*s)[0])
}

// ErrEmptyTask refuses a task with no text.
var ErrEmptyTask = errors.New("the task is empty")

// Ask decides the route for a question. It plays the event that a real session
// would get into an empty one, so the two cannot differ.
func (e *Engine) Ask(ctx context.Context, q Question) (routing.Decision, error) {
	c, err := e.Config()
	if err != nil {
		return routing.Decision{}, err
	}
	if q.Prefer != "" {
		if c.Prefer, err = routing.ParsePreference(q.Prefer); err != nil {
			return routing.Decision{}, err
		}
	}
	env, err := e.env(c, e.Host.Setup(c, e.Place()))
	if err != nil {
		return routing.Decision{}, err
	}
	if env.Premise, err = q.premise(env.Policy); err != nil {
		return routing.Decision{}, err
	}
	env.Keep = nil
	if e.Excluded() {
		env.Standing.Switches.Enabled = new(false)
	}
	if (session.State{}).Enabled(env) {
		if _, err := e.Bank(ctx); err != nil {
			return routing.Decision{}, err
		}
		if err := e.addBank(ctx, &env); err != nil {
			return routing.Decision{}, err
		}
	}

	_, reply := session.Step(ctx, env, session.State{}, e.eventFor(q, env.Setup))
	e.logDecision(ctx, reply.Decision)
	return *reply.Decision, reply.Err
}

func (e *Engine) eventFor(q Question, setup session.Setup) session.Event {
	if q.Agent != "" {
		agent, explicit := e.Host.Agent(q.Agent, e.Place())
		return session.Spawn{Task: q.Task, Agent: agent, Explicit: explicit}
	}
	return session.Request{
		First:    true,
		Text:     q.Task,
		Unrouted: setup.Unrouted,
		Launch:   session.Launch{Effort: setup.Level},
	}
}

func (q Question) premise(policy routing.Policy) (p session.Premise, err error) {
	switch {
	case strings.TrimSpace(q.Task) == "":
		return p, ErrEmptyTask
	case q.Main && q.Agent != "":
		return p, errors.New("a task is for the main loop or for an agent, not both")
	}
	p = session.Premise{Fresh: !q.Main && q.Agent == "", Similar: !q.Brief}
	if p.Explicit, err = parseRoute(policy, q.Model, q.Effort); err != nil {
		return p, err
	}
	if p.Previous, err = optional(policy.ParsePhase, q.Previous); err != nil {
		return p, fmt.Errorf("previous: %w", err)
	}
	p.Failed, err = parseFailed(policy, q.Failed)
	return p, err
}

// optional parses s unless it is empty.
func optional[T any](parse func(string) (T, error), s string) (v T, err error) {
	if s == "" {
		return v, nil
	}
	return parse(s)
}

func parseRoute(policy routing.Policy, model, effort string) (route routing.Route, err error) {
	if route.Model, err = optional(policy.ParseModel, model); err != nil {
		return route, err
	}
	route.Effort, err = optional(routing.ParseEffort, effort)
	return route, err
}

func parseFailed(policy routing.Policy, specs []string) (routes []routing.Route, err error) {
	for _, spec := range specs {
		route, err := policy.ParseRoute(spec)
		if err != nil {
			return nil, fmt.Errorf("failed: %w", err)
		}
		routes = append(routes, route)
	}
	return routes, nil
}

// logDecision traces a decision, if there is one, without any word of its task.
func (e *Engine) logDecision(ctx context.Context, d *routing.Decision) {
	if d == nil {
		return
	}
	e.Log.DebugContext(ctx, "decided",
		"phase", d.Phase,
		"confidence", d.Confidence,
		"route", d.Route,
		"source", d.Source,
		"escalated", d.Escalated,
		"taskBytes", len(d.Task),
	)
}
