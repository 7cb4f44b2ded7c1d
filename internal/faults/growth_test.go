package faults

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"testing"

	"example.com/router/internal/engine"
	"example.com/router/internal/host/claudecode"
	"example.com/router/internal/testenv/corpus"
	"example.com/router/trajectories"
)

// One session raises 4,000 events, or as many as FAULT_EVENTS says. Every tenth is
// also recorded, and the first has 5 MB of output.
func TestFilesStayWithinTheirCaps(t *testing.T) {
	const mib = 1 << 20
	u, ctx, work := newUser(t), t.Context(), corpus.New(1)
	events, err := strconv.Atoi(cmp.Or(os.Getenv("FAULT_EVENTS"), "4000"))
	u.must(err)
	getenv := func(name string) string {
		return map[string]string{"CLAUDE_CONFIG_DIR": u.home, "ROUTER_HOME": u.bankDir()}[name]
	}
	host, err := claudecode.New(u.home, getenv)
	u.must(err)
	e := engine.New(host, u.home, getenv)
	defer e.Close()
	u.must(os.WriteFile(e.ConfigPath(), []byte(`{"bank": {"maxTrajectories": 100}}`), 0o600))
	bank, err := e.Bank(ctx)
	u.must(err)

	output := strings.Repeat("FAIL: the cart is empty\n", 5*mib/24)
	for i := range events {
		task, _ := work.Prompt()
		event, err := json.Marshal(map[string]any{
			"event":   [...]string{"tool.post", "prompt.submit", "turn.step", "turn.complete"}[i%4],
			"session": "s", "cwd": u.home, "text": task, "info": map[string]any{"promptId": fmt.Sprint(i / 4)},
			"e": map[string]any{
				"turnId": fmt.Sprint(i / 4), "text": task, "model": "opus", "effort": "medium", "tool": "Bash", "result": output,
			},
		})
		u.must(err)
		_, err = host.Handle(ctx, e, strings.NewReader(string(event)))
		u.must(err)
		if i%10 == 0 {
			_, err = bank.Record(ctx, trajectories.Trajectory{
				Kind: trajectories.KindCommand, Project: u.home, Task: task,
				Steps: trajectories.Steps{Commands: []trajectories.Command{{Line: task, Error: output}}},
			})
			u.must(err)
		}
		output = ""
	}

	sizes := map[string]int64{}
	u.must(fs.WalkDir(os.DirFS(u.bankDir()), ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		top, _, _ := strings.Cut(path, "/")
		sizes[top] += info.Size()
		return nil
	}))
	t.Log(sizes)
	caps := map[string]int64{"bank.db": mib, "bank.db-wal": 5 * mib, "vectors": 4 * mib, "audit": mib, "sessions": 2 * mib}
	for name, most := range caps {
		if sizes[name] == 0 || sizes[name] > most {
			t.Errorf("%s has %d bytes, want some and at most %d", name, sizes[name], most)
		}
	}
}
