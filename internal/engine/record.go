package engine

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"example.com/router/internal/privacy"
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

func (s Statement) check() error {
	switch {
	case strings.TrimSpace(s.Task) == "":
		return ErrEmptyTask
	case s.Model == "":
		return errors.New("no model: say which one did the task")
	case s.Outcome == "":
		return errors.New("no outcome: say success or failure")
	case !(s.Cost >= 0 && s.Cost <= reasoningbank.MaxCost):
		return fmt.Errorf("a cost of %v USD is out of range", s.Cost)
	}
	return nil
}

// Attempt checks a statement and returns it as a trajectory of this project.
func (e *Engine) Attempt(s Statement) (t trajectories.Trajectory, err error) {
	c, err := e.Config()
	if err != nil {
		return t, err
	}
	if err := s.check(); err != nil {
		return t, err
	}
	outcome, err := trajectories.ParseOutcome(s.Outcome)
	if err != nil {
		return t, err
	}
	t = trajectories.Trajectory{
		ID:      reasoningbank.NewID(),
		Kind:    trajectories.KindTurn,
		Task:    s.Task,
		Project: e.Project(),
		Cost:    s.Cost,
		Verdict: trajectories.Stated(outcome, "recorded by hand"),
	}
	if s.Agent != "" {
		t.Kind = trajectories.KindAgent
		t.Agent = e.Host.AgentType(s.Agent)
	}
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
	if strings.EqualFold(strings.TrimSpace(s.Phase), string(routing.Continue)) {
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
	return policy.Catalog.Fit(policy.Canonical(r))
}

// Record stores attempts, all or none. It first gives one with no phase the
// phase that it would be routed as, so that its outcome counts for that.
func (e *Engine) Record(ctx context.Context, attempts []trajectories.Trajectory) error {
	if err := e.MayRecord(); err != nil {
		return err
	}
	gate := e.Gate()
	for i, t := range attempts {
		clean, ok := gate.Trajectory(t)
		if !ok {
			return fmt.Errorf("the task names an excluded path: %w", privacy.ErrExcluded)
		}
		attempts[i] = clean
	}
	c, err := e.Config()
	if err != nil {
		return err
	}
	bank, err := e.Bank(ctx)
	if err != nil {
		return err
	}
	if err := bank.Claim(ctx, e.Project()); err != nil {
		return err
	}
	for i := range attempts {
		if err := guessMissingPhase(ctx, bank, c.Policy, &attempts[i]); err != nil {
			return err
		}
	}
	_, err = bank.Record(ctx, attempts...)
	return err
}

func guessMissingPhase(
	ctx context.Context, bank *reasoningbank.Bank, policy routing.Policy, t *trajectories.Trajectory,
) error {
	if t.Phase != "" {
		return nil
	}
	t.Phase = policy.AgentPhase(t.Agent)
	if t.Phase == "" {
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
	return nil
}
