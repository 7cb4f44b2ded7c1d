package store

import (
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

func networkFileSystem(dir string) (string, error) {
	var info unix.Statfs_t
	if err := unix.Statfs(dir, &info); err != nil {
		return "", &os.PathError{Op: "statfs", Path: dir, Err: err}
	}
	if info.Flags&unix.MNT_LOCAL != 0 {
		return "", nil
	}
	return strings.ToUpper(unix.ByteSliceToString(info.Fstypename[:])), nil
}
