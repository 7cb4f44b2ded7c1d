package ops

import (
	"context"
	"encoding/json"
	"fmt"

	"example.com/router/internal/engine"
	"example.com/router/internal/textio"
	"example.com/router/routing"
	"example.com/router/swarm"
	"example.com/router/trajectories"
)

// SwarmHandoff is the input of [Swarm.Hand].
type SwarmHandoff struct {
	Caller
	To          string        `json:"to"`
	Description string        `json:"description"`
	Context     swarm.Context `json:"context,omitzero"`
}

// Hand offers work to one agent.
func (s Swarm) Hand(ctx context.Context, in SwarmHandoff) (swarm.Handoff, error) {
	return acting(ctx, s, in.Caller, func(m *swarm.Member) (swarm.Handoff, error) {
		return m.Hand(ctx, swarm.Handoff{To: in.To, Description: in.Description, Context: in.Context})
	})
}

// SwarmTask is the input of [Swarm.CreateTask].
type SwarmTask struct {
	Caller
	Task     string `json:"task"`
	Priority string `json:"priority,omitempty" jsonschema:"low, normal, high or critical"`
}

// A CreatedTask is a task and the route for its work.
type CreatedTask struct {
	TaskID string `json:"taskId"`
	swarm.Handoff
	Route routing.Answer `json:"route"`
}

// CreateTask offers work to whoever accepts it first.
func (s Swarm) CreateTask(ctx context.Context, in SwarmTask) (CreatedTask, error) {
	priority := swarm.Priority(in.Priority)
	if priority == "medium" { // claude-flow's word, for tasks only
		priority = swarm.Normal
	}
	return acting(ctx, s, in.Caller, func(m *swarm.Member) (out CreatedTask, err error) {
		if out.Route, err = s.routeFor(ctx, in.Task, ""); err != nil {
			return out, err
		}
		out.Handoff, err = m.Hand(ctx, swarm.Handoff{To: swarm.Everyone, Description: in.Task, Priority: priority})
		out.TaskID, out.Route.Task = out.ID, out.Description
		return out, err
	})
}

// An AcceptedHandoff is all that its taker needs to begin.
type AcceptedHandoff struct {
	Accepted bool `json:"accepted"`
	swarm.Handoff
	Markdown string         `json:"markdown"`
	Route    routing.Answer `json:"route"`
}

// Accept takes on a handoff or a task, and gives the route for the work.
func (s Swarm) Accept(ctx context.Context, in SwarmID) (out AcceptedHandoff, err error) {
	sw, m, err := s.member(ctx, in.Caller)
	if err != nil {
		return out, err
	}
	offered, err := sw.Handoff(ctx, in.ID)
	if err != nil {
		return out, err
	}
	if out.Route, err = s.routeFor(ctx, offered.Description, ""); err != nil {
		return out, err
	}
	out.Handoff, err = m.Accept(ctx, in.ID)
	out.Accepted, out.Markdown = err == nil, out.Handoff.Markdown()
	return out, err
}

// SwarmRejection is the input of [Swarm.Reject].
type SwarmRejection struct {
	SwarmID
	Reason string `json:"reason,omitempty"`
}

// Reject turns a handoff down.
func (s Swarm) Reject(ctx context.Context, in SwarmRejection) (swarm.Handoff, error) {
	return acting(ctx, s, in.Caller, func(m *swarm.Member) (swarm.Handoff, error) { return m.Reject(ctx, in.ID, in.Reason) })
}

// SwarmCompletion is the input of [Swarm.Complete].
type SwarmCompletion struct {
	SwarmID
	Result swarm.Result `json:"result,omitempty" jsonschema:"any object; success, model, effort, cost and filesModified teach the router"`
}

// Complete ends a handoff or a task, and records it as a trajectory under the
// same id.
func (s Swarm) Complete(ctx context.Context, in SwarmCompletion) (swarm.Handoff, error) {
	sw, m, err := s.member(ctx, in.Caller)
	if err != nil {
		return swarm.Handoff{}, err
	}
	h, err := sw.Handoff(ctx, in.ID)
	if err != nil {
		return h, err
	}
	attempt, err := s.attemptAt(h, in.Result)
	if err != nil {
		return h, fmt.Errorf("bad result: %w", err)
	}
	if h, err = m.Complete(ctx, in.ID, in.Result); err != nil {
		return h, err
	}
	attempt.Time, attempt.Duration = h.AcceptedAt, max(0, h.CompletedAt.Sub(h.AcceptedAt).Milliseconds())
	if err := s.Engine.Record(ctx, []trajectories.Trajectory{attempt}); err != nil {
		return h, fmt.Errorf("%s is completed, but the bank has not learned from it: %w", h.ID, err)
	}
	return h, nil
}

// attemptAt reads what a result says of how the work went. A route is credited
// only if the result names it: the one given on acceptance was merely advice.
func (s Swarm) attemptAt(h swarm.Handoff, result swarm.Result) (t trajectories.Trajectory, err error) {
	said := struct {
		Success       bool
		Model, Effort string
		Cost          float64
		FilesModified []string
	}{Success: true}
	data, err := json.Marshal(result)
	if err == nil {
		err = json.Unmarshal(data, &said)
	}
	if err != nil {
		return t, textio.Plain(err)
	}
	outcome := trajectories.Failure
	if said.Success {
		outcome = trajectories.Success
	}
	if said.Model != "" || said.Effort != "" {
		t, err = s.Engine.Attempt(engine.Statement{Task: h.Description, Model: said.Model, Effort: said.Effort, Cost: said.Cost, Outcome: string(outcome)})
	}
	t.ID, t.Kind, t.Task, t.Project = h.ID, trajectories.KindAgent, h.Description, s.Engine.Project()
	t.Verdict = trajectories.Stated(outcome, "stated on completing a handoff")
	for _, file := range said.FilesModified {
		t.Steps.Files = append(t.Steps.Files, trajectories.File{Path: file})
	}
	return t, err
}

// SwarmWorkQuery is the input of [Swarm.Handoffs] and [Swarm.Tasks].
type SwarmWorkQuery struct {
	Caller
	All bool `json:"all,omitempty" jsonschema:"not only the pending ones"`
}

func (q SwarmWorkQuery) status() swarm.Status {
	if q.All {
		return ""
	}
	return swarm.Pending
}

// SwarmHandoffs is the result of [Swarm.Handoffs].
type SwarmHandoffs struct {
	Count    int             `json:"count"`
	Handoffs []swarm.Handoff `json:"handoffs"`
}

// Handoffs lists the project's handoffs.
func (s Swarm) Handoffs(ctx context.Context, in SwarmWorkQuery) (SwarmHandoffs, error) {
	return looking(ctx, s, in.Caller, func(sw *swarm.Swarm) (SwarmHandoffs, error) {
		handoffs, err := sw.Handoffs(ctx, in.status())
		return SwarmHandoffs{len(handoffs), handoffs}, err
	})
}

// SwarmTasks is the result of [Swarm.Tasks].
type SwarmTasks struct {
	Count int             `json:"count"`
	Tasks []swarm.Handoff `json:"tasks"`
}

// Tasks lists the project's tasks.
func (s Swarm) Tasks(ctx context.Context, in SwarmWorkQuery) (SwarmTasks, error) {
	return looking(ctx, s, in.Caller, func(sw *swarm.Swarm) (SwarmTasks, error) {
		tasks, err := sw.Tasks(ctx, in.status())
		return SwarmTasks{len(tasks), tasks}, err
	})
}
