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
	"example.com/router/routing"
	"example.com/router/trajectories"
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

// PreTask routes a task, and keeps it under an id for [Operations.PostTask].
func (o *Operations) PreTask(ctx context.Context, req TaskRequest) (OpenTask, error) {
	if err := need("description", req.Description, maxText); err != nil {
		return OpenTask{}, err
	}
	req.TaskID = cmp.Or(req.TaskID, "task-"+reasoningbank.NewID()[:12])
	if err := checkID("task id", req.TaskID); err != nil {
		return OpenTask{}, err
	}
	var routed *Routed
	in := hooks.Input{Event: hooks.PreTask, Task: req.Description, Agent: req.Agent}
	notes, err := o.before(ctx, openTask, in, func(ctx context.Context) (err error) {
		if routed, err = o.routeTask(ctx, req); err != nil {
			return err
		}
		return o.keepTask(ctx, req, routed.Answer)
	})
	return OpenTask{TaskID: req.TaskID, Routed: routed, Notes: notes}, err
}

// routeTask leaves a real agent to its own table or file. Any other name is only a
// label, and the task is routed by its text.
func (o *Operations) routeTask(ctx context.Context, req TaskRequest) (*Routed, error) {
	settings, err := o.engine.Config()
	if err != nil {
		return nil, err
	}
	question := engine.Question{Brief: true}
	hasFile := slices.ContainsFunc(o.agentFiles.Own(), func(own agents.Agent) bool { return own.Name == req.Agent })
	if hasFile || settings.AgentPhase(req.Agent) != "" {
		question.Agent = req.Agent
	}
	explained, err := o.advise(ctx, RouteRequest{Task: req.Description}, question)
	if err != nil {
		return nil, err
	}
	return new(explained.Brief()), nil
}

func (o *Operations) keepTask(ctx context.Context, req TaskRequest, answer routing.Answer) error {
	bank, err := bankToWrite(ctx, o.engine)
	if err != nil {
		return err
	}
	task := trajectories.Trajectory{
		ID:       taskPrefix(bank.ProjectKey(o.engine.Project())) + req.TaskID,
		Kind:     trajectories.KindTurn,
		Task:     req.Description,
		Agent:    req.Agent,
		Phase:    answer.Phase,
		Proposed: answer.Route,
	}
	if task.Phase != "" {
		task.PhaseSource = trajectories.PhaseGuessed
	}
	if task.Agent != "" {
		task.Kind = trajectories.KindAgent
	}
	return bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		if err := vacate(tx, task.ID); err != nil {
			return err
		}
		_, err := o.recordInSession(tx, task)
		return err
	})
}

// taskPrefix goes before a task's id to make its trajectory's, which must differ
// between projects.
func taskPrefix(projectKey string) string {
	return fmt.Sprintf("task:%08x:", crc32.ChecksumIEEE([]byte(projectKey)))
}

// taskIDOf returns the id by which users know a trajectory.
func taskIDOf(t trajectories.Trajectory) string {
	if parts := strings.SplitN(t.ID, ":", 3); len(parts) == 3 && parts[0] == "task" {
		return parts[2]
	}
	return t.ID
}

// vacate frees an ID that is used again, keeping any outcome under a new one.
func vacate(tx *reasoningbank.Tx, id string) error {
	old, found, err := tx.Trajectory(id)
	if err != nil {
		return err
	}
	if !found || old.Verdict.Outcome == trajectories.Unknown {
		return tx.Revive(id)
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
func (t TaskOutcome) succeeded() bool { return valueOr(t.Success, valueOr(t.Quality, 1) >= 0.5) }

func (t TaskOutcome) check() error {
	if err := need("task id", t.TaskID, maxText); err != nil {
		return err
	}
	if quality := valueOr(t.Quality, 1); !(quality >= 0 && quality <= 1) { // NaN too
		return Invalidf("a quality of %v is not between 0 and 1", quality)
	}
	if t.Effort != "" && t.Model == "" {
		return Invalidf("an effort needs its model")
	}
	return nil
}

// PostTask stores the outcome of a task that [Operations.PreTask] announced.
func (o *Operations) PostTask(ctx context.Context, req TaskOutcome) (Recorded, error) {
	if err := req.check(); err != nil {
		return Recorded{}, err
	}
	// The user's hooks hear of the task even where nothing is recorded. They then
	// get its id in the place of its description.
	task, findErr := o.findTask(ctx, req.TaskID)
	if findErr == nil {
		task.Duration = cmp.Or(task.Duration, max(o.engine.Now().Sub(task.Time).Milliseconds(), 0))
	}
	in := hooks.Input{
		Event:      hooks.PostTask,
		Task:       cmp.Or(task.Task, req.TaskID),
		Agent:      task.Agent,
		Failed:     !req.succeeded(),
		DurationMs: task.Duration,
		Output:     req.Result,
	}
	var stored trajectories.Trajectory
	notes, err := o.after(ctx, recordTask, in, func(ctx context.Context) (err error) {
		if findErr != nil {
			return findErr
		}
		stored, err = o.finishTask(ctx, task, req)
		return err
	})
	return recorded(stored, req.succeeded(), notes), err
}

// finishTask gives a task its verdict and the route to credit, and stores it.
func (o *Operations) finishTask(
	ctx context.Context, task trajectories.Trajectory, req TaskOutcome,
) (trajectories.Trajectory, error) {
	task.Verdict = stated(req.succeeded(), cmp.Or(req.Result, "reported by post-task"))
	task.Verdict.Quality = valueOr(req.Quality, task.Verdict.Quality)

	// A caller inside a session is already running on some route, which its
	// transcript will show. Elsewhere, the caller is taken to have followed advice.
	if req.Model == "" && task.Route.Model == "" && o.hostSession == "" {
		req.Model = string(task.Proposed.Model)
		req.Effort = string(task.Proposed.Effort)
	}
	if req.Model != "" {
		sent, err := o.engine.Attempt(engine.Statement{
			Task:    task.Task,
			Model:   req.Model,
			Effort:  req.Effort,
			Outcome: task.Verdict.Outcome.String(),
		})
		if err != nil {
			return trajectories.Trajectory{}, err
		}
		task.Route = sent.Route
	}
	var stored trajectories.Trajectory
	err := o.update(ctx, func(tx *reasoningbank.Tx) (err error) {
		stored, err = o.record(tx, task)
		return err
	})
	return stored, err
}

// findTask finds a task by its id or else, as claude-flow's prompts ask for it, by
// its description.
func (o *Operations) findTask(ctx context.Context, id string) (trajectories.Trajectory, error) {
	const searched = 20
	bank, err := bankToWrite(ctx, o.engine)
	if err != nil {
		return trajectories.Trajectory{}, err
	}
	prefix := taskPrefix(bank.ProjectKey(o.engine.Project()))
	task, found, err := bank.Trajectory(ctx, prefix+id)
	if err != nil || found {
		return task, err
	}
	namesakes, err := bank.Repeats(ctx, o.engine.Project(), trajectories.KindTurn, id, searched)
	if err != nil {
		return trajectories.Trajectory{}, err
	}
	for _, namesake := range namesakes {
		if strings.HasPrefix(namesake.ID, prefix) && namesake.Verdict.Outcome == trajectories.Unknown {
			return namesake, nil
		}
	}
	return trajectories.Trajectory{}, fmt.Errorf("this project has no task %q: pre-task gives one its id", summary(id))
}
