package reasoningbank

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"

	"example.com/router/internal/textio"
	"example.com/router/reasoningbank/estimate"
	"example.com/router/routing"
	"example.com/router/store"
	"example.com/router/trajectories"
)

// The evidence on routes is in three places: the state sharedPoolState, a state
// for each project whose name starts with localPoolState, and the table
// task_outcomes, which has the tally of each task.
const (
	sharedPoolState = "routes"
	localPoolState  = "routes:"
)

// A taskID names a task of one project in the table task_outcomes.
type taskID int64

func (b *Bank) taskID(project, task string) taskID {
	return taskID(digest(b.ProjectKey(project), task))
}

// An attemptAt is an attempt, and the task that it was at.
type attemptAt struct {
	estimate.Attempt
	project string
	task    taskID
}

// attemptOf returns what a trajectory says of its route, or nil.
func (b *Bank) attemptOf(t *trajectories.Trajectory) *attemptAt {
	if t == nil {
		return nil
	}
	searched := *t
	searched.Task = textio.Clip(t.Task, maxText) // as a search for close tasks will find it
	attempt, ok := estimate.AttemptOf(&searched)
	if !ok {
		return nil
	}
	return &attemptAt{Attempt: attempt, project: t.Project, task: b.taskID(t.Project, estimate.TaskOf(&searched))}
}

// learnRoutes moves the evidence on routes from was to now, either of which may be nil.
func (tx *Tx) learnRoutes(was, now *trajectories.Trajectory) error {
	from, to := tx.bank.attemptOf(was), tx.bank.attemptOf(now)
	if from != nil && to != nil && from.task == to.task && from.CountsAs(to.Attempt) {
		return nil
	}
	if err := tx.countAttempt(from, estimate.Pools.Remove); err != nil {
		return err
	}
	return tx.countAttempt(to, estimate.Pools.Add)
}

// countAttempt adds or removes an attempt, if there is one.
func (tx *Tx) countAttempt(a *attemptAt, count func(estimate.Pools, *estimate.Tally, estimate.Attempt)) error {
	if a == nil {
		return nil
	}
	shared, err := editState[estimate.Pool](tx, sharedPoolState)
	if err != nil {
		return err
	}
	local, err := editState[estimate.Pool](tx, localPoolState+a.project)
	if err != nil {
		return err
	}
	stored, _, err := store.First(tx.ctx, tx, scanTally, selectTallies+`WHERE task = ?`, a.task)
	if err != nil {
		return err
	}
	count(estimate.Pools{Shared: shared, Local: local}, &stored.tally, a.Attempt)

	data, err := stored.tally.MarshalBinary()
	if err != nil {
		return err
	}
	if len(data) == 0 {
		return tx.exec(`DELETE FROM task_outcomes WHERE task = ?`, a.task)
	}
	return tx.exec(`REPLACE INTO task_outcomes VALUES (?, ?)`, a.task, data)
}

// dropRouteEvidence deletes all evidence on routes, for it to be counted anew. The
// transaction must not have counted any yet.
func (tx *Tx) dropRouteEvidence() error {
	if err := tx.exec(`DELETE FROM task_outcomes`); err != nil {
		return err
	}
	if err := tx.exec(`DELETE FROM state `+whereNameStarts, localPoolState); err != nil {
		return err
	}
	return tx.SetState(sharedPoolState, nil)
}

type storedTally struct {
	task  taskID
	tally estimate.Tally
}

const selectTallies = `SELECT task, tally FROM task_outcomes `

func scanTally(rows *sql.Rows) (storedTally, error) {
	var stored storedTally
	var data sql.RawBytes
	if err := rows.Scan(&stored.task, &data); err != nil {
		return stored, err
	}
	if err := stored.tally.UnmarshalBinary(data); err != nil {
		return stored, fmt.Errorf("%w: outcomes of task %d: %w", store.ErrDamaged, stored.task, err)
	}
	return stored, nil
}

// pools returns the evidence that bears on a project.
func (b *Bank) pools(ctx context.Context, project string) (estimate.Pools, error) {
	shared, err := loadState[estimate.Pool](ctx, b.db, sharedPoolState)
	if err != nil {
		return estimate.Pools{}, err
	}
	local, err := loadState[estimate.Pool](ctx, b.db, localPoolState+project)
	return estimate.Pools{Shared: shared, Local: local}, err
}

// closeTasks returns the tallies of the neighbours that bear on a task in a
// project. The neighbours come best first, and the best stands for all that
// share its tally.
func (b *Bank) closeTasks(ctx context.Context, project string, near []neighbour) ([]estimate.Neighbour, error) {
	var tasks []estimate.Neighbour
	var ids []taskID
	places := map[taskID]int{}
	for _, n := range near {
		if n.class != classAttempt || n.similarity <= estimate.Unrelated {
			continue
		}
		id := b.taskID(n.project, estimate.Pattern(n.text.text))
		if _, seen := places[id]; !seen {
			places[id] = len(tasks)
			ids = append(ids, id)
			tasks = append(tasks, estimate.Neighbour{Similarity: n.similarity, SameProject: n.project == project})
		}
	}
	if len(ids) == 0 {
		return nil, nil
	}
	list, err := json.Marshal(ids)
	if err != nil {
		return nil, err
	}
	const whereListed = `WHERE task IN (SELECT value FROM json_each(?))`
	stored, err := store.All(ctx, b.db, scanTally, selectTallies+whereListed, string(list))
	if err != nil {
		return nil, err
	}
	for _, s := range stored {
		tasks[places[s.task]].Tally = s.tally
	}
	return tasks, nil
}

// estimate completes a suggestion with what is expected of each of the query's routes.
func (b *Bank) estimate(ctx context.Context, q routing.Query, near []neighbour, s *routing.Suggestion) error {
	if len(q.Routes) == 0 {
		return nil
	}
	pools, err := b.pools(ctx, q.Project)
	if err != nil {
		return err
	}
	if s.Guess.Phase == routing.Continue {
		near = nil // one "yes" has nothing in common with another but the word
	}
	tasks, err := b.closeTasks(ctx, q.Project, near)
	if err != nil {
		return err
	}
	s.Estimates, s.Support = pools.Estimate(q, q.Settle(s.Guess.Phase), tasks)
	return nil
}
