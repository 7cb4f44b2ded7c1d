// Package linear is a multinomial logistic regression over sparse features. A
// [Trainer] fits the weights, and a [Table] holds them in a compact form that is
// used without being decoded.
package linear

import (
	"encoding/binary"
	"math"
	"slices"
)

// A Feature is one trait of a sample. Its key is a hash of what it stands for.
type Feature struct {
	Key   uint32
	Value float32
}

const (
	keySize = 4

	// weightUnit is what 1 in a table is worth, in log-odds.
	weightUnit = 1.0 / 12
)

// A Table holds a weight for each feature and class. The zero value has none.
type Table struct {
	Classes int

	// Rows are sorted. Each is a feature's key in four big-endian bytes, and then
	// one signed byte for each class.
	Rows string
}

func (t Table) rowSize() int { return keySize + t.Classes }

// Len returns how many features have weights.
func (t Table) Len() int { return len(t.Rows) / t.rowSize() }

// row returns the key of the ith feature and the bytes of its weights.
func (t Table) row(i int) (key uint32, weights string) {
	row := t.Rows[i*t.rowSize():][:t.rowSize()]
	return binary.BigEndian.Uint32([]byte(row[:keySize])), row[keySize:]
}

// weights returns the bytes of a feature's weights, or "" if it has none.
//
// Keys are hashes, and so evenly spread: the difference between two says about how
// many rows lie between them. That finds a row in four looks, where halving takes 15.
func (t Table) weights(key uint32) string {
	rows := t.Len()
	rowsBetween := func(from, to uint32) int { return int((int64(to) - int64(from)) * int64(rows) >> 32) }
	first, last := 0, rows-1
	for i := rowsBetween(0, key); first <= last; {
		i = min(max(i, first), last)
		other, weights := t.row(i)
		switch {
		case other < key:
			first = i + 1
		case other > key:
			last = i - 1
		default:
			return weights
		}
		i += rowsBetween(other, key)
	}
	return ""
}

// Has reports whether a feature has weights.
func (t Table) Has(key uint32) bool { return t.weights(key) != "" }

// Scores returns the log-odds of each class, up to a constant.
func (t Table) Scores(features ...Feature) []float64 {
	scores := make([]float64, t.Classes)
	for _, f := range features {
		weights := t.weights(f.Key)
		for class := range len(weights) {
			scores[class] += float64(f.Value) * float64(int8(weights[class])) * weightUnit
		}
	}
	return scores
}

// Softmax turns log-odds into chances, in place, and returns them.
func Softmax(scores []float64) []float64 {
	top := slices.Max(scores)
	for i, score := range scores {
		scores[i] = math.Exp(score - top)
	}
	return Normalize(scores)
}

// Normalize scales numbers in place so that they add up to 1, and returns them.
func Normalize(numbers []float64) []float64 {
	var sum float64
	for _, n := range numbers {
		sum += n
	}
	for i := range numbers {
		numbers[i] /= sum
	}
	return numbers
}
