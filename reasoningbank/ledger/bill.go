package ledger

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// A Kind says what a bill is for: a kind of trajectory, or one of those below.
type Kind string

// The kinds.
const (
	Turn      = Kind(trajectories.KindTurn)
	Agent     = Kind(trajectories.KindAgent)
	Rehearsal = Kind(trajectories.KindRehearsal)

	Teammate Kind = "teammate" // someone else's task, which is counted and costs the user nothing

	Judge         Kind = "judge"
	SecondOpinion Kind = "secondOpinion"
	KeepWarm      Kind = "keepWarm"
)

// IsWork reports whether a bill is for a turn or a sub-agent of the user's sessions.
func (k Kind) IsWork() bool { return k == Turn || k == Agent }

// IsExpense reports whether a bill is for a request that the router made by itself.
func (k Kind) IsExpense() bool { return k == Judge || k == SecondOpinion || k == KeepWarm }

// A Cause says why a task's route differs from what the host would have sent.
type Cause string

// The causes. It is empty if the router changed nothing.
const (
	Asked   Cause = "asked"   // a pin, a declaration or the user's own table
	Default Cause = "default" // the router's own choice, from its built-in tables
	Learned Cause = "learned" // the router's own choice, from outcomes
	Trial   Cause = "trial"   // the router's own choice, to learn about another route
)

// A Class is what reports group tasks by.
type Class struct {
	Kind    Kind              `json:"kind"`
	Phase   routing.Phase     `json:"-"`
	Guessed bool              `json:"-"` // the phase was read from the prompt alone
	Retry   bool              `json:"-"` // the task followed a failed attempt
	Mode    trajectories.Mode `json:"-"`
	Cause   Cause             `json:"-"`

	// Other is the route that was not taken: the host's own if the task was routed,
	// and the router's if it ran in shadow mode.
	Other routing.Route `json:"-"`
}

// A Bill is the requests of one task, or one expense. Its JSON form leaves out what
// follows from the task's trajectory.
type Bill struct {
	ID      string    `json:"id"` // the trajectory's, for a task
	Project string    `json:"project"`
	Session string    `json:"session,omitempty"`
	Time    time.Time `json:"time"`
	Class
	Route   routing.Route        `json:"-"`
	Outcome trajectories.Outcome `json:"-"`

	// Tokens and Recorded are the trajectory's own totals. They count only if there
	// are no requests. Recorded is in billionths of a dollar, so that sums are exact.
	Tokens   routing.Tokens `json:"-"`
	Recorded int64          `json:"-"`

	Requests []trajectories.Request `json:"requests"`

	before    cacheEntry // what the turn before left in the prompt cache
	refreshed bool       // the router refreshed that entry meanwhile
}

const nanosPerUSD = 1e9

// hasBill reports whether the ledger has anything to say of a trajectory.
func hasBill(t *trajectories.Trajectory) bool {
	return t.Kind.IsAttempt() || t.Cost > 0 || t.Tokens != (routing.Tokens{})
}

// billOf returns a trajectory's bill, without its requests.
func billOf(t *trajectories.Trajectory) *Bill {
	b := &Bill{ID: t.ID, Project: t.Project, Time: time.UnixMilli(t.Time.UnixMilli()).UTC()}
	if t.Origin != "" {
		b.Kind = Teammate
		return b
	}
	b.Session = t.Session
	b.Route = t.Route
	b.Outcome = t.Verdict.Outcome
	b.Tokens = t.Tokens
	b.Recorded = int64(math.Round(t.Cost * nanosPerUSD))
	b.Class = Class{
		Kind:    Kind(t.Kind),
		Phase:   t.Phase,
		Guessed: t.PhaseSource == trajectories.PhaseGuessed,
		Retry:   len(t.Failed) > 0,
		Mode:    t.Mode,
	}
	switch t.Mode {
	case trajectories.ModeRouted, trajectories.ModeTrial:
		b.Other = t.Unrouted.Or(t.Route)
		b.Cause = CauseOf(t.Route, b.Other, t.Source)
	case trajectories.ModeShadow:
		b.Other = t.Proposed.Or(t.Route)
	}
	return b
}

// CauseOf says why a route was sent in place of the unrouted one.
func CauseOf(sent, unrouted routing.Route, source routing.Sources) Cause {
	var sources []routing.Source
	if sent.Model != unrouted.Model {
		sources = append(sources, source.Model)
	}
	if sent.Effort != unrouted.Effort {
		sources = append(sources, source.Effort)
	}
	switch {
	case len(sources) == 0:
		return ""
	case source.Trial:
		return Trial
	case slices.Contains(sources, routing.SourceLearned):
		return Learned
	case slices.ContainsFunc(sources, routing.Source.Own):
		return Default
	}
	return Asked
}

