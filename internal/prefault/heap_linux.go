package prefault

import (
	"syscall"
	"unsafe"
)

const (
	// heapAhead is a little less than a command on a prompt's path allocates.
	heapAhead = 1 << 20
	// populateWrite is MADV_POPULATE_WRITE, which package syscall predates.
	populateWrite = 23
)

// heap has the kernel back the pages that the runtime will hand out next: those
// above a stack that has just grown. Their contents stay as they are. It is only
// advice, which does nothing before Linux 5.14, and stops at the end of what the
// runtime has mapped.
func heap() {
	var onStack byte
	edge := uintptr(unsafe.Pointer(&onStack)) &^ uintptr(syscall.Getpagesize()-1)
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, edge, heapAhead, populateWrite)
}
