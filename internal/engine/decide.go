package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/router/routing"
)

// Suggest makes the app a [routing.Suggester] that opens the bank only when it
// is asked, and counts a failure to open it as its own.
func (a *Engine) Suggest(ctx context.Context, q routing.Query) (routing.Suggestion, error) {
	bank, err := a.Bank(ctx)
	if err != nil {
		return routing.Suggestion{}, err
	}
	return bank.Suggest(ctx, q)
}

// Decide is [routing.Decide] for a task in the working folder, with the user's
// bank. As there, the decision can be used even with an error.
func (a *Engine) Decide(ctx context.Context, policy routing.Policy, req routing.Request) (routing.Decision, error) {
	req.Project, req.Off = a.Project(), req.Off || a.Excluded()
	return routing.Decide(ctx, policy, a, req)
}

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

// Ask decides the route for a question.
func (a *Engine) Ask(ctx context.Context, q Question) (routing.Decision, error) {
	c, err := a.Config()
	if err != nil {
		return routing.Decision{}, err
	}
	policy := c.Policy
	if q.Prefer != "" {
		if policy.Prefer, err = routing.ParsePreference(q.Prefer); err != nil {
			return routing.Decision{}, err
		}
	}
	req, err := q.request(policy)
	if err != nil {
		return routing.Decision{}, err
	}
	pinned, err := a.StandingPin(policy)
	if err != nil {
		return routing.Decision{}, err
	}
	req.Unrouted, req.Pin = a.SavedRoute(), pinned.Pin
	if req.Scope == routing.SubAgent {
		req.Explicit.Model = cmp.Or(req.Explicit.Model, a.AgentModel())
	}
	provider := a.Provider(pinned.Apply(policy), a.SavedSettings(), req.Unrouted.Model)
	req.Allowed = provider.Allowed
	return a.Decide(ctx, provider.Policy, req)
}

func (q Question) request(policy routing.Policy) (req routing.Request, err error) {
	req = routing.Request{Task: q.Task, Brief: q.Brief}
	switch {
	case strings.TrimSpace(q.Task) == "":
		return req, ErrEmptyTask
	case q.Main && q.Agent != "":
		return req, errors.New("a task is for the main loop or for an agent, not both")
	case q.Main:
		req.Scope = routing.MainLoop
	case q.Agent != "":
		req.Scope, req.Agent = routing.SubAgent, AgentOfType(q.Agent)
	}
	if req.Explicit, err = parseRoute(policy, q.Model, q.Effort); err != nil {
		return req, err
	}
	if req.Previous, err = optional(policy.ParsePhase, q.Previous); err != nil {
		return req, fmt.Errorf("previous: %w", err)
	}
	req.Failed, err = parseFailed(policy, q.Failed)
	return req, err
}

// AgentOfType describes an agent by its name alone. In a session the host says
// which agents are its own.
func AgentOfType(name string) routing.Agent {
	builtin := []string{"Explore", "Plan", "general-purpose", "claude", "claude-code-guide", "statusline-setup"}
	if i := slices.IndexFunc(builtin, func(b string) bool { return strings.EqualFold(b, name) }); i >= 0 {
		return routing.Agent{Type: builtin[i], Builtin: true}
	}
	return routing.Agent{Type: name, NeverRouted: name == "fork"}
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
