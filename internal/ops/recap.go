package ops

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/atomicfile"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// openSession names the state that holds a project's session outside the host.
// Such a session begins with the first thing recorded, and lasts until it is ended.
func (o *Operations) openSession() string { return "hooks:session:" + o.engine.Project() }

// currentSession returns the session that new records belong to, and begins one if
// there is none.
func (o *Operations) currentSession(tx *reasoningbank.Tx) (string, error) {
	if o.hostSession != "" {
		return o.hostSession, nil
	}
	id, err := tx.State(o.openSession())
	if err != nil || len(id) > 0 {
		return string(id), err
	}
	fresh := "session-" + reasoningbank.NewID()[:12]
	return fresh, tx.SetState(o.openSession(), []byte(fresh))
}

// A Recap is what one session did in a project.
type Recap struct {
	SessionID string    `json:"sessionId"`
	Found     bool      `json:"found"` // something is recorded of it
	Started   time.Time `json:"started,omitzero"`
	Ended     time.Time `json:"ended,omitzero"` // its last recorded work

	Tasks    []RecapTask `json:"tasks"` // oldest first
	Agents   []string    `json:"agents"`
	Files    []string    `json:"files"`
	Memories []Memory    `json:"memories"` // the notes written since it began

	Metrics  RecapMetrics `json:"metrics"`
	Exported string       `json:"exported,omitempty"` // the file that holds Metrics
	Notes
}

// A RecapTask is one prompt, sub-agent or announced task.
type RecapTask struct {
	TaskID  string        `json:"taskId"`
	Task    string        `json:"task"`
	Agent   string        `json:"agent,omitempty"`
	Route   routing.Route `json:"route"`
	Outcome string        `json:"outcome"`
}

// RecapMetrics counts a session's trajectories.
type RecapMetrics struct {
	Tasks    int `json:"tasks"`
	Edits    int `json:"edits"`
	Commands int `json:"commands"`
	trajectories.Counts
	Tokens routing.Tokens `json:"tokens"`
	Cost   float64        `json:"cost"` // list price in USD
}

// RestoreSession recalls a session, or the latest if id is empty, "latest" or
// "previous". What is recorded next outside the host belongs to it.
func (o *Operations) RestoreSession(ctx context.Context, id string) (Recap, error) {
	id, err := parseSessionID(id)
	if err != nil {
		return Recap{}, err
	}
	recap := emptyRecap()
	in := hooks.Input{Event: hooks.SessionStart, Session: id}
	notes, err := o.before(ctx, restoreSession, in, func(ctx context.Context) error {
		if err := o.recall(ctx, id, &recap); err != nil || recap.SessionID == "" {
			return err
		}
		return o.update(ctx, func(tx *reasoningbank.Tx) error {
			return tx.SetState(o.openSession(), []byte(recap.SessionID))
		})
	})
	recap.Notes = notes
	if !o.hooks.Disabled(restoreSession) {
		recap.warnIfEmpty(id)
	}
	return recap, err
}

// MetricsDir is the folder, in the router's home, to which counts are exported.
const MetricsDir = "metrics"

// An EndRequest ends a session, or the latest if SessionID is empty or "latest".
type EndRequest struct {
	SessionID string
	Export    bool // save its counts in the router's folder
}

// EndSession sums up a session and ends it.
func (o *Operations) EndSession(ctx context.Context, req EndRequest) (Recap, error) {
	id, err := parseSessionID(req.SessionID)
	if err != nil {
		return Recap{}, err
	}
	recap := emptyRecap()
	in := hooks.Input{Event: hooks.SessionEnd, Session: id}
	notes, err := o.after(ctx, closeSession, in, func(ctx context.Context) error {
		if err := o.recall(ctx, id, &recap); err != nil {
			return err
		}
		return o.update(ctx, func(tx *reasoningbank.Tx) error { return o.endIfOpen(tx, id) })
	})
	if err != nil {
		return Recap{}, err
	}
	recap.Notes = notes
	if !o.hooks.Disabled(closeSession) {
		recap.warnIfEmpty(id)
	}
	if req.Export && recap.Found {
		recap.Exported, err = o.export(recap)
	}
	return recap, err
}

