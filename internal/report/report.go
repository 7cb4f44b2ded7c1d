// Package report says where the tokens and the money went, what the router has
// learned, and what it has saved or could save. All money is list price in USD.
package report

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// Options says what to report on.
type Options struct {
	Project string    // the only project to count; empty for all
	Since   time.Time // zero for all time

	// Here is the project whose text may be shown. From the others there are
	// only numbers.
	Here   string
	Policy routing.Policy
	Saved  routing.Route // stands in for an effort that is unknown
	Zone   *time.Location
}

// A Report sums up the user's own turns and sub-agents.
type Report struct {
	From       time.Time `json:"from,omitzero"`
	To         time.Time `json:"to,omitzero"`
	Total      Slice     `json:"total"`
	Sessions   int       `json:"sessions"`
	CacheShare float64   `json:"cacheShare"` // of the cost, for cache reads and writes
	Unpriced   int       `json:"unpriced"`   // tasks that used tokens of a model with no known price

	Projects []Slice `json:"projects"`
	Phases   []Slice `json:"phases"`
	Models   []Slice `json:"models"`
	Efforts  []Slice `json:"efforts"`
	Period   string  `json:"period"` // of each slice of the timeline: day, week or month
	Timeline []Slice `json:"timeline"`

	Costliest []Task   `json:"costliest"` // in Options.Here
	Learned   Learned  `json:"learned"`
	Advice    []Advice `json:"advice"`

	Routed Estimate `json:"routed"` // what routing has saved
	Shadow Estimate `json:"shadow"` // what it would have saved in shadow mode
	Trial  Trial    `json:"trial"`
	// Assumption is what Routed, Shadow and Advice rest on.
	Assumption string `json:"assumption"`
}

// A Slice sums up some tasks.
type Slice struct {
	Name        string         `json:"name,omitempty"`
	Tasks       int            `json:"tasks"`
	Successes   int            `json:"successes"`
	Failures    int            `json:"failures"`
	Escalations int            `json:"escalations"` // attempts that followed a failed one
	Tokens      routing.Tokens `json:"tokens"`
	Cost        float64        `json:"cost"`
}

// Judged is how many of the tasks have a verdict.
func (s Slice) Judged() int { return s.Successes + s.Failures }

func (s *Slice) add(t *trajectories.Trajectory) {
	one := Slice{Tasks: 1, Escalations: min(len(t.Failed), 1), Tokens: t.Tokens, Cost: t.Cost}
	switch t.Verdict.Outcome {
	case trajectories.Success:
		one.Successes = 1
	case trajectories.Failure:
		one.Failures = 1
	}
	s.merge(one)
}

func (s *Slice) merge(u Slice) {
	s.Tasks, s.Successes, s.Failures = s.Tasks+u.Tasks, s.Successes+u.Successes, s.Failures+u.Failures
	s.Escalations, s.Tokens, s.Cost = s.Escalations+u.Escalations, s.Tokens.Add(u.Tokens), s.Cost+u.Cost
}

// A breakdown sums up tasks by some key.
type breakdown[K comparable] map[K]*Slice

func (b breakdown[K]) at(key K) *Slice {
	if b[key] == nil {
		b[key] = &Slice{}
	}
	return b[key]
}

// dearestFirst returns the slices of b under their names.
func dearestFirst[K ~string](b breakdown[K]) []Slice {
	all := []Slice{}
	for key, s := range b {
		s.Name = cmp.Or(string(key), "unknown")
		all = append(all, *s)
	}
	slices.SortFunc(all, func(a, b Slice) int {
		return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(b.Tasks, a.Tasks), cmp.Compare(a.Name, b.Name))
	})
	return all
}

// A Task is one turn or sub-agent.
type Task struct {
	Text string `json:"text"`
	routing.Route
	Cost float64 `json:"cost"`
}

// Learned counts what the bank knows besides turns and sub-agents.
type Learned struct {
	Commits   int      `json:"commits"`
	Teammates int      `json:"teammates"` // trajectories from other people
	Lessons   int      `json:"lessons"`
	Best      []string `json:"best"` // the surest lessons of Options.Here
}

// shown is how many tasks, lessons and pieces of advice a report lists.
const shown = 5

