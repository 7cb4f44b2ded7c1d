package ops

import (
	"context"
	"strings"

	"example.com/router/internal/agents"
	"example.com/router/internal/engine"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// alike is the similarity from which two texts are taken to be about one thing.
const alike = 0.5

// A RouteRequest asks where a task should go.
type RouteRequest struct {
	Task    string `json:"task"`
	Context string `json:"context,omitempty" jsonschema:"more about the task"`
	Prefer  string `json:"prefer,omitempty" jsonschema:"cost, balanced or quality; or agents' names, with commas"`
}

// A Recommendation is the agent for a task.
type Recommendation struct {
	RecommendedAgent string          `json:"recommendedAgent"`
	AgentReason      string          `json:"agentReason"`
	AgentScore       float64         `json:"agentScore"`          // as in [agents.Choice]
	AgentPath        string          `json:"agentPath,omitempty"` // its file; empty for a general role
	Alternatives     []agents.Choice `json:"alternatives"`
}

// Routed is a task's route and agent.
type Routed struct {
	routing.Answer
	Reason string `json:"reason"`
	Recommendation
}

// Explained is [Routed] with every reason for the route.
type Explained struct {
	routing.Decision
	Recommendation
}

// Brief leaves out the reasons but for the one that won.
func (e Explained) Brief() Routed {
	return Routed{Answer: e.Answer, Reason: e.Reason(), Recommendation: e.Recommendation}
}

// Route decides a task's route and recommends an agent for it.
func (o *Operations) Route(ctx context.Context, req RouteRequest) (Routed, error) {
	explained, err := o.advise(ctx, req, engine.Question{Brief: true})
	if err != nil {
		return Routed{}, err
	}
	return explained.Brief(), nil
}

// Explain is [Operations.Route] with every reason.
func (o *Operations) Explain(ctx context.Context, req RouteRequest) (Explained, error) {
	return o.advise(ctx, req, engine.Question{})
}

// advise completes a question with a request's task and preference, and answers it.
func (o *Operations) advise(ctx context.Context, req RouteRequest, question engine.Question) (Explained, error) {
	if err := need("task", req.Task, maxText); err != nil {
		return Explained{}, err
	}
	own := o.agentFiles.Own()
	var preferred []string
	if _, err := routing.ParsePreference(req.Prefer); err == nil {
		question.Prefer = req.Prefer
	} else if preferred, err = agents.ParseNames(req.Prefer, own); err != nil {
		return Explained{}, Invalidf("prefer takes cost, balanced, quality or agents' names: %v", err)
	}
	question.Task = strings.TrimSpace(req.Task + "\n\n" + req.Context)
	decision, err := o.engine.Ask(ctx, question)
	if err != nil {
		return Explained{}, err
	}
	decision.Task = req.Task
	hideTeammates(decision.Neighbours)

	past, err := o.agentOutcomes(ctx, question.Task)
	if err != nil {
		return Explained{}, err
	}
	choices := agents.Prefer(agents.Recommend(question.Task, decision.Phase, own, past), preferred)
	return Explained{
		Decision: decision,
		Recommendation: Recommendation{
			RecommendedAgent: choices[0].Agent,
			AgentReason:      choices[0].Reason,
			AgentScore:       choices[0].Score,
			AgentPath:        choices[0].Path,
			Alternatives:     choices[1:],
		},
	}, nil
}

// hideTeammates takes out the text of tasks that came from others, since a model
// may be reading.
func hideTeammates(neighbours []routing.Neighbour) {
	for i, n := range neighbours {
		if n.From != "" {
			neighbours[i].Text = "(a teammate's task)"
		}
	}
}

// agentOutcomes returns how agents did on the tasks most like this one.
func (o *Operations) agentOutcomes(ctx context.Context, task string) ([]agents.Outcome, error) {
	const attemptsEach = 10
	bank, err := o.engine.Bank(ctx)
	if err != nil {
		return nil, err
	}
	project := o.engine.Project()
	matches, err := bank.Retrieve(ctx, reasoningbank.Search{Project: project, Text: task}, trajectories.KindAgent)
	if err != nil {
		return nil, err
	}
	var past []agents.Outcome
	for _, match := range matches {
		if match.Similarity < alike {
			continue
		}
		attempts, err := bank.Repeats(ctx, project, trajectories.KindAgent, match.Task, attemptsEach)
		if err != nil {
			return nil, err
		}
		for _, attempt := range attempts {
			if outcome := attempt.Verdict.Outcome; attempt.Agent != "" && outcome != trajectories.Unknown {
				past = append(past, agents.Outcome{
					Agent:      attempt.Agent,
					Similarity: match.Similarity,
					Succeeded:  outcome == trajectories.Success,
				})
			}
		}
	}
	return past, nil
}
