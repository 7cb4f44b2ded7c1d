package shellhook

import (
	"context"
	"os/exec"
	"strconv"
	"syscall"
)

// Shell returns the command that runs a line in the system's shell. When ctx ends,
// all that it has started is killed.
func Shell(ctx context.Context, line string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "cmd.exe")
	// cmd.exe does not undo Go's quoting of arguments. With /s it takes all that is
	// between the outer quotes as it stands.
	cmd.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd.exe /d /s /c "` + line + `"`}
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/t", "/f", "/pid", strconv.Itoa(cmd.Process.Pid)).Run()
	}
	return cmd
}
