package bench

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
	"time"

	"example.com/router/internal/engine"
	"example.com/router/internal/host/claudecode"
	"example.com/router/internal/report"
	"example.com/router/internal/session"
	"example.com/router/internal/testenv/corpus"
	"example.com/router/internal/tune"
	"example.com/router/routing"
)

// A heavy user has 100 turns on each of 250 days, in sessions of ten.
const (
	heavyYear    = 25_000
	sessionTurns = 10
)

// BenchmarkLedger times what reads and writes the ledger of a year with BENCH_TURNS
// turns. The default is a heavy user's, and takes a minute to fill. The home is kept in
// BENCH_DIR if that is set.
func BenchmarkLedger(b *testing.B) {
	turns, err := strconv.Atoi(cmp.Or(os.Getenv("BENCH_TURNS"), strconv.Itoa(heavyYear)))
	must(b, err)
	e := yearOfSessions(b, turns)
	ctx := b.Context()
	tuner, err := tune.For(ctx, e)
	must(b, err)
	bank := tuner.Bank

	run := func(name string, op func() error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				must(b, op())
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/(1<<20), "process-MiB") // the most so far
		})
	}
	run("prompt", func() error {
		if _, err := bank.Habits(ctx); err != nil {
			return err
		}
		_, err := bank.Allowance(ctx)
		return err
	})
	run("today", func() error {
		_, err := bank.Metrics(ctx, "", e.Now().Truncate(24*time.Hour))
		return err
	})
	run("metrics", func() error {
		_, err := bank.Metrics(ctx, "", time.Time{})
		return err
	})
	run("log", func() error {
		_, err := e.ProjectLog(ctx, 50)
		return err
	})
	run("report", func() error {
		_, err := report.Build(ctx, bank, report.Options{
			Here: e.Project(), Gate: e.Gate(), Policy: tuner.Config.Policy, Saved: tuner.Saved, Zone: time.UTC,
		})
		return err
	})
	run("tune", func() error {
		_, err := tuner.Run(ctx, tune.Request{})
		return err
	})
	work := corpus.New(uint64(time.Now().UnixNano()))
	run("store-turn", func() error { return corpus.Store(ctx, bank, work.Session(e.Project(), tuner.Saved, e.Now(), 1)) })
}

// yearOfSessions returns the engine of a user who had so many turns in the past year.
// Those of the last month have a journal.
func yearOfSessions(b *testing.B, turns int) *engine.Engine {
	root, err := filepath.EvalSymlinks(cmp.Or(os.Getenv("BENCH_DIR"), b.TempDir()))
	must(b, err)
	dir := filepath.Join(root, fmt.Sprint("turns-", turns))
	must(b, os.MkdirAll(filepath.Join(dir, "project", ".git"), 0o700))
	getenv := func(name string) string { return map[string]string{"HOME": dir, "USERPROFILE": dir}[name] }
	e, err := claudecode.NewEngine(filepath.Join(dir, "project"), getenv)
	must(b, err)
	b.Cleanup(func() { e.Close() })
	if e.HasBank() {
		return e
	}

	must(b, e.ConfigFile().Set("bank.maxTrajectories", 10*turns))
	e.ReloadConfig()
	bank, err := e.Bank(b.Context())
	must(b, err)
	const year, batch = 365 * 24 * time.Hour, 2000
	work, sessions, route := corpus.New(1), turns/sessionTurns, e.SavedRoute()
	var tasks []corpus.Billed
	for i := range sessions {
		age := year / time.Duration(sessions) * time.Duration(sessions-i)
		some := work.Session(e.Project(), route, e.Now().Add(-age), sessionTurns)
		if age < session.Lifetime {
			keepJournal(b, e, some)
		}
		if tasks = append(tasks, some...); len(tasks) >= batch || i == sessions-1 {
			must(b, corpus.Store(b.Context(), bank, tasks))
			tasks = nil
		}
	}
	return e
}

func keepJournal(b *testing.B, e *engine.Engine, tasks []corpus.Billed) {
	var entries []session.Entry
	for i := range tasks {
		t := &tasks[i]
		t.Key = t.ID
		held := routing.Held{Route: t.Route, Unrouted: t.Route, Phase: t.Phase}
		entries = append(entries, session.Entry{Key: t.Key, Time: t.Time, Held: held, Sent: t.Route, Reason: "made up"})
	}
	must(b, e.Sessions().Update(tasks[0].Session, func(session.State) (session.State, []session.Entry) {
		return session.State{Project: e.Project()}, entries
	}))
}
