package models_test

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/routing"
)

func TestSpellings(t *testing.T) {
	for _, tt := range []struct {
		id, plain routing.Model
		anthropic bool
	}{
		{id: "claude-opus-4-6", plain: "claude-opus-4-6", anthropic: true},
		{id: "claude-opus-4-6[1m]", plain: "claude-opus-4-6", anthropic: true},
		{id: "claude-opus-4-20250514", plain: "claude-opus-4", anthropic: true},
		{id: "claude-sonnet-4-0", plain: "claude-sonnet-4", anthropic: true},
		{id: "claude-3-5-haiku-latest", plain: "claude-haiku-3-5", anthropic: true},
		{id: "claude-3-opus-20240229", plain: "claude-opus-3", anthropic: true},
		{id: "claude-opus-12-3", plain: "claude-opus-12-3", anthropic: true},
		{id: "claude-sonnet-4.5", plain: "claude-sonnet-4-5"},
		{id: "claude-haiku-4-5@20251001", plain: "claude-haiku-4-5"},
		{id: "claude-opus-4-5-thinking", plain: "claude-opus-4-5"},
		{id: "anthropic/claude-4.6-opus-20260205", plain: "claude-opus-4-6"},
		{id: "us.anthropic.claude-opus-4-6-v1:0", plain: "claude-opus-4-6"},
		{id: "anthropic.claude-3-5-sonnet-20241022-v2:0", plain: "claude-sonnet-3-5"},
		{id: "databricks-claude-sonnet-4", plain: "claude-sonnet-4"},
		{id: "Claude Opus 4.1", plain: "claude-opus-4-1"},
		{id: "glm-5", plain: "glm-5"},
		{id: "claude-router", plain: "claude-router"},
	} {
		if got := models.Catalog().Canonical(tt.id); got != tt.plain {
			t.Errorf("%s is recorded as %s, want %s", tt.id, got, tt.plain)
		}
		if got := models.IsAnthropicID(tt.id); got != tt.anthropic {
			t.Errorf("%s is Anthropic's spelling: %t, want %t", tt.id, got, tt.anthropic)
		}
	}
}

func TestAnUnknownModelInheritsFromItsFamily(t *testing.T) {
	catalog := models.Catalog()
	want := catalog.Specs[catalog.Newest("sonnet")]
	want.Version = routing.Version{Major: 9, Minor: 2}
	want.Estimated = true
	got, _ := catalog.Lookup("eu.anthropic.claude-sonnet-9-2-v1:0")
	if diff := cmp.Diff(want, got); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	for _, id := range []routing.Model{"claude-ballad-1", "glm-5"} {
		if price, ok := catalog.Price(id, routing.Usage{Tokens: routing.Tokens{Input: 1e6}}); ok || price != 0 {
			t.Errorf("%s has no family, and is priced at $%v", id, price)
		}
	}
}

func TestSurcharges(t *testing.T) {
	million := routing.Tokens{Input: 1e6}
	for name, tt := range map[string]struct {
		usage routing.Usage
		want  float64
	}{
		"none":         {usage: routing.Usage{Tokens: million}, want: 5},
		"fast mode":    {usage: routing.Usage{Tokens: million, Fast: true}, want: 10},
		"one region":   {usage: routing.Usage{Tokens: million, Regional: true}, want: 5.5},
		"web searches": {usage: routing.Usage{Tokens: million, Fast: true, WebSearches: 10}, want: 10.1},
	} {
		if got, _ := models.Catalog().Price("claude-opus-4-6", tt.usage); math.Abs(got-tt.want) > 1e-9 {
			t.Errorf("%s: got $%v, want $%v", name, got, tt.want)
		}
	}
}

func TestAnAliasKeepsAVariantOnlyWhereItMatters(t *testing.T) {
	policy := models.Policy()
	policy.Models[models.Sonnet] = "claude-sonnet-4-6"
	for alias, want := range map[string]routing.Model{
		"Sonnet[1m]": "claude-sonnet-4-6[1m]",
		"opus[1m]":   policy.Models[models.Opus],
	} {
		model, err := policy.ParseModel(alias)
		if got := policy.Resolve(model); got != want || err != nil {
			t.Errorf("%s is %s (%v), want %s", alias, got, err, want)
		}
	}
}

func FuzzParseName(f *testing.F) {
	f.Add("us.anthropic.claude-opus-4-5-20251101-v1:0")
	f.Add("claude-3.7-sonnet[1m]")
	f.Fuzz(func(t *testing.T, id string) {
		models.IsAnthropicID(routing.Model(id))
		name, ok := models.ParseName(routing.Model(id))
		if again, _ := models.ParseName(name.ID); ok && again.ID != name.ID {
			t.Errorf("%q is %q, which is %q", id, name.ID, again.ID)
		}
	})
}
