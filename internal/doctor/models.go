package doctor

import (
	"context"
	"maps"
	"slices"
	"strings"

	"example.com/router/internal/engine"
	"example.com/router/internal/host"
	"example.com/router/routing"
)

// modelFindings names the models that the catalogue does not hold: the user's own,
// those that the host's aliases stand for, and those of recent work.
func modelFindings(ctx context.Context, e *engine.Engine) []host.Finding {
	const check = host.Check("models")
	settings, err := e.Config()
	if err != nil {
		return nil // the config's own check has said so
	}
	inUse := recentModels(ctx, e)
	inUse = slices.AppendSeq(inUse, maps.Values(settings.Models))
	inUse = append(inUse, e.SavedRoute().Model)

	var estimated, unpriced []string
	for _, model := range inUse {
		switch spec, priced := settings.Catalog.Lookup(model); {
		case model == "":
		case !priced:
			unpriced = append(unpriced, string(model))
		case spec.Estimated:
			estimated = append(estimated, string(settings.Catalog.Canonical(model)))
		}
	}

	var findings []host.Finding
	if len(estimated) > 0 {
		findings = append(findings, check.
			Warns("newer than this router knows: %s; routed like its family, at estimated prices", list(estimated)).
			WithFix("none is needed to go on routing; for exact prices, upgrade the router"))
	}
	if len(unpriced) > 0 {
		findings = append(findings, check.
			Warns("seen, but not in the catalogue: %s; pins hold, but no saving is counted", list(unpriced)).
			WithFix("give each its input and output price under catalog in %s", e.ConfigPath()))
	}
	if len(findings) == 0 {
		return one(check.Passed("every model that was seen has a price"))
	}
	return findings
}

// recentModels returns the models of the latest turns and sub-agents. It returns
// none from a bank that cannot be read, of which the bank's own check tells.
func recentModels(ctx context.Context, e *engine.Engine) []routing.Model {
	const latest = 500
	if !e.HasBank() {
		return nil
	}
	bank, err := e.OpenBank(ctx)
	if err != nil {
		return nil
	}
	attempts, err := bank.LatestAttempts(ctx, latest)
	if err != nil {
		return nil
	}
	seen := map[routing.Model]bool{}
	for _, attempt := range attempts {
		seen[attempt.Route.Model] = true
	}
	return slices.Collect(maps.Keys(seen))
}

// list writes names in order, each once.
func list(names []string) string {
	slices.Sort(names)
	return strings.Join(slices.Compact(names), ", ")
}
