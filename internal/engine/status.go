package engine

import (
	"context"
	"time"

	"example.com/router/internal/session"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
)

// A Status is what the status line shows.
type Status struct {
	// Status is the route that the session's latest request really went on, in a
	// few words. It is empty if the router had no part in that.
	Status string `json:"status"`
	routing.Route
	Phase  routing.Phase   `json:"phase,omitempty"`
	Source routing.Sources `json:"source,omitzero"`
	Off    bool            `json:"off"`

	// Restored is the user's own model, where the host believes itself to be on another.
	Restored routing.Model `json:"restored,omitempty"`

	Limits []string `json:"limits,omitempty"` // of a subscription, in words

	Today   *float64 `json:"today"`   // list price in USD since local midnight, in all projects
	Lessons *int     `json:"lessons"` // in this project; both are null if the bank cannot be read
}

// Status never fails, takes no lock and creates nothing. It leaves out what it
// cannot read at once. Limits are those that the host reports now, if it does.
func (e *Engine) Status(ctx context.Context, sessionID string, limits []session.Limit) Status {
	c, err := e.Config()
	state := e.Sessions().Peek(sessionID)
	status := Status{Off: err != nil || !c.Enabled || state.Off() || e.Excluded()}
	if !status.Off && state.Status() != "" {
		status.Status = state.Status()
		status.Route = state.Main.Sent
		status.Phase = state.SentAs().Phase
		status.Source = state.SentAs().Source
	}
	status.Restored = state.Process.Resumed.Own.Model
	if len(limits) == 0 {
		limits = state.Limits
	}
	status.Limits = session.DescribeLimits(limits, e.Now())

	today, lessons, err := e.learned(ctx, c.Catalog)
	if err != nil {
		e.Log.WarnContext(ctx, "the status line goes without the bank", "error", err)
		return status
	}
	status.Today = &today
	status.Lessons = &lessons
	return status
}

func (e *Engine) learned(ctx context.Context, catalog routing.Catalog) (today float64, lessons int, err error) {
	if !e.HasBank() {
		return 0, 0, nil
	}
	// Readers never wait for a writer. The limit is for a bank that is being
	// migrated or repaired.
	ctx, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	bank, err := reasoningbank.Open(ctx, e.Home, reasoningbank.Options{Catalog: catalog}) // it needs no embedder
	if err != nil {
		return 0, 0, err
	}
	defer bank.Close()

	now := e.Now()
	midnight := time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location())
	spent, err := bank.Metrics(ctx, "", midnight)
	if err != nil {
		return 0, 0, err
	}
	ever, err := bank.Metrics(ctx, e.Project(), time.Time{})
	return spent.Cost.USD(), ever.Memories, err
}
