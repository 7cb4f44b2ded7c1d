//go:build !linux

package bench

import (
	"os/exec"
	"testing"
)

// reportMemory needs Linux's /proc.
func reportMemory(*testing.B, *exec.Cmd) {}
