package teamsync

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"example.com/router/reasoningbank"
)

// A link is a project's consent to sync, and how far that has got. It is kept in
// the bank, where nothing in a repository can set it.
type link struct {
	Enabled     bool      `json:"enabled"`
	ReceiveOnly bool      `json:"receiveOnly"`
	Text        bool      `json:"text"`  // tasks, paths and lessons go too
	Named       bool      `json:"named"` // the team's report may show the source by name
	Since       time.Time `json:"since"` // earlier work stays at home

	Team    string `json:"team"`    // the id of the team bank
	Project string `json:"project"` // the team-wide name
	Role    string `json:"role"`
	Source  string `json:"source"`
	Writer  string `json:"writer"`

	Pushed  int64           `json:"pushed"`  // the local revision up to which all is sent
	Head    int64           `json:"head"`    // of the source's log after that
	Gaps    int64           `json:"gaps"`    // in that log, when it was last checked for deleted records
	Lessons map[string]bool `json:"lessons"` // the local IDs of those that were sent
	Peers   map[string]peer `json:"peers"`

	// MustScrub says that erased text may still be in the free pages of the bank.
	MustScrub bool `json:"mustScrub,omitempty"`

	EnabledAt time.Time `json:"enabledAt"`
	LastSync  time.Time `json:"lastSync"`
	Failure   string    `json:"failure,omitempty"` // of the latest sync
	FailedAt  time.Time `json:"failedAt,omitzero"`
}

// A peer is what a link knows of one source. Lessons have a cursor of their own,
// because they are fetched only from the moment that the source is trusted.
type peer struct {
	Trusted    bool           `json:"trusted"`    // its lessons are fetched
	Distrusted bool           `json:"distrusted"` // not even its outcomes are
	Cursors    map[Kind]int64 `json:"cursors"`

	// How its log stood when it was last checked for deleted records.
	Head int64 `json:"head"`
	Gaps int64 `json:"gaps"`
}

func (p Project) linkName() string { return "sync:" + p.Root }

func (p Project) load(ctx context.Context) (*link, error) {
	l, err := reasoningbank.LoadCursor[link](ctx, p.Bank, p.linkName())
	if err != nil {
		return nil, fmt.Errorf("read the state of sync: %w", err)
	}
	if l.Enabled && l.Since.IsZero() && l.Head == 0 {
		l.Since = startOfDay(p.Now()) // an earlier release enabled it, and sent nothing
	}
	if l.Lessons == nil {
		l.Lessons = map[string]bool{}
	}
	if l.Peers == nil {
		l.Peers = map[string]peer{}
	}
	return &l, nil
}

func (p Project) save(ctx context.Context, l *link) error {
	return p.saveWith(ctx, l, func(*reasoningbank.Tx) error { return nil })
}

// saveWith saves the link in one transaction with a change to the bank.
func (p Project) saveWith(ctx context.Context, l *link, change func(*reasoningbank.Tx) error) error {
	return p.Bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		if err := change(tx); err != nil {
			return err
		}
		return tx.SaveCursor(p.linkName(), l)
	})
}

// locked runs do on the link while no other process of this bank can.
func (p Project) locked(ctx context.Context, do func(*link) error) error {
	const retryEvery = 100 * time.Millisecond
	lock := flock.New(filepath.Join(p.Bank.Dir(), "sync.lock"))
	if _, err := lock.TryLockContext(ctx, retryEvery); err != nil {
		return fmt.Errorf("wait for another sync: %w", err)
	}
	defer lock.Close()
	l, err := p.load(ctx)
	if err != nil {
		return err
	}
	return do(l)
}

// greet checks that the server is the one that the user agreed to, and returns
// the project's logs.
func (l *link) greet(ctx context.Context, s *Server) (map[string]log, error) {
	if !l.Enabled {
		return nil, ErrNotEnabled
	}
	who, err := s.identify(ctx)
	if err != nil {
		return nil, err
	}
	if who.Team != l.Team || who.Role != l.Role {
		return nil, errors.New("this is not the team bank and role that sync was enabled for: " +
			"check the connection settings, or run `router sync enable` to switch")
	}
	return l.meet(ctx, s)
}

// meet returns the project's logs by source, and makes each source a peer.
func (l *link) meet(ctx context.Context, s *Server) (map[string]log, error) {
	logs, err := s.logs(ctx, l.Project)
	if err != nil {
		return nil, err
	}
	bySource := make(map[string]log, len(logs))
	for _, found := range logs {
		bySource[found.Source] = found
		l.addPeer(found.Source)
	}
	return bySource, nil
}

func (l *link) addPeer(source string) {
	if _, met := l.Peers[source]; !met {
		l.Peers[source] = peer{Cursors: map[Kind]int64{}}
	}
}

// ownLog returns the log that the link writes to, as it last left it.
func (l *link) ownLog() log { return log{Project: l.Project, Source: l.Source, Head: l.Head} }
