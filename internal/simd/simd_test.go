package simd

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"example.com/router/internal/testenv"
)

func TestQuantizeIsWithinHalfAStep(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		src := rapid.SliceOf(rapid.Float32Range(-1e6, 1e6)).Draw(t, "src")
		dst := make([]int8, len(src))
		step := float64(Quantize(dst, src))
		for i, x := range src {
			if dst[i] == math.MinInt8 || math.Abs(float64(dst[i])*step-float64(x)) > 0.501*step+1e-40 {
				t.Fatalf("%v became %d steps of %v", x, dst[i], step)
			}
		}
	})
}

func TestTimesMatchesFloats(t *testing.T) {
	testenv.Property(t, func(t *rapid.T) {
		width := rapid.SampledFrom([]int{1, 31, 32, 100, 1536}).Draw(t, "width")
		value := rapid.SampledFrom([]float32{-1, 0, 0.3, 1})
		draw := func() []float32 { // Constant rows give the largest sums.
			row := make([]float32, width)
			pair := [2]float32{value.Draw(t, "a"), value.Draw(t, "b")}
			for i := range row {
				row[i] = pair[i%2]
			}
			return row
		}
		rows := make([][]float32, rapid.IntRange(1, 9).Draw(t, "rows"))
		columns := make([][]float32, 4)
		var x Input
		x.Reset(len(rows), width)
		for i := range rows {
			rows[i] = draw()
			x.Set(i, rows[i])
		}
		var m Matrix
		m.Reset(len(columns), width)
		for j := range columns {
			columns[j] = draw()
			m.Set(j, columns[j])
		}
		out := make([]float32, len(rows)*len(columns))
		x.Times(&m, out, len(columns))
		for at, got := range out {
			var want float64
			for k, a := range rows[at/len(columns)] {
				want += float64(a * columns[at%len(columns)][k])
			}
			if math.Abs(float64(got)-want) > 0.002*float64(width) {
				t.Fatalf("product %d = %v, want %v", at, got, want)
			}
		}
	})
}

func BenchmarkDot(b *testing.B) {
	v := make([]int8, 256)
	for name, f := range map[string]func(a, b []int8) int32{"kernel": Dot, "plain": dotGo[int8]} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				f(v, v)
			}
		})
	}
}
