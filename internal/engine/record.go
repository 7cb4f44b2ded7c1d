package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A Statement says how a task went, as people write it in flags or in a line of
// a batch.
type Statement struct {
	Task    string  `json:"task"`
	Model   string  `json:"model"`
	Effort  string  `json:"effort"`
	Outcome string  `json:"outcome"`
	Phase   string  `json:"phase"`
	Cost    float64 `json:"cost"`
	Agent   string  `json:"agent"`
	Failed  Strings `json:"failed"`
}

// Attempt checks a statement and returns it as a trajectory of this project.
func (a *Engine) Attempt(s Statement) (t trajectories.Trajectory, err error) {
	c, err := a.Config()
	switch {
	case err != nil:
		return t, err
	case strings.TrimSpace(s.Task) == "":
		return t, ErrEmptyTask
	case s.Model == "":
		return t, errors.New("no model: say which one did the task")
	case s.Outcome == "":
		return t, errors.New("no outcome: say success or failure")
	case !(s.Cost >= 0 && s.Cost <= reasoningbank.MaxCost):
		return t, fmt.Errorf("a cost of %v USD is out of range", s.Cost)
	}
	t = trajectories.Trajectory{ID: reasoningbank.NewID(), Kind: trajectories.KindTurn, Task: s.Task, Project: a.Project(), Cost: s.Cost}
	if s.Agent != "" {
		t.Kind, t.Agent = trajectories.KindAgent, AgentOfType(s.Agent).Type
	}
	outcome, err := trajectories.ParseOutcome(s.Outcome)
	if err != nil {
		return t, err
	}
	t.Verdict = trajectories.Stated(outcome, "recorded by hand")
	if t.Route, err = parseRoute(c.Policy, s.Model, s.Effort); err != nil {
		return t, err
	}
	if t.Failed, err = parseFailed(c.Policy, s.Failed); err != nil {
		return t, err
	}
	t.Route = asSent(c.Policy, t.Route)
	for i, failed := range t.Failed {
		t.Failed[i] = asSent(c.Policy, failed)
	}
	if strings.EqualFold(s.Phase, string(routing.Continue)) {
		t.Phase = routing.Continue
	} else if t.Phase, err = optional(c.ParsePhase, s.Phase); err != nil {
		return t, err
	}
	if t.Phase != "" {
		t.PhaseSource = trajectories.PhaseRecorded
	}
	return t, nil
}

// asSent returns a route as the host would have sent it, under the catalogue's id.
func asSent(policy routing.Policy, r routing.Route) routing.Route {
	r.Model = policy.Catalog.Canonical(policy.Resolve(r.Model))
	return policy.Catalog.Fit(r)
}

// Record stores attempts, all or none. It first gives one with no phase the
// phase that it would be routed as, so that its outcome counts for that.
func (a *Engine) Record(ctx context.Context, attempts []trajectories.Trajectory) error {
	if a.Excluded() {
		return ErrExcluded
	}
	bank, err := a.Bank(ctx)
	if err != nil {
		return err
	}
	c, _ := a.Config() // the bank has opened, so it is sound
	for i := range attempts {
		t := &attempts[i]
		if t.Phase != "" {
			continue
		}
		if t.Phase = c.AgentPhase(t.Agent); t.Phase == "" {
			q := routing.Query{Task: t.Task, Project: t.Project, Brief: true}
			s, err := bank.Suggest(ctx, q)
			if err != nil {
				return err
			}
			t.Phase = q.Settle(s.Guess.Phase)
		}
		if t.Phase != "" {
			t.PhaseSource = trajectories.PhaseGuessed
		}
	}
	_, err = bank.Record(ctx, attempts...)
	return err
}
