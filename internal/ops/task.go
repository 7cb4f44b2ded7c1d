package ops

import (
	"cmp"
	"context"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"example.com/router/hooks"
	"example.com/router/internal/agents"
	"example.com/router/internal/engine"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
	"example.com/router/trajectories/redact"
)

var (
	openTask = builtin[TaskRequest, *Routed]{
		"open-task", "tasks", "Route a task, and keep it until its outcome is known", hooks.PreTask, open,
	}
	recordTask = builtin[TaskOutcome, Recorded]{
		"record-task", "tasks", "Record how a task went", hooks.PostTask, finish,
	}
)

// A TaskRequest announces a task.
type TaskRequest struct {
	Description string
	TaskID      string // made up if empty
	Agent       string // who will do it
}

// An OpenTask is a task that awaits its outcome.
type OpenTask struct {
	TaskID  string `json:"taskId"`
	*Routed        // nil if the hook that opens tasks is disabled
	Notes
}

// PreTask routes a task, and keeps it under an id for [Handlers.PostTask].
func (h *Handlers) PreTask(ctx context.Context, req TaskRequest) (OpenTask, error) {
	req.TaskID = cmp.Or(req.TaskID, "task-"+reasoningbank.NewID()[:12])
	if err := cmp.Or(need("description", req.Description, maxText), checkID("task id", req.TaskID)); err != nil {
		return OpenTask{}, err
	}
	routed, notes, err := openTask.fire(ctx, h, hooks.Input{Task: req.Description, Agent: req.Agent}, req)
	return OpenTask{req.TaskID, routed, notes}, err
}

// checkID refuses an id that could not be stored as it is.
func checkID(what, id string) error {
	if err := need(what, id, maxLabel); err != nil {
		return err
	}
	if redact.String(id) != id {
		return invalidf("the %s looks like a secret: choose a plainer one", what)
	}
	return nil
}

// taskPrefix goes before a task's id to make its trajectory's, which must differ
// between projects.
func taskPrefix(project string) string {
	return fmt.Sprintf("task:%08x:", crc32.ChecksumIEEE([]byte(project)))
}

func open(ctx context.Context, a *engine.Engine, req TaskRequest) (*Routed, error) {
	// The router leaves a real agent to its own table or file. Any other name is
	// only a label, and the task is routed by its text.
	q := engine.Question{Brief: true}
	c, _ := a.Config() // checked before the event was fired
	if c.AgentPhase(req.Agent) != "" || slices.ContainsFunc(ownAgents(a), func(own agents.Agent) bool { return own.Name == req.Agent }) {
		q.Agent = req.Agent
	}
	e, err := advise(ctx, a, RouteRequest{Task: req.Description}, q)
	if err != nil {
		return nil, err
	}
	t := trajectories.Trajectory{
		ID: taskPrefix(a.Project()) + req.TaskID, Kind: trajectories.KindTurn, Task: req.Description, Agent: req.Agent,
		Phase: e.Phase, Proposed: e.Route,
	}
	if t.Phase != "" {
		t.PhaseSource = trajectories.PhaseGuessed
	}
	if t.Agent != "" {
		t.Kind = trajectories.KindAgent
	}
	return new(e.Brief()), update(ctx, a, func(tx *reasoningbank.Tx) error {
		if err := vacate(tx, t.ID); err != nil {
			return err
		}
		_, err := recordNew(a, tx, t)
		return err
	})
}

// vacate frees an ID that is used again, keeping any outcome under a new one.
func vacate(tx *reasoningbank.Tx, id string) error {
	old, found, err := tx.Trajectory(id)
	if err != nil || !found || old.Verdict.Outcome == trajectories.Unknown {
		return cmp.Or(err, tx.Revive(id))
	}
	if _, err := tx.Remove(id); err != nil {
		return err
	}
	old.ID = reasoningbank.NewID()
	_, err = tx.Record(old)
	return err
}

// A TaskOutcome says how a task went.
type TaskOutcome struct {
	TaskID  string // or the task's description
	Success *bool
	Quality *float64
	Result  string // what came of it, in words

	// Model and Effort say what did the task, if not the route that it was given.
	Model, Effort string
}

// succeeded is true unless something says otherwise.
func (o TaskOutcome) succeeded() bool {
	return *cmp.Or(o.Success, new(o.Quality == nil || *o.Quality >= 0.5))
}

// PostTask stores the outcome of a task that [Handlers.PreTask] announced.
func (h *Handlers) PostTask(ctx context.Context, req TaskOutcome) (Recorded, error) {
	if err := need("task id", req.TaskID, maxText); err != nil {
		return Recorded{}, err
	}
	if q := req.Quality; q != nil && !(*q >= 0 && *q <= 1) {
		return Recorded{}, invalidf("a quality of %v is not between 0 and 1", *q)
	}
	if req.Effort != "" && req.Model == "" {
		return Recorded{}, invalidf("an effort needs its model")
	}
	return record(ctx, h, recordTask, hooks.Input{Task: req.TaskID, Failed: !req.succeeded()}, req)
}

func finish(ctx context.Context, a *engine.Engine, req TaskOutcome) (Recorded, error) {
	t, err := findTask(ctx, a, req.TaskID)
	if err != nil {
		return Recorded{}, err
	}
	t.Verdict = stated(req.succeeded(), cmp.Or(req.Result, "reported by post-task"))
	t.Verdict.Quality = *cmp.Or(req.Quality, &t.Verdict.Quality)
	t.Duration = cmp.Or(t.Duration, max(a.Now().Sub(t.Time).Milliseconds(), 0))

	// A caller inside a session is already running on some route, which its
	// transcript will show. Elsewhere, the caller is taken to have followed advice.
	if req.Model == "" && t.Route.Model == "" && a.Getenv(envSession) == "" {
		req.Model, req.Effort = string(t.Proposed.Model), string(t.Proposed.Effort)
	}
	if req.Model != "" {
		sent, err := a.Attempt(engine.Statement{Task: t.Task, Model: req.Model, Effort: req.Effort, Outcome: t.Verdict.Outcome.String()})
		if err != nil {
			return Recorded{}, err
		}
		t.Route = sent.Route
	}
	err = update(ctx, a, func(tx *reasoningbank.Tx) (err error) {
		t, err = recordAndRead(tx, t)
		return err
	})
	return recorded(t), err
}

// findTask finds a task by its id or else, as claude-flow's prompts ask for it, by
// its description.
func findTask(ctx context.Context, a *engine.Engine, id string) (trajectories.Trajectory, error) {
	const searched = 20
	bank, err := bankToWrite(ctx, a)
	if err != nil {
		return trajectories.Trajectory{}, err
	}
	prefix := taskPrefix(a.Project())
	t, found, err := bank.Trajectory(ctx, prefix+id)
	if err != nil || found {
		return t, err
	}
	namesakes, err := bank.Repeats(ctx, a.Project(), trajectories.KindTurn, id, searched)
	for _, t := range namesakes {
		if strings.HasPrefix(t.ID, prefix) && t.Verdict.Outcome == trajectories.Unknown {
			return t, nil
		}
	}
	return t, cmp.Or(err, fmt.Errorf("this project has no task %q: pre-task gives one its id", summary(id)))
}
