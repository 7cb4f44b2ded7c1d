//go:build !amd64 && !arm64

package simd

func accelerated() bool { return false }

func dot(_, _ *int8, _ int) int32 { panic("simd: no kernel") }

func prefetch(*byte, int) {}

func tile(*[tileRows * tileColumns]int32, *int16, *int8, int) { panic("simd: no kernel") }
