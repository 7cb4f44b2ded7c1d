// Package estimate predicts the success and cost of each route for a task from
// the outcomes of earlier ones. It is pure: no database, clock or randomness.
//
// Each task has a [Tally] of its attempts, and a [Pool] sums the tallies by
// phase and route. An estimate starts from the catalogue's prior and takes in
// three circles of evidence in turn: other phases, the task's own phase, and
// close tasks. Before each circle the doubt is widened, so the narrower circle
// decides where it has enough to say and the wider one fills in where it has not.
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
	SameProject bool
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
func (p *Pool) Estimate(q routing.Query, phase routing.Phase, near []Neighbour) ([]routing.Estimate, routing.Support) {
	e := p.gather(q, phase, near)
	success, cost := e.beliefs(q.Catalog)
	next := retry
	if len(q.Failed) > 0 {
		next |= late
	}
	estimates := make([]routing.Estimate, len(q.Routes))
	for i, doubt := range success.factors(len(q.Routes)) {
		odds, now := e.priors[i].Odds(phase)+e.lean[i], stageOf(q.Routes[i], q.Failed)
		chance := routing.Chance(odds + success.at(i, now))
		for j := range doubt {
			doubt[j] *= chance * (1 - chance)
		}
		estimates[i] = routing.Estimate{
			Route: q.Routes[i], Success: chance, Doubt: doubt,
			Cost:   e.priors[i].Cost * math.Exp(cost.at(i, now)),
			Retry:  routing.Chance(odds + success.at(i, next)),
			Repeat: routing.Chance(odds + success.at(i, next|repeat)),
		}
		estimates[i].Phase = e.behind(samePhase, i, now)
		estimates[i].Close = e.behind(closeTasks, i, now)
		estimates[i].Evidence = estimates[i].Phase.Verdicts() + estimates[i].Close.Verdicts()
		estimates[i].New = e.isNew(i)
	}
	return estimates, routing.Support{Tasks: p.tasks[phase], Phase: e.outcomes(samePhase), Close: e.outcomes(closeTasks)}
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
		success.widen(successSpread[circle], e.routes, e.priors)
		cost.widen(costSpread[circle], e.routes, e.priors)
		for _, s := range samples {
			if n := s.judged(); n > faint {
				success.observe(s.route, s.stage, verdicts(s.wins, n, s.odds/n))
			}
			if s.priced > faint {
				listed := max(catalog.TypicalCost(e.routes[s.route], int64(s.context/s.priced)), e.priors[s.route].Cost)
				cost.observe(s.route, s.stage, measured(s.logCost/s.priced-math.Log(listed), s.priced/(costNoise*costNoise)))
			}
		}
	}
	return success, cost
}
