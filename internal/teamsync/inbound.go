package teamsync

import (
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"

	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// Whatever the server sends is someone else's input. A record that is out of
// these bounds is rejected by itself, so that it cannot hold up the rest.
const (
	maxWord  = 256  // bytes of a model, an agent type and the like
	maxCost  = 1e5  // USD for one attempt
	maxCount = 1e12 // tokens or milliseconds
)

func isWord(s string) bool    { return len(s) <= maxWord && textio.OneLine(s) == s }
func isShare(x float64) bool  { return x >= 0 && x <= 1 }
func isCount(n int64) bool    { return n >= 0 && n <= maxCount }
func isTime(t time.Time) bool { return t.Unix() > 0 }

func isRoute(r routing.Route) bool {
	return isWord(string(r.Model)) && (r.Effort == "" || r.Effort.Rank() >= 0)
}

func all[T any](ok func(T) bool, items ...T) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !ok(item) })
}

func (a attempt) sound() bool {
	outcomes := []trajectories.Outcome{trajectories.Unknown, trajectories.Success, trajectories.Failure}
	return a.Kind.IsAttempt() && isTime(a.Time) && slices.Contains(outcomes, a.Outcome) &&
		all(isWord, a.Agent, string(a.Phase), string(a.PhaseSource), string(a.Judge), string(a.Sign)) &&
		all(isWord, string(a.Source.Model), string(a.Source.Effort)) &&
		isRoute(a.Route) && len(a.Failed) <= maxItems && all(isRoute, a.Failed...) &&
		all(isShare, a.Chance, a.Quality, a.Trust, a.Cost/maxCost, math.Abs(a.Saving)/maxCost) &&
		all(isCount, a.Context, int64(a.Requests), a.Duration) &&
		all(isCount, a.Tokens.Input, a.Tokens.Output, a.Tokens.CacheRead, a.Tokens.CacheWrite)
}

// attempt returns the body of an entry, if it is that of a sound attempt.
func (e entry) attempt() (attempt, bool) {
	var a attempt
	ok := e.Kind == KindTrajectory && e.ID != "" && json.Unmarshal(e.Body, &a) == nil && a.sound()
	return a, ok
}

func (l lesson) sound() bool {
	return l.Kind != "" && all(isWord, string(l.Kind), l.Namespace) && isShare(l.Confidence) && isTime(l.Time) &&
		strings.TrimSpace(textio.Printable(l.Text)) != "" && len(l.Text) <= reasoningbank.MaxLesson
}

// notAhead keeps a record from staying the newest for ever.
func (p Project) notAhead(t time.Time) time.Time {
	const clockSkew = 24 * time.Hour
	if now := p.Now(); t.After(now.Add(clockSkew)) {
		return now
	}
	return t
}

func (p Project) readAttempt(source string, e entry) (trajectories.Trajectory, bool) {
	a, ok := e.attempt()
	if !ok {
		return trajectories.Trajectory{}, false
	}
	phase, err := p.Policy.ParsePhase(string(a.Phase))
	if err != nil {
		a.PhaseSource = "" // one of the teammate's own phases
	}
	return trajectories.Trajectory{
		ID:          p.localID(source, e.ID),
		Project:     p.Root,
		Origin:      reasoningbank.OriginTeam + source,
		Kind:        a.Kind,
		Task:        textio.Printable(a.Task),
		Time:        p.notAhead(a.Time),
		Agent:       a.Agent,
		Phase:       phase,
		PhaseSource: a.PhaseSource,
		Route:       a.Route,
		Source:      a.Source,
		Chance:      a.Chance,
		Retries:     p.localID(source, a.Retries),
		Failed:      a.Failed,
		Context:     a.Context,
		Steps:       trajectories.Steps{Requests: a.Requests, Files: inProject(a.Files, filePath)},
		Tokens:      a.Tokens,
		Cost:        a.Cost,
		Duration:    a.Duration,
		Verdict: trajectories.Verdict{
			Outcome: a.Outcome, Quality: a.Quality, By: a.Judge, Sign: a.Sign, Trust: a.Trust, Rules: a.Rules,
		},
	}, true
}

// readLesson puts the record's local ID at the start of the lesson's key. The
// bank names a lesson by its key, so a teammate's never replaces the user's own.
func (p Project) readLesson(source string, e entry) (trajectories.Lesson, bool) {
	var l lesson
	if e.Kind != KindLesson || e.ID == "" || json.Unmarshal(e.Body, &l) != nil || !l.sound() {
		return trajectories.Lesson{}, false
	}
	local := func(id string) string { return p.localID(source, id) }
	return trajectories.Lesson{
		Project:    p.Root,
		Origin:     reasoningbank.OriginTeam + source,
		Kind:       l.Kind,
		Namespace:  l.Namespace,
		Key:        local(e.ID) + " " + textio.OneLine(l.Key),
		Text:       textio.Printable(l.Text),
		Cue:        textio.Printable(l.Cue),
		Files:      inProject(l.Files, itself),
		Confidence: l.Confidence,
		Time:       p.notAhead(l.Time),
		Against:    mapIDs(l.Against, local),
	}, true
}
