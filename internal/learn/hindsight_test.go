package learn_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"example.com/router/internal/host/claudecode/transcript/transcripttest"
	"example.com/router/internal/learn"
	"example.com/router/internal/testenv"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

func TestWorkThatTheUserCommitsByHand(t *testing.T) {
	repo := testenv.NewRepo(t, "shop")
	repo.Commit("Start", "a.go", "b.go")
	u := newUser(t, repo.Dir)
	s := transcripttest.New("s", repo.Dir)
	s.Now = repo.Now
	u.save(s.Prompt("change a").Edit("a.go").Done().Prompt("change b").Edit("b.go").Done())
	repo.Commit("Change a", "a.go")
	for _, force := range []bool{false, true} {
		u.pretrain(learn.Options{Force: force})
		for _, row := range u.rows() {
			if committed := row.Verdict.Sign == trajectories.SignCommitted; committed != (row.Task == "change a") {
				t.Errorf("%q has %+v", row.Task, row.Verdict)
			}
		}
	}
}

func TestEarlierVerdictsAreJudgedAgain(t *testing.T) {
	s := transcripttest.New("old", t.TempDir())
	s.Prompt("paginate the orders").Edit("orders.go").Fail("go test", "--- FAIL: TestLegacy").Done()
	s.Prompt("cache the prices").Edit("prices.go").Done().Prompt("that didn't work").Done()
	path, err := filepath.EvalSymlinks(s.Save(t, t.TempDir()))
	if err != nil {
		t.Fatal(err)
	}
	info, err := os.Stat(path)
	if err != nil {
		t.Fatal(err)
	}
	today := newUser(t, s.Dir)
	today.pretrain(learn.Options{Transcripts: filepath.Dir(path)})

	// The same rows and bookmark, as the first release stored them.
	u := newUser(t, t.TempDir())
	u.must(u.bank().Update(t.Context(), func(tx *reasoningbank.Tx) error {
		for _, row := range today.rows() {
			row.Verdict = trajectories.Verdict{
				Outcome: trajectories.Failure, By: trajectories.ByEvidence, Sign: trajectories.SignCorrection,
			}
			if _, err := tx.Record(row); err != nil {
				return err
			}
		}
		return tx.SaveCursor("transcript:"+path, map[string]any{"size": info.Size(), "modified": info.ModTime().UnixNano()})
	}))

	// Any session of any project sets it off.
	live := transcripttest.New("new", u.Dir)
	live.Now = s.Now
	u.catchUp(live.Prompt("hello").Done())
	u.want("paginate the orders", "cache the prices: correction", "that didn't work", "hello")
}

func TestAReadingThatRunsOutOfTimeIsNotComplete(t *testing.T) {
	u := newUser(t, t.TempDir())
	u.bank()
	s := transcripttest.New("s", u.Dir)
	for i := range 20 {
		s.Prompt(fmt.Sprint("task ", i)).Done()
	}
	late, cancel := context.WithDeadline(t.Context(), time.Unix(0, 0))
	defer cancel()
	if reading, err := u.LearnSession(late, u.save(s)); reading.Complete {
		t.Errorf("it is complete, with the error %v", err)
	}
	if latest := u.catchUp(s); latest.Task != "task 19" || len(u.rows()) != 20 {
		t.Errorf("the next reading ends on %q, with %d rows", latest.Task, len(u.rows()))
	}
}
