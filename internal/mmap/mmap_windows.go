package mmap

import (
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

// Map maps the first size bytes of f, shared with other processes. The mapping
// outlives f and lasts until [Unmap].
func Map(f *os.File, size int, writable bool) ([]byte, error) {
	var protection, access uint32 = windows.PAGE_READONLY, windows.FILE_MAP_READ
	if writable {
		protection, access = windows.PAGE_READWRITE, windows.FILE_MAP_WRITE
	}
	section, err := windows.CreateFileMapping(windows.Handle(f.Fd()), nil, protection, 0, 0, nil)
	if err != nil {
		return nil, &os.PathError{Op: "CreateFileMapping", Path: f.Name(), Err: err}
	}
	defer windows.CloseHandle(section) //nolint:errcheck // The view keeps the section alive.
	address, err := windows.MapViewOfFile(section, access, 0, 0, uintptr(size))
	if err != nil {
		return nil, &os.PathError{Op: "MapViewOfFile", Path: f.Name(), Err: err}
	}
	return unsafe.Slice((*byte)(unsafe.Add(nil, address)), size), nil
}

// Unmap releases what [Map] returned.
func Unmap(data []byte) error {
	return os.NewSyscallError("UnmapViewOfFile", windows.UnmapViewOfFile(uintptr(unsafe.Pointer(&data[0]))))
}
