//go:build !linux && !darwin

package claudecode

// parentArgs returns nil, since this system has no simple way to read the command
// line of another process.
func parentArgs() []string { return nil }
