// Package doctor finds what keeps the router from working, and says how to mend it.
package doctor

import (
	"context"
	"fmt"
	"slices"

	"example.com/router/internal/engine"
)

// A Status is how bad a finding is.
type Status string

// The statuses.
const (
	OK      Status = "ok"
	Warning Status = "warning" // the router works, but less well than it could
	Problem Status = "problem"
)

// A Finding is one result of a check. Any but an OK one has a fix.
type Finding struct {
	Check  string `json:"check"`
	Status Status `json:"status"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}

// A Report is the findings of all checks.
type Report struct {
	OK       bool      `json:"ok"` // there is no problem, though there may be warnings
	Findings []Finding `json:"findings"`
}

// An exam is one run of the checks.
type exam struct {
	*engine.Engine
	executable string
	check      string
	findings   []Finding
}

func (e *exam) note(status Status, fix, format string, args ...any) {
	e.findings = append(e.findings, Finding{e.check, status, fmt.Sprintf(format, args...), fix})
}

func (e *exam) ok(format string, args ...any) { e.note(OK, "", format, args...) }

// Examine runs every check for the program at executable. It mends nothing.
func Examine(ctx context.Context, a *engine.Engine, executable string) Report {
	e := &exam{Engine: a, executable: executable}
	for _, check := range []struct {
		name string
		run  func(context.Context)
	}{
		{"host", e.host},
		{"plugin", e.plugin},
		{"config", e.config},
		{"bank", e.bank},
		{"embedder", e.embedder},
		{"models", e.models},
		{"rivals", e.rivals},
		{"hooks", e.hooks},
	} {
		e.check = check.name
		check.run(ctx)
	}
	return Report{!slices.ContainsFunc(e.findings, func(f Finding) bool { return f.Status == Problem }), e.findings}
}
