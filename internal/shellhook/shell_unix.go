//go:build unix

package shellhook

import (
	"context"
	"os/exec"
	"syscall"
)

// Shell returns the command that runs a line in the system's shell. When ctx ends,
// all that it has started is killed.
func Shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/bin/sh", "-c", line)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
	return cmd
}
