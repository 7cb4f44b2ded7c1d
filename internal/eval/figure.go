package eval

import (
	"math/rand/v2"
	"slices"
)

// A Figure is a measurement with its 95% interval.
type Figure struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`

	resampled []float64
}

const resamples = 400

// bootstrap measures groups of observations. For the interval it draws groups
// anew, and then observations within each: a run of the learner can be lucky, and
// so can a task.
func bootstrap[T any](random *rand.Rand, groups [][]T, measure func([][]T) float64) Figure {
	values, drawn := make([]float64, resamples), make([][]T, len(groups))
	for i := range values {
		for g := range drawn {
			from := groups[random.IntN(len(groups))]
			drawn[g] = drawn[g][:0]
			for range from {
				drawn[g] = append(drawn[g], from[random.IntN(len(from))])
			}
		}
		values[i] = measure(drawn)
	}
	return figure(measure(groups), values)
}

// figure returns a value with the interval of its resamples.
//
// Resampling adds noise, which pushes a measure of distance, such as calibration
// error, away from zero. So the interval is moved until its median is the value.
// It goes neither below zero nor above all that was seen.
func figure(value float64, resampled []float64) Figure {
	const tail = resamples / 40
	sorted := slices.Sorted(slices.Values(resampled))
	bias := sorted[resamples/2] - value
	return Figure{
		Value:     value,
		Low:       max(sorted[tail]-bias, min(sorted[0], value, 0)),
		High:      min(sorted[resamples-1-tail]-bias, max(sorted[resamples-1], value)),
		resampled: resampled,
	}
}

// ratio measures the sum of one part of each observation over the sum of another.
func ratio[T any](random *rand.Rand, groups [][]T, parts func(T) (above, below float64)) Figure {
	return bootstrap(random, groups, func(groups [][]T) float64 {
		var above, below float64
		for _, group := range groups {
			for _, o := range group {
				a, b := parts(o)
				above += a
				below += b
			}
		}
		if below == 0 {
			return 0
		}
		return above / below
	})
}

// share measures how often something holds among the observations that count.
func share[T any](random *rand.Rand, groups [][]T, test func(T) (holds, counts bool)) Figure {
	return ratio(random, groups, func(o T) (float64, float64) {
		holds, counts := test(o)
		return one(holds && counts), one(counts)
	})
}

func one(b bool) float64 {
	if b {
		return 1
	}
	return 0
}

// mean averages figures that were measured apart.
func mean(figures []Figure) Figure {
	n := float64(len(figures))
	values := make([]float64, resamples)
	var value float64
	for _, f := range figures {
		value += f.Value / n
		for i, v := range f.resampled {
			values[i] += v / n
		}
	}
	return figure(value, values)
}
