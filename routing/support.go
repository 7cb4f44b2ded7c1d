package routing

import "fmt"

const (
	enoughTasks = 8 // distinct tasks with a verdict, to speak for their phase
	enoughClose = 3 // verdicts on close tasks, to speak for this one
	// badLuck is how many failures more than its due a reliable route is forgiven.
	badLuck = 2
)

// Support says how much of what happened before bears on a task.
type Support struct {
	Tasks     int      `json:"tasks"`     // distinct tasks of its phase that got a verdict
	Phase     Outcomes `json:"phase"`     // of tasks of its phase
	Close     Outcomes `json:"close"`     // of close tasks
	Elsewhere Outcomes `json:"elsewhere"` // of tasks of other phases
}

// Outcomes sums the weights of attempts, by their verdict.
type Outcomes struct {
	Successes float64 `json:"successes"`
	Failures  float64 `json:"failures"`
	Silent    float64 `json:"silent"` // with no verdict
}

// Verdicts returns the weight of the attempts that have a verdict.
func (o Outcomes) Verdicts() float64 { return o.Successes + o.Failures }

// Plus returns o and weight times p. No sum goes below zero.
func (o Outcomes) Plus(weight float64, p Outcomes) Outcomes {
	return Outcomes{
		Successes: max(o.Successes+weight*p.Successes, 0),
		Failures:  max(o.Failures+weight*p.Failures, 0),
		Silent:    max(o.Silent+weight*p.Silent, 0),
	}
}

// excessFailures returns how many more attempts failed than would on a reliable
// route. The silent ones count as attempts.
func (o Outcomes) excessFailures() float64 { return o.Failures - (1-reliable)*(o.Verdicts()+o.Silent) }

// seenToFail reports whether failures are too many to be bad luck.
func (o Outcomes) seenToFail() bool { return o.excessFailures() > badLuck }

// oneSided reports whether the verdicts are a few complaints amid silence. Nobody
// praises a commit, so such verdicts say nothing of how often a route succeeds.
func (o Outcomes) oneSided() bool { return o.Failures > 2*o.Successes && o.excessFailures() <= 0 }

// broad reports whether the task's whole phase has been seen enough to judge.
func (s Support) broad() bool { return s.Tasks >= enoughTasks && !s.Phase.oneSided() }

// informed reports whether outcomes bear on the task at all.
func (s Support) informed() bool {
	return s.broad() || s.Close.Verdicts() >= enoughClose && !s.Close.oneSided()
}

// whyUninformed says why outcomes do not bear on the task.
func (s Support) whyUninformed() string {
	switch {
	case s.Phase.oneSided():
		return "only failures get noticed in such work, and they are rare"
	case s.Tasks > 0:
		return fmt.Sprintf("too few tasks of this phase have a verdict: %d of the %d that it takes", s.Tasks, enoughTasks)
	case s.Elsewhere.Verdicts() > 0:
		return "the verdicts so far are all on other phases"
	}
	return "no outcomes bear on this task"
}

// mostlyJudged reports whether such tasks usually get a verdict. Elsewhere the
// failures of a cheaper route would pass in silence.
func (s Support) mostlyJudged() bool {
	both := s.Phase.Plus(1, s.Close)
	return both.Verdicts() >= both.Silent
}
