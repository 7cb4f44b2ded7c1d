package doctor

import (
	"maps"
	"slices"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/audit"
	"example.com/router/internal/engine"
	"example.com/router/internal/hookrun"
	"example.com/router/internal/host"
	"example.com/router/internal/textio"
)

// hookFindings names the hooks that failed this week, given the audit trail as it was read.
func hookFindings(e *engine.Engine, runs []audit.Entry, readErr error) []host.Finding {
	const (
		check = host.Check("hooks")
		week  = 7 * 24 * time.Hour
	)
	if readErr != nil {
		return one(check.Warns("%v", readErr).WithFix("make sure that %s can be read", e.Home))
	}
	failures := map[string][]audit.Entry{}
	for _, run := range runs {
		if run.Status == hooks.Failed && e.Now().Sub(run.Time) < week {
			failures[run.Hook] = append(failures[run.Hook], run)
		}
	}
	if len(failures) == 0 {
		return one(check.Passed("none has failed this week"))
	}
	var findings []host.Finding
	for _, name := range slices.Sorted(maps.Keys(failures)) {
		failed := failures[name]
		last := failed[len(failed)-1]
		finding := check.Warns("%s had %s this week, the last at %s: %s",
			name, textio.Plural(len(failed), "failure"), textio.LocalTime(last.Time), last.Message)
		findings = append(findings, finding.WithFix("%s", fixForHook(name)))
	}
	return findings
}

// fixForHook never advises disabling the hook that routes.
func fixForHook(name string) string {
	if name == hookrun.Route {
		return "if it goes on, mend that cause"
	}
	return "if it goes on, mend that cause or run 'router hooks disable " + name + "'"
}

// lastSession returns when a session last reached the router, or the zero time.
func lastSession(runs []audit.Entry) time.Time {
	for _, run := range slices.Backward(runs) {
		if run.Hook == hookrun.Route {
			return run.Time
		}
	}
	return time.Time{}
}
