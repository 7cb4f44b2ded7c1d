package learn

import (
	"context"

	"example.com/router/trajectories"
)

type formerEngine interface {
	Pretrain(context.Context, Options) (Summary, error)
	LearnSession(context.Context, string) (Reading, error)
	Rate(context.Context, string, trajectories.Outcome) (trajectories.Trajectory, error)
}

// Pretrain calls the engine's method.
//
// Deprecated: call that.
func Pretrain(ctx context.Context, e formerEngine, opts Options) (Summary, error) {
	return e.Pretrain(ctx, opts)
}

// Session calls the engine's LearnSession.
//
// Deprecated: call that.
func Session(ctx context.Context, e formerEngine, path string) (trajectories.Trajectory, error) {
	reading, err := e.LearnSession(ctx, path)
	latest, _ := reading.Latest()
	return latest.Trajectory, err
}

// Rate calls the engine's method.
//
// Deprecated: call that.
func Rate(ctx context.Context, e formerEngine, path string, o trajectories.Outcome) (trajectories.Trajectory, error) {
	return e.Rate(ctx, path, o)
}
