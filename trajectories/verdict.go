package trajectories

import (
	"fmt"
	"strings"
)

// An Outcome says how an attempt ended. The zero value is [Unknown].
type Outcome string

// The outcomes.
const (
	Unknown Outcome = ""
	Success Outcome = "success"
	Failure Outcome = "failure"
)

// ParseOutcome reads "success" or "failure" in any letter case.
func ParseOutcome(s string) (Outcome, error) {
	o := Outcome(strings.ToLower(strings.TrimSpace(s)))
	if o != Success && o != Failure {
		return Unknown, fmt.Errorf("unknown outcome %q: choose success or failure", s)
	}
	return o, nil
}

// String returns the outcome's name.
func (o Outcome) String() string {
	if o == Unknown {
		return "unknown"
	}
	return string(o)
}

// A Verdict is an outcome and the evidence for it.
type Verdict struct {
	Outcome Outcome `json:"outcome,omitempty"`
	Quality float64 `json:"quality,omitempty"` // from 0 to 1
	Reason  string  `json:"reason,omitempty"`  // for people; no code depends on its words
	By      Judge   `json:"by,omitempty"`
	Sign    Sign    `json:"sign,omitempty"` // the evidence, or why there is none

	// Trust is the weight of a model's verdict, from 0 to 1.
	Trust float64 `json:"trust,omitempty"`
	// Rules is the edition of the rules that found a failure in the evidence. The
	// first edition, 0, also blamed turns for what they had not done.
	Rules int `json:"rules,omitempty"`
}

// A Sign is the kind of evidence behind a verdict.
type Sign string

// The signs of a success or a failure.
const (
	SignChecks     Sign = "checks"     // tests, lint or a build at the end of the attempt
	SignSummary    Sign = "summary"    // what those printed, where a pipe hid their exit code
	SignUnbroken   Sign = "unbroken"   // only tests that failed before it still fail
	SignApproval   Sign = "approval"   // the next prompt approved of it
	SignAccepted   Sign = "accepted"   // the user had its plan or proposal carried out
	SignCommitted  Sign = "committed"  // the user then committed or merged its work
	SignDone       Sign = "done"       // it took a rote step, such as a commit, which went through
	SignCorrection Sign = "correction" // the next prompt corrected it
	SignDiscarded  Sign = "discarded"  // its changes were thrown away
	SignResent     Sign = "resent"     // the same task went to another sub-agent
	SignRevert     Sign = "revert"     // its commit was reverted
)

// The signs of an unknown outcome.
const (
	SignUnfinished Sign = "unfinished" // it is still at work, or another prompt cut in
	SignAPIError   Sign = "api-error"  // a request failed
	SignInterrupt  Sign = "interrupt"  // the user stopped it
	SignRejection  Sign = "rejection"  // the user refused its last tool call
	SignCleared    Sign = "cleared"    // a check that it left failing turned out to be flaky, or broken before
	SignRestored   Sign = "restored"   // the revert of its commit was reverted
)

// A Judge is who gave a verdict.
type Judge string

// The judges.
const (
	ByEvidence Judge = "evidence"
	ByModel    Judge = "model"
	ByUser     Judge = "user"
)

// The quality of a plain success and of a plain failure.
const (
	SuccessQuality = 0.9
	FailureQuality = 0.3
)

// Stated returns the verdict of a user who simply says how an attempt ended.
func Stated(o Outcome, reason string) Verdict {
	v := Verdict{Outcome: o, Quality: SuccessQuality, Reason: reason, By: ByUser}
	if o != Success {
		v.Quality = FailureQuality
	}
	return v
}

// Weight returns how much the verdict counts, from 0 for an unknown outcome to
// 1 for the user's own rating or the exit code of a check.
func (v Verdict) Weight() float64 {
	const unmeasuredModel = 0.3
	switch {
	case v.Outcome == Unknown:
		return 0
	case v.By == ByEvidence:
		return v.Sign.weight()
	case v.By != ByModel:
		return 1
	case v.Trust > 0:
		return min(v.Trust, 1)
	}
	return unmeasuredModel
}

func (s Sign) weight() float64 {
	switch s {
	case SignChecks, SignRevert:
		return 1
	case SignSummary:
		return 0.8
	case SignApproval, SignCommitted, SignCorrection, SignDiscarded:
		return 0.6
	case SignAccepted:
		return 0.25
	}
	return 0.5
}

// Verified reports whether the outcome rests on a check, a revert or the user's
// own rating, and not on a reading of words. Only such outcomes bear on other
// projects.
func (v Verdict) Verified() bool {
	switch {
	case v.Outcome == Unknown || v.By == ByModel:
		return false
	case v.By == ByEvidence:
		return v.Sign == SignChecks || v.Sign == SignSummary || v.Sign == SignRevert
	}
	return true
}

// CutShort reports whether the attempt has no end to judge: it is still at
// work, or a request to the API failed.
func (v Verdict) CutShort() bool { return v.Sign == SignUnfinished || v.Sign == SignAPIError }
