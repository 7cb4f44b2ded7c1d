package teamsync

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"example.com/router/trajectories"
)

// The names of the lines that gather what has no name of its own.
const (
	Unknown      = "unknown"
	OtherMembers = "(not named)"
)

// A TeamReport sums up the turns and sub-agents that a team's members have sent.
type TeamReport struct {
	Since time.Time `json:"since,omitzero"`
	Total Line      `json:"total"`

	// Each list is in order of cost, highest first.
	Projects []Line `json:"projects"`
	Phases   []Line `json:"phases"`
	Models   []Line `json:"models"`
	Members  []Line `json:"members"` // by name only for those who agree to it
}

// A Line sums up some tasks.
type Line struct {
	Name     string  `json:"name,omitempty"`
	Tasks    int     `json:"tasks"`
	Unpriced int     `json:"unpriced"` // tasks whose cost leaves something out
	Cost     float64 `json:"cost"`     // in USD, at list prices
	Saving   float64 `json:"saving"`   // an estimate, against what the host would have sent
	trajectories.Counts
}

func (l *Line) add(other Line) {
	l.Tasks += other.Tasks
	l.Unpriced += other.Unpriced
	l.Cost += other.Cost
	l.Saving += other.Saving
	l.Counts = l.Plus(other.Counts)
}

func lineOf(a attempt) Line {
	line := Line{Tasks: 1, Cost: a.Cost, Saving: a.Saving}
	line.Count(a.Outcome)
	if a.Unpriced {
		line.Unpriced = 1
	}
	return line
}

// A breakdown is lines by name.
type breakdown map[string]Line

func (b breakdown) add(name string, other Line) {
	if other.Tasks == 0 {
		return
	}
	name = cmp.Or(name, Unknown)
	line := b[name]
	line.Name = name
	line.add(other)
	b[name] = line
}

func (b breakdown) sorted() []Line {
	lines := slices.AppendSeq([]Line{}, maps.Values(b))
	slices.SortFunc(lines, func(x, y Line) int {
		return cmp.Or(cmp.Compare(y.Cost, x.Cost), cmp.Compare(x.Name, y.Name))
	})
	return lines
}

// Report sums up the work since a time in the project with a team-wide name, or in
// all if that is empty. It checks each record as a sync does, so that one which is
// out of range spoils no total.
func (s *Server) Report(ctx context.Context, project string, since time.Time) (TeamReport, error) {
	if _, err := s.identify(ctx); err != nil {
		return TeamReport{}, err
	}
	logs, err := s.logs(ctx, project)
	if err != nil {
		return TeamReport{}, err
	}
	report := TeamReport{Since: since}
	projects, phases, models, members := breakdown{}, breakdown{}, breakdown{}, breakdown{}
	for _, from := range logs {
		var sum Line
		member := OtherMembers
		for page, err := range s.read(ctx, from, query{kinds: []Kind{KindTrajectory}}) {
			if err != nil {
				return TeamReport{}, err
			}
			for _, e := range page.entries {
				a, ok := e.attempt()
				if !ok {
					continue
				}
				member = memberName(from.Source, e, a, member)
				if a.Time.Before(since) || a.Kind == trajectories.KindRehearsal {
					continue
				}
				line := lineOf(a)
				sum.add(line)
				phases.add(string(a.Phase), line)
				models.add(string(a.Route.Model), line)
			}
		}
		report.Total.add(sum)
		projects.add(from.Project, sum)
		members.add(member, sum)
	}
	report.Projects = projects.sorted()
	report.Phases = phases.sorted()
	report.Models = models.sorted()
	report.Members = members.sorted()
	return report, nil
}

// memberName returns how a source is shown once an entry is read, given how it was
// shown before. The latest that it sent decides; a sealed entry is an old one.
func memberName(source string, e entry, a attempt, before string) string {
	switch {
	case e.Writer == sealed(e.Writer):
		return before
	case a.Named:
		return source
	}
	return OtherMembers
}
