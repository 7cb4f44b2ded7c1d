// Package mmap maps files into memory, and makes it safe to read a mapping whose
// file another process may cut short.
package mmap

import (
	"errors"
	"runtime/debug"
	"unsafe"
)

// HugePage is the size of the pages that Linux can map with one fault. A file's
// cache gets such pages where the file is written in aligned pieces of this size.
const HugePage = 2 << 20

// ErrFault means that mapped memory could not be reached: the file was cut
// short, or its disk failed or is full.
var ErrFault = errors.New("mapped file was cut short or cannot be reached")

// Guard calls f, and returns [ErrFault] where a fault in mapped memory would
// have ended the process. It covers only the calling goroutine.
func Guard(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		switch r := recover().(type) {
		case nil:
		case interface{ Addr() uintptr }:
			err = ErrFault
		default:
			panic(r)
		}
	}()
	return f()
}

// View returns b as a slice of T, in the machine's byte order, without copying.
// The start of b must be aligned for T.
func View[T int8 | uint32 | float32](b []byte) []T {
	var element T
	return unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(b))), len(b)/int(unsafe.Sizeof(element)))
}
