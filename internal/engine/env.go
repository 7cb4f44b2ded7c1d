package engine

import (
	"context"
	"fmt"

	"example.com/router/internal/config"
	"example.com/router/internal/session"
	"example.com/router/routing"
)

// env returns all that a step of a session in the working folder needs, but for
// what comes from the bank.
func (e *Engine) env(c config.Config, setup session.Setup) (session.Env, error) {
	env := envOf(c, setup)
	env.Project = e.Project()
	env.Now = e.Now()
	env.Keep = func(task string) (string, bool) { return e.Gate().Text(e.Dir, task) }
	env.EffortBreaksCache = func(m routing.Model) bool {
		return e.losesCache(c.Catalog.Canonical(m)) || setup.EffortBreaksCache != nil && setup.EffortBreaksCache(m)
	}

	standing, err := session.ParseCommand(setup.Policy, e.Getenv("ROUTER_PIN"))
	if err != nil {
		return env, fmt.Errorf("ROUTER_PIN: %w", err)
	}
	standing.Pin.By = "ROUTER_PIN"
	env.Standing = standing
	return env, nil
}

// addBank adds to an environment what it takes to begin a task: the bank, the
// project's name there, and what is known of the user's spending.
func (e *Engine) addBank(ctx context.Context, env *session.Env) error {
	bank, err := e.OpenBank(ctx)
	if err != nil {
		return err
	}
	if env.ProjectInBank, err = bank.ProjectFor(ctx, env.Project); err != nil {
		return err
	}
	env.Suggester = bank
	env.Habits, env.AllowanceSpent, err = e.spending(ctx)
	return err
}

// unavailable stands in for a bank that has failed, so that no more time is spent on it.
type unavailable struct{ cause error }

// Suggest implements [routing.Suggester].
func (u unavailable) Suggest(context.Context, routing.Query) (routing.Suggestion, error) {
	return routing.Suggestion{}, u.cause
}

// SavedRoute returns the model and effort that a new session in the working folder
// would start with, by the user's settings in the host.
func (e *Engine) SavedRoute() routing.Route {
	c, err := e.Config()
	if err != nil {
		e.Log.Warn("the saved route is read without the config", "error", err)
	}
	return e.Host.Setup(c, e.Place()).Unrouted
}