// Span returns the times of the first and the last thing on the bill.
func (b *Bill) Span() (first, last time.Time) {
	first, last = b.Time, b.Time
	for i := range b.Requests {
		at := b.Requests[i].Time
		if at.Before(first) {
			first = at
		}
		if at.After(last) {
			last = at
		}
	}
	return first, last
}

// IsAside reports whether a request on the bill was made beside the task's own
// conversation: by its advisor, or by a sub-agent that has no bill of its own.
func (b *Bill) IsAside(r *trajectories.Request) bool {
	return r.Advisor || r.SubAgent && b.Kind != Agent
}

// An Expense is a request that the router made by itself.
type Expense struct {
	Kind    Kind // Judge, SecondOpinion or KeepWarm
	Project string
	Session string
	Time    time.Time
	Route   routing.Route
	Usage   routing.Usage
}

// Bill returns the expense as a bill with an ID.
func (e Expense) Bill(id string) Bill {
	return Bill{
		ID:       id,
		Project:  e.Project,
		Session:  e.Session,
		Time:     e.Time,
		Class:    Class{Kind: e.Kind},
		Requests: []trajectories.Request{{Time: e.Time, Route: e.Route, Usage: e.Usage}},
	}
}

// Limits that no session comes near. They keep the sums from overflowing.
const (
	maxRequests = 100_000 // on one bill
	maxQuantity = 1e9     // of one request
	maxName     = 4096    // bytes
)

// Check refuses a bill that no session could have made.
func (b *Bill) Check() error {
	switch {
	case b.ID == "":
		return errors.New(`the bill has no "id"`)
	case !b.Kind.IsExpense() && !trajectories.Kind(b.Kind).IsAttempt():
		return fmt.Errorf("unknown kind of bill %.40q", b.Kind)
	case max(len(b.ID), len(b.Project), len(b.Session)) > maxName:
		return fmt.Errorf("a name on the bill is over the limit of %d bytes", maxName)
	case len(b.Requests) > maxRequests:
		return fmt.Errorf("the bill is over the limit of %d requests", maxRequests)
	}
	for i := range b.Requests {
		if err := checkRequest(&b.Requests[i]); err != nil {
			return fmt.Errorf("request %d of the bill: %w", i+1, err)
		}
	}
	return nil
}

func checkRequest(r *trajectories.Request) error {
	u := r.Usage
	quantities := []int64{u.Input, u.Output, u.CacheRead, u.CacheWrite, u.HourWrites, u.WebSearches, r.Context}
	switch {
	case slices.Min(quantities) < 0 || slices.Max(quantities) > maxQuantity:
		return errors.New("a quantity is out of range")
	case u.HourWrites > u.CacheWrite:
		return errors.New(`"hourWrites" is more than "cacheWrite", of which it is a part`)
	case r.Route.Effort != "" && r.Route.Effort.Rank() < 0:
		return fmt.Errorf("unknown effort %.40q", r.Route.Effort)
	case len(r.Route.Model) > maxName:
		return fmt.Errorf("the model's name is over the limit of %d bytes", maxName)
	}
	return nil
}

// fuller returns what two readings of one request say together. The count of a
// reply that was still being written grows, so the larger one is right.
func fuller(a, b trajectories.Request) trajectories.Request {
	a.Route = a.Route.Or(b.Route)
	a.Context = max(a.Context, b.Context)
	a.AfterCompaction = a.AfterCompaction || b.AfterCompaction
	a.Usage = routing.Usage{
		Tokens: routing.Tokens{
			Input:      max(a.Usage.Input, b.Usage.Input),
			Output:     max(a.Usage.Output, b.Usage.Output),
			CacheRead:  max(a.Usage.CacheRead, b.Usage.CacheRead),
			CacheWrite: max(a.Usage.CacheWrite, b.Usage.CacheWrite),
		},
		HourWrites:  max(a.Usage.HourWrites, b.Usage.HourWrites),
		WebSearches: max(a.Usage.WebSearches, b.Usage.WebSearches),
		Fast:        a.Usage.Fast || b.Usage.Fast,
		Regional:    a.Usage.Regional || b.Usage.Regional,
	}
	return a
}

// ContextOf returns the size of a request's context, in tokens.
func ContextOf(r *trajectories.Request) int64 { return cmp.Or(r.Context, r.Usage.Prompt()) }
