package engine

import (
	"context"
	"errors"
	"strings"

	"example.com/router/internal/config"
	"example.com/router/internal/host"
	"example.com/router/internal/learn"
	"example.com/router/reasoningbank/llm"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/feedback"
)

// judgeOff says why a config keeps the host's model from being asked anything, or is
// empty. What a session can add to that, such as /route off, is for its caller to see.
func judgeOff(c config.Config) string {
	switch {
	case !c.HostJudge:
		return `"judge" is not true in the config`
	case c.Judge.URL != "":
		return "the config names an endpoint, which `router maintain` asks"
	case !c.Enabled:
		return "routing is off"
	case c.Shadow:
		return "shadow mode is on"
	}
	return ""
}

// hostJudge returns the judge that asks the model which the host has for rote work.
func (e *Engine) hostJudge(c config.Config) llm.Judge {
	return llm.Judge{
		Dir:     e.Home,
		Model:   c.Resolve(c.Defaults.Phases[routing.Mechanical].Model),
		Catalog: c.Catalog,
		Gate:    e.Gate().Text,
		Now:     e.Now,
	}
}

// judgeQuestions returns what the host's model is to be asked about the turns of a
// session that has just been read.
func (e *Engine) judgeQuestions(ctx context.Context, reading learn.Reading) ([]host.Question, error) {
	c, err := e.Config()
	if err != nil || judgeOff(c) != "" || len(reading.Turns) == 0 {
		return nil, err
	}
	bank, err := e.Bank(ctx)
	if err != nil {
		return nil, err
	}
	var turns []llm.Turn
	for _, t := range reading.Turns {
		turns = append(turns, llm.Turn{Trajectory: t.Trajectory, Answer: t.Answer, NextPrompt: t.NextPrompt})
	}
	questions, err := e.hostJudge(c).Questions(ctx, bank, turns)
	var carried []host.Question
	for _, q := range questions {
		carried = append(carried, host.Question(q))
	}
	e.Log.Debug("judge", "questions", len(carried))
	return carried, err
}

// judgeAnswered takes in the answer to one of those questions.
func (e *Engine) judgeAnswered(ctx context.Context, completion host.Completion) error {
	c, err := e.Config()
	if err != nil {
		return err
	}
	bank, err := e.Bank(ctx)
	if err != nil {
		return err
	}
	return e.hostJudge(c).Answered(ctx, bank, llm.Reply(completion))
}

// secondOpinionQuestion returns what to ask about a prompt before d is sent, or nil.
// matters says whether another plausible phase would change the route.
func (e *Engine) secondOpinionQuestion(
	ctx context.Context, session, prompt string, d routing.Decision, matters bool,
) (*host.Question, error) {
	doubt := llm.Doubt{Session: session, Prompt: prompt, Confidence: d.Confidence}
	doubt.Complaint = doubtsEscalation(d, prompt)
	if !matters && !doubt.Complaint {
		return nil, nil
	}
	c, err := e.Config()
	if err != nil || !c.SecondOpinion || judgeOff(c) != "" {
		return nil, err
	}
	doubt.Project = e.Project()
	q, err := e.hostJudge(c).SecondOpinion(ctx, doubt)
	e.Log.Debug("second opinion", "asked", q != nil, "beforeEscalation", doubt.Complaint)
	return (*host.Question)(q), err
}

// doubtsEscalation reports whether d escalates on words that may not be a complaint.
func doubtsEscalation(d routing.Decision, prompt string) bool {
	const plausible, sure = 0.25, 0.9
	if !d.Escalated {
		return false
	}
	chance := feedback.Chance(prompt)
	return chance >= plausible && chance < sure
}

// secondOpinionAnswered takes in the answer. A success in it means that the prompt
// does not fault the turn before.
func (e *Engine) secondOpinionAnswered(ctx context.Context, completion host.Completion) (llm.Answer, error) {
	c, err := e.Config()
	if err != nil {
		return llm.Answer{}, err
	}
	return e.hostJudge(c).SecondOpinionAnswered(ctx, llm.Reply(completion))
}

// JudgeAtEndpoint has the config's endpoint judge what is new in the bank. It returns
// nil if the config names none, or routing is off.
func (e *Engine) JudgeAtEndpoint(ctx context.Context) (*llm.Review, error) {
	c, err := e.Config()
	if err != nil || c.Judge.URL == "" || !c.Enabled {
		return nil, err
	}
	gate := e.Gate()
	if err := gate.Err(); err != nil {
		return nil, err
	}
	key := strings.TrimSpace(e.Getenv(c.Judge.KeyEnv))
	if c.Judge.KeyEnv != "" && key == "" {
		return nil, errors.New("the variable that judge.keyEnv names is not set")
	}
	bank, err := e.Bank(ctx)
	if err != nil {
		return nil, err
	}
	review, err := llm.Reviewer{
		Options:   c.Judge,
		Bank:      bank,
		Key:       key,
		Threshold: c.Bank.DistillationThreshold,
		Gate:      gate.Text,
		Admits:    func(t trajectories.Trajectory) bool { return !gate.ExcludesTrajectory(t) },
		Now:       e.Now,
	}.Review(ctx)
	return &review, err
}
