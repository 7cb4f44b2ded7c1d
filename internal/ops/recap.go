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
	"example.com/router/internal/engine"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

var (
	restoreSession = builtin[string, Recap]{
		"restore-session", "sessions", "Recall a session, and go on with it", hooks.SessionStart, resume,
	}
	closeSession = builtin[string, Recap]{
		"close-session", "sessions", "Sum a session up, and end it", hooks.SessionEnd, conclude,
	}
)

// envSession is set by Claude Code for the commands and MCP servers that it starts.
const envSession = "CLAUDE_CODE_SESSION_ID"

// openSession names the state that holds a project's session outside Claude Code.
// Such a session begins with the first thing recorded, and lasts until it is ended.
func openSession(a *engine.Engine) string { return "hooks:session:" + a.Project() }

func currentSession(a *engine.Engine, tx *reasoningbank.Tx) (string, error) {
	if id := a.Getenv(envSession); id != "" {
		return id, nil
	}
	id, err := tx.State(openSession(a))
	if err != nil || len(id) > 0 {
		return string(id), err
	}
	fresh := "session-" + reasoningbank.NewID()[:12]
	return fresh, tx.SetState(openSession(a), []byte(fresh))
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
	Tasks     int            `json:"tasks"`
	Edits     int            `json:"edits"`
	Commands  int            `json:"commands"`
	Successes int            `json:"successes"`
	Failures  int            `json:"failures"`
	Tokens    routing.Tokens `json:"tokens"`
	Cost      float64        `json:"cost"` // list price in USD
}

// RestoreSession recalls a session, or the latest if id is empty, "latest" or
// "previous". What is recorded next outside Claude Code belongs to it.
func (h *Handlers) RestoreSession(ctx context.Context, id string) (Recap, error) {
	return h.recap(ctx, restoreSession, id)
}

// An EndRequest ends a session, or the latest if SessionID is empty or "latest".
type EndRequest struct {
	SessionID string
	Export    bool // save its counts in the router's folder
}

// EndSession sums up a session and ends it.
func (h *Handlers) EndSession(ctx context.Context, req EndRequest) (Recap, error) {
	r, err := h.recap(ctx, closeSession, req.SessionID)
	if err != nil || !req.Export || !r.Found {
		return r, err
	}
	// Only numbers are saved, since forgetting a task would not reach this file.
	data, err := json.MarshalIndent(r.Metrics, "", "  ")
	if err != nil {
		return r, err
	}
	r.Exported = filepath.Join(h.Engine.Home, "metrics", url.QueryEscape(r.SessionID)+".json")
	if err := os.MkdirAll(filepath.Dir(r.Exported), 0o700); err != nil {
		return r, err
	}
	return r, atomicfile.Write(r.Exported, append(data, '\n'), 0o600)
}

func (h *Handlers) recap(ctx context.Context, b builtin[string, Recap], id string) (Recap, error) {
	if strings.EqualFold(id, "latest") || strings.EqualFold(id, "previous") {
		id = ""
	}
	if err := checkID("session id", cmp.Or(id, "latest")); err != nil {
		return Recap{}, err
	}
	r, notes, err := b.fire(ctx, h, hooks.Input{Session: id}, id)
	r.Notes, r.Tasks, r.Agents, r.Files, r.Memories = notes, orEmpty(r.Tasks), orEmpty(r.Agents), orEmpty(r.Files), orEmpty(r.Memories)
	if !r.Found && !h.disabled(b.name) {
		r.warn("nothing is recorded of %s in this project", cmp.Or(id, "any session"))
	}
	return r, err
}

func resume(ctx context.Context, a *engine.Engine, id string) (Recap, error) {
	r, err := recall(ctx, a, id)
	if err != nil || r.SessionID == "" {
		return r, err
	}
	return r, update(ctx, a, func(tx *reasoningbank.Tx) error { return tx.SetState(openSession(a), []byte(r.SessionID)) })
}

func conclude(ctx context.Context, a *engine.Engine, id string) (Recap, error) {
	r, err := recall(ctx, a, id)
	if err != nil {
		return r, err
	}
	return r, update(ctx, a, func(tx *reasoningbank.Tx) error {
		if open, err := tx.State(openSession(a)); err != nil || id != "" && id != string(open) {
			return err
		}
		return tx.SetState(openSession(a), nil)
	})
}

func recall(ctx context.Context, a *engine.Engine, id string) (Recap, error) {
	const mostNotes = 50
	bank, err := a.Bank(ctx)
	if err != nil {
		return Recap{}, err
	}
	if id == "" {
		if id, err = bank.LatestSession(ctx, a.Project()); err != nil || id == "" {
			return Recap{}, err
		}
	}
	r := Recap{SessionID: id}
	ts, err := bank.Trajectories(ctx, reasoningbank.Filter{Project: a.Project(), Session: id})
	if ts = usersOwn(ts); err != nil || len(ts) == 0 {
		return r, err
	}
	r.Found, r.Started = true, ts[len(ts)-1].Time
	r.Metrics.Successes, r.Metrics.Failures = tally(ts)
	for _, t := range slices.Backward(ts) {
		r.add(t)
	}
	slices.Sort(r.Agents)
	slices.Sort(r.Files)
	r.Agents, r.Files = slices.Compact(r.Agents), slices.Compact(r.Files)
	r.Memories, err = memories(ctx, bank, reasoningbank.Filter{Project: a.Project(), Since: r.Started, Limit: mostNotes})
	return r, err
}

func (r *Recap) add(t trajectories.Trajectory) {
	m := &r.Metrics
	m.Tokens, m.Cost = m.Tokens.Add(t.Tokens), m.Cost+t.Cost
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
		m.Edits++
	case t.Kind == trajectories.KindCommand:
		m.Commands++
	case t.Kind.IsAttempt():
		m.Tasks++
		id := strings.TrimPrefix(t.ID, taskPrefix(t.Project))
		r.Tasks = append(r.Tasks, RecapTask{id, summary(t.Task), t.Agent, t.Route, t.Verdict.Outcome.String()})
	}
}
