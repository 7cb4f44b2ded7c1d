package ops

import (
	"context"
	"path/filepath"
	"slices"
	"strings"

	"example.com/router/internal/agents"
	"example.com/router/internal/engine"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/project"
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
func (e Explained) Brief() Routed { return Routed{e.Answer, e.Reason(), e.Recommendation} }

// Route decides a task's route and recommends an agent for it.
func (h *Handlers) Route(ctx context.Context, req RouteRequest) (Routed, error) {
	e, err := advise(ctx, h.Engine, req, engine.Question{Brief: true})
	return e.Brief(), err
}

// Explain is [Handlers.Route] with every reason.
func (h *Handlers) Explain(ctx context.Context, req RouteRequest) (Explained, error) {
	return advise(ctx, h.Engine, req, engine.Question{})
}

func advise(ctx context.Context, a *engine.Engine, req RouteRequest, q engine.Question) (e Explained, err error) {
	if err := need("task", req.Task, maxText); err != nil {
		return e, err
	}
	own := ownAgents(a)
	var preferred []string
	if _, err := routing.ParsePreference(req.Prefer); err == nil {
		q.Prefer = req.Prefer
	} else if preferred, err = agents.ParseNames(req.Prefer, own); err != nil {
		return e, invalidf("prefer takes cost, balanced, quality or agents' names: %v", err)
	}
	q.Task = strings.TrimSpace(req.Task + "\n\n" + req.Context)
	if e.Decision, err = a.Ask(ctx, q); err != nil {
		return e, err
	}
	e.Task = req.Task
	hideTeammates(e.Neighbours)

	bank, err := a.Bank(ctx)
	if err != nil {
		return e, err
	}
	past, err := agentOutcomes(ctx, bank, a.Project(), q.Task)
	choices := agents.Prefer(agents.Recommend(q.Task, e.Phase, own, past), preferred)
	e.Recommendation = Recommendation{choices[0].Agent, choices[0].Reason, choices[1:]}
	return e, err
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
func agentOutcomes(ctx context.Context, bank *reasoningbank.Bank, project, task string) (past []agents.Outcome, err error) {
	const attemptsEach = 10
	matches, err := bank.Retrieve(ctx, reasoningbank.Search{Project: project, Text: task}, trajectories.KindAgent)
	if err != nil {
		return nil, err
	}
	for _, m := range slices.DeleteFunc(matches, func(m reasoningbank.Match) bool { return m.Similarity < alike }) {
		attempts, err := bank.Repeats(ctx, project, trajectories.KindAgent, m.Task, attemptsEach)
		if err != nil {
			return nil, err
		}
		for _, t := range attempts {
			if outcome := t.Verdict.Outcome; t.Agent != "" && outcome != trajectories.Unknown {
				past = append(past, agents.Outcome{Agent: t.Agent, Similarity: m.Similarity, Succeeded: outcome == trajectories.Success})
			}
		}
	}
	return past, nil
}

// ownAgents returns the project's agents and the user's.
func ownAgents(a *engine.Engine) []agents.Agent {
	return agents.Load(projectAgents(a), filepath.Join(a.ClaudeDir, "agents"))
}

func projectAgents(a *engine.Engine) string {
	top, _ := project.Checkout(a.Dir)
	return filepath.Join(top, ".claude", "agents")
}
