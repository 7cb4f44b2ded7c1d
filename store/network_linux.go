package store

import (
	"os"

	"golang.org/x/sys/unix"
)

func networkFileSystem(dir string) (string, error) {
	var info unix.Statfs_t
	if err := unix.Statfs(dir, &info); err != nil {
		return "", &os.PathError{Op: "statfs", Path: dir, Err: err}
	}
	switch uint32(info.Type) { // its width differs between processors
	case unix.NFS_SUPER_MAGIC:
		return "NFS", nil
	case unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC:
		return "SMB", nil
	case unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC:
		return "AFS", nil
	case unix.CEPH_SUPER_MAGIC:
		return "CephFS", nil
	case unix.V9FS_MAGIC:
		return "9P", nil
	}
	return "", nil
}
