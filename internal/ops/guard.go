package ops

import (
	"context"

	"example.com/router/hooks"
	"example.com/router/hooks/guard"
	"example.com/router/internal/config"
	"example.com/router/internal/engine"
)

const guardName = "guard"

func (r Risk) warning() string {
	return "The router's guard rates this command " + r.RiskLevel + ". " + r.Concerns[0] + "."
}

// guardHook rates each command. If it is to deny, it aborts a critical one.
func guardHook(a *engine.Engine, mode config.Guard) hooks.Hook {
	return hooks.Hook{
		Name: guardName, Category: "security", Event: hooks.PreCommand, Priority: hooks.Critical,
		Description: "Rate the risk of a command",
		Handler: func(_ context.Context, in hooks.Input) (hooks.Output, error) {
			risk := riskOf(guard.Assess(in.Command, guard.Place{Dir: in.Dir, Home: a.UserHome}))
			out := hooks.Output{Data: map[string]any{guardName: risk}}
			if !risk.ShouldProceed && mode == config.GuardDeny {
				return out, hooks.Abort(risk.warning())
			}
			return out, nil
		},
	}
}

// sessionGuard returns the guard if the user has asked for it in sessions.
func sessionGuard(a *engine.Engine) []hooks.Hook {
	if c, _ := a.Config(); c.Guard != config.GuardOff {
		return []hooks.Hook{guardHook(a, c.Guard)}
	}
	return nil
}
