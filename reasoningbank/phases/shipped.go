package phases

import (
	"cmp"
	_ "embed" // for the weights
	"math"
	"slices"
	"sort"

	"example.com/router/routing"
)

//go:generate go test -run ^TestWeightsAreCurrent$ -update

// shipped holds the weights that were fitted to the files in examples.
//
//go:embed weights.bin
var shipped table

// builtin lists the phases that have examples, in the order of a table's columns.
var builtin = [...]routing.Phase{
	routing.Continue, routing.Plan, routing.Reflect, routing.Judge, routing.Implement,
	routing.Write, routing.Explore, routing.Verify, routing.Mechanical,
}

// A table holds the weights of a logistic regression, in a form that is read in
// place. Its rows are sorted. Each has a feature's key in four big-endian bytes,
// then one signed byte for each phase, in units of weightUnit.
type table string

const (
	keySize    = 4
	rowSize    = keySize + len(builtin)
	weightUnit = 1.0 / 12
)

// row returns the weights of a feature, or "" if the examples never showed it.
func (t table) row(key uint32) string {
	i, found := sort.Find(len(t)/rowSize, func(i int) int {
		r := t[i*rowSize:]
		return cmp.Compare(key, uint32(r[0])<<24|uint32(r[1])<<16|uint32(r[2])<<8|uint32(r[3]))
	})
	if !found {
		return ""
	}
	return string(t[i*rowSize+keySize : (i+1)*rowSize])
}

// scores returns the log-odds of each built-in phase, up to a constant.
func (t table) scores(features []feature) []float64 {
	scores := make([]float64, len(builtin))
	for _, f := range features {
		for i, w := range []byte(t.row(f.key)) {
			scores[i] += float64(f.weight) * float64(int8(w)) * weightUnit
		}
	}
	return scores
}

// softmax turns log-odds into chances, in place.
func softmax(scores []float64) []float64 {
	top, sum := slices.Max(scores), 0.0
	for i, s := range scores {
		scores[i] = math.Exp(s - top)
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
	return scores
}
