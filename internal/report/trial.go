package report

import (
	"math"
	"math/rand/v2"
	"slices"
)

const (
	// MinSessions is how many sessions each side of a trial needs.
	MinSessions = 20
	resamples   = 2000
)

// A Trial compares the sessions that chance routed with those it left alone.
// The session is the unit: it is what was drawn, and a cheap route that needs
// more turns shows only there.
type Trial struct {
	Routed   int `json:"routed"` // sessions
	Unrouted int `json:"unrouted"`

	// Cost is the change in the mean cost of a session, as a share of the
	// unrouted one, and Success the change in the share of verdicts that are
	// successes. Each is nil while there is not enough data.
	Cost    *Interval `json:"cost"`
	Success *Interval `json:"success"`
}

// An Interval is a measured value with its 95% bootstrap interval.
type Interval struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

func measureTrial(routed, unrouted []Slice) Trial {
	trial := Trial{Routed: len(routed), Unrouted: len(unrouted)}
	if min(len(routed), len(unrouted)) < MinSessions {
		return trial
	}
	trial.Cost = bootstrap(routed, unrouted, func(a, b Slice) float64 {
		return (a.Cost/float64(len(routed)))/(b.Cost/float64(len(unrouted))) - 1
	})
	trial.Success = bootstrap(routed, unrouted, func(a, b Slice) float64 {
		if min(a.Judged(), b.Judged()) < MinSessions/2 {
			return math.NaN()
		}
		return a.SuccessRate() - b.SuccessRate()
	})
	return trial
}

// bootstrap measures a difference between the sums of two sets of sessions. It
// returns nil if the difference is undefined for any resample.
func bootstrap(a, b []Slice, difference func(a, b Slice) float64) *Interval {
	random := rand.New(rand.NewPCG(1, 1)) // the same bank gives the same report
	resample := func(sessions []Slice) (total Slice) {
		for range sessions {
			drawn := &sessions[random.IntN(len(sessions))]
			total.Cost += drawn.Cost
			total.Counts = total.Plus(drawn.Counts)
		}
		return total
	}
	draws := make([]float64, resamples)
	for i := range draws {
		draws[i] = difference(resample(a), resample(b))
		if math.IsNaN(draws[i]) || math.IsInf(draws[i], 0) {
			return nil
		}
	}
	slices.Sort(draws)
	const tail = resamples / 40
	return &Interval{Value: difference(sum(a), sum(b)), Low: draws[tail], High: draws[resamples-1-tail]}
}

func sum(all []Slice) (total Slice) {
	for _, s := range all {
		total.add(s)
	}
	return total
}
