//go:build unix

package rehearse

import (
	"fmt"
	"io"
	"maps"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
)

// janitorScript waits until its input ends, which it does however the router ends.
// Each line lists the groups of processes that are running. On Linux it also finds
// those that have left their group, by their working folder.
const janitorScript = `
while read -r line; do groups=$line; done
for group in $groups; do kill -s TERM -- "-$group"; done
[ -z "$groups" ] || sleep 1
for group in $groups; do kill -s KILL -- "-$group"; done
for cwd in $(find /proc/[0-9]*/cwd -maxdepth 0 -lname "$1/*"); do
  process=${cwd%/cwd}
  kill -s KILL "${process#/proc/}"
done
chmod -R u+rwX "$1"
rm -rf "$1"
`

// A janitor is a process that clears a workspace away once the router is done or dead.
type janitor struct {
	cmd *exec.Cmd

	mu     sync.Mutex
	input  io.WriteCloser
	groups map[int]bool
}

func startJanitor(dir string) (*janitor, error) {
	cmd := exec.Command("/bin/sh", "-c", janitorScript, "janitor", dir)
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // out of reach of Ctrl-C
	input, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &janitor{cmd: cmd, input: input, groups: map[int]bool{}}, nil
}

// ownGroup makes a command lead a group of processes, and asks them all to stop when
// its context ends. An agent then stops the commands that it has started.
func ownGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) }
}

// watch tells the janitor of a group. The function that it returns ends that group.
func (j *janitor) watch(leader *os.Process) (end func()) {
	group := leader.Pid
	j.note(func() { j.groups[group] = true })
	return func() {
		_ = syscall.Kill(-group, syscall.SIGKILL) // usually none of it is left
		j.note(func() { delete(j.groups, group) })
	}
}

func (j *janitor) note(change func()) {
	j.mu.Lock()
	defer j.mu.Unlock()
	change()
	fmt.Fprintln(j.input, strings.Trim(fmt.Sprint(slices.Sorted(maps.Keys(j.groups))), "[]"))
}

// finish has the janitor do its work, and waits for that.
func (j *janitor) finish() error {
	if err := j.input.Close(); err != nil {
		return err
	}
	if err := j.cmd.Wait(); err != nil {
		return fmt.Errorf("remove the copies: %w", err)
	}
	return nil
}
