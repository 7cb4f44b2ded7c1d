package linear_test

import (
	"fmt"
	"slices"
	"testing"

	"example.com/router/trajectories/intent/linear"
)

var schedule = linear.Schedule{Passes: 50, Rate: 0.5}

// sample returns a sample of two classes that has one feature.
func sample(key uint32, class int, doubt float64) linear.Sample {
	return linear.Sample{
		Features:   []linear.Feature{{Key: key, Value: 1}},
		Likelihood: linear.Label(class, 2, doubt),
		Weight:     1,
	}
}

func fit(samples ...linear.Sample) *linear.Trainer {
	trainer := linear.NewTrainer(2, linear.Table{})
	trainer.Fit(samples, schedule)
	return trainer
}

func Example() {
	const rain, sun = 7, 9
	trainer := linear.NewTrainer(2, linear.Table{})
	trainer.Fit([]linear.Sample{
		{Features: []linear.Feature{{Key: rain, Value: 1}}, Likelihood: linear.Label(0, 2, 0), Weight: 1},
		{Features: []linear.Feature{{Key: sun, Value: 1}}, Likelihood: linear.Label(1, 2, 0), Weight: 1},
	}, linear.Schedule{Passes: 50, Rate: 0.5})
	scores := trainer.Table(100).Scores(linear.Feature{Key: sun, Value: 1})
	fmt.Printf("%.1f\n", linear.Softmax(scores))
	// Output: [0.0 1.0]
}

func TestADoubtfulLabelCannotOverturnASureBase(t *testing.T) {
	for doubt, want := range map[float64]int{0: 1, 0.2: 0} {
		s := sample(1, 1, doubt)
		s.Base = []float64{6, 0}
		scores := fit(s).Table(1).Scores(s.Features...)
		scores[0] += s.Base[0]
		if got := slices.Index(scores, slices.Max(scores)); got != want {
			t.Errorf("doubt %v: got class %d, want %d", doubt, got, want)
		}
	}
}

func TestALimitKeepsTheStrongestFeatures(t *testing.T) {
	weak := sample(1, 0, 0)
	weak.Weight = 0.05
	table := fit(weak, sample(2, 1, 0)).Table(1)
	if table.Has(1) || !table.Has(2) {
		t.Errorf("got the rows %x, want only that of feature 2", table.Rows)
	}
}

func TestATrainerStartsFromATable(t *testing.T) {
	want := fit(sample(1, 0, 0), sample(1<<31, 1, 0)).Table(2)
	if got := linear.NewTrainer(2, want).Table(2); got != want {
		t.Errorf("got the rows %x, want %x", got.Rows, want.Rows)
	}
}