// A builder holds the sums while the bank is read.
type builder struct {
	Options
	report Report

	projects, sessions breakdown[string]
	phases             breakdown[routing.Phase]
	models             breakdown[routing.Model]
	efforts            breakdown[routing.Effort]
	days               breakdown[time.Time]
	habits             breakdown[habit]
	arms               map[string]trajectories.Mode // of the sessions in a trial
	lessons            []trajectories.Lesson
	priced, cached     float64
}

// Build reads the bank once and reports on it.
func Build(ctx context.Context, bank *reasoningbank.Bank, o Options) (Report, error) {
	b := builder{
		Options: o, report: Report{Costliest: []Task{}, Learned: Learned{Best: []string{}}, Assumption: assumption},
		projects: breakdown[string]{}, sessions: breakdown[string]{}, phases: breakdown[routing.Phase]{},
		models: breakdown[routing.Model]{}, efforts: breakdown[routing.Effort]{}, days: breakdown[time.Time]{},
		habits: breakdown[habit]{}, arms: map[string]trajectories.Mode{},
	}
	for change, err := range bank.Changes(ctx, o.Project, 0) {
		switch t := change.Trajectory; {
		case err != nil:
			return Report{}, err
		case change.Lesson != nil:
			b.addLesson(*change.Lesson)
		case t == nil:
		case t.Kind == trajectories.KindCommit:
			b.report.Learned.Commits++
		case t.Origin != "":
			b.report.Learned.Teammates++
		case t.Kind.IsAttempt() && !t.Time.Before(o.Since):
			b.addAttempt(t)
		}
	}

	r := b.report
	delete(b.sessions, "")
	r.Sessions, r.Trial = len(b.sessions), measureTrial(b.sessions, b.arms)
	r.Projects, r.Phases = dearestFirst(b.projects), dearestFirst(b.phases)
	r.Models, r.Efforts = dearestFirst(b.models), dearestFirst(b.efforts)
	r.Period, r.Timeline = timeline(b.days)
	if b.priced > 0 {
		r.CacheShare = b.cached / b.priced
	}
	for _, l := range b.lessons {
		r.Learned.Best = append(r.Learned.Best, l.Text)
	}
	var err error
	r.Advice, err = b.advise(ctx, bank)
	return r, err
}

func (b *builder) addAttempt(t *trajectories.Trajectory) {
	r := &b.report
	if r.From.IsZero() || t.Time.Before(r.From) {
		r.From = t.Time.In(b.Zone)
	}
	if t.Time.After(r.To) {
		r.To = t.Time.In(b.Zone)
	}
	for _, s := range []*Slice{
		&r.Total, b.projects.at(t.Project), b.sessions.at(t.Session), b.phases.at(t.Phase),
		b.models.at(t.Route.Model), b.efforts.at(t.Route.Effort), b.days.at(dayOf(t.Time.In(b.Zone))),
	} {
		s.add(t)
	}

	if spec, ok := b.Policy.Catalog.Lookup(t.Route.Model); ok {
		cached := float64(t.Tokens.CacheRead)*spec.CacheRead + float64(t.Tokens.CacheWrite)*spec.CacheWrite
		b.cached += cached
		b.priced += cached + float64(t.Tokens.Input)*spec.Input + float64(t.Tokens.Output)*spec.Output
	} else if t.Cost == 0 && t.Tokens != (routing.Tokens{}) {
		r.Unpriced++
	}
	if t.Project == b.Here && t.Cost > 0 && t.Task != "" {
		const maxText = 200 // bytes
		r.Costliest = keepBest(r.Costliest, Task{textio.Clip(t.Task, maxText), t.Route, t.Cost}, func(t Task) float64 { return t.Cost })
	}
	b.addToSavings(t)
}

func (b *builder) addLesson(l trajectories.Lesson) {
	b.report.Learned.Lessons++
	if l.Project == b.Here {
		b.lessons = keepBest(b.lessons, l, func(l trajectories.Lesson) float64 { return l.Confidence })
	}
}

// keepBest adds v to the few of the highest score so far.
func keepBest[T any](best []T, v T, score func(T) float64) []T {
	i := len(best)
	for i > 0 && score(best[i-1]) < score(v) {
		i--
	}
	return slices.Insert(best, i, v)[:min(len(best)+1, shown)]
}
