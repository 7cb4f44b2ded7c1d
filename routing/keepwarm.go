package routing

import "time"

const (
	// MaxRefreshes is the most that an idle cache is refreshed before the next prompt.
	MaxRefreshes = 12
	// maxIdle is how long after the last turn a refresh may still be made.
	maxIdle = 2 * time.Hour
	// refreshMargin is how long before its expiry a cache is refreshed.
	refreshMargin = 30 * time.Second
)

// RefreshInterval returns how long a cache of some lifetime is left idle before
// each refresh.
func RefreshInterval(ttl time.Duration) time.Duration { return max(ttl-refreshMargin, ttl/2) }

// keptFor returns how long an idle cache lasts with so many refreshes.
func keptFor(ttl time.Duration, refreshes int) time.Duration {
	return time.Duration(refreshes)*RefreshInterval(ttl) + ttl
}

// Refreshes returns how often to refresh an idle cache on a model before letting
// it expire: the number with the least expected cost, given the user's pauses.
//
// Each refresh reads the context once, and is wasted if the user never comes
// back. An expired cache has to be written again. Both costs grow alike with the
// context, so its size does not matter.
func (h Habits) Refreshes(spec Spec, ttl time.Duration) int {
	if ttl <= 0 {
		return 0
	}
	rates := spec.rates(ttl, typicalContext)
	ending := h.ending()
	returnsAfter := func(idle time.Duration) float64 {
		sooner, _ := h.pausesWithin(idle)
		return (1 - ending) * (1 - sooner)
	}

	best := 0
	least := returnsAfter(ttl) * rates.rewrite()
	var spent float64
	for n := 1; n <= MaxRefreshes; n++ {
		idle := time.Duration(n) * RefreshInterval(ttl)
		if idle > maxIdle {
			break
		}
		spent += (ending + returnsAfter(idle)) * rates.read
		if cost := spent + returnsAfter(keptFor(ttl, n))*rates.rewrite(); cost < least {
			best = n
			least = cost
		}
	}
	return best
}
