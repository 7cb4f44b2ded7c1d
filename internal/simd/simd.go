// Package simd holds the integer arithmetic that vector search and the local
// embedding model spend their time in. Each kernel has a plain Go form, which
// is its specification, and AVX2 and NEON forms that give the same bits.
package simd

import "math"

// Block is the number of elements that a kernel takes in one step. Every
// vector's length must be a multiple of it.
const Block = 32

// Pad rounds n up to a multiple of [Block].
func Pad(n int) int { return (n + Block - 1) / Block * Block }

// Quantize writes src to the start of dst in whole steps, from -127 to 127, and
// returns the size of a step. It is zero if src is all zeros, and not finite if
// an element is not.
func Quantize(dst []int8, src []float32) (step float32) {
	return quantize(dst, src, math.MaxInt8)
}

func quantize[T int8 | int16](dst []T, src []float32, limit int32) (step float32) {
	// Without its sign a float orders as its bits do, with NaN above infinity.
	var peak uint32
	for _, x := range src {
		peak = max(peak, math.Float32bits(x)&^(1<<31))
	}
	dst = dst[:len(src)]
	if peak == 0 {
		clear(dst)
		return 0
	}
	perUnit := float64(limit) / float64(math.Float32frombits(peak))
	lift := float64(limit) + 0.5 // Truncation rounds once every value is positive.
	for i, x := range src {
		dst[i] = T(int32(float64(x)*perUnit+lift) - limit)
	}
	return float32(1 / perUnit)
}

// Dot returns the dot product of a and the start of b. No element may be -128.
func Dot(a, b []int8) int32 {
	b = b[:len(a)]
	if !accelerated() || len(a) < Block {
		return dotGo(a, b)
	}
	return dot(&a[0], &b[0], len(a))
}

func dotGo[T int8 | int16](a []T, b []int8) (sum int32) {
	b = b[:len(a)]
	for i, x := range a {
		sum += int32(x) * int32(b[i])
	}
	return sum
}

// Prefetch asks the processor to start loading b into its cache.
func Prefetch(b []byte) {
	if len(b) > 0 {
		prefetch(&b[0], len(b))
	}
}
