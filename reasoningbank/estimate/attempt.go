package estimate

import (
	"math"
	"slices"
	"strings"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// An Attempt is what the learner needs to know of one attempt at a task.
type Attempt struct {
	Task    string
	Phase   routing.Phase
	Route   routing.Route
	Failed  []routing.Route // the attempts before it
	Verdict trajectories.Verdict
	Cost    float64 // in USD; 0 if unknown
	Context int64   // tokens that it started with
}

// AttemptOf returns what a trajectory says of its route. It reports false if that
// is nothing: git shows what was done, but not by which model.
func AttemptOf(t *trajectories.Trajectory) (Attempt, bool) {
	if !t.Kind.IsAttempt() || t.Route.Model == "" {
		return Attempt{}, false
	}
	return Attempt{
		Task:    t.Task,
		Phase:   t.Phase,
		Route:   t.Route,
		Failed:  t.Failed,
		Verdict: t.Verdict,
		Cost:    t.Cost,
		Context: t.Context,
	}, true
}

// TaskOf names the task of a trajectory within its project. Attempts with the same
// name share a [Tally]. A teammate's outcome comes without text, so it is a task
// of its own unless its fingerprint shows it to be a repeat.
func TaskOf(t *trajectories.Trajectory) string {
	switch {
	case t.Task != "":
		return Pattern(t.Task)
	case t.Fingerprint != "":
		return "\x00" + t.Origin + "\x00" + t.Fingerprint
	}
	return "\x00" + t.ID
}

// Pattern returns a task's text with each number replaced by 0. Tasks that differ
// only by a number, such as those of a script, tell one story and not many.
func Pattern(task string) string {
	var pattern strings.Builder
	pattern.Grow(len(task))
	inNumber := false
	for i := range len(task) {
		c := task[i]
		separates := inNumber && (c == '.' || c == ',') && i+1 < len(task) && isDigit(task[i+1])
		switch {
		case !isDigit(c) && !separates:
			pattern.WriteByte(c)
			inNumber = false
		case !inNumber:
			pattern.WriteByte('0')
			inNumber = true
		}
	}
	return pattern.String()
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// split returns what an attempt says to every project, and what it says only to
// its own. Other projects learn from verified outcomes alone, and from how often
// there is no verdict at all, without which a few complaints would look like the rule.
func (a Attempt) split() (shared, local counts) {
	var seen counts
	switch a.Verdict.Outcome {
	case trajectories.Success:
		seen.Successes = a.Verdict.Weight()
	case trajectories.Failure:
		seen.Failures = a.Verdict.Weight()
	default:
		shared.Silent = 1
	}
	if a.Cost > 0 && !math.IsInf(a.Cost, 1) {
		seen.priced = 1
		seen.logCost = math.Log(a.Cost)
		seen.context = float64(a.Context)
	}
	if a.Verdict.Verified() {
		return seen, counts{}
	}
	return shared, seen
}

// CountsAs reports whether two attempts at one task are the same evidence.
func (a Attempt) CountsAs(b Attempt) bool {
	aShared, aLocal := a.split()
	bShared, bLocal := b.split()
	return a.key() == b.key() && aShared == bShared && aLocal == bLocal
}

func (a Attempt) key() key {
	return key{phase: a.Phase, route: a.Route, stage: stageOf(a.Route, a.Failed)}
}

// A stage says what went before an attempt. Strong routes are mostly seen after
// failures, on the hardest tasks, so stages are counted apart.
type stage uint8

const (
	retry  stage = 1 << iota // an attempt has failed
	late                     // more than one has
	repeat                   // one of them was on this same route

	stageTraits = iota
)

func stageOf(route routing.Route, failed []routing.Route) stage {
	var s stage
	if len(failed) > 0 {
		s |= retry
	}
	if len(failed) > 1 {
		s |= late
	}
	if slices.Contains(failed, route) {
		s |= repeat
	}
	return s
}
