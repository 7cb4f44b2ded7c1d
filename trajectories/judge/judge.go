// Package judge says how an attempt ended, and what kind of work it was, from
// what can be seen of it. It asks no model.
//
// Silence is an unknown verdict, and so is a doubt: the learner loses little by
// a missing verdict and is misled by a wrong one.
package judge

import (
	"slices"

	"example.com/router/internal/textio"
	"example.com/router/trajectories"
	"example.com/router/trajectories/feedback"
)

// An Ending is the last thing that happened in an attempt.
type Ending int

// The endings.
const (
	Answered    Ending = iota // the model had the last word
	Unfinished                // it is still at work, or another prompt cut in
	Interrupted               // the user stopped it
	Rejected                  // the user refused a tool call, and it stopped there
	APIError                  // a request failed
)

// Evidence is all that is known of one attempt.
type Evidence struct {
	Task   string
	Steps  trajectories.Steps
	Ending Ending
	Next   feedback.Kind // what the next prompt says of it

	Elsewhere []trajectories.File // changed outside the project

	Planned   bool // it wrote or presented a plan
	Delegated bool // it started a sub-agent, whose steps are not among its own

	did action // what the commands that were given to Run do
}

// Run adds a shell command to the steps, redacted, from the result of its tool
// call: whether the call failed, and its text, which then starts "Exit code N".
// One that was sent to the background has no outcome.
//
// A check's outcome is the exit code only where that is the check's own. After
// `go test | tail` or `go test; echo done` the output can show a failure, but
// never a success.
func (e *Evidence) Run(line string, background, failed bool, output string) {
	s := read(line)
	c := s.result(line, failed, output)
	if c.Edits = e.Steps.Edits; background {
		c.Outcome = trajectories.Unknown
	}
	e.did |= s.actions

	const maxCommands, maxCommits = 32, 32
	e.Steps.Commands = append(e.Steps.Commands, c)
	e.Steps.Commits = append(e.Steps.Commits, committed(line, output)...)
	e.Steps.Commits = e.Steps.Commits[:min(len(e.Steps.Commits), maxCommits)]
	if commands := e.Steps.Commands; len(commands) > maxCommands {
		// The oldest goes, but checks go last.
		i := max(0, slices.IndexFunc(commands, func(c trajectories.Command) bool { return !c.Check }))
		e.Steps.Commands = slices.Delete(commands, i, i+1)
	}
}

const (
	reasonAPIError   = "an API error ended it, which says nothing of the route"
	reasonUnfinished = "it had not finished"
)

// Verdict weighs the evidence. What the user says afterwards counts for most,
// then what the user did, then the checks.
func Verdict(e Evidence) trajectories.Verdict {
	switch {
	case e.Ending == APIError:
		return trajectories.Verdict{Reason: reasonAPIError, Sign: trajectories.SignAPIError}
	case e.Next == feedback.Correction:
		return failure(trajectories.SignCorrection, "the next prompt corrected it")
	case e.Next == feedback.Approval:
		return success(trajectories.SignApproval, "the next prompt approved of it")
	case e.Ending == Rejected:
		return failure(trajectories.SignRejection, "the user rejected its last tool call")
	case e.Ending == Interrupted:
		return failure(trajectories.SignInterrupt, "the user interrupted it")
	case e.Ending == Unfinished:
		return trajectories.Verdict{Reason: reasonUnfinished, Sign: trajectories.SignUnfinished}
	}
	return byChecks(e.Steps)
}

// Reverted returns the verdict on a commit that another reverted, and on the
// attempt that made it.
func Reverted(byHash string) trajectories.Verdict {
	const shortHash = 7
	return failure(trajectories.SignRevert, "commit "+textio.Clip(byHash, shortHash)+" reverted it")
}

// Restored returns the verdict that replaces [Reverted] once the revert has
// been reverted too.
func Restored() trajectories.Verdict {
	return trajectories.Verdict{Reason: "it was reverted, and then restored", Sign: trajectories.SignRevert}
}

func success(sign trajectories.Sign, reason string) trajectories.Verdict {
	return trajectories.Verdict{
		Outcome: trajectories.Success, Quality: trajectories.SuccessQuality,
		Reason: reason, By: trajectories.ByEvidence, Sign: sign,
	}
}

func failure(sign trajectories.Sign, reason string) trajectories.Verdict {
	v := success(sign, reason)
	v.Outcome, v.Quality = trajectories.Failure, trajectories.FailureQuality
	return v
}

func unknown(reason string) trajectories.Verdict { return trajectories.Verdict{Reason: reason} }
