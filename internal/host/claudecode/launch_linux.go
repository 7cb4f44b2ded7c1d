package claudecode

import (
	"fmt"
	"os"
	"strings"
)

// parentArgs returns the command line of the process that started this one, or nil.
func parentArgs() []string {
	data, err := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", os.Getppid()))
	if err != nil {
		return nil
	}
	return strings.Split(string(data), "\x00")
}
