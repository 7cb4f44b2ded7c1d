package routing

import (
	"cmp"
	"math"
	"slices"
)

const (
	// attempts is how many times a task is taken to be tried before it is given up.
	attempts = 3
	// unnoticed is how many failures are taken to pass for successes for each one
	// that is seen. They are never retried, which is why trying the cheapest
	// route first is not free.
	unnoticed = 0.5
	// A failure also costs the user's time and trust. So where a route is more than
	// tolerated less likely to succeed than one that has been tried, the rest of the
	// gap is charged again, shortfallCharge times over.
	tolerated       = 0.15
	shortfallCharge = 5
)

// Worth is what solving a task is worth, as a multiple of what one attempt at
// that task costs on the most expensive candidate.
func (p Preference) Worth() float64 {
	switch p {
	case PreferCost:
		return 1
	case PreferQuality:
		return 10
	}
	return 2.5
}

// An option is a candidate as a choice sees it.
type option struct {
	Candidate
	shortfall float64 // USD taken off Value for falling far short of another route
	slope     float64 // USD of Value for each unit of Success
}

// appraise returns each estimate with its expected value, best first: the worth
// of a success, less the cost, plus the value of the best retries should it fail.
func appraise(estimates []Estimate, s situation) []option {
	costs := make([]float64, len(estimates))
	var surest float64
	for i, e := range estimates {
		costs[i] = s.costs[e.Route]
		if e.tried() {
			surest = max(surest, e.Success)
		}
	}
	// after[i] is the value of what is left once an attempt on route i has failed.
	after := make([]float64, len(estimates))
	value := func(i int, success float64) float64 {
		solved := success - unnoticed*(1-success)
		return solved*s.worth - costs[i] + (1-success)*after[i]
	}
	for range attempts - 1 - len(s.failed) {
		before := make([]float64, len(estimates))
		for i, failed := range estimates {
			before[i] = value(i, failed.Repeat)
			for j, next := range estimates {
				if next.Retry > failed.Retry {
					before[i] = max(before[i], value(j, next.Retry))
				}
			}
		}
		after = before
	}

	options := make([]option, len(estimates))
	for i, e := range estimates {
		shortfall := shortfallCharge * s.worth * max(surest-e.Success-tolerated, 0)
		options[i] = option{
			Candidate: Candidate{Estimate: e, Value: value(i, e.Success) - shortfall},
			shortfall: shortfall,
			slope:     (1+unnoticed)*s.worth - after[i],
		}
	}
	slices.SortStableFunc(options, func(a, b option) int { return cmp.Compare(b.Value, a.Value) })
	return options
}

// lead returns by how much o's value exceeds that of other, and the standard
// error of that.
func (o option) lead(other option) (by, doubt float64) {
	var squares float64
	for i := range min(len(o.Doubt), len(other.Doubt)) {
		d := o.Doubt[i] - other.Doubt[i]
		squares += d * d
	}
	return o.Value - other.Value, math.Sqrt(squares) * (o.slope + other.slope) / 2
}

// clearlyBeats reports whether o leads other by more than doubt would explain.
func (o option) clearlyBeats(other option) bool {
	by, doubt := o.lead(other)
	return by > clearLead*doubt
}
