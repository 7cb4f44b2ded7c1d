package engine

import (
	"context"
	"fmt"

	"example.com/router/internal/config"
	"example.com/router/internal/session"
	"example.com/router/routing"
)

// env returns all that a step of a session in the working folder needs, but for
// what the bank knows of the user's spending.
func (e *Engine) env(c config.Config, setup session.Setup) (session.Env, error) {
	env := envOf(c, setup)
	env.Suggester = e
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

// Suggest makes the engine a [routing.Suggester] that opens the bank only when it
// is asked, and counts a failure to open it as its own.
func (e *Engine) Suggest(ctx context.Context, q routing.Query) (routing.Suggestion, error) {
	bank, err := e.OpenBank(ctx)
	if err != nil {
		return routing.Suggestion{}, err
	}
	if q.Project, err = bank.ProjectFor(ctx, q.Project); err != nil {
		return routing.Suggestion{}, err
	}
	return bank.Suggest(ctx, q)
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
