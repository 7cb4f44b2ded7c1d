package simd

import "golang.org/x/sys/cpu"

func accelerated() bool { return cpu.X86.HasAVX2 }
