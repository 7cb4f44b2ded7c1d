package simd

import "golang.org/x/sys/cpu"

func accelerated() bool { return cpu.ARM64.HasASIMD }
