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

// RefreshesAfter returns how often to refresh a model's idle cache after a turn of
// some phase, before letting it expire. It is the number with the least expected
// cost, given the user's pauses and how often such a turn is their last.
//
// Each refresh reads the context once, and is wasted if the user never comes
// back. An expired cache has to be written again. Both costs grow alike with the
// context, so its size does not matter.
func (h Habits) RefreshesAfter(phase Phase, spec Spec, ttl time.Duration) int {
	if RefreshInterval(ttl) <= 0 {
		return 0
	}
	rates := spec.rates(ttl, typicalContext)
	goesOn := h.goesOn(phase)
	expectedCost := func(refreshes int) float64 {
		inTime, _ := h.pausesWithin(keptFor(ttl, refreshes))
		comesBackCold := goesOn * (1 - inTime)
		return h.refreshesMade(refreshes, ttl, goesOn)*rates.read + comesBackCold*rates.rewrite()
	}
	best := 0
	least := expectedCost(0)
	for n := 1; n <= min(MaxRefreshes, int(maxIdle/RefreshInterval(ttl))); n++ {
		if cost := expectedCost(n); cost < least {
			best = n
			least = cost
		}
	}
	return best
}

// refreshesMade returns how many refreshes follow a turn on average, given how many
// are allowed and the chance that the session goes on.
func (h Habits) refreshesMade(allowed int, ttl time.Duration, goesOn float64) float64 {
	var made float64
	for n := 1; n <= allowed; n++ {
		backBefore, _ := h.pausesWithin(time.Duration(n) * RefreshInterval(ttl))
		made += 1 - goesOn*backBefore
	}
	return made
}
