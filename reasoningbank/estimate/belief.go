package estimate

import (
	"math"

	"example.com/router/routing"
)

// A belief is a joint normal distribution over how far each route, and then each
// trait of a stage, lies from its prior. Routes are correlated, so an outcome on
// one moves the others: this is a Kalman filter.
type belief struct {
	routes int
	mean   []float64
	cov    []float64 // row by row
	column []float64 // scratch
}

func newBelief(routes int) *belief {
	n := routes + stageTraits
	all := make([]float64, n*(n+2))
	return &belief{routes: routes, mean: all[:n], column: all[n : 2*n], cov: all[2*n:]}
}

func (b *belief) row(i int) []float64 {
	n := len(b.mean)
	return b.cov[i*n : (i+1)*n]
}

// A spread says in what ways routes may differ from what is so far believed, each
// as a standard deviation.
type spread struct {
	level  float64 // all alike
	price  float64 // in proportion to the log of the model's price
	effort float64 // in proportion to what the effort is thought to add
	peers  float64 // alike for models of about the same price
	model  float64 // alike for all the efforts of one model
	curve  float64 // alike for neighbouring efforts of one model
	route  float64 // each by itself
	stage  float64 // each trait of a stage by itself
}

const (
	// effortReach is the difference in prior log odds at which two efforts are half alike.
	effortReach = 0.5
	// inheritance is how far two versions of one model share their surprises. So a new
	// version starts where the old one stood, and its own outcomes then move it.
	inheritance = 0.9
)

// covariance returns how far a spread moves two routes together.
func (s spread) covariance(a, b subject) float64 {
	sq := func(x float64) float64 { return x * x }
	p, q := a.prior, b.prior
	v := sq(s.level) + sq(s.price)*p.Price*q.Price + sq(s.effort)*p.Effort*q.Effort + sq(s.peers)/(1+sq(p.Price-q.Price))
	if !a.related(b) {
		return v
	}
	ofModel := sq(s.model) + sq(s.curve)/(1+sq((p.Effort-q.Effort)/effortReach))
	if a.Effort == b.Effort {
		ofModel += sq(s.route)
	}
	if a.Model != b.Model {
		ofModel *= inheritance
	}
	return v + ofModel
}

// widen adds a spread to the belief's doubt.
func (b *belief) widen(s spread, routes []subject) {
	for i := range routes {
		for j := range i {
			v := s.covariance(routes[i], routes[j])
			b.row(i)[j] += v
			b.row(j)[i] += v
		}
		b.row(i)[i] += s.covariance(routes[i], routes[i])
	}
	for i := b.routes; i < len(b.mean); i++ {
		b.row(i)[i] += s.stage * s.stage
	}
}

// sum adds up the entries of v that bear on a route at a stage.
func (b *belief) sum(v []float64, route int, s stage) float64 {
	total := v[route]
	for trait := range stageTraits {
		if s&(1<<trait) != 0 {
			total += v[b.routes+trait]
		}
	}
	return total
}

// at returns the expected offset of a route at a stage.
func (b *belief) at(route int, s stage) float64 { return b.sum(b.mean, route, s) }

// An observation is given the mean and variance so far believed. It returns the
// new mean, and how much precision it adds.
type observation func(mean, variance float64) (moved, precision float64)

// observe takes in what was seen of a route at a stage.
func (b *belief) observe(route int, s stage, seen observation) {
	for i := range b.column {
		b.column[i] = b.sum(b.row(i), route, s)
	}
	mean, variance := b.at(route, s), b.sum(b.column, route, s)
	moved, precision := seen(mean, variance)
	step, shrink := (moved-mean)/variance, precision/(1+precision*variance)
	for i, c := range b.column {
		b.mean[i] += step * c
		row, scale := b.row(i), shrink*c
		for j, d := range b.column {
			row[j] -= scale * d
		}
	}
}

// verdicts is the observation of so many successes among n, where the belief is about
// an offset from the given log odds. It finds the mode by Newton's method.
func verdicts(successes, n, odds float64) observation {
	return func(mean, variance float64) (x, precision float64) {
		const (
			steps   = 20
			longest = 1
			exact   = 1e-3
		)
		x = mean
		for range steps {
			p := routing.Chance(odds + x)
			precision = n * p * (1 - p)
			step := (successes - n*p - (x-mean)/variance) / (precision + 1/variance)
			x += min(max(step, -longest), longest)
			if math.Abs(step) < exact {
				break
			}
		}
		return x, precision
	}
}

// measured is the observation of a value that was measured with some precision.
func measured(value, precision float64) observation {
	return func(mean, variance float64) (float64, float64) {
		return (mean + variance*precision*value) / (1 + variance*precision), precision
	}
}

// factors returns vectors whose dot products are the covariances of the first n
// routes: the rows of a Cholesky factor.
func (b *belief) factors(n int) [][]float64 {
	all, rows := make([]float64, n*n), make([][]float64, n)
	for i := range rows {
		rows[i] = all[i*n : (i+1)*n]
		for j := range i + 1 {
			rest := b.row(i)[j]
			for k := range j {
				rest -= rows[i][k] * rows[j][k]
			}
			if i == j {
				rows[i][i] = math.Sqrt(max(rest, 1e-12))
			} else {
				rows[i][j] = rest / rows[j][j]
			}
		}
	}
	return rows
}
