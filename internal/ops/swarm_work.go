package ops

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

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
	offer := swarm.Handoff{To: in.To, Description: in.Description, Context: in.Context}
	member, err := s.member(ctx, in.Caller, offer.Markdown())
	if err != nil {
		return swarm.Handoff{}, err
	}
	return member.Hand(ctx, offer)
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
	member, err := s.member(ctx, in.Caller, in.Task)
	if err != nil {
		return CreatedTask{}, err
	}
	priority := swarm.Priority(in.Priority)
	if priority == "medium" { // claude-flow's word, for tasks only
		priority = swarm.Normal
	}
	route, err := s.routeFor(ctx, in.Task, "")
	if err != nil {
		return CreatedTask{}, err
	}
	task, err := member.Hand(ctx, swarm.Handoff{To: swarm.Everyone, Description: in.Task, Priority: priority})
	if err != nil {
		return CreatedTask{}, err
	}
	route.Task = task.Description // as stored, without secrets
	return CreatedTask{TaskID: task.ID, Handoff: task, Route: route}, nil
}

// An AcceptedHandoff is all that its taker needs to begin.
type AcceptedHandoff struct {
	Accepted bool `json:"accepted"`
	swarm.Handoff
	Markdown string         `json:"markdown"`
	Route    routing.Answer `json:"route"`
}

// Accept takes on a handoff or a task, and gives the route for the work.
func (s Swarm) Accept(ctx context.Context, in SwarmID) (AcceptedHandoff, error) {
	member, offered, err := s.handoff(ctx, in)
	if err != nil {
		return AcceptedHandoff{}, err
	}
	route, err := s.routeFor(ctx, offered.Description, "")
	if err != nil {
		return AcceptedHandoff{}, err
	}
	accepted, err := member.Accept(ctx, in.ID)
	if err != nil {
		return AcceptedHandoff{}, err
	}
	return AcceptedHandoff{Accepted: true, Handoff: accepted, Markdown: accepted.Markdown(), Route: route}, nil
}

// handoff returns a handoff, and the caller's handle for an operation on it that stores
// the texts. A sub-agent acts under its type if the handoff is addressed to that.
func (s Swarm) handoff(ctx context.Context, in SwarmID, texts ...string) (*swarm.Member, swarm.Handoff, error) {
	shared, err := s.engine.Swarm(ctx)
	if err != nil {
		return nil, swarm.Handoff{}, err
	}
	work, err := shared.Handoff(ctx, in.ID)
	if err != nil {
		return nil, swarm.Handoff{}, err
	}
	if slices.Contains(s.otherNames(in.Caller), work.To) {
		in.As = work.To
	}
	member, err := s.member(ctx, in.Caller, texts...)
	return member, work, err
}

// SwarmRejection is the input of [Swarm.Reject].
type SwarmRejection struct {
	SwarmID
	Reason string `json:"reason,omitempty"`
}

// Reject turns a handoff down.
func (s Swarm) Reject(ctx context.Context, in SwarmRejection) (swarm.Handoff, error) {
	member, _, err := s.handoff(ctx, in.SwarmID, in.Reason)
	if err != nil {
		return swarm.Handoff{}, err
	}
	return member.Reject(ctx, in.ID, in.Reason)
}

// SwarmCompletion is the input of [Swarm.Complete].
type SwarmCompletion struct {
	SwarmID
	Result swarm.Result `json:"result,omitempty" jsonschema:"any object; success, model, effort and cost teach the router"`
}

// Complete ends a handoff or a task, and records it as a trajectory under the
// same id.
func (s Swarm) Complete(ctx context.Context, in SwarmCompletion) (swarm.Handoff, error) {
	result, err := json.Marshal(in.Result)
	if err != nil {
		return swarm.Handoff{}, err
	}
	member, work, err := s.handoff(ctx, in.SwarmID, string(result))
	if err != nil {
		return swarm.Handoff{}, err
	}
	attempt, err := s.attemptAt(work, result)
	if err != nil {
		return swarm.Handoff{}, fmt.Errorf("bad result: %w", err)
	}
	done, err := member.Complete(ctx, in.ID, in.Result)
	if err != nil {
		return swarm.Handoff{}, err
	}
	attempt.Time = done.AcceptedAt
	attempt.Duration = max(0, done.CompletedAt.Sub(done.AcceptedAt).Milliseconds())
	if err := s.engine.Record(ctx, []trajectories.Trajectory{attempt}); err != nil {
		return done, fmt.Errorf("%s is completed, but the bank has not learned from it: %w", done.ID, err)
	}
	return done, nil
}

// attemptAt reads what a result says of how the work went. A route is credited
// only if the result names it: the one given on acceptance was merely advice.
func (s Swarm) attemptAt(work swarm.Handoff, result json.RawMessage) (trajectories.Trajectory, error) {
	said := struct {
		Success       bool
		Model, Effort string
		Cost          float64
		FilesModified []string
	}{Success: true}
	if err := json.Unmarshal(result, &said); err != nil {
		return trajectories.Trajectory{}, textio.Plain(err)
	}
	verdict := stated(said.Success, "stated on completing a handoff")

	var attempt trajectories.Trajectory
	if said.Model != "" || said.Effort != "" {
		var err error
		attempt, err = s.engine.Attempt(engine.Statement{
			Task:    work.Description,
			Model:   said.Model,
			Effort:  said.Effort,
			Cost:    said.Cost,
			Outcome: string(verdict.Outcome),
		})
		if err != nil {
			return trajectories.Trajectory{}, err
		}
	}
	attempt.ID = work.ID
	attempt.Kind = trajectories.KindAgent
	attempt.Task = work.Description
	attempt.Project = s.engine.Project()
	attempt.Verdict = verdict
	for _, path := range said.FilesModified {
		attempt.Steps.Files = append(attempt.Steps.Files, trajectories.File{Path: path})
	}
	return attempt, nil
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
	shared, err := s.view(ctx, in.Caller)
	if err != nil {
		return SwarmHandoffs{}, err
	}
	handoffs, err := shared.Handoffs(ctx, in.status())
	return SwarmHandoffs{Count: len(handoffs), Handoffs: handoffs}, err
}

// SwarmTasks is the result of [Swarm.Tasks].
type SwarmTasks struct {
	Count int             `json:"count"`
	Tasks []swarm.Handoff `json:"tasks"`
}

// Tasks lists the project's tasks.
func (s Swarm) Tasks(ctx context.Context, in SwarmWorkQuery) (SwarmTasks, error) {
	shared, err := s.view(ctx, in.Caller)
	if err != nil {
		return SwarmTasks{}, err
	}
	tasks, err := shared.Tasks(ctx, in.status())
	return SwarmTasks{Count: len(tasks), Tasks: tasks}, err
}
