package host

import "fmt"

// A Severity is how bad a finding is.
type Severity string

// The severities.
const (
	OK      Severity = "ok"
	Warning Severity = "warning" // the router works, but less well than it could
	Problem Severity = "problem"
)

// A Finding is one result of a check by "router doctor", of the host or of the
// router's own state. Any but an OK one has a fix.
type Finding struct {
	Check  string   `json:"check"`
	Status Severity `json:"status"`
	Detail string   `json:"detail"`
	Fix    string   `json:"fix,omitempty"`
}

// A Check is the name under which findings are listed.
type Check string

// Passed returns a finding that all is well.
func (c Check) Passed(format string, args ...any) Finding { return c.finding(OK, format, args) }

// Warns returns a finding that the router could work better.
func (c Check) Warns(format string, args ...any) Finding { return c.finding(Warning, format, args) }

// Failed returns a finding that the router does not work.
func (c Check) Failed(format string, args ...any) Finding { return c.finding(Problem, format, args) }

func (c Check) finding(status Severity, format string, args []any) Finding {
	return Finding{Check: string(c), Status: status, Detail: fmt.Sprintf(format, args...)}
}

// WithFix returns the finding with what to do about it.
func (f Finding) WithFix(format string, args ...any) Finding {
	f.Fix = fmt.Sprintf(format, args...)
	return f
}
