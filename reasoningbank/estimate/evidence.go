package estimate

import (
	"slices"

	"example.com/router/routing"
)

// A sample is all that one circle holds on a route at a stage.
type sample struct {
	route int // an index into evidence.routes
	stage stage
	counts
	odds float64 // the sum over its verdicts of the prior log odds
}

// evidence is what bears on one query.
type evidence struct {
	routes  []routing.Route // the candidates, then any others that were seen
	priors  []routing.Prior
	lean    []float64 // the log odds that the task's words add to each route
	samples [circles][]sample
}

// gather sorts the pool and the close tasks into circles.
func (p *Pool) gather(q routing.Query, phase routing.Phase, near []Neighbour) *evidence {
	e := &evidence{routes: slices.Clone(q.Routes)}
	const mostOthers = 24 // the work grows with the square of the routes
	for i := len(p.cells) - 1; i >= 0 && len(e.routes) < len(q.Routes)+mostOthers; i-- {
		if c := &p.cells[i]; c.fade(p.now(c)) > faint && !slices.Contains(e.routes, c.route) {
			e.routes = append(e.routes, c.route)
		}
	}
	e.priors = q.Priors(e.routes)
	e.lean = make([]float64, len(e.routes))
	if len(p.wording) > 0 {
		text := features(q.Task)
		for i, route := range q.Routes {
			e.lean[i] = p.wording.lean(text, route)
		}
	}
	for i := range p.cells {
		c, circle := &p.cells[i], otherPhases
		if c.phase == phase {
			circle = samePhase
		}
		e.add(circle, &c.cell, c.phase, c.fade(p.now(c)))
	}
	for _, n := range near {
		weight := n.weight()
		if weight == 0 {
			continue
		}
		for i := range n.Tally.cells {
			c := &n.Tally.cells[i]
			if j := p.find(c.key); j >= 0 {
				e.add(closeTasks, c, phase, weight*c.fade(p.now(&p.cells[j])))
			}
		}
	}
	return e
}

func (e *evidence) add(circle int, c *cell, phase routing.Phase, weight float64) {
	route := slices.Index(e.routes, c.route)
	if route < 0 || weight < faint {
		return
	}
	samples := &e.samples[circle]
	i := slices.IndexFunc(*samples, func(s sample) bool { return s.route == route && s.stage == c.stage })
	if i < 0 {
		i, *samples = len(*samples), append(*samples, sample{route: route, stage: c.stage})
	}
	s := &(*samples)[i]
	s.counts = s.plus(weight, c.counts)
	odds := e.priors[route].Odds(phase)
	if circle == closeTasks {
		odds += e.lean[route]
	}
	s.odds += weight * c.judged() * odds
}

// behind returns the outcomes in one circle that bear on an attempt on a route.
// Retries are no evidence for a first attempt. A close task whose effort is
// unknown is taken to have run at medium.
func (e *evidence) behind(circle, route int, now stage) (own routing.Outcomes) {
	for _, s := range e.samples[circle] {
		seen := e.routes[s.route]
		same := s.route == route || circle == closeTasks && seen.Or(routing.Route{Effort: routing.Medium}) == e.routes[route]
		if same && (s.stage == 0 || now != 0) {
			own = own.Plus(1, routing.Outcomes{Successes: s.wins, Failures: s.losses, Silent: s.silent})
		}
	}
	return own
}

func (e *evidence) isNew(route int) bool {
	var onModel float64
	for _, samples := range e.samples[:closeTasks] {
		for _, s := range samples {
			if e.routes[s.route].Model == e.routes[route].Model {
				onModel += s.judged()
			}
		}
	}
	return onModel < acquainted
}

func (e *evidence) outcomes(circle int) routing.Outcomes {
	var sum counts
	for _, s := range e.samples[circle] {
		sum = sum.plus(1, s.counts)
	}
	return routing.Outcomes{Successes: sum.wins, Failures: sum.losses, Silent: sum.silent}
}
