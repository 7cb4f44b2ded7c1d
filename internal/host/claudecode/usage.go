package claudecode

import (
	"slices"
	"time"

	"example.com/router/internal/session"
	"example.com/router/routing"
)

// limitOf describes one of the host's rate limits.
func limitOf(kind string, percent float64, resets time.Time) session.Limit {
	limit := session.Limit{Name: kind, Used: percent / 100, Resets: resets}
	switch kind {
	case "five_hour":
		limit.Name, limit.Window = "5h", 5*time.Hour
	case "seven_day":
		limit.Name, limit.Window = "week", 7*24*time.Hour
	case "spend_limit":
		limit.Name = "spend"
	}
	return limit
}

func (u sessionUsage) limits() (limits []session.Limit) {
	for _, limit := range u.RateLimits {
		resets, err := time.Parse(time.RFC3339, limit.ResetsAt)
		if err != nil {
			resets = time.Time{}
		}
		limits = append(limits, limitOf(limit.Kind, limit.PercentUsed, resets))
	}
	return limits
}

// cache returns what the host says of the prompt cache, or nil. It says nothing
// before its process has had a response, and older versions never do.
func (u sessionUsage) cache() *session.CacheReport {
	c := u.PromptCache
	if c == nil {
		return nil
	}
	missedFor := func(cause string) bool { return slices.Contains(c.LastMissCauses, cause) }
	report := &session.CacheReport{
		Compacted:  c.RecacheTokens == nil,
		EffortMiss: missedFor("effort_changed") && !missedFor("model_changed"),
	}
	if ttl, err := time.ParseDuration(c.TTL); err == nil {
		report.TTL = ttl
	}
	if c.IsWarm {
		report.Expires = time.UnixMilli(int64(c.ExpiresAt))
	}
	return report
}

// ttl returns the lifetime of the cache that the requests wrote, or 0 if they do
// not show it. If they wrote both kinds, the hour has run out.
func (u tokenUsage) ttl() time.Duration {
	switch {
	case u.ShortWrites > 0:
		return 5 * time.Minute
	case u.HourWrites > 0:
		return time.Hour
	}
	return 0
}

func (u tokenUsage) billed() routing.Usage {
	tokens := routing.Tokens{Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite}
	return routing.Usage{Tokens: tokens, HourWrites: u.HourWrites}
}
