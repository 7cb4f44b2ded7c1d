package faults

import (
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"example.com/router/internal/testenv/corpus"
	"example.com/router/internal/testenv/testpolicy"
	"example.com/router/migrations"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

var freeze = flag.Bool("freeze", false, "write the fixture of the present format, if there is none")

// What every fixture was taught, beside made-up work.
const (
	frozenProject = "/src/api"
	frozenTask    = "regenerate the tariff tables for the northern region"
	frozenPhase   = routing.Verify
)

// Each folder of testdata holds a bank as one released format wrote it, and its
// export. Neither ever changes.
func TestEveryReleasedFormatOpensWhole(t *testing.T) {
	latest := filepath.Join("testdata", fmt.Sprint("format-", migrations.Latest()))
	if _, err := os.Stat(latest); err != nil {
		if !*freeze {
			t.Fatalf("%v; run this test with -freeze", err)
		}
		user{t, t.TempDir()}.freeze(latest)
	}
	fixtures, _ := filepath.Glob("testdata/format-*")
	for _, fixture := range fixtures {
		t.Run(filepath.Base(fixture), func(t *testing.T) {
			u := newUser(t)
			u.must(os.MkdirAll(u.bankDir(), 0o700))
			u.must(os.WriteFile(u.database(), u.unpack(fixture, "bank.db"), 0o600))
			if diff := cmp.Diff(string(u.unpack(fixture, "export.jsonl")), u.run("", "export")); diff != "" {
				t.Errorf("the export (-then +now):\n%s", diff)
			}
			u.holds(nil)

			bank, err := reasoningbank.Open(t.Context(), u.bankDir(), reasoningbank.Options{})
			u.must(err)
			defer bank.Close()
			d, err := routing.Decide(t.Context(), testpolicy.New(), bank, routing.Request{Project: frozenProject, Task: "please " + frozenTask + " again"})
			if err != nil || d.Phase != frozenPhase || d.Source.Model != routing.SourceLearned || d.Model == "claude-sonnet-5-5" {
				t.Errorf("what it had learned is lost: %+v, %v", d.Answer, err)
			}
		})
	}
}

func (u user) unpack(fixture, name string) []byte {
	u.Helper()
	packed, err := os.ReadFile(filepath.Join(fixture, name+".gz"))
	u.must(err)
	r, err := gzip.NewReader(bytes.NewReader(packed))
	u.must(err)
	data, err := io.ReadAll(r)
	u.must(err)
	return data
}

func (u user) freeze(fixture string) {
	ctx, work, at := u.Context(), corpus.New(1), time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	bank, err := reasoningbank.Open(ctx, u.bankDir(), reasoningbank.Options{Now: func() time.Time { return at }})
	u.must(err)
	var ts []trajectories.Trajectory
	for i := range 100 {
		t := work.Trajectory(frozenProject, at.Add(time.Duration(i-100)*time.Hour))
		if i%5 == 0 {
			t.Kind, t.Task, t.Phase, t.PhaseSource = trajectories.KindTurn, frozenTask, frozenPhase, trajectories.PhaseRecorded
			t.Route, t.Verdict = routing.Route{Model: "claude-opus-5-5", Effort: routing.High}, trajectories.Stated(trajectories.Success, "made up")
			if i%10 == 0 {
				t.Route.Model, t.Verdict = "claude-sonnet-5-5", trajectories.Stated(trajectories.Failure, "made up")
			}
		}
		ts = append(ts, t)
	}
	_, err = bank.Record(ctx, ts...)
	u.must(err)
	_, err = bank.Remember(ctx, trajectories.Lesson{Project: frozenProject, Kind: trajectories.LessonNote, Text: "Tariffs are in cents. 价格以分计。"})
	u.must(err)
	_, err = bank.Forget(ctx, ts[1].ID)
	u.must(errors.Join(err, bank.Close(), os.MkdirAll(fixture, 0o750)))

	db, err := os.ReadFile(u.database())
	u.must(err)
	for name, data := range map[string]io.Reader{"bank.db": bytes.NewReader(db), "export.jsonl": strings.NewReader(u.run("", "export"))} {
		var packed bytes.Buffer
		w := gzip.NewWriter(&packed)
		_, err := io.Copy(w, data)
		u.must(errors.Join(err, w.Close(), os.WriteFile(filepath.Join(fixture, name+".gz"), packed.Bytes(), 0o600)))
	}
}
