package ledger

import (
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// The two lifetimes of a prompt cache that [routing.Usage] tells apart.
const (
	ShortCache = 5 * time.Minute
	LongCache  = time.Hour
)

// A cacheEntry is what a conversation's latest request left in the prompt cache.
// The zero value is that of a conversation that has not begun.
type cacheEntry struct {
	used   time.Time
	model  routing.Model
	tokens int64
	long   bool // it lasts an hour
}

// after returns the entry that a request leaves.
func (e cacheEntry) after(r *trajectories.Request) cacheEntry {
	next := cacheEntry{used: r.Time, model: r.Route.Model, tokens: r.Usage.CacheRead + r.Usage.CacheWrite, long: e.long}
	if r.Usage.CacheWrite > 0 {
		next.long = r.Usage.HourWrites > 0
	}
	return next
}

func (e cacheEntry) expiredAt(t time.Time) bool {
	if e.long {
		return t.Sub(e.used) >= LongCache
	}
	return t.Sub(e.used) >= ShortCache
}

// CacheEvents counts tokens that a request would have paid a different price for,
// had its cache fared otherwise.
type CacheEvents struct {
	Expired  int64 // written again because the cache had expired
	Switched int64 // written again because the model had changed
	Kept     int64 // read from a cache that only the router's refreshes kept alive
}

// events says what became of the entry at the next request.
func (e cacheEntry) events(r *trajectories.Request, refreshed bool) CacheEvents {
	if e.tokens == 0 || r.AfterCompaction {
		return CacheEvents{}
	}
	rewritten := min(r.Usage.CacheWrite, max(e.tokens-r.Usage.CacheRead, 0))
	switch expired := e.expiredAt(r.Time); {
	case expired && refreshed && r.Usage.CacheRead > e.tokens/2:
		return CacheEvents{Kept: r.Usage.CacheRead}
	case expired:
		return CacheEvents{Expired: rewritten}
	case r.Route.Model != e.model:
		return CacheEvents{Switched: rewritten}
	}
	return CacheEvents{}
}

// leaves returns what the task left in the prompt cache.
func (b *Bill) leaves() cacheEntry {
	entry := b.before
	for i := range b.Requests {
		if r := &b.Requests[i]; !b.IsAside(r) {
			entry = entry.after(r)
		}
	}
	return entry
}
