package tune

import (
	"cmp"
	"slices"

	"example.com/router/routing"
)

// maxPaths is how many ways through a session are followed at once. Only the
// costliest are dropped, and an hour's cache on two models seldom makes more.
const maxPaths = 64

// A path is one way to have served a session so far.
type path struct {
	cost  float64
	cache promptCache
}

// A hindsight finds the cheapest way to have served one session. At each turn it
// tries every route that the work allows, and refreshing or not, and keeps the
// cheapest path to each state of the cache.
type hindsight struct {
	pricer   *pricer
	keepWarm bool
	paths    []path // cheapest first
}

func (h *hindsight) turn(t *task, routes []routing.Route) {
	var next []path
	for _, before := range h.paths {
		for _, start := range h.acrossPause(before, t) {
			for _, route := range routes {
				p := path{cost: start.cost, cache: start.cache.clone()}
				p.cost += h.pricer.likely(t, route, h.pricer.baseline, &p.cache)
				next = append(next, p)
			}
		}
	}
	slices.SortStableFunc(next, func(a, b path) int { return cmp.Compare(a.cost, b.cost) })
	h.paths = h.paths[:0]
	for _, p := range next {
		sameCache := func(kept path) bool { return slices.Equal(kept.cache.entries, p.cache.entries) }
		if len(h.paths) < maxPaths && !slices.ContainsFunc(h.paths, sameCache) {
			h.paths = append(h.paths, p)
		}
	}
}

// acrossPause returns the ways to reach a turn: as it is, and with just the refreshes
// that carry the cache there, if the cap allows as many.
func (h *hindsight) acrossPause(p path, t *task) []path {
	first := t.steps[0].Time
	if !h.keepWarm || p.cache.latest() == nil || p.cache.isWarm(first) {
		return []path{p}
	}
	warm := path{cost: p.cost, cache: p.cache.clone()}
	for range routing.MaxRefreshes {
		warm.cost += h.pricer.request(warm.cache.latest().route.Model, warm.cache.refresh())
		if warm.cache.isWarm(first) {
			return []path{p, warm}
		}
	}
	return []path{p}
}

// allowedRoutes returns the routes that a turn could have taken: the one that the
// engine chose, the session's own model, and for routine work the tables' models.
func allowedRoutes(policy routing.Policy, baseline routing.Route, turn Turn) []routing.Route {
	routes := []routing.Route{turn.Route}
	add := func(model routing.Model) {
		route := policy.Canonical(routing.Route{Model: model, Effort: cmp.Or(turn.Effort, baseline.Effort)})
		if !slices.Contains(routes, route) {
			routes = append(routes, route)
		}
	}
	add(baseline.Model)
	tables := policy.Defaults.Phases
	own := tables[turn.Phase].Model
	if own != "" && turn.Phase != routing.Judge {
		add(own)
		add(tables[routing.Implement].Model) // it can do any routine work, and may hold the cache
	}
	return routes
}
