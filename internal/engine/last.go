package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"example.com/router/internal/session"
	"example.com/router/routing"
)

// LastDecision returns the state of the project's latest session, and its latest
// decision. A prompt does not wait for the similar tasks to be read, so they are
// looked up now, by the start of the task that was kept.
func (e *Engine) LastDecision(ctx context.Context) (session.State, routing.Decision, error) {
	state, err := e.Sessions().Latest(e.Project())
	if err != nil {
		return state, routing.Decision{}, fmt.Errorf("%s: %w", e.Project(), err)
	}
	d := *state.Last()
	if d.Task == "" || len(d.Neighbours) > 0 || !e.HasBank() {
		return state, d, nil
	}
	now, err := e.Ask(ctx, Question{Task: d.Task})
	if err != nil {
		e.Log.WarnContext(ctx, "the similar tasks cannot be read", "error", err)
		return state, d, nil
	}
	// The task itself may have been stored since.
	d.Neighbours = slices.DeleteFunc(now.Neighbours, func(n routing.Neighbour) bool {
		return n.Time.After(state.Decided.Add(-clockSlack)) && strings.HasPrefix(n.Text, d.Task)
	})
	return state, d, nil
}

// clockSlack is how long before its decision a transcript may date a task.
const clockSlack = 5 * time.Second
