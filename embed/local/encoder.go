package local

import (
	"context"
	"math"
	"slices"
	"sync"

	"example.com/router/internal/simd"
)

// An encoder is a BERT transformer (Devlin and others, 2018).
type encoder struct {
	positions []float32 // MaxTokens rows, with the first segment's embedding added
	norm      layerNorm
	layers    []layer
}

type layer struct {
	query, key, value, mix linear
	attentionNorm          layerNorm
	expand, contract       linear
	outputNorm             layerNorm
}

type linear struct {
	weights simd.Matrix
	bias    []float32
}

type layerNorm struct{ gain, bias []float32 }

// A grid holds a row of values for each token.
type grid struct {
	values      []float32
	rows, width int
}

// resize reuses the grid's memory and leaves its values undefined.
func (g *grid) resize(rows, width int) *grid {
	*g = grid{values: slices.Grow(g.values[:0], rows*width)[:rows*width], rows: rows, width: width}
	return g
}

func (g *grid) row(i int) []float32 { return g.values[i*g.width:][:g.width] }

// A workspace is the memory for embedding one text at a time.
type workspace struct {
	states, queries, keys, values, scores, hidden, update grid

	input  simd.Input
	head   simd.Matrix
	column []float32
}

// run turns the word embeddings in w.states into embeddings in context.
func (e *encoder) run(ctx context.Context, w *workspace, s shape) error {
	e.norm.addAndApply(&w.states, e.positions, s.Epsilon)
	for i := range e.layers {
		if err := ctx.Err(); err != nil {
			return err
		}
		l := &e.layers[i]
		w.load(&w.states, 0, w.states.width)
		l.query.apply(&w.queries, w)
		l.key.apply(&w.keys, w)
		l.value.apply(&w.values, w)
		w.attend(int(s.Heads))
		w.load(&w.hidden, 0, w.hidden.width)
		l.mix.apply(&w.update, w)
		l.attentionNorm.addAndApply(&w.states, w.update.values, s.Epsilon)

		w.load(&w.states, 0, w.states.width)
		l.expand.apply(&w.hidden, w)
		gelu(w.hidden.values)
		w.load(&w.hidden, 0, w.hidden.width)
		l.contract.apply(&w.update, w)
		l.outputNorm.addAndApply(&w.states, w.update.values, s.Epsilon)
	}
	return nil
}

// load makes some columns of g the input of the next products.
func (w *workspace) load(g *grid, first, width int) {
	w.input.Reset(g.rows, width)
	for i := range g.rows {
		w.input.Set(i, g.row(i)[first:first+width])
	}
}

// apply sets out to the layer's output for the loaded input.
func (l *linear) apply(out *grid, w *workspace) {
	out.resize(w.states.rows, len(l.bias))
	w.input.Times(&l.weights, out.values, out.width)
	for i := range out.rows {
		add(out.row(i), l.bias)
	}
}

// attend sets w.hidden to each head's average of the values, weighted by how well
// each token's query matches their keys.
func (w *workspace) attend(heads int) {
	tokens := w.states.rows
	size := w.states.width / heads
	w.hidden.resize(tokens, w.states.width)
	w.scores.resize(tokens, tokens+tokens%2) // Times wants an even number.
	for first := 0; first < w.states.width; first += size {
		w.head.Reset(w.scores.width, size)
		for i := range tokens {
			w.head.Set(i, w.keys.row(i)[first:first+size])
		}
		w.load(&w.queries, first, size)
		w.input.Times(&w.head, w.scores.values, w.scores.width)
		for i := range tokens {
			softmax(w.scores.row(i)[:tokens], 1/math.Sqrt(float64(size)))
		}

		w.head.Reset(size, tokens)
		for j := range size {
			w.column = w.column[:0]
			for i := range tokens {
				w.column = append(w.column, w.values.row(i)[first+j])
			}
			w.head.Set(j, w.column)
		}
		w.load(&w.scores, 0, tokens)
		w.input.Times(&w.head, w.hidden.values[first:], w.hidden.width)
	}
}

// addAndApply adds update to g, and then normalizes each row.
func (n layerNorm) addAndApply(g *grid, update []float32, epsilon float32) {
	add(g.values, update)
	for i := range g.rows {
		row := g.row(i)
		var sum, squares float64
		for _, x := range row {
			sum += float64(x)
			squares += float64(x) * float64(x)
		}
		mean := sum / float64(len(row))
		variance := max(0, squares/float64(len(row))-mean*mean)
		scale := float32(1 / math.Sqrt(variance+float64(epsilon)))
		for j, x := range row {
			row[j] = (x-float32(mean))*scale*n.gain[j] + n.bias[j]
		}
	}
}

// add adds the start of src to dst.
func add(dst, src []float32) {
	for i, x := range src[:len(dst)] {
		dst[i] += x
	}
}

func softmax(row []float32, scale float64) {
	peak := slices.Max(row)
	var sum float32
	for i, x := range row {
		row[i] = float32(math.Exp(float64(x-peak) * scale))
		sum += row[i]
	}
	for i := range row {
		row[i] /= sum
	}
}

// The normal distribution function is read from a table, because math.Erf would
// cost as much as all the matrix products. The error is under 0.00001.
const (
	normalReach = 8 // beyond this the function is 0 or 1
	normalSteps = 64
)

var normalTable = sync.OnceValue(func() *[2*normalReach*normalSteps + 1]float32 {
	var table [2*normalReach*normalSteps + 1]float32
	for i := range table {
		table[i] = float32(math.Erfc(-(float64(i)/normalSteps-normalReach)/math.Sqrt2) / 2)
	}
	return &table
})

// gelu multiplies each value by the chance that a normal variable lies below it.
func gelu(values []float32) {
	table := normalTable()
	for i, x := range values {
		at := (x + normalReach) * normalSteps
		if j := int(at); j >= 0 && j < len(table)-1 {
			values[i] = x * (table[j] + (at-float32(j))*(table[j+1]-table[j]))
		} else {
			values[i] = max(x, 0)
		}
	}
}
