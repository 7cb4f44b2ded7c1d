package simd

import (
	"math"
	"slices"
)

// The matrix kernel multiplies a tile of this many rows and columns at once.
const (
	tileRows    = 4
	tileColumns = 2
)

// A Matrix is rows of equal width, each quantized with its own step.
type Matrix struct {
	Elements []int8 // row after row, each padded to a multiple of Block
	Steps    []float32
}

// Reset makes m a matrix of zeros, reusing its memory.
func (m *Matrix) Reset(rows, width int) {
	m.Elements = zeros(m.Elements, rows*Pad(width))
	m.Steps = zeros(m.Steps, rows)
}

// Row returns the elements of row i, with their padding.
func (m *Matrix) Row(i int) []int8 {
	width := len(m.Elements) / len(m.Steps)
	return m.Elements[i*width:][:width]
}

// Set quantizes values into row i.
func (m *Matrix) Set(i int, values []float32) { m.Steps[i] = Quantize(m.Row(i), values) }

// An Input is rows to multiply by a [Matrix]. It keeps up to 16 bits of each
// element, because a transformer's activations have outliers that 8 bits would
// drown the rest in.
type Input struct {
	elements []int16 // padded to whole tiles
	steps    []float32
	width    int
}

// Reset makes x rows of zeros, reusing its memory.
func (x *Input) Reset(rows, width int) {
	x.width = Pad(width)
	x.elements = zeros(x.elements, (rows+tileRows-1)/tileRows*tileRows*x.width)
	x.steps = zeros(x.steps, rows)
}

// Set quantizes values into row i, as finely as lets a product fit 32 bits.
func (x *Input) Set(i int, values []float32) {
	limit := min(math.MaxInt16, math.MaxInt32/math.MaxInt8/x.width)
	x.steps[i] = quantize(x.elements[i*x.width:], values, int32(limit))
}

// Times sets out[i*stride+j] to the dot product of row i of x and row j of m. The
// two must be of one width, and m must have an even number of rows.
func (x *Input) Times(m *Matrix, out []float32, stride int) {
	var sums [tileRows * tileColumns]int32
	for j := 0; j < len(m.Steps); j += tileColumns {
		columns := m.Elements[j*x.width:][:tileColumns*x.width]
		step0 := m.Steps[j]
		step1 := m.Steps[j+1]
		for i := 0; i < len(x.steps); i += tileRows {
			rows := x.elements[i*x.width:][:tileRows*x.width]
			if accelerated() {
				tile(&sums, &rows[0], &columns[0], x.width)
			} else {
				tileGo(&sums, rows, columns)
			}
			for r, step := range x.steps[i:min(i+tileRows, len(x.steps))] {
				pair := out[(i+r)*stride+j:][:tileColumns]
				pair[0] = float32(sums[r*tileColumns]) * step * step0
				pair[1] = float32(sums[r*tileColumns+1]) * step * step1
			}
		}
	}
}

func tileGo(sums *[tileRows * tileColumns]int32, rows []int16, columns []int8) {
	width := len(rows) / tileRows
	for i := range sums {
		sums[i] = dotGo(rows[i/tileColumns*width:][:width], columns[i%tileColumns*width:])
	}
}

func zeros[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}
