package tune

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
)

// ParseCache reads the lifetime of a prompt cache.
func ParseCache(s string) (time.Duration, error) {
	if ttl, err := time.ParseDuration(s); err == nil && (ttl == ledger.ShortCache || ttl == ledger.LongCache) {
		return ttl, nil
	}
	return 0, fmt.Errorf("unknown cache lifetime %q: choose 5m or 1h", s)
}

func cacheName(ttl time.Duration) string {
	if ttl == ledger.LongCache {
		return "1h"
	}
	return "5m"
}

// baseline returns the route and the cache lifetime to compare with.
func (t Tuner) baseline(ctx context.Context, req Request) (routing.Route, time.Duration, error) {
	usual, cache, err := t.lately(ctx, req.Filter)
	if err != nil {
		return routing.Route{}, 0, err
	}
	policy := t.Config.Policy
	own := policy.Canonical(t.Saved)
	if own == policy.Canonical(policy.Defaults.Unrouted) && usual.Model != "" {
		// Nothing is saved, so a flag or a variable may have chosen. An older model of
		// the same family was only the default of its day.
		if !policy.Catalog.Older(usual.Model, own.Model) {
			own = usual.Or(own)
		}
	}
	route := req.Route.Or(own)
	route.Effort = cmp.Or(route.Effort, policy.Defaults.Unrouted.Effort)
	return policy.Canonical(route), cmp.Or(req.Cache, cache), nil
}

// lately returns the route that the host would most often have sent for the latest
// turns, and the lifetime that most of their cache had.
func (t Tuner) lately(ctx context.Context, f ledger.Filter) (routing.Route, time.Duration, error) {
	const latestBills = 100
	turns := map[routing.Route]int{}
	var writes, hourWrites int64
	for billed, err := range t.Bank.Itemised(ctx, f, latestBills) {
		if err != nil {
			return routing.Route{}, 0, err
		}
		if billed.Kind != ledger.Turn {
			continue
		}
		turns[billed.Task.Unrouted.Or(billed.Route)]++
		for i := range billed.Requests {
			if r := &billed.Requests[i]; !billed.IsAside(r) {
				writes += r.Usage.CacheWrite
				hourWrites += r.Usage.HourWrites
			}
		}
	}
	cache := ledger.ShortCache
	if 2*hourWrites > writes {
		cache = ledger.LongCache
	}
	if len(turns) == 0 {
		return routing.Route{}, cache, nil
	}
	return slices.MaxFunc(slices.Collect(maps.Keys(turns)), func(a, b routing.Route) int {
		return cmp.Or(cmp.Compare(turns[a], turns[b]), cmp.Compare(a.String(), b.String()))
	}), cache, nil
}
