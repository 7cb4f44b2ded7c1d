package store

import (
	"path/filepath"

	"golang.org/x/sys/windows"
)

func networkFileSystem(dir string) (string, error) {
	volume, err := windows.UTF16PtrFromString(filepath.VolumeName(dir) + `\`)
	if err != nil || windows.GetDriveType(volume) != windows.DRIVE_REMOTE {
		return "", err
	}
	return "a network drive", nil
}
