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
	Reason  string  `json:"reason,omitempty"`
	By      Judge   `json:"by,omitempty"`
	Sign    Sign    `json:"sign,omitempty"` // if By is ByEvidence
}

// A Sign is the kind of evidence behind a verdict.
type Sign string

// The signs.
const (
	SignChecks     Sign = "checks"     // tests, lint or a build at the end of the attempt
	SignInterrupt  Sign = "interrupt"  // the user stopped it
	SignRejection  Sign = "rejection"  // the user refused its last tool call
	SignApproval   Sign = "approval"   // by the next prompt
	SignCorrection Sign = "correction" // by the next prompt
	SignResent     Sign = "resent"     // the same task went to another sub-agent
	SignRevert     Sign = "revert"     // its commit was reverted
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
