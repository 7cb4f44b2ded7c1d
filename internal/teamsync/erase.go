package teamsync

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// An Erasure picks records on the server.
type Erasure struct {
	// Source is whose they are. A role stands for all its labels too. By default it
	// is the project's own source, or else the role that is connected.
	Source string

	Name        string // the project's team-wide name, if not the one in use or the default
	AllProjects bool
	Matching    string // only those that hold this text, in any letter case

	OnlyText bool // keep the numbers of attempts
	DryRun   bool
}

// Erased counts the records of one source in one project that were erased.
type Erased struct {
	Project      string `json:"project"`
	Source       string `json:"source"`
	Trajectories int    `json:"trajectories"`
	Lessons      int    `json:"lessons"`
}

// Erase takes records off the server for good, and out of each teammate's bank at
// their next sync. It works from any machine, whether or not sync is on there.
// The server lets a member erase their own records, and its owner anyone's.
func (p Project) Erase(ctx context.Context, s *Server, e Erasure) ([]Erased, error) {
	logs, err := p.logsToErase(ctx, s, e)
	if err != nil {
		return nil, err
	}
	all := []Erased{}
	for _, from := range logs {
		erased, err := p.eraseIn(ctx, s, from, e)
		if errors.Is(err, errNoGrant) {
			return all, fmt.Errorf("only %s and the owner of the team bank can erase its records", from.Source)
		} else if err != nil {
			return all, err
		}
		all = append(all, erased)
	}
	return all, nil
}

func (p Project) logsToErase(ctx context.Context, s *Server, e Erasure) ([]log, error) {
	who, err := s.identify(ctx)
	if err != nil {
		return nil, err
	}
	l, err := p.load(ctx)
	if err != nil {
		return nil, err
	}
	name := ""
	place := "any project"
	if !e.AllProjects {
		if name, err = p.teamName(ctx, l, e.Name); err != nil {
			return nil, err
		}
		place = name
	}
	source := e.Source
	if source == "" {
		source = l.sourceFor(who.Role, "")
	}
	logs, err := s.logs(ctx, name)
	if err != nil {
		return nil, err
	}
	logs = slices.DeleteFunc(logs, func(l log) bool { return !strings.HasPrefix(l.Source+"/", source+"/") })
	if len(logs) == 0 {
		return nil, fmt.Errorf("%.80q has sent nothing for %s: check the name, or try --all-projects", source, place)
	}
	return logs, nil
}

func (p Project) eraseIn(ctx context.Context, s *Server, from log, e Erasure) (Erased, error) {
	var counts Counts
	for page, err := range s.read(ctx, from, query{kinds: []Kind{KindTrajectory, KindLesson}}) {
		if err != nil {
			return Erased{}, err
		}
		var replacements []entry
		for _, old := range page.entries {
			if !e.picks(old) {
				continue
			}
			replacement, err := p.replacement(old, e.OnlyText)
			if err != nil {
				return Erased{}, err
			}
			replacements = append(replacements, replacement)
			counts.add(old.Kind, 1)
		}
		if len(replacements) == 0 || e.DryRun {
			continue
		}
		if _, err := s.write(ctx, from, replacements); err != nil {
			return Erased{}, err
		}
	}
	return Erased{
		Project: from.Project, Source: from.Source, Trajectories: counts.Trajectories, Lessons: counts.Lessons,
	}, nil
}

func (e Erasure) picks(old entry) bool {
	if a, ok := old.attempt(); ok && e.OnlyText && a.Task == "" && a.Agent == "" && len(a.Files) == 0 {
		return false
	}
	return e.Matching == "" || holds(gjson.ParseBytes(old.Body), strings.ToLower(e.Matching))
}

// holds reports whether any string in some JSON holds a text that is in lower case.
func holds(value gjson.Result, text string) bool {
	if value.Type != gjson.JSON {
		return strings.Contains(strings.ToLower(value.Str), text)
	}
	for _, inner := range value.ForEach {
		if holds(inner, text) {
			return true
		}
	}
	return false
}

// replacement returns what is left of an entry once it is erased.
func (p Project) replacement(old entry, keepNumbers bool) (entry, error) {
	a, ok := old.attempt()
	if !ok || !keepNumbers {
		return old.erased(), nil
	}
	body, err := json.Marshal(a.withoutOwnNames(p.Policy))
	return entry{ID: old.ID, Kind: old.Kind, Writer: sealed(old.Writer), Body: body}, err
}
