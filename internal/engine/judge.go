package engine

import (
	"context"

	"example.com/router/internal/host"
	"example.com/router/routing"
)

// judgeQuestions returns what the host's model is to be asked about a session's
// finished turns.
func (e *Engine) judgeQuestions(_ context.Context, _, _ string) ([]host.Question, error) {
	return nil, nil
}

// judgeAnswered takes in the answer to one of those questions.
func (e *Engine) judgeAnswered(context.Context, string, host.Completion) error { return nil }

// secondOpinionQuestion returns what to ask about a prompt whose phase is unsure, or nil.
func (e *Engine) secondOpinionQuestion(_ context.Context, _, _ string, _ routing.Decision) (*host.Question, error) {
	return nil, nil
}

// secondOpinionAnswered takes in the answer, and returns the phase that it gives, if any.
func (e *Engine) secondOpinionAnswered(context.Context, string, host.Completion) (routing.Phase, error) {
	return "", nil
}
