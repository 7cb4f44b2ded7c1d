package session

import (
	"fmt"
	"strings"
	"time"

	"example.com/router/routing"
)

// A Limit is one of a subscription's limits on use.
type Limit struct {
	Name   string        `json:"name"`             // such as "5h" or "week"
	Used   float64       `json:"used"`             // the share, from 0 to 1
	Window time.Duration `json:"window,omitempty"` // 0 if unknown
	Resets time.Time     `json:"resets,omitzero"`
}

// at returns the limit as it stands at some time, and false if it has since been reset.
func (l Limit) at(now time.Time) (routing.UsageLimit, bool) {
	limit := routing.UsageLimit{Used: l.Used, Window: l.Window}
	if l.Resets.IsZero() {
		return limit, true
	}
	limit.ResetsIn = l.Resets.Sub(now)
	return limit, limit.ResetsIn > 0
}

func (m *machine) usageLimits() (limits []routing.UsageLimit) {
	for _, reported := range m.Limits {
		if limit, holds := reported.at(m.env.Now); holds {
			limits = append(limits, limit)
		}
	}
	return limits
}

// DescribeLimits says how much of each limit is used, and when it will run out
// at this pace, if that comes before it is reset.
func DescribeLimits(limits []Limit, now time.Time) []string {
	var parts []string
	for _, reported := range limits {
		limit, holds := reported.at(now)
		if !holds {
			continue
		}
		part := fmt.Sprintf("%s %.0f%%", reported.Name, 100*limit.Used)
		if left, runsOut := limit.RunsOutIn(); runsOut && limit.Used < 1 {
			part += ", runs out in " + roughly(left)
		}
		parts = append(parts, part)
	}
	return parts
}

// roughly writes a time as "40m", "3h20m" or "2d4h".
func roughly(d time.Duration) string {
	const day = 24 * time.Hour
	if d >= day {
		return fmt.Sprintf("%dd%dh", d/day, d%day/time.Hour)
	}
	return strings.TrimSuffix(max(d.Round(time.Minute), time.Minute).String(), "0s")
}
