//go:build amd64 || arm64

package simd

//go:noescape
func dot(a, b *int8, n int) int32

//go:noescape
func prefetch(p *byte, n int)
