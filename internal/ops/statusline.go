package ops

import (
	"context"
	"time"

	"example.com/router/internal/engine"
	"example.com/router/internal/session"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
)

// A StatusLine is what the status line shows.
type StatusLine struct {
	// Status is the route that the session's latest request really went on, in a
	// few words. It is empty if the router had no part in that.
	Status string `json:"status"`
	routing.Route
	Phase  routing.Phase   `json:"phase,omitempty"`
	Source routing.Sources `json:"source,omitzero"`
	Off    bool            `json:"off"`

	Today   *float64 `json:"today"`   // list price in USD since local midnight, in all projects
	Lessons *int     `json:"lessons"` // in this project; both are null if the bank cannot be read
}

// StatusLineOf never fails, takes no lock and creates nothing. It leaves out what
// it cannot read at once.
func StatusLineOf(ctx context.Context, a *engine.Engine, sessionID string) StatusLine {
	c, err := a.Config()
	state := session.NewStore(a.Home).Peek(sessionID)
	line := StatusLine{Off: err != nil || !c.Enabled || state.Off() || a.Excluded()}
	if !line.Off && state.Status() != "" {
		line.Status, line.Route = state.Status(), state.Main.Sent
		line.Phase, line.Source = state.Main.Current.Phase, state.Main.Current.Source
	}
	if today, lessons, err := learned(ctx, a); err == nil {
		line.Today, line.Lessons = &today, &lessons
	}
	return line
}

func learned(ctx context.Context, a *engine.Engine) (today float64, lessons int, err error) {
	if !a.HasBank() {
		return 0, 0, nil
	}
	// Readers never wait for a writer. The limit is for a bank that is being
	// migrated or repaired.
	ctx, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	bank, err := reasoningbank.Open(ctx, a.Home, reasoningbank.Options{}) // the user's embedder is not needed
	if err != nil {
		return 0, 0, err
	}
	defer bank.Close()
	now := a.Now()
	spent, err := bank.Metrics(ctx, "", time.Date(now.Year(), now.Month(), now.Day(), 0, 0, 0, 0, now.Location()))
	if err != nil {
		return 0, 0, err
	}
	ever, err := bank.Metrics(ctx, a.Project(), time.Time{})
	return spent.Cost.USD(), ever.Memories, err
}
