package faults

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/router/internal/doctor"
	"example.com/router/internal/testenv/corpus"
	"example.com/router/reasoningbank"
	"example.com/router/store"
)

func TestDamagedBankIsKeptAndRepaired(t *testing.T) {
	const stored, page = 400, 4096
	for name, tt := range map[string]struct {
		damage func([]byte) []byte
		least  int // trajectories that must be saved
	}{
		"header":      {func(db []byte) []byte { copy(db, "a header of rubbish"); return db }, stored - 1},
		"first pages": {func(db []byte) []byte { clear(db[:20*page]); return db }, stored - 1},
		"cut short":   {func(db []byte) []byte { return db[:len(db)*3/4] }, stored / 2},
		"a value": {func(db []byte) []byte {
			return bytes.Replace(db, []byte(`"kind":"turn",`), []byte(`"kind"?"turn",`), 1)
		}, stored - 2},
	} {
		t.Run(name, func(t *testing.T) {
			u, work := newUser(t), corpus.New(1)
			ids := acknowledged(u.run(outcomes(work, stored), "record", "--batch", "-"))
			u.run("", "forget", ids[0])
			db, err := os.ReadFile(u.database())
			u.must(err)
			db = tt.damage(db)
			u.must(os.WriteFile(u.database(), db, 0o600))

			if name == "header" {
				answer := u.run(u.prompt("commit this and push"), "hook")
				u.contains(answer, "damaged", "router doctor")
				if strings.Contains(answer, `"route"`) {
					t.Errorf("the step was changed: %s", answer)
				}
			}
			out, err := u.command("", "doctor").Output()
			u.contains(string(out), "✗ bank", "--repair")
			if err == nil {
				t.Error("doctor found no problem")
			}

			var result struct{ Repair doctor.Repair }
			u.must(json.Unmarshal([]byte(u.run("", "doctor", "--repair", "--json")), &result))
			kept, err := os.ReadFile(filepath.Join(result.Repair.Kept, store.FileName))
			u.must(err)
			if !bytes.Equal(kept, db) {
				t.Error("the damaged file was not kept as it was")
			}
			if n := u.holds(nil); n != result.Repair.Saved.Trajectories || n < tt.least || n >= stored {
				t.Errorf("%d trajectories after saving %d, want at least %d", n, result.Repair.Saved.Trajectories, tt.least)
			}
			u.holds(acknowledged(u.run(outcomes(work, 3), "record", "--batch", "-")))
		})
	}
}

// An earlier release could commit the rest of a transaction that had failed.
func TestOrphanedRowsAreFoundAndRemoved(t *testing.T) {
	u := newUser(t)
	ids := acknowledged(u.run(outcomes(corpus.New(1), 20), "record", "--batch", "-"))
	u.tamper(`INSERT INTO touches VALUES (1, 1, 999); UPDATE totals SET count = count + 1`)

	out, err := u.command("", "doctor").Output()
	u.contains(string(out), "✗ bank", "records that are gone", "--repair")
	if err == nil {
		t.Error("doctor found no problem")
	}
	u.run("", "doctor", "--repair")
	u.holds(ids)
}

func TestClockJumpsBack(t *testing.T) {
	u, work, now := newUser(t), corpus.New(1), time.Now()
	bank, err := reasoningbank.Open(t.Context(), u.bankDir(), reasoningbank.Options{Now: func() time.Time { return now }})
	u.must(err)
	defer bank.Close()
	var ids []string
	for _, jump := range []time.Duration{0, -time.Hour, -50 * 365 * 24 * time.Hour, -20 * 365 * 24 * time.Hour} {
		now = now.Add(jump)
		for range 20 {
			turn := work.Trajectory(u.home, time.Time{})
			turn.Kind = "turn"
			turn.Steps.Files = nil
			_, err := bank.Record(t.Context(), turn)
			u.must(err)
			ids = append(ids, turn.ID)
		}
		_, err = bank.Consolidate(t.Context())
		u.must(err)
	}
	u.holds(ids)
	u.contains(u.run(u.prompt("ultrathink"), "hook"), `"effort":"max"`)
	u.contains(u.run("", "report"), "80 tasks")
}
