// Package detach starts this program again, as a process that outlives its parent.
package detach

import (
	"fmt"
	"os"
	"os/exec"
)

// Command returns this program with some arguments. It has no terminal and none
// of the parent's output, so nobody waits for it or signals it along with the parent.
func Command(args ...string) (*exec.Cmd, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("find this program: %w", err)
	}
	cmd := exec.Command(self, args...)
	cmd.SysProcAttr = attributes()
	return cmd, nil
}

// Start starts a command and does not wait for it.
func Start(cmd *exec.Cmd) error {
	if err := cmd.Start(); err != nil {
		return err
	}
	go cmd.Wait() //nolint:errcheck // only reaps it: the child records its own result
	return nil
}
