package claudecode

import (
	"encoding/binary"
	"os"
	"strings"

	"golang.org/x/sys/unix"
)

// parentArgs returns the command line of the process that started this one, or nil.
func parentArgs() []string {
	// The count of arguments is followed by the program's path, the arguments and the
	// environment, with one or more NUL after each.
	const countSize = 4
	data, err := unix.SysctlRaw("kern.procargs2", os.Getppid())
	if err != nil || len(data) < countSize {
		return nil
	}
	count := int(binary.NativeEndian.Uint32(data))
	words := strings.FieldsFunc(string(data[countSize:]), func(r rune) bool { return r == 0 })
	return words[:min(len(words), 1+count)]
}
