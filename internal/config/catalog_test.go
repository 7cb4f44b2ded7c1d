package config

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/routing"
)

func TestCatalogEntryOverridesOnlyItsOwnKeys(t *testing.T) {
	const later = "claude-opus-9-1"
	want, _ := models.Catalog().Lookup(later)
	want.Input = 7
	want.Output = 30
	want.Estimated = false

	c := mustRead(t, `{"catalog": {"anthropic/claude-opus-9.1": {"input": 7, "output": 30}}}`)
	for _, id := range []routing.Model{"anthropic/claude-opus-9.1", later} {
		got, _ := c.Catalog.Lookup(id)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", id, diff)
		}
	}
}

func TestCatalogEntryCanSetEveryKey(t *testing.T) {
	c := mustRead(t, `{"catalog": {"team-large": {
		"input": 1, "output": 2, "cacheRead": 3, "cacheWrite": 4, "cacheWriteHour": 5, "longAbove": 6, "longFactor": 7,
		"window": 8, "efforts": ["low", "high"], "defaultEffort": "high", "effortByMessage": true,
		"effortCost": [1, 2, 3, 4, 5], "family": "team", "estimated": true}}}`)
	want := routing.Spec{
		Input: 1, Output: 2, CacheRead: 3, CacheWrite: 4, CacheWriteHour: 5, LongAbove: 6, LongFactor: 7,
		Window: 8, Efforts: []routing.Effort{routing.Low, routing.High}, DefaultEffort: routing.High,
		EffortByMessage: true, EffortCost: [5]float64{1, 2, 3, 4, 5}, Family: "team", Estimated: true,
	}
	if diff := cmp.Diff(want, c.Catalog.Specs["team-large"]); diff != "" {
		t.Errorf("(-want +got):\n%s%q", diff, c.Problems)
	}
}

func TestOwnAliasesBeatTheHosts(t *testing.T) {
	c := mustRead(t, `{"models": {"haiku": "team-small", "quick": "sonnet"}}`)
	policy := c.WithAliases(map[routing.Model]routing.Model{"haiku": "claude-haiku-9", "sonnet": "claude-sonnet-9"})
	for alias, want := range map[routing.Model]routing.Model{
		"haiku":  "team-small",
		"sonnet": "claude-sonnet-9",
		"quick":  "claude-sonnet-9",
	} {
		if got := policy.Resolve(alias); got != want {
			t.Errorf("%s is %s, want %s", alias, got, want)
		}
	}
}

func TestAnExcludeThatCannotBeReadIsNoted(t *testing.T) {
	for text, want := range map[string]bool{
		`{"exclude": ["~/clients/*", "$HOME/work"]}`: false,
		`{"Exclude": "~/clients"}`:                   false,
		`{"colour": 1, "explore": 3}`:                false,
		`{"exclude": ["clients"]}`:                   true,
		`{"exclude": [1]}`:                           true,
		`{"exclude": {"path": "~/clients"}}`:         true,
		`{"excludes": ["~/clients"]}`:                true,
		`{"exlude": ["~/clients"]}`:                  true,
		`{"exculde": ["~/clients"]}`:                 true,
		`{"bank": {"exclude": ["~/clients"]}}`:       true,
		`{"privacy": {"exclude": ["~/clients"]}}`:    true,
		`{"exclude": "~/a", "exclude" : "~/b"}`:      true,
	} {
		if got := mustRead(t, text).ExcludeUnreadable; got != want {
			t.Errorf("%s: unreadable is %t, want %t", text, got, want)
		}
	}
}

func TestAFlagMayBeInQuotes(t *testing.T) {
	c := mustRead(t, `{"enabled": "false", "shadow": "True"}`)
	if c.Enabled || !c.Shadow || len(c.Problems) > 0 {
		t.Errorf("enabled is %t and shadow %t, with the problems %q", c.Enabled, c.Shadow, c.Problems)
	}
}

func TestAJudgeThatCannotBeReadIsOff(t *testing.T) {
	for text, want := range map[string]bool{
		`{}`:                    true,
		`{"judge": true}`:       true,
		`{"judge": false}`:      false,
		`{"judge": "off"}`:      false,
		`{"judge": {"url": 1}}`: false,
	} {
		if got := mustRead(t, text).HostJudge; got != want {
			t.Errorf("%s: the judge is %t, want %t", text, got, want)
		}
	}
}
