package faults

import (
	"bytes"
	"database/sql"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"example.com/router/internal/testenv"
	"example.com/router/internal/testenv/corpus"
	"example.com/router/reasoningbank"
	"example.com/router/store"
)

var binary string

func TestMain(m *testing.M) { testenv.Main(m, &binary) }

// A user has a scratch home, which is also the working folder.
type user struct {
	*testing.T
	home string
}

func newUser(t *testing.T) user {
	t.Parallel()
	home, err := filepath.EvalSymlinks(t.TempDir())
	u := user{t, home}
	u.must(err)
	return u
}

func (u user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u user) bankDir() string  { return filepath.Join(u.home, "bank") }
func (u user) database() string { return filepath.Join(u.bankDir(), store.FileName) }

func (u user) program(stdin, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.Context(), name, args...)
	cmd.Dir, cmd.Stdin = u.home, strings.NewReader(stdin)
	cmd.Env = []string{"HOME=" + u.home, "USERPROFILE=" + u.home, "ROUTER_HOME=" + u.bankDir()}
	return cmd
}

func (u user) command(stdin string, args ...string) *exec.Cmd {
	return u.program(stdin, binary, args...)
}

// run runs the router, which must succeed, and returns its standard output.
func (u user) run(stdin string, args ...string) string {
	u.Helper()
	var stderr bytes.Buffer
	cmd := u.command(stdin, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		u.Fatalf("router %q: %v\n%s%s", args, err, out, &stderr)
	}
	return string(out)
}

// tamper runs SQL on the bank behind the router's back.
func (u user) tamper(statements string) {
	u.Helper()
	db, err := sql.Open("sqlite", u.database())
	u.must(err)
	defer db.Close()
	_, err = db.Exec(statements)
	u.must(err)
}

// filesHolding returns the files of the router's whose bytes hold a text.
func (u user) filesHolding(text string) []string {
	u.Helper()
	var paths []string
	folder := os.DirFS(u.bankDir())
	u.must(fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(folder, path)
		if bytes.Contains(data, []byte(text)) {
			paths = append(paths, path)
		}
		return err
	}))
	return paths
}

func (u user) contains(got string, wants ...string) {
	u.Helper()
	for _, want := range wants {
		if !strings.Contains(got, want) {
			u.Errorf("no %q in:\n%.2000s", want, got)
		}
	}
}

// outcomes returns a batch for "router record".
func outcomes(work *corpus.Corpus, n int) string {
	var batch strings.Builder
	for range n {
		task, _ := work.Prompt()
		fmt.Fprintf(&batch, `{"task": %q, "model": "sonnet", "effort": "low", "outcome": "success"}`+"\n", task)
	}
	return batch.String()
}

// acknowledged returns the IDs in the whole lines that "router record" printed.
func acknowledged(out string) (ids []string) {
	for line := range strings.Lines(out) {
		var receipt struct{ ID string }
		if json.Unmarshal([]byte(line), &receipt) == nil {
			ids = append(ids, receipt.ID)
		}
	}
	return ids
}

// prompt returns the plugin's event for the first step of a turn.
func (u user) prompt(text string) string {
	event, err := json.Marshal(map[string]any{
		"event": "turn.step", "session": "s", "cwd": u.home, "text": text,
		"e": map[string]any{"turnId": "1", "model": "claude-opus-5-5", "effort": "medium"},
	})
	u.must(err)
	return string(event)
}

// holds checks that the bank is sound, that its sums and vectors agree with its
// rows, and that it has these trajectories. It returns how many it has in all.
func (u user) holds(ids []string) int {
	u.Helper()
	ctx := u.Context()
	bank, err := reasoningbank.Open(ctx, u.bankDir(), reasoningbank.Options{})
	u.must(err)
	defer bank.Close()
	verdict, _, err := store.First(ctx, bank.DB(), store.Column[string], "PRAGMA integrity_check")
	if verdict != "ok" {
		u.Fatalf("integrity: %s, %v", verdict, err)
	}
	health, err := bank.Check(ctx)
	u.must(err)
	testenv.Equal(u, "damage and mismatches", append(health.Damage, health.Mismatches...), []string{})
	all, err := bank.Trajectories(ctx, reasoningbank.Filter{})
	u.must(err)
	tasks := map[string]string{}
	for _, t := range all {
		tasks[t.ID] = t.Task
	}
	for _, id := range ids {
		if tasks[id] == "" {
			u.Fatalf("%s was acknowledged, and is lost", id)
		}
	}
	u.contains(u.run("", "metrics", "--json"), fmt.Sprintf(`{"trajectories":%d,`, len(all)))
	// A full stop makes the text another, so that only its vector can find it.
	const sample = 20
	for _, id := range ids[max(0, len(ids)-sample):] {
		found, err := bank.Retrieve(ctx, reasoningbank.Search{Project: u.home, Text: tasks[id] + " ."})
		if err != nil || len(found) == 0 || found[0].Similarity < 0.95 {
			u.Errorf("%q found %v, %v", tasks[id], found, err)
		}
	}
	return len(all)
}
