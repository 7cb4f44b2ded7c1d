// Package estimate predicts the success and cost of each route for a task from
// the outcomes of earlier ones. It is pure: no database, clock or randomness.
//
// Each task has a [Tally] of its attempts, and a [Pool] sums the tallies by phase
// and route: one for the verified outcomes of all projects, and one for the other
// outcomes of each. A verdict counts by its weight.
//
// An estimate starts from the catalogue's prior and takes in three circles of
// evidence in turn: other phases, the task's own phase, and close tasks. Before
// each circle the doubt is widened, so the narrower circle decides where it has
// enough to say and the wider one fills in where it has not.
package estimate

import (
	"math"

	"example.com/router/routing"
)

// The circles of evidence, widest first.
const (
	otherPhases = iota
	samePhase
	closeTasks
	circles
)

// How far each circle may differ from the one before: in the log odds of success,
// and in the log of cost. Tasks differ mostly in how hard and how large they are,
// and much less in which route suits them.
var (
	successSpread = [circles]spread{
		otherPhases: {level: 1, price: 0.25, effort: 0.4, peers: 0.2, model: 0.4, curve: 0.1, route: 0.03, stage: 0.4},
		samePhase:   {level: 0.35, price: 0.05, effort: 0.1, model: 0.05, route: 0.03, stage: 0.2},
		closeTasks:  {level: 0.5, price: 0.1, effort: 0.2, model: 0.2, route: 0.2, stage: 0.3},
	}
	costSpread = [circles]spread{
		otherPhases: {level: 5, effort: 0.5, model: 0.3, curve: 0.2, route: 0.1, stage: 0.3},
		samePhase:   {level: 0.7, effort: 0.2, model: 0.05, route: 0.05, stage: 0.1},
		closeTasks:  {level: 0.7, effort: 0.2, model: 0.1, route: 0.1, stage: 0.1},
	}
)

const (
	// costNoise is the standard deviation of the log of cost among like tasks.
	costNoise = 0.8
	// Unrelated is the similarity up to which one task says nothing of another.
	Unrelated = 0.3
	// paraphrase is the similarity from which it says as much as the task itself.
	paraphrase = 0.65
	// otherProject is the weight of a close task from another project.
	otherProject = 0.5
	// acquainted is how many verdicts it takes for a model to be new no longer.
	acquainted = 15
	// faint is the weight below which evidence is not worth the arithmetic.
	faint = 0.01
)

// A Neighbour is a past task that may be like the one asked about.
type Neighbour struct {
	Similarity  float64 // the cosine of their vectors
	SameProject bool    // if not, only its verified outcomes count
	Tally       Tally
}

func (n Neighbour) weight() float64 {
	w := min(max((n.Similarity-Unrelated)/(paraphrase-Unrelated), 0), 1)
	w *= w
	if !n.SameProject {
		w *= otherProject
	}
	return w
}

// Estimate predicts the next attempt at q's task, in a phase, on each of q.Routes.
func (p Pools) Estimate(q routing.Query, phase routing.Phase, near []Neighbour) ([]routing.Estimate, routing.Support) {
	e := p.gather(q, phase, near)
	success, cost := e.beliefs(q.Catalog)
	next := retry
	if len(q.Failed) > 0 {
		next |= late
	}
	estimates := make([]routing.Estimate, len(q.Routes))
	for i, doubt := range success.factors(len(q.Routes)) {
		route := e.routes[i]
		now := stageOf(route.Route, q.Failed)
		odds := route.prior.Odds(phase) + route.lean
		chance := routing.Chance(odds + success.at(i, now))
		for j := range doubt {
			doubt[j] *= chance * (1 - chance)
		}
		inPhase, onClose := e.behind(samePhase, route, now), e.behind(closeTasks, route, now)
		estimates[i] = routing.Estimate{
			Route:    route.Route,
			Success:  chance,
			Cost:     route.prior.Cost * math.Exp(cost.at(i, now)),
			Evidence: inPhase.Verdicts() + onClose.Verdicts(),
			Phase:    inPhase,
			Close:    onClose,
			New:      e.isNew(route.Model),
			Retry:    routing.Chance(odds + success.at(i, next)),
			Repeat:   routing.Chance(odds + success.at(i, next|repeat)),
			Doubt:    doubt,
		}
	}
	return estimates, routing.Support{
		Tasks:     p.Shared.tasks[phase] + p.Local.tasks[phase],
		Phase:     e.outcomes(samePhase),
		Close:     e.outcomes(closeTasks),
		Elsewhere: e.outcomes(otherPhases),
	}
}

// beliefs takes in the circles in turn. It returns how far each route lies from
// its prior, in the log odds of success and in the log of cost.
func (e *evidence) beliefs(catalog routing.Catalog) (success, cost *belief) {
	success, cost = newBelief(len(e.routes)), newBelief(len(e.routes))
	copy(success.mean[len(e.routes):], []float64{routing.RetryOdds, 0, routing.RepeatOdds})
	for circle, samples := range e.samples {
		if circle == closeTasks && len(samples) == 0 {
			break // the task is like any other of its phase
		}
		success.widen(successSpread[circle], e.routes)
		cost.widen(costSpread[circle], e.routes)
		for _, s := range samples {
			if n := s.Verdicts(); n > faint {
				success.observe(s.route, s.stage, verdicts(s.Successes, n, s.odds/n))
			}
			if s.priced > faint {
				route := e.routes[s.route]
				listed := max(catalog.TypicalCost(route.Route, int64(s.context/s.priced)), route.prior.Cost)
				excess := s.logCost/s.priced - math.Log(listed)
				cost.observe(s.route, s.stage, measured(excess, s.priced/(costNoise*costNoise)))
			}
		}
	}
	return success, cost
}
