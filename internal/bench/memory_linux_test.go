package bench

import (
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// reportMemory stops a process as it exits, and reports the memory that it does
// not share with any file. Go returns none in so short a life, so that is the peak.
func reportMemory(b *testing.B, cmd *exec.Cmd) {
	runtime.LockOSThread() // only the thread that started it may trace it
	defer runtime.UnlockOSThread()
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true}
	must(b, cmd.Start())
	pid := cmd.Process.Pid
	defer cmd.Process.Release() //nolint:errcheck // the loop below has reaped it
	for {
		var status syscall.WaitStatus
		if _, err := syscall.Wait4(pid, &status, 0, nil); err != nil || !status.Stopped() {
			return
		}
		signal := status.StopSignal()
		if status.TrapCause() == syscall.PTRACE_EVENT_EXIT {
			text, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
			must(b, err)
			_, rest, _ := strings.Cut(string(text), "RssAnon:")
			var kib float64
			_, err = fmt.Sscan(rest, &kib)
			must(b, err)
			b.ReportMetric(kib/1024, "private-MiB")
		}
		if signal == syscall.SIGTRAP {
			signal = 0
			_ = syscall.PtraceSetOptions(pid, syscall.PTRACE_O_TRACEEXIT)
		}
		_ = syscall.PtraceCont(pid, int(signal)) // it fails only if the process has gone
	}
}
