// Package teamsync exchanges what a project has taught with a team bank on
// PostgreSQL. Routing never reads that bank; a sync copies between it and the
// local one.
//
// Each source (a database role, with an optional label) has a log of its own,
// numbered under a lock on that source alone, and a reader keeps one cursor for
// each log. Members therefore never wait for each other, and their transactions
// may commit in any order: with a single sequence for all, a reader that saw
// number 11 before number 10 committed would skip 10 for good.
//
// A batch is stored together with the cursor that follows it, and storing one
// twice changes nothing, so a sync may be cut short at any point.
package teamsync

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"example.com/router/reasoningbank"
	"example.com/router/routing"
)

// batchSize is how many records go in one statement, and in one local
// transaction: few enough that other writers of the bank hardly wait.
const batchSize = 1000

// ErrNotEnabled is the error of a project whose user has not opted in.
var ErrNotEnabled = errors.New("sync is off for this project: `router sync --dry-run` shows what would leave, and `router sync enable` turns it on")

// A Project is one project of a local bank, seen as a member of a team.
type Project struct {
	Bank   *reasoningbank.Bank
	Root   string // its local identity
	Home   string // the user's home folder, which is kept out of what leaves
	Policy routing.Policy
	Now    func() time.Time
}

// A link is a project's consent to sync, and how far that has got. It is kept in
// the bank, where nothing in a repository can set it.
type link struct {
	Enabled     bool   `json:"enabled"`
	ReceiveOnly bool   `json:"receiveOnly"`
	Team        string `json:"team"`    // the id of the team bank
	Project     string `json:"project"` // the team-wide name
	Role        string `json:"role"`
	Source      string `json:"source"`
	Writer      string `json:"writer"`

	Pushed   int64           `json:"pushed"`  // the local revision up to which all is sent
	Head     int64           `json:"head"`    // of the source's log after that
	Lessons  map[string]bool `json:"lessons"` // the local IDs of those that were sent
	Peers    map[string]peer `json:"peers"`
	LastSync time.Time       `json:"lastSync"`
}

// A peer is what a link knows of one source. Lessons have a cursor of their own,
// because they are fetched only from the moment that the source is trusted.
type peer struct {
	Trusted bool           `json:"trusted"`
	Cursors map[Kind]int64 `json:"cursors"`
}

func (p Project) stateName() string { return "sync:" + p.Root }

func (p Project) load(ctx context.Context) (*link, error) {
	l := &link{Lessons: map[string]bool{}, Peers: map[string]peer{}}
	data, err := p.Bank.State(ctx, p.stateName())
	if err == nil && data != nil {
		err = json.Unmarshal(data, l)
	}
	if err != nil {
		return nil, fmt.Errorf("read the state of sync: %w", err)
	}
	return l, nil
}

// commit saves the link, in one transaction with whatever with does first.
func (p Project) commit(ctx context.Context, l *link, with ...func(*reasoningbank.Tx) error) error {
	return p.Bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		for _, do := range with {
			if err := do(tx); err != nil {
				return err
			}
		}
		data, err := json.Marshal(l)
		if err != nil {
			return err
		}
		return tx.SetState(p.stateName(), data)
	})
}

// locked runs do on the link while no other process of this bank can.
func (p Project) locked(ctx context.Context, do func(*link) error) error {
	lock := flock.New(filepath.Join(p.Bank.DB().Dir(), "sync.lock"))
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return fmt.Errorf("wait for another sync: %w", err)
	}
	defer lock.Close()
	l, err := p.load(ctx)
	if err != nil {
		return err
	}
	return do(l)
}

// Options are the choices of [Project.Enable].
type Options struct {
	Name        string // the project's team-wide name; by default the last one, or [DefaultName]
	Label       string // tells apart the members that share a role
	ReceiveOnly bool
}

// Enable opts the project in to syncing with this server and no other. It sends
// nothing. The next sync goes through every record again, which is also the way
// to mend a team bank that has lost some.
func (p Project) Enable(ctx context.Context, s *Server, opts Options) error {
	who, err := s.identify(ctx)
	if err != nil {
		return err
	}
	return p.locked(ctx, func(l *link) error {
		name, source := cmp.Or(opts.Name, l.Project), who.Role
		if name == "" {
			if name, err = DefaultName(ctx, p.Root); err != nil {
				return err
			}
		}
		if opts.Label != "" {
			source += "/" + opts.Label
		} else if l.Role == who.Role {
			source = l.Source
		}
		if err := errors.Join(checkName("project", name), checkName("source", source)); err != nil {
			return err
		}
		// A name on another server, or in another project, is someone else.
		if l.Team != who.Team || l.Project != name {
			l.Peers, l.Head = map[string]peer{}, 0
		}
		for _, peer := range l.Peers {
			clear(peer.Cursors)
		}
		if l.Writer == "" {
			l.Writer = rand.Text()
		}
		l.Enabled, l.ReceiveOnly, l.Pushed = true, opts.ReceiveOnly, 0
		l.Team, l.Project, l.Role, l.Source = who.Team, name, who.Role, source
		if _, err := l.meet(ctx, s); err != nil {
			return err
		}
		_, err := p.commitTrust(ctx, l)
		return err
	})
}

