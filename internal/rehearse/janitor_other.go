//go:build !unix

package rehearse

import (
	"os"
	"os/exec"
)

// A janitor clears a workspace away once the router is done. On this system it is no
// process of its own, so a router that is killed leaves its folder behind.
type janitor struct{ dir string }

func startJanitor(dir string) (*janitor, error) { return &janitor{dir: dir}, nil }

func ownGroup(*exec.Cmd) {}

func (*janitor) watch(*os.Process) (end func()) { return func() {} }

func (j *janitor) finish() error { return os.RemoveAll(j.dir) }
