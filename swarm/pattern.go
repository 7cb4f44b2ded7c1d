package swarm

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"example.com/router/trajectories"
)

// What a pattern has when its sender does not say.
const (
	DefaultDomain  = "general"
	DefaultQuality = 0.7
)

// A Pattern is a way of working that one agent offers to the others.
type Pattern struct {
	ID        string    `json:"broadcastId"`
	From      string    `json:"from"`
	Strategy  string    `json:"strategy"`
	Domain    string    `json:"domain"`
	Quality   float64   `json:"quality"` // from 0 to 1, as its sender rates it
	Timestamp time.Time `json:"timestamp"`

	Acknowledgements []string `json:"acknowledgements"` // the agents that have taken it up
}

func checkQuality(q float64) error {
	if q >= 0 && q <= 1 {
		return nil
	}
	return refuse(ErrInvalid, "the quality is %v: give a number from 0 to 1", q)
}

// BroadcastPattern offers a strategy to every agent.
func (m *Member) BroadcastPattern(ctx context.Context, strategy, domain string, quality float64) (Pattern, error) {
	p := Pattern{ID: newID(kindPattern), From: m.name, Quality: quality, Acknowledgements: []string{}}
	var err error
	if p.Strategy, err = cleanText("strategy", strategy, MaxText); err != nil {
		return Pattern{}, err
	}
	if p.Domain, err = cleanLabel("domain", cmp.Or(domain, DefaultDomain)); err != nil {
		return Pattern{}, err
	}
	if err := checkQuality(quality); err != nil {
		return Pattern{}, err
	}
	return act(ctx, m, func(t *tx) (Pattern, error) {
		p.Timestamp = t.now
		if err := t.log(PatternBroadcast, p.ID, p.Domain); err != nil {
			return p, err
		}
		notice := Message{To: Everyone, Type: TypePattern, Priority: Normal, Content: p.Strategy, Subject: p.ID}
		if _, err := t.send(notice, 0); err != nil {
			return p, err
		}
		return p, t.save(kindPattern, p.ID, "", p)
	})
}

// Pattern returns the pattern with an id.
func (s *Swarm) Pattern(ctx context.Context, id string) (Pattern, error) {
	return load[Pattern](s.view(ctx), kindPattern, id)
}

// Patterns returns the patterns of at least a quality, oldest first. An empty
// domain is any.
func (s *Swarm) Patterns(ctx context.Context, domain string, minQuality float64) ([]Pattern, error) {
	if err := checkQuality(minQuality); err != nil {
		return nil, err
	}
	patterns, err := list[Pattern](s.view(ctx), kindPattern, "")
	return slices.DeleteFunc(patterns, func(p Pattern) bool {
		return p.Quality < minQuality || domain != "" && !strings.EqualFold(p.Domain, domain)
	}), err
}

// Acknowledge notes that the member has taken a pattern up. Doing so again
// changes nothing.
func (m *Member) Acknowledge(ctx context.Context, id string) (Pattern, error) {
	return act(ctx, m, func(t *tx) (Pattern, error) {
		p, err := load[Pattern](t.view, kindPattern, id)
		if err != nil || slices.Contains(p.Acknowledgements, m.name) {
			return p, err
		}
		p.Acknowledgements = append(p.Acknowledgements, m.name)
		if err := t.log(PatternAcknowledged, p.ID, ""); err != nil {
			return p, err
		}
		return p, t.save(kindPattern, p.ID, "", p)
	})
}

// Origin begins the origin of a lesson that was a pattern; its sender follows.
const Origin = "swarm:"

// Lesson returns the pattern as a lesson of a project.
func (p Pattern) Lesson(project string) trajectories.Lesson {
	return trajectories.Lesson{
		Project: project, Kind: trajectories.LessonPattern, Origin: Origin + p.From,
		Text: p.Strategy, Cue: p.Domain, Confidence: p.Quality,
	}
}