// endIfOpen ends the open session, if it has that id or none is given.
func (o *Operations) endIfOpen(tx *reasoningbank.Tx, id string) error {
	open, err := tx.State(o.openSession())
	if err != nil {
		return err
	}
	if id != "" && id != string(open) {
		return nil
	}
	return tx.SetState(o.openSession(), nil)
}

// export saves a session's counts, and returns the file's path. It saves no text,
// since forgetting a task would not reach that file.
func (o *Operations) export(recap Recap) (string, error) {
	data, err := json.MarshalIndent(recap.Metrics, "", "  ")
	if err != nil {
		return "", err
	}
	dir := filepath.Join(o.engine.Home, MetricsDir)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(dir, url.QueryEscape(recap.SessionID)+".json")
	return path, atomicfile.Write(path, append(data, '\n'), 0o600)
}

// parseSessionID returns "" for the latest session.
func parseSessionID(id string) (string, error) {
	if id == "" || strings.EqualFold(id, "latest") || strings.EqualFold(id, "previous") {
		return "", nil
	}
	return id, checkID("session id", id)
}

func emptyRecap() Recap {
	return Recap{Tasks: []RecapTask{}, Agents: []string{}, Files: []string{}, Memories: []Memory{}}
}

func (r *Recap) warnIfEmpty(id string) {
	if !r.Found {
		r.warn("nothing is recorded of %s in this project", cmp.Or(id, "any session"))
	}
}

// recall fills a recap with the session that has an id, or else with the latest.
func (o *Operations) recall(ctx context.Context, id string, recap *Recap) error {
	const mostNotes = 50
	bank, err := o.engine.Bank(ctx)
	if err != nil {
		return err
	}
	if id == "" {
		if id, err = bank.LatestSession(ctx, o.engine.Project()); err != nil || id == "" {
			return err
		}
	}
	recap.SessionID = id
	work, err := bank.Trajectories(ctx, reasoningbank.Filter{Project: o.engine.Project(), Session: id})
	if err != nil {
		return err
	}
	work = o.showable(work)
	if len(work) == 0 {
		return nil
	}
	slices.Reverse(work) // oldest first
	recap.Found = true
	recap.Started = work[0].Time
	for _, t := range work {
		recap.add(t)
	}
	recap.Agents = sortedSet(recap.Agents)
	recap.Files = sortedSet(recap.Files)
	recap.Memories, err = o.notes(ctx, reasoningbank.Filter{Since: recap.Started, Limit: mostNotes})
	return err
}

func sortedSet(list []string) []string {
	slices.Sort(list)
	return slices.Compact(list)
}

func (r *Recap) add(t trajectories.Trajectory) {
	r.Metrics.Count(t.Verdict.Outcome)
	r.Metrics.Tokens = r.Metrics.Tokens.Add(t.Tokens)
	r.Metrics.Cost += t.Cost
	if end := t.Time.Add(time.Duration(t.Duration) * time.Millisecond); end.After(r.Ended) {
		r.Ended = end
	}
	for _, f := range t.Steps.Files {
		r.Files = append(r.Files, f.Path)
	}
	if t.Agent != "" {
		r.Agents = append(r.Agents, t.Agent)
	}
	switch {
	case t.Kind == trajectories.KindEdit:
		r.Metrics.Edits++
	case t.Kind == trajectories.KindCommand:
		r.Metrics.Commands++
	case t.Kind.IsAttempt():
		r.Metrics.Tasks++
		r.Tasks = append(r.Tasks, RecapTask{
			TaskID:  taskIDOf(t),
			Task:    summary(t.Task),
			Agent:   t.Agent,
			Route:   t.Route,
			Outcome: t.Verdict.Outcome.String(),
		})
	}
}
