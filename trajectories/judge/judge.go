// Package judge says how an attempt ended, what kind of work it was, and whether
// a prompt is another attempt at it. It asks no model.
//
// A turn is blamed only for what it did. Silence is an unknown verdict, and so is
// a doubt: a missed failure costs little, while a false one lifts the next turn
// and then all work of its kind.
//
// An [Attempt] gathers the evidence on one turn, and [Attempt.Verdict] weighs it
// along with the turns that followed. A live session keeps only a [Recap] of its
// last turn and an [Errand] for each sub-agent, and asks those the same
// questions. [Revise] says which of two verdicts survives.
package judge

import (
	"strings"

	"example.com/router/internal/textio"
	"example.com/router/trajectories"
	"example.com/router/trajectories/redact"
)

// Rules is the edition of these rules, as in [trajectories.Verdict].
const Rules = 1

// An Ending is the last thing that happened in an attempt.
type Ending string

// The endings.
const (
	Unfinished  Ending = ""         // it is still at work, or another prompt cut in
	Answered    Ending = "answer"   // the model had the last word
	Interrupted Ending = "aborted"  // the user stopped it
	Rejected    Ending = "rejected" // the user refused a tool call, and it stopped there
	APIError    Ending = "error"    // a request failed
)

// Reverted returns the verdict on a commit that another reverted, and on the
// attempt that made it.
func Reverted(byHash string) trajectories.Verdict {
	const shortHash = 7
	return failure(trajectories.SignRevert, "commit "+textio.Clip(byHash, shortHash)+" reverted it")
}

// Restored returns the verdict that replaces [Reverted] once the revert has
// been reverted too.
func Restored() trajectories.Verdict {
	return unknown(trajectories.SignRestored, "it was reverted, and then restored")
}

// Committed returns the verdict on an attempt whose work the user then committed.
func Committed() trajectories.Verdict {
	return success(trajectories.SignCommitted, "its work was then committed")
}

// Commit names a commit by its hash and by the first line of its message, which
// outlives a rebase.
func Commit(hash, message string) trajectories.Commit {
	const maxHash, maxSubject = 64, 200
	subject, _, _ := strings.Cut(message, "\n")
	return trajectories.Commit{
		Hash:    strings.Clone(textio.Clip(hash, maxHash)),
		Subject: strings.Clone(textio.Clip(redact.String(strings.TrimSpace(subject)), maxSubject)),
	}
}

func success(sign trajectories.Sign, reason string) trajectories.Verdict {
	return trajectories.Verdict{
		Outcome: trajectories.Success,
		Quality: trajectories.SuccessQuality,
		Reason:  reason,
		By:      trajectories.ByEvidence,
		Sign:    sign,
	}
}

func failure(sign trajectories.Sign, reason string) trajectories.Verdict {
	return trajectories.Verdict{
		Outcome: trajectories.Failure,
		Quality: trajectories.FailureQuality,
		Reason:  reason,
		By:      trajectories.ByEvidence,
		Sign:    sign,
		Rules:   Rules,
	}
}

func unknown(sign trajectories.Sign, reason string) trajectories.Verdict {
	return trajectories.Verdict{Reason: reason, Sign: sign}
}

func doubt(reason string) trajectories.Verdict { return trajectories.Verdict{Reason: reason} }
