// Package doctor finds what keeps the router from working, and says how to mend it.
package doctor

import (
	"context"
	"slices"
	"sync"
	"time"

	"example.com/router/internal/audit"
	"example.com/router/internal/engine"
	"example.com/router/internal/host"
)

// HostChecks are the checks that only the host's own package can make.
type HostChecks interface {
	// Setup checks the host's version, and that it runs the router. lastSession is
	// when a session last reached the router, or zero.
	Setup(ctx context.Context, lastSession time.Time) []host.Finding
	// Rivals looks for other tools that choose the model.
	Rivals() []host.Finding
}

// A Report is the findings of all checks.
type Report struct {
	OK       bool           `json:"ok"` // there is no problem, though there may be warnings
	Findings []host.Finding `json:"findings"`
}

// Examine runs every check, and mends nothing. Unless it is to be thorough, it
// reads only a sample of a large bank.
func Examine(ctx context.Context, e *engine.Engine, hostChecks HostChecks, thorough bool) Report {
	runs, _, trailErr := audit.In(e.Home).Read()

	// The host answers from processes of its own, so the rest need not wait for it.
	var setup []host.Finding
	var asking sync.WaitGroup
	asking.Go(func() { setup = hostChecks.Setup(ctx, lastSession(runs)) })
	own := slices.Concat(
		configFindings(e),
		bankFindings(ctx, e, thorough),
		embedderFindings(ctx, e),
		modelFindings(ctx, e),
		judgeFindings(ctx, e),
		syncFindings(ctx, e),
		hostChecks.Rivals(),
		hookFindings(e, runs, trailErr),
	)
	asking.Wait()

	findings := slices.Concat(setup, own)
	isProblem := func(finding host.Finding) bool { return finding.Status == host.Problem }
	return Report{OK: !slices.ContainsFunc(findings, isProblem), Findings: findings}
}

// one returns a list of one finding.
func one(finding host.Finding) []host.Finding { return []host.Finding{finding} }
