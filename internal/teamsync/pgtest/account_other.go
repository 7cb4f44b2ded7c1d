//go:build !unix

package pgtest

import (
	"syscall"
	"testing"

	"example.com/router/internal/testenv"
)

const crash = syscall.SIGKILL

type account = *syscall.SysProcAttr

func serverAccount(t testing.TB, _ string) account {
	t.Helper()
	testenv.Missing(t, "the test server is controlled by Unix signals")
	return nil
}
