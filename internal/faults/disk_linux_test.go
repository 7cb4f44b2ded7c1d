package faults

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/router/internal/testenv"
	"example.com/router/internal/testenv/corpus"
)

// shell runs a script with mounts of its own, and returns all that it printed.
// There "router" is the binary, and each of files has been written.
func (u user) shell(script string, files map[string]string) string {
	u.Helper()
	unshare := testenv.Need(u, "unshare")
	if exec.Command(unshare, "-rm", "true").Run() != nil {
		testenv.Missing(u, "this user may not make a mount namespace")
	}
	for name, text := range files {
		u.must(os.WriteFile(filepath.Join(u.home, name), []byte(text), 0o600))
	}
	cmd := u.program("", unshare, "-rm", "sh", "-ec", script)
	cmd.Env = append(cmd.Env, "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"))
	out, err := cmd.CombinedOutput()
	if err != nil {
		u.Fatalf("%v:\n%.4000s", err, out)
	}
	return string(out)
}

func TestFullDisk(t *testing.T) {
	u, work := newUser(t), corpus.New(1)
	files := map[string]string{"event": u.prompt("ultrathink")}
	for i := range 40 {
		files[fmt.Sprint("batch", i)] = outcomes(work, 100)
	}
	out := u.shell(`
		mkdir bank && mount -t tmpfs -o size=2m tmpfs bank
		for batch in batch*; do router record --batch $batch >>receipts || echo "exit $?"; done
		cat /dev/zero >bank/filler || true
		router hook <event
		rm bank/filler && mount -o remount,size=64m bank
		router record --batch batch0 >>receipts
		cp -a bank copy`, files)
	u.contains(out, "the disk is full", "exit 1", `"protocol"`)
	if strings.Contains(out, "exit 2") {
		t.Errorf("a crash:\n%s", out)
	}
	receipts, err := os.ReadFile(filepath.Join(u.home, "receipts"))
	u.must(err)
	u.must(os.Remove(u.bankDir()))
	u.must(os.Rename(filepath.Join(u.home, "copy"), u.bankDir()))
	u.holds(acknowledged(string(receipts)))
}

func TestReadOnlyFolder(t *testing.T) {
	u := newUser(t)
	ids := acknowledged(u.run(outcomes(corpus.New(1), 50), "record", "--batch", "-"))
	out := u.shell(`
		mount --bind -o ro bank bank
		router record task --model opus --outcome success || echo "exit $?"
		router doctor || true
		router hook <event`, map[string]string{"event": u.prompt("commit this")})
	u.contains(out, "the bank cannot be written", "exit 1", "✗ bank", `"faults"`)
	u.holds(ids)
}

// Each limit is tried with the heap capped at 1 GiB, and a minute of processor time.
func TestLimits(t *testing.T) {
	const mib = 1 << 20
	u := newUser(t)
	paste := "ultrathink about this log\n" + strings.Repeat("worker 7 timed out after 30 s\n", 10*mib/30)
	out := u.shell(`
		ulimit -d 1048576 && ulimit -t 60
		router hook <paste
		router route --batch task | tail -c 200
		router record --batch task --model opus --outcome success
		for input in "route --batch -" "record --batch -" "import -" "config check -" hook; do
			tr '\0' a </dev/zero | router $input || echo "exit $?"
		done`, map[string]string{"paste": u.prompt(paste), "task": fmt.Sprintf(`{"task": %q}`, paste)})
	u.contains(out, `"route":{"effort":"max"}`, `"effort":"max","confidence"`, `"outcome":"success"`,
		"longer than the limit of 16 MiB", "limit of 65536 bytes", "read the event: it is over the limit")
	if n := strings.Count(out, "exit 1"); n != 5 {
		t.Errorf("%d of 5 endless inputs were refused:\n%s", n, out)
	}
	if info, err := os.Stat(u.database()); err != nil || info.Size() > mib {
		t.Errorf("the bank kept the paste: %v", err)
	}
}
