//go:build amd64 || arm64

package simd

//go:noescape
func dot(a, b *int8, n int) int32

//go:noescape
func prefetch(p *byte, n int)

//go:noescape
func tile(sums *[tileRows * tileColumns]int32, rows *int16, columns *int8, width int)
