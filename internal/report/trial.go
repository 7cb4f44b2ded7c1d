package report

import (
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/router/trajectories"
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

func measureTrial(sessions breakdown[string], arms map[string]trajectories.Mode) Trial {
	var routed, unrouted []Slice
	for _, id := range slices.Sorted(maps.Keys(sessions)) {
		switch arms[id] {
		case trajectories.ModeTrial:
			routed = append(routed, *sessions[id])
		case trajectories.ModeControl:
			unrouted = append(unrouted, *sessions[id])
		}
	}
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
		return float64(a.Successes)/float64(a.Judged()) - float64(b.Successes)/float64(b.Judged())
	})
	return trial
}

// bootstrap measures a difference between the sums of two sets of sessions. It
// returns nil if the difference is undefined for any resample.
func bootstrap(a, b []Slice, difference func(a, b Slice) float64) *Interval {
	random := rand.New(rand.NewPCG(1, 1)) // the same bank gives the same report
	sum := func(sessions []Slice, resample bool) (total Slice) {
		for i := range sessions {
			if resample {
				i = random.IntN(len(sessions))
			}
			total.merge(sessions[i])
		}
		return total
	}
	draws := make([]float64, resamples+1)
	for i := range draws {
		if draws[i] = difference(sum(a, i > 0), sum(b, i > 0)); math.IsNaN(draws[i]) || math.IsInf(draws[i], 0) {
			return nil
		}
	}
	value, draws := draws[0], draws[1:]
	slices.Sort(draws)
	return &Interval{value, draws[resamples/40], draws[resamples-1-resamples/40]}
}
