package faults

import (
	"bytes"
	"cmp"
	"encoding/json"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"example.com/router/internal/testenv/corpus"
	"example.com/router/migrations"
)

func TestProcessesRaceToOpen(t *testing.T) {
	const processes, each = 32, 5
	for name, applied := range map[string]int{"a new bank": 0, "a bank to migrate": 1} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t)
			for _, m := range migrations.All()[:applied] {
				statements, err := m.SQL()
				u.must(err)
				u.must(os.MkdirAll(u.bankDir(), 0o700))
				u.tamper("PRAGMA journal_mode = WAL;" + statements + "PRAGMA user_version = " + strconv.Itoa(m.Version))
			}
			var wg sync.WaitGroup
			outs := make([]string, processes)
			for i := range outs {
				wg.Go(func() {
					out, err := u.command(outcomes(corpus.New(uint64(i)), each), "record", "--batch", "-").CombinedOutput()
					outs[i] = string(out)
					if err != nil {
						t.Errorf("%v: %s", err, out)
					}
				})
			}
			wg.Wait()
			if n := u.holds(acknowledged(strings.Join(outs, ""))); n != processes*each {
				t.Errorf("%d trajectories, want %d", n, processes*each)
			}
		})
	}
}

// Writers, importers and consolidation are killed at random moments: 200 times,
// or as often as FAULT_KILLS says.
func TestKillsLoseNothingAcknowledged(t *testing.T) {
	const writers = 16
	u := newUser(t)
	wanted, err := strconv.Atoi(cmp.Or(os.Getenv("FAULT_KILLS"), "200"))
	u.must(err)
	// Enough to begin with for the vector file to have a graph.
	ids := acknowledged(u.run(outcomes(corpus.New(0), 2200), "record", "--batch", "-"))

	var mu sync.Mutex
	var kills atomic.Int64
	var wg sync.WaitGroup
	for w := range uint64(writers) {
		wg.Go(func() {
			work, random := corpus.New(1+w), rand.New(rand.NewPCG(w, 0))
			// The window grows after a kill and shrinks after a finish, so that on any
			// machine kills fall throughout a run, and some runs finish.
			window := 50 * time.Millisecond
			for kills.Load() < int64(wanted) && !t.Failed() {
				var promised []string
				cmd := u.command(outcomes(work, 1+random.IntN(20)), "record", "--batch", "-")
				switch random.IntN(6) {
				case 0:
					cmd = u.command("", "maintain")
				case 1:
					var export string
					export, promised = u.export(work, 20)
					cmd = u.command(export, "import", "-")
				}
				var stdout, stderr bytes.Buffer
				cmd.Stdout, cmd.Stderr = &stdout, &stderr
				if err := cmd.Start(); err != nil {
					t.Error(err)
					return
				}
				timer := time.AfterFunc(time.Duration(random.Int64N(int64(window))), func() { _ = cmd.Process.Kill() })
				err := cmd.Wait()
				switch fired := !timer.Stop(); {
				case err == nil:
					window = window * 3 / 4
				case fired && stderr.Len() == 0:
					kills.Add(1)
					window = window * 9 / 8
					promised = nil
				default:
					t.Errorf("%q: %v: %s", cmd.Args[1:], err, &stderr)
				}
				mu.Lock()
				ids = append(append(ids, promised...), acknowledged(stdout.String())...)
				mu.Unlock()
			}
		})
	}
	wg.Wait()
	t.Logf("%d kills, %d acknowledged, %d stored", kills.Load(), len(ids), u.holds(ids))
}

// export returns a file for "router import", and the IDs in it.
func (u user) export(work *corpus.Corpus, n int) (string, []string) {
	var file strings.Builder
	var ids []string
	for len(ids) < n {
		if t := work.Trajectory(u.home, time.Now()); t.Kind.IsAttempt() {
			ids = append(ids, t.ID)
			if err := json.NewEncoder(&file).Encode(map[string]any{"trajectory": t}); err != nil {
				u.Error(err)
			}
		}
	}
	return file.String(), ids
}
