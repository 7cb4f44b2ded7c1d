// Package testenv finds the programs that tests drive, and builds the router.
package testenv

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"testing"
)

// Need returns the path of a program, looking in PATH and then in the folders
// that match the patterns. If there is none, it calls [Missing].
func Need(t testing.TB, program string, patterns ...string) string {
	t.Helper()
	if path, err := exec.LookPath(program); err == nil {
		return path
	}
	for _, pattern := range patterns {
		if found, _ := filepath.Glob(filepath.Join(pattern, program)); len(found) > 0 {
			return found[len(found)-1]
		}
	}
	Missing(t, program+" is not installed")
	return ""
}

// Missing skips the test, saying why. Under ROUTER_TEST_ALL=1 it fails it
// instead, so that a full run can skip nothing unnoticed.
func Missing(t testing.TB, why string) {
	t.Helper()
	if os.Getenv("ROUTER_TEST_ALL") == "1" {
		t.Fatalf("%s, and ROUTER_TEST_ALL is set", why)
	}
	t.Skipf("%s; scripts/test runs this test", why)
}

// BuildRouter builds the real binary into dir and returns its path.
func BuildRouter(dir string) (string, error) {
	path := filepath.Join(dir, "router")
	if runtime.GOOS == "windows" {
		path += ".exe"
	}
	build := exec.Command("go", "build", "-o", path, "example.com/router/cmd/router")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	build.Stderr = os.Stderr
	return path, build.Run()
}

// Main builds the real binary, stores its path, runs a package's tests and then
// removes it.
func Main(m *testing.M, binary *string) {
	dir, err := os.MkdirTemp("", "router-bin")
	if err == nil {
		defer os.RemoveAll(dir)
		*binary, err = BuildRouter(dir)
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}
