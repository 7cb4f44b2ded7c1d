//go:build unix

package mmap

import (
	"os"

	"golang.org/x/sys/unix"
)

// Map maps the first size bytes of f, shared with other processes. The mapping
// outlives f and lasts until [Unmap].
func Map(f *os.File, size int, writable bool) ([]byte, error) {
	protection := unix.PROT_READ
	if writable {
		protection |= unix.PROT_WRITE
	}
	data, err := unix.Mmap(int(f.Fd()), 0, size, protection, unix.MAP_SHARED)
	if err != nil {
		return nil, &os.PathError{Op: "mmap", Path: f.Name(), Err: err}
	}
	if size >= HugePage {
		preferHugePages(data)
	}
	return data, nil
}

// Unmap releases what [Map] returned.
func Unmap(data []byte) error {
	return os.NewSyscallError("munmap", unix.Munmap(data))
}
