// Package userpath reads paths as users write them.
package userpath

import (
	"path/filepath"
	"runtime"
	"strings"
)

// Home returns the user's home folder by an environment, or "".
func Home(getenv func(string) string) string {
	if runtime.GOOS == "windows" {
		return getenv("USERPROFILE")
	}
	return getenv("HOME")
}

// Abs returns the absolute form of a path that was given in dir, with ~ for home.
func Abs(home, dir, path string) string {
	if path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/") {
		return filepath.Join(home, path[1:])
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
