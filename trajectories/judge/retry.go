package judge

import (
	"example.com/router/trajectories"
	"example.com/router/trajectories/feedback"
)

// A checkState says how a turn left its checks.
type checkState string

const (
	checksPassed  checkState = "passed"
	checksFailing checkState = "failing" // by its doing, or perhaps so
	checksExcused checkState = "excused" // they fail, and that is not its doing
)

// A Recap is what it takes to tell whether a prompt tries a turn's work again.
// It holds hashes of words, and no text.
type Recap struct {
	Ending Ending               `json:"ending,omitempty"`
	Rated  trajectories.Outcome `json:"rated,omitempty"` // by the user
	Retry  bool                 `json:"retry,omitempty"` // the turn was itself one

	Topic  set        `json:"topic,omitempty"` // of its task, its files and what it left failing
	Checks checkState `json:"checks,omitempty"`
}

// NewRecap returns the recap of a turn of which only the prompt is known.
func NewRecap(prompt string, retry bool) Recap {
	return Recap{Retry: retry, Topic: subjectOf(ownWords(prompt))}
}

// With returns the recap along with what a reading of the turn's transcript showed.
func (r Recap) With(read Recap) Recap {
	r.Topic = r.Topic.with(read.Topic, maxTopic)
	r.Checks = read.Checks
	return r
}

// Recap sums up the attempt as it stands.
func (a *Attempt) Recap() Recap {
	const fewestWords = 3 // of a task that says what it is about
	r := Recap{Ending: a.Ending, Retry: a.background.Retry}
	if len(a.prompt.subject) < fewestWords {
		r.Topic = subjectOf(ownWords(a.Answer))
	}
	failed, why, failing := a.worstFailure()
	switch {
	case a.Ending != Answered:
	case failing && why >= blameUnclear:
		r.Checks = checksFailing
		for _, f := range latest(failed.faults, fewestWords) {
			r.Topic = r.Topic.with(subjectOf(f.name), maxTopic)
		}
	case failing:
		r.Checks = checksExcused
	case a.byChecks().Outcome == trajectories.Success:
		r.Checks = checksPassed
	}
	r.Topic = r.Topic.with(a.fileWords(), maxTopic).with(a.prompt.subject, maxTopic)
	return r
}

// RetriedBy reports whether a prompt is another attempt at the turn's work,
// which failed. New work, a change of mind and an addition are not.
func (r Recap) RetriedBy(prompt string) bool { return r.retriedBy(readRemark(prompt)) }

func (r Recap) retriedBy(next remark) bool {
	failed := r.Checks == checksFailing || r.Rated == trajectories.Failure
	switch {
	case r.Ending == APIError || r.Rated == trajectories.Success || next.says == feedback.Approval:
		return false
	case next.undoes && len(next.subject) <= 1:
		return false // it asks for no more than that
	case r.correctedBy(next):
		// A person who steers twice in a row is saying what they want, and more
		// effort would not have guessed it.
		return next.reportsFault || failed || !r.Retry
	case !failed || next.ships || next.movesOn || next.changesMind || next.undoes || next.setsAside:
		return false
	case r.Rated == trajectories.Failure:
		return len(next.subject) == 0 || next.subject.shared(r.Topic) > 0
	case next.asksToMend || next.mendsChecks || next.reportsFault:
		return r.goesOnIn(next)
	}
	return next.subject.within(r.Topic) && (next.goesOn || len(next.subject) > 1)
}

// correctedBy reports whether a prompt is a correction of this turn's work.
func (r Recap) correctedBy(next remark) bool {
	switch {
	case next.says != feedback.Correction || r.Ending == APIError || next.changesMind:
		return false
	case r.Checks == checksExcused && next.namesChecks != 0 && !next.pointsBack:
		return false
	case next.pointsBack:
		return true
	case next.movesOn:
		return false
	case !next.reportsFault || len(r.Topic) == 0 || len(next.subject) == 0:
		return true
	case next.saysIt:
		return r.Checks != checksPassed || len(next.subject) <= 2 || r.goesOnIn(next)
	case next.persists:
		return r.Checks != checksPassed || len(next.subject) == 1 || r.goesOnIn(next)
	}
	// It is a bug report. Work that passed its checks is blamed only if the
	// report is mostly about it.
	shared := next.subject.shared(r.Topic)
	return 2*shared > len(next.subject) || shared > 0 && r.Checks != checksPassed
}

// goesOnIn reports whether a prompt names the turn's subject, or none.
func (r Recap) goesOnIn(next remark) bool {
	return len(next.subject) == 0 || next.subject.shared(r.Topic) > 0
}
