package teamsync

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/router/internal/textio"
	"example.com/router/trajectories/redact"
)

// staleAfter is how long an enabled project may go without a sync before that is shown.
const staleAfter = 7 * 24 * time.Hour

// Status is how a project stands with its team, as of the last sync.
type Status struct {
	Enabled     bool      `json:"enabled"`
	ReceiveOnly bool      `json:"receiveOnly"`
	Text        bool      `json:"text"`
	Named       bool      `json:"named"`
	Since       time.Time `json:"since,omitzero"`
	Project     string    `json:"project"`
	Source      string    `json:"source"`
	Sources     []Source  `json:"sources"`

	LastSync time.Time `json:"lastSync,omitzero"` // the last that succeeded
	Stale    bool      `json:"stale"`             // none has for a week
	Failure  string    `json:"failure,omitempty"` // why the latest failed, if it did
	FailedAt time.Time `json:"failedAt,omitzero"`
}

// A Source is one who has written to the project's team bank.
type Source struct {
	Name       string `json:"name"`
	Trusted    bool   `json:"trusted"`              // its lessons are taken
	Distrusted bool   `json:"distrusted,omitempty"` // nothing of it is
}

// Status reads only the local bank.
func (p Project) Status(ctx context.Context) (Status, error) {
	l, err := p.load(ctx)
	if err != nil {
		return Status{}, err
	}
	status := Status{
		Enabled:     l.Enabled,
		ReceiveOnly: l.ReceiveOnly,
		Text:        l.Text,
		Named:       l.Named,
		Since:       l.Since,
		Project:     l.Project,
		Source:      l.Source,
		Sources:     l.sources(),
		LastSync:    l.LastSync,
	}
	if !l.Enabled {
		return status, nil
	}
	deadline := p.Now().Add(-staleAfter)
	status.Stale = l.LastSync.Before(deadline) && l.EnabledAt.Before(deadline)
	if l.Failure != "" {
		status.Failure = l.Failure
		status.FailedAt = l.FailedAt
	}
	return status, nil
}

// Trouble says that sync is failing or stale, and what to do. It is empty if
// all is well, or sync is off.
func (s Status) Trouble() string {
	const remedy = "Run `router sync`; sessions need the same connection settings in their environment"
	switch {
	case s.Failure != "":
		return fmt.Sprintf("sync failed at %s: %s. %s", textio.LocalTime(s.FailedAt), s.Failure, remedy)
	case s.Stale:
		return "sync is stale: none has succeeded for over a week. " + remedy
	}
	return ""
}

func (l *link) sources() []Source {
	sources := []Source{}
	for _, name := range slices.Sorted(maps.Keys(l.Peers)) {
		from := l.Peers[name]
		sources = append(sources, Source{Name: name, Trusted: from.Trusted, Distrusted: from.Distrusted})
	}
	return sources
}

// noteFailure saves why a sync failed, and returns that. It changes nothing else
// in the saved link, since the one in memory may be ahead of what was stored.
func (p Project) noteFailure(ctx context.Context, cause error) error {
	const longest = 400 // bytes
	if ctx.Err() != nil {
		return cause // the user stopped it
	}
	l, err := p.load(ctx)
	if err == nil {
		l.Failure = textio.Clip(textio.OneLine(redact.String(cause.Error())), longest)
		l.FailedAt = p.Now().UTC()
		err = p.save(ctx, l)
	}
	return errors.Join(cause, err)
}

// ServerCopy tells someone who forgets records what becomes of the copies on
// their team's server. It is empty if the project has never sent any.
func (p Project) ServerCopy(ctx context.Context) (string, error) {
	l, err := p.load(ctx)
	switch {
	case err != nil || l.Team == "" || l.ReceiveOnly && l.Head == 0:
		return "", err
	case l.Enabled && !l.ReceiveOnly:
		return "Your team's server still holds what you sent: the next `router sync` erases it there. " +
			"For what went under another name, use `router sync erase`.", nil
	}
	return "Your team's server still holds what you sent: `router sync erase` erases it there.", nil
}
