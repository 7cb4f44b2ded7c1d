package tune

import (
	"slices"
	"time"

	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
)

// A promptCache is what each model has cached of one conversation.
type promptCache struct {
	ttl     time.Duration
	entries []cacheEntry // the one that was used last is last

	// sharedOn is the one model on which the conversation finds what other sessions
	// have cached. Assuming that of any other would flatter a switch.
	sharedOn routing.Model
}

type cacheEntry struct {
	route  routing.Route // with an effort only if a change of that loses the cache
	tokens int64
	used   time.Time
}

func (c promptCache) clone() promptCache {
	c.entries = slices.Clone(c.entries)
	return c
}

// latest returns the entry that was used last, or nil.
func (c *promptCache) latest() *cacheEntry {
	if len(c.entries) == 0 {
		return nil
	}
	return &c.entries[len(c.entries)-1]
}

// isWarm reports whether the entry that was used last is still there at a time.
func (c *promptCache) isWarm(at time.Time) bool {
	return c.latest() != nil && at.Sub(c.latest().used) < c.ttl
}

// send returns what a step is billed for on a route, and how much of its context had to
// be written again. It updates the cache.
func (c *promptCache) send(s *step, route routing.Route) (routing.Usage, ledger.CacheEvents) {
	wasWarm := c.isWarm(s.Time)
	var read int64
	if route.Model == c.sharedOn {
		read = s.shared
	}
	kept := c.entries[:0]
	for i, e := range c.entries {
		e.tokens = min(e.tokens, s.unchanged)
		switch {
		case s.Time.Sub(e.used) >= c.ttl:
		case e.route != route:
			kept = append(kept, e)
		case i == len(c.entries)-1:
			read = max(read, e.tokens+s.unseen)
		default:
			read = max(read, e.tokens)
		}
	}
	kept = append(kept, cacheEntry{route: route, tokens: s.cacheable, used: s.Time})
	c.entries = kept

	usage := s.Usage
	usage.CacheRead = read
	usage.CacheWrite = s.cacheable - read
	usage.HourWrites = 0
	if c.ttl == ledger.LongCache {
		usage.HourWrites = usage.CacheWrite
	}
	rewritten := max(s.unchanged-read, 0)
	if wasWarm {
		return usage, ledger.CacheEvents{Switched: rewritten}
	}
	return usage, ledger.CacheEvents{Expired: rewritten}
}

// refresh reads the latest entry again once it has been idle for the usual interval.
// It returns what that is billed for.
func (c *promptCache) refresh() routing.Usage {
	const promptTokens = 10 // of the few words that go with it
	e := c.latest()
	e.used = e.used.Add(routing.RefreshInterval(c.ttl))
	return routing.Usage{Tokens: routing.Tokens{Input: promptTokens, Output: 1, CacheRead: e.tokens}}
}
