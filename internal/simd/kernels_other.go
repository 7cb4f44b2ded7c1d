//go:build !amd64 && !arm64

package simd

func accelerated() bool { return false }

func dot(_, _ *int8, _ int) int32 { panic("simd: no kernel") }

func prefetch(*byte, int) {}
