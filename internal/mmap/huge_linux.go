package mmap

import "golang.org/x/sys/unix"

// preferHugePages makes the kernel read whatever is not cached into huge pages,
// which later processes then map with one fault each.
func preferHugePages(data []byte) {
	_ = unix.Madvise(data, unix.MADV_HUGEPAGE) // Only advice: not every kernel takes it.
}
