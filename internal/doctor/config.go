package doctor

import (
	"slices"

	"example.com/router/internal/engine"
	"example.com/router/internal/hookrun"
	"example.com/router/internal/host"
)

func configFindings(e *engine.Engine) []host.Finding {
	const check = host.Check("config")
	edit := func(finding host.Finding) host.Finding { return finding.WithFix("edit %s", e.ConfigPath()) }
	settings, err := e.Config()
	if err != nil {
		return one(edit(check.Failed("nothing is routed: %v", err)))
	}

	var findings []host.Finding
	gate := e.Gate()
	if err := gate.Err(); err != nil {
		findings = append(findings, edit(check.Failed("%v", err)))
	}
	for _, problem := range settings.Problems {
		findings = append(findings, edit(check.Warns("%s", problem)))
	}
	for _, entry := range gate.Missing() {
		findings = append(findings, edit(check.Warns("exclude names %s, and there is no such folder", entry)))
	}
	switch {
	case gate.Err() != nil:
	case !settings.Enabled:
		findings = append(findings, edit(check.Warns("enabled is false, so nothing is routed or recorded")))
	case e.Excluded():
		findings = append(findings, check.Passed("this folder is excluded, so nothing is routed or recorded here"))
	case slices.Contains(settings.Hooks.Disabled, hookrun.Route):
		finding := check.Warns("the route hook is disabled, so nothing is routed")
		findings = append(findings, finding.WithFix("run 'router hooks enable route'"))
	case settings.Shadow:
		findings = append(findings, check.Passed("shadow mode: the router decides and records, and changes nothing"))
	case len(findings) == 0:
		return one(check.Passed("no problems"))
	}
	return findings
}
