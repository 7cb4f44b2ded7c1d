package estimate

import (
	"slices"

	"example.com/router/routing"
)

// mostOthers is how many routes besides the candidates an estimate draws on. The
// work grows with the square of their number.
const mostOthers = 24

// A sample is all that one circle holds on a route at a stage.
type sample struct {
	route int // an index into evidence.routes
	stage stage
	counts
	odds float64 // the sum over its verdicts of the prior log odds
}

// A subject is a route, and what is known of it before any outcome.
type subject struct {
	routing.Route
	prior   routing.Prior
	family  string
	version routing.Version
	lean    float64 // the log odds that the task's words add
}

// related reports whether two routes are on one model, or on versions of one.
func (s subject) related(other subject) bool {
	return s.Model == other.Model || s.family != "" && s.family == other.family
}

// evidence is what bears on one query.
type evidence struct {
	routes  []subject // the candidates, then any others that were seen
	samples [circles][]sample
}

// gather sorts the pools and the close tasks into circles.
func (p Pools) gather(q routing.Query, phase routing.Phase, near []Neighbour) *evidence {
	e := &evidence{routes: p.subjects(q)}
	for _, pool := range []*Pool{p.Shared, p.Local} {
		for i := range pool.cells {
			c := &pool.cells[i]
			circle := otherPhases
			if c.phase == phase {
				circle = samePhase
			}
			e.add(circle, &c.cell, c.phase, pool.weight(c))
		}
	}
	for _, n := range near {
		e.addClose(p.Shared, n.Tally.shared, phase, n.weight())
		if n.SameProject {
			e.addClose(p.Local, n.Tally.local, phase, n.weight())
		}
	}
	return e
}

// subjects returns the query's routes, and then the latest others in the pools.
func (p Pools) subjects(q routing.Query) []subject {
	routes := slices.Clone(q.Routes)
	for _, pool := range []*Pool{p.Shared, p.Local} {
		for i := len(pool.cells) - 1; i >= 0 && len(routes) < len(q.Routes)+mostOthers; i-- {
			c := &pool.cells[i]
			if pool.weight(c) > faint && !slices.Contains(routes, c.route) {
				routes = append(routes, c.route)
			}
		}
	}
	subjects := make([]subject, len(routes))
	for i, prior := range q.Priors(routes) {
		spec, _ := q.Catalog.Lookup(routes[i].Model)
		subjects[i] = subject{Route: routes[i], prior: prior, family: spec.Family, version: spec.Version}
	}
	if words := p.Shared.wording; len(words) > 0 {
		text := features(q.Task)
		for i, route := range q.Routes {
			subjects[i].lean = words.lean(text, route)
		}
	}
	return subjects
}

func (e *evidence) addClose(pool *Pool, task cells, phase routing.Phase, weight float64) {
	for i := range task {
		c := &task[i]
		if j := pool.find(c.key); j >= 0 {
			e.add(closeTasks, c, phase, weight*c.fade(pool.now(&pool.cells[j])))
		}
	}
}

func (e *evidence) add(circle int, c *cell, phase routing.Phase, weight float64) {
	route := slices.IndexFunc(e.routes, func(s subject) bool { return s.Route == c.route })
	if route < 0 || weight < faint {
		return
	}
	samples := &e.samples[circle]
	i := slices.IndexFunc(*samples, func(s sample) bool { return s.route == route && s.stage == c.stage })
	if i < 0 {
		i = len(*samples)
		*samples = append(*samples, sample{route: route, stage: c.stage})
	}
	odds := e.routes[route].prior.Odds(phase)
	if circle == closeTasks {
		odds += e.routes[route].lean
	}
	s := &(*samples)[i]
	s.counts = s.plus(weight, c.counts)
	s.odds += weight * c.Verdicts() * odds
}

// behind returns the outcomes in one circle that stand behind an attempt on a
// route: those at its effort, on its model or an earlier version of it. Retries
// are no evidence for a first attempt. A close task whose effort is unknown is
// taken to have run at medium.
func (e *evidence) behind(circle int, route subject, now stage) routing.Outcomes {
	var outcomes routing.Outcomes
	for _, s := range e.samples[circle] {
		seen := e.routes[s.route]
		sameEffort := seen.Effort == route.Effort ||
			circle == closeTasks && seen.Effort == "" && route.Effort == routing.Medium
		inherited := seen.related(route) && seen.version.Compare(route.version) <= 0
		if sameEffort && inherited && (s.stage == 0 || now != 0) {
			outcomes = outcomes.Plus(1, s.Outcomes)
		}
	}
	return outcomes
}

// isNew reports whether a model has had hardly a verdict of its own.
func (e *evidence) isNew(model routing.Model) bool {
	var verdicts float64
	for _, samples := range e.samples[:closeTasks] {
		for _, s := range samples {
			if e.routes[s.route].Model == model {
				verdicts += s.Verdicts()
			}
		}
	}
	return verdicts < acquainted
}

func (e *evidence) outcomes(circle int) routing.Outcomes {
	var outcomes routing.Outcomes
	for _, s := range e.samples[circle] {
		outcomes = outcomes.Plus(1, s.Outcomes)
	}
	return outcomes
}
