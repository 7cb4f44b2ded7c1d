package routing_test

import (
	"math"
	"testing"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/testenv/testpolicy"
	. "example.com/router/routing" //nolint:revive // the tables would be unreadable otherwise
)

func TestParseRoute(t *testing.T) {
	for in, want := range map[string]string{
		"sonnet":                                "sonnet",
		"Opus@XHigh":                            "opus@xhigh",
		"claude-opus-9@max":                     "claude-opus-9@max",
		"claude-sonnet-4-5@20250929":            "claude-sonnet-4-5@20250929",
		"claude-sonnet-4-5@20250929@low":        "claude-sonnet-4-5@20250929@low",
		"us.anthropic.claude-opus-5-5-v1:0@low": "us.anthropic.claude-opus-5-5-v1:0@low",
	} {
		if got, err := testpolicy.New().ParseRoute(in); err != nil || got.String() != want {
			t.Errorf("ParseRoute(%q) = %q, %v; want %q", in, got, err, want)
		}
	}
	for _, in := range []string{
		"", "sonet", "sonnet-5", "opus5", "no-such-model", "opus@", "opus@extreme", "@low", "claude-5\x1b[2J",
	} {
		if got, err := testpolicy.New().ParseRoute(in); err == nil {
			t.Errorf("ParseRoute(%q) = %q, want an error", in, got)
		}
	}
}

func TestCanonical(t *testing.T) {
	for in, want := range map[Model]Model{
		"claude-opus-5-5[1m]":                        opus,
		"us.anthropic.claude-opus-4-5-20251101-v1:0": "claude-opus-4-5",
		"claude-haiku-4-5@20251001":                  "claude-haiku-4-5",
		"claude-opus-5-7":                            "claude-opus-5-7",
		"team-large":                                 "team-large",
	} {
		if got := models.Catalog().Canonical(in); got != want {
			t.Errorf("Canonical(%s) = %s, want %s", in, got, want)
		}
	}
}

func TestPrice(t *testing.T) {
	for _, tt := range []struct {
		model      Model
		tokens     Tokens
		hourWrites int64
		want       float64
	}{
		{opus, Tokens{Input: 100, Output: 50, CacheRead: 30_000, CacheWrite: 2_000}, 0, 0.0174},
		{opus, Tokens{CacheWrite: 2_000}, 1_000, 0.013},
		{haiku, Tokens{CacheRead: 100_000}, 0, 0.001},
		{haiku, Tokens{CacheRead: 200_000}, 0, 0.01},
	} {
		if got := models.Catalog().Specs[tt.model].Price(tt.tokens, tt.hourWrites); math.Abs(got-tt.want) > 1e-12 {
			t.Errorf("%s %+v costs %v, want %v", tt.model, tt.tokens, got, tt.want)
		}
	}
}
