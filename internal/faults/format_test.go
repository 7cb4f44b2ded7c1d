package faults

import (
	"bytes"
	"compress/gzip"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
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

var freeze = flag.Bool("freeze", false, "write the fixture of the present format, which must not be released yet")

// What every fixture was taught, beside made-up work.
const (
	frozenProject = "/src/api"
	frozenTask    = "regenerate the tariff tables for the northern region"
	frozenPhase   = routing.Verify
)

// Each folder of testdata holds a bank as one released format wrote it, and its
// export. Neither ever changes. Before a release that has a new migration, run
//
//	go test ./internal/faults -run Format -freeze
func TestThePresentFormatIsFrozen(t *testing.T) {
	latest := filepath.Join("testdata", fmt.Sprint("format-", migrations.Latest()))
	if *freeze {
		user{T: t, home: t.TempDir()}.freeze(latest)
	}
	if _, err := os.Stat(latest); err != nil {
		t.Errorf("%v; run this test with -freeze", err)
	}
}

func TestEveryReleasedFormatOpensWhole(t *testing.T) {
	fixtures, err := filepath.Glob("testdata/format-*")
	if err != nil || len(fixtures) == 0 {
		t.Fatalf("no fixtures: %v", err)
	}
	for _, fixture := range fixtures {
		t.Run(filepath.Base(fixture)+"/bank", func(t *testing.T) {
			u := newUser(t)
			u.thaw(fixture)
			u.holdsFixture(fixture)
		})
		t.Run(filepath.Base(fixture)+"/export", func(t *testing.T) {
			u := newUser(t)
			u.run(string(u.unpack(fixture, "export.jsonl")), "import", "-")
			u.holdsFixture(fixture)
		})
	}
}

// thaw makes a fixture the user's bank.
func (u user) thaw(fixture string) {
	u.must(os.MkdirAll(u.bankDir(), 0o700))
	u.must(os.WriteFile(u.database(), u.unpack(fixture, "bank.db"), 0o600))
}

// holdsFixture checks that the bank has every record of a fixture, and what those taught.
func (u user) holdsFixture(fixture string) {
	u.Helper()
	if diff := cmp.Diff(string(u.unpack(fixture, "export.jsonl")), u.run("", "export")); diff != "" {
		u.Errorf("the export (-then +now):\n%.3000s", diff)
	}
	u.holds(nil)

	bank, err := reasoningbank.Open(u.Context(), u.bankDir(), reasoningbank.Options{})
	u.must(err)
	defer bank.Close()
	request := routing.Request{Project: frozenProject, Task: "please " + frozenTask + " again"}
	d, err := routing.Decide(u.Context(), testpolicy.New(), bank, request)
	u.must(err)
	if d.Phase != frozenPhase || d.Source.Model != routing.SourceLearned || d.Model == "claude-sonnet-5-5" {
		u.Errorf("what it had learned is lost: %+v", d.Answer)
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

func (u user) pack(fixture, name string, data []byte) {
	u.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(data)
	u.must(err)
	u.must(w.Close())
	u.must(os.WriteFile(filepath.Join(fixture, name+".gz"), packed.Bytes(), 0o600))
}

// freeze writes a fixture: a bank of the present format, and its export.
func (u user) freeze(fixture string) {
	ctx := u.Context()
	at := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	bank, err := reasoningbank.Open(ctx, u.bankDir(), reasoningbank.Options{Now: func() time.Time { return at }})
	u.must(err)
	ts := frozenWork(at)
	_, err = bank.Record(ctx, ts...)
	u.must(err)
	note := trajectories.Lesson{
		Project: frozenProject, Kind: trajectories.LessonNote, Text: "Tariffs are in cents. 价格以分计。",
	}
	_, err = bank.Remember(ctx, note)
	u.must(err)
	_, err = bank.Forget(ctx, ts[1].ID)
	u.must(err)
	u.must(bank.Close())

	db, err := os.ReadFile(u.database())
	u.must(err)
	u.must(os.MkdirAll(fixture, 0o750))
	u.pack(fixture, "bank.db", db)
	u.pack(fixture, "export.jsonl", []byte(u.run("", "export")))
}

// frozenWork returns made-up work before a time, in which frozenTask fails on Sonnet and succeeds on Opus.
func frozenWork(before time.Time) []trajectories.Trajectory {
	const n = 100
	work := corpus.New(1)
	var ts []trajectories.Trajectory
	for i := range n {
		t := work.Trajectory(frozenProject, before.Add(time.Duration(i-n)*time.Hour))
		if i%5 == 0 {
			t.Kind = trajectories.KindTurn
			t.Task = frozenTask
			t.Phase = frozenPhase
			t.PhaseSource = trajectories.PhaseRecorded
			t.Route = routing.Route{Model: "claude-opus-5-5", Effort: routing.High}
			t.Verdict = trajectories.Stated(trajectories.Success, "made up")
		}
		if i%10 == 0 {
			t.Route.Model = "claude-sonnet-5-5"
			t.Verdict = trajectories.Stated(trajectories.Failure, "made up")
		}
		ts = append(ts, t)
	}
	return ts
}
