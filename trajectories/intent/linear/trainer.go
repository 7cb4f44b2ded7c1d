package linear

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
)

// A Sample is one thing to learn from.
type Sample struct {
	Features []Feature

	// Base holds fixed log-odds that the fitted weights add to. It may be short or nil.
	Base []float64

	// Likelihood holds, for each class, how likely the sample's label is if that class
	// is the true one. A sure label has one 1 among zeros.
	Likelihood []float64

	// Weight is how much the sample counts. An ordinary one has 1.
	Weight float64
}

// A Schedule says how to descend.
type Schedule struct {
	Passes  int     // over all the samples
	Rate    float64 // the size of the first step; it falls evenly to 0
	Dropout float64 // the share of features hidden at each step, so that no class rests on one word
	Decay   float64 // how strongly a step pulls the weights that it touches towards 0
}

// A Trainer fits weights by stochastic gradient descent. The same calls give the
// same weights.
type Trainer struct {
	classes int
	rowOf   map[uint32]int32 // by a feature's key
	weights []float32        // row after row
}

// NewTrainer returns a trainer that starts from the weights of a table, which may be
// empty and may have fewer classes.
func NewTrainer(classes int, start Table) *Trainer {
	t := &Trainer{classes: classes, rowOf: make(map[uint32]int32, start.Len())}
	for i := range start.Len() {
		key, weights := start.row(i)
		row := t.row(t.find(key))
		for class := range len(weights) {
			row[class] = float32(int8(weights[class])) * weightUnit
		}
	}
	return t
}

// find returns the number of a feature's row, which it adds if need be.
func (t *Trainer) find(key uint32) int32 {
	row, known := t.rowOf[key]
	if !known {
		row = int32(len(t.rowOf))
		t.rowOf[key] = row
		t.weights = append(t.weights, make([]float32, t.classes)...)
	}
	return row
}

// A term is a feature whose row has been looked up.
type term struct {
	row   int32
	value float32
}

func (t *Trainer) terms(features []Feature) []term {
	terms := make([]term, len(features))
	for i, f := range features {
		terms[i] = term{row: t.find(f.Key), value: f.Value}
	}
	return terms
}

func (t *Trainer) row(row int32) []float32 {
	return t.weights[int(row)*t.classes:][:t.classes]
}

// Fit moves the weights towards those that explain the samples best.
func (t *Trainer) Fit(samples []Sample, schedule Schedule) {
	random := rand.New(rand.NewPCG(1, 2))
	terms := make([][]term, len(samples))
	for i, s := range samples {
		terms[i] = t.terms(s.Features)
	}
	var shown []term
	for pass := range schedule.Passes {
		rate := schedule.Rate * (1 - float64(pass)/float64(schedule.Passes))
		for _, i := range random.Perm(len(samples)) {
			shown = shown[:0]
			for _, term := range terms[i] {
				if random.Float64() >= schedule.Dropout {
					term.value /= float32(1 - schedule.Dropout)
					shown = append(shown, term)
				}
			}
			t.step(samples[i], shown, float32(rate*samples[i].Weight), float32(schedule.Decay))
		}
	}
}

// step moves the chances that the weights give a sample towards what they would be
// once its label is known.
func (t *Trainer) step(s Sample, terms []term, rate, decay float32) {
	before := make([]float64, t.classes)
	copy(before, s.Base)
	for _, term := range terms {
		for class, weight := range t.row(term.row) {
			before[class] += float64(weight * term.value)
		}
	}
	Softmax(before)

	var evidence float64
	for class, chance := range before {
		evidence += chance * s.Likelihood[class]
	}
	miss := make([]float32, t.classes)
	for class, chance := range before {
		miss[class] = float32(chance - chance*s.Likelihood[class]/evidence)
	}
	for _, term := range terms {
		row := t.row(term.row)
		for class, weight := range row {
			row[class] -= rate * (miss[class]*term.value + decay*weight)
		}
	}
}

// Table returns the weights of the features that matter most, up to a limit.
func (t *Trainer) Table(maxFeatures int) Table {
	type entry struct {
		key    uint32
		row    int32
		spread float32 // how far the feature sets two classes apart
	}
	var entries []entry
	for key, row := range t.rowOf {
		weights := t.row(row)
		if spread := slices.Max(weights) - slices.Min(weights); spread >= weightUnit {
			entries = append(entries, entry{key: key, row: row, spread: spread})
		}
	}
	byKey := func(a, b entry) int { return cmp.Compare(a.key, b.key) }
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(b.spread, a.spread), byKey(a, b)) })
	entries = entries[:min(len(entries), maxFeatures)]
	slices.SortFunc(entries, byKey)

	var rows []byte
	for _, e := range entries {
		rows = binary.BigEndian.AppendUint32(rows, e.key)
		for _, weight := range t.row(e.row) {
			units := math.Round(float64(weight) / weightUnit)
			rows = append(rows, byte(int8(max(-math.MaxInt8, min(math.MaxInt8, units)))))
		}
	}
	return Table{Classes: t.classes, Rows: string(rows)}
}

// Label returns the likelihood of a label that names one of some classes. The doubt is
// how likely that label is if the true class is another, against 1 if it is right.
func Label(class, classes int, doubt float64) []float64 {
	likelihood := slices.Repeat([]float64{doubt}, classes)
	likelihood[class] = 1
	return likelihood
}
