// Package version names this build.
package version

import "runtime/debug"

// release is set by the linker when an archive is built.
var release string

// String returns the release's name, or else the version that the go command
// stamped on the build.
func String() string {
	if release != "" {
		return release
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
