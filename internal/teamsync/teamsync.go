// Package teamsync exchanges what a project has taught with a team bank on
// PostgreSQL. Routing never reads that bank; a sync copies between it and the
// local one. A member sends numbers, and text only after choosing to.
//
// Each source (a database role, with an optional label) has a log of its own,
// numbered under a lock on that source alone, and a reader keeps one cursor for
// each log. Members therefore never wait for each other, and their transactions
// may commit in any order: with a single sequence for all, a reader that saw
// number 11 before number 10 committed would skip 10 for good.
//
// A batch is stored together with the cursor that follows it, and storing one
// twice changes nothing, so a sync may be cut short at any point.
//
// To erase a record is to replace it with an empty one that is sealed. That goes
// to the end of its log, where every reader finds it, and no push overwrites it.
package teamsync

import (
	"context"
	"errors"
	"time"

	"example.com/router/internal/privacy"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
)

// batchSize is how many records go in one statement, and in one local
// transaction: few enough that other writers of the bank hardly wait.
const batchSize = 1000

// ErrNotEnabled is the error of a project whose user has not opted in.
var ErrNotEnabled = errors.New("sync is off for this project: " +
	"`router sync --dry-run` shows what would leave, and `router sync enable` turns it on")

// A Project is one project of a local bank, seen as a member of a team.
type Project struct {
	Bank   *reasoningbank.Bank
	Gate   *privacy.Gate // all that is sent or stored passes it
	Root   string        // its local name
	Home   string        // the user's home folder, which is kept out of what leaves
	Policy routing.Policy
	Now    func() time.Time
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

// Sync connects to the team bank that the environment names, sends what is new
// here and fetches what is new there. It notes a failure for [Project.Status].
// The report then says how far it got, and the next sync goes on from that point.
func (p Project) Sync(ctx context.Context, getenv func(string) string) (Report, error) {
	var report Report
	if err := p.Gate.Check(p.Root); err != nil {
		return report, err
	}
	err := p.locked(ctx, func(l *link) error {
		if !l.Enabled {
			return ErrNotEnabled
		}
		if err := p.exchange(ctx, getenv, l, &report); err != nil {
			return p.noteFailure(ctx, err)
		}
		l.LastSync = p.Now().UTC()
		l.Failure = ""
		report.Sources = l.sources()
		return p.save(ctx, l)
	})
	return report, err
}

// A run is one sync.
type run struct {
	Project
	server *Server
	link   *link
	logs   map[string]log // by source, as they were when it began
	report *Report
}

func (p Project) exchange(ctx context.Context, getenv func(string) string, l *link, report *Report) error {
	server, err := Connect(ctx, getenv)
	if err != nil {
		return err
	}
	defer server.Close()
	defer func() { report.Queries = server.queries }()
	logs, err := l.greet(ctx, server)
	if err != nil {
		return err
	}
	report.Project = l.Project
	report.Source = l.Source
	r := run{Project: p, server: server, link: l, logs: logs, report: report}
	if err := r.push(ctx); err != nil {
		return err
	}
	return r.pull(ctx)
}