// Disable opts the project out. What was exchanged stays where it is.
func (p Project) Disable(ctx context.Context) error {
	return p.locked(ctx, func(l *link) error {
		l.Enabled = false
		return p.commit(ctx, l)
	})
}

// Status is how a project stands with its team, as of the last sync.
type Status struct {
	Enabled     bool      `json:"enabled"`
	ReceiveOnly bool      `json:"receiveOnly"`
	Project     string    `json:"project"`
	Source      string    `json:"source"`
	LastSync    time.Time `json:"lastSync,omitzero"`
	Sources     []Source  `json:"sources"`
}

// A Source is one who has written to the project's team bank.
type Source struct {
	Name    string `json:"name"`
	Trusted bool   `json:"trusted"`
}

// Status reads only the local bank.
func (p Project) Status(ctx context.Context) (Status, error) {
	l, err := p.load(ctx)
	if err != nil {
		return Status{}, err
	}
	return Status{l.Enabled, l.ReceiveOnly, l.Project, l.Source, l.LastSync, l.sources()}, nil
}

func (l *link) sources() []Source {
	sources := []Source{}
	for _, name := range slices.Sorted(maps.Keys(l.Peers)) {
		sources = append(sources, Source{name, l.Peers[name].Trusted})
	}
	return sources
}

// Counts are numbers of records.
type Counts struct {
	Trajectories int `json:"trajectories"`
	Lessons      int `json:"lessons"`
	Forgotten    int `json:"forgotten"`
}

func (c *Counts) add(kind Kind, n int) {
	switch kind {
	case KindTrajectory:
		c.Trajectories += n
	case KindLesson:
		c.Lessons += n
	case KindForgotten:
		c.Forgotten += n
	}
}

// A Report says what a sync did.
type Report struct {
	Project  string   `json:"project"`
	Source   string   `json:"source"`
	Sent     Counts   `json:"sent"`
	Received Counts   `json:"received"` // those that changed the bank
	Rejected int      `json:"rejected"` // records from the server that made no sense
	Sources  []Source `json:"sources"`
	Queries  int      `json:"queries"` // statements sent to the server
}

// Sync sends what is new here and fetches what is new there. After an error the
// report says how far it got, and the next sync goes on from that point.
func (p Project) Sync(ctx context.Context, s *Server) (Report, error) {
	var report Report
	before := s.queries
	err := p.locked(ctx, func(l *link) error {
		heads, err := l.greet(ctx, s)
		if err != nil {
			return err
		}
		report.Project, report.Source = l.Project, l.Source
		if err := p.push(ctx, s, l, heads, &report); err != nil {
			return err
		}
		if err := p.pull(ctx, s, l, heads, &report); err != nil {
			return err
		}
		l.LastSync, report.Sources = p.Now().UTC(), l.sources()
		return p.commit(ctx, l)
	})
	report.Queries = s.queries - before
	return report, err
}

// greet checks that the server is the one that the user agreed to, and returns
// the heads of the project's logs.
func (l *link) greet(ctx context.Context, s *Server) (map[string]int64, error) {
	if !l.Enabled {
		return nil, ErrNotEnabled
	}
	who, err := s.identify(ctx)
	if err != nil {
		return nil, err
	}
	if who.Team != l.Team || who.Role != l.Role {
		return nil, errors.New("this is not the team bank and role that sync was enabled for: check the connection settings, or run `router sync enable` to switch")
	}
	return l.meet(ctx, s)
}

// meet reads the heads of the project's logs, and makes each source a peer.
func (l *link) meet(ctx context.Context, s *Server) (map[string]int64, error) {
	heads, err := s.heads(ctx, l.Project)
	for source, head := range heads {
		l.sawHead(heads, source, head)
	}
	return heads, err
}

// sawHead notes how far a source's log reaches.
func (l *link) sawHead(heads map[string]int64, source string, head int64) {
	heads[source] = head
	if _, met := l.Peers[source]; !met {
		l.Peers[source] = peer{Cursors: map[Kind]int64{}}
	}
}
