package faults

import (
	"context"
	"strings"
	"sync"
	"testing"
	"time"

	"example.com/router/internal/testenv"
	"example.com/router/internal/testenv/corpus"
	"example.com/router/reasoningbank"
)

// A secret that format 4 let through, and the task of its fixture that is given one.
const (
	leaked      = "Zq8vLm2xW"
	leakedWords = " with Server=db;Uid=app;Pwd=" + leaked + ";"
)

// leak puts the secret after every stored occurrence of a text.
func (u user) leak(after string) {
	u.tamper(strings.NewReplacer("OLD", "'"+after+"'", "NEW", "'"+after+leakedWords+"'").Replace(`
		UPDATE trajectories SET body = replace(body, OLD, NEW);
		UPDATE lessons SET body = replace(body, OLD, NEW);
		UPDATE texts SET text = replace(text, OLD, NEW)`))
	if u.filesHolding(leaked) == nil {
		u.Fatal("the secret is not there even beforehand")
	}
}

func (u user) isUpgrading() bool {
	u.Helper()
	bank, err := reasoningbank.Open(u.Context(), u.bankDir(), reasoningbank.Options{})
	u.must(err)
	defer bank.Close()
	pending, _, err := bank.Upgrading(u.Context())
	u.must(err)
	return pending
}

func TestProcessesRaceToUpgrade(t *testing.T) {
	const processes, inFixture = 8, 99
	u := newUser(t)
	u.thaw("testdata/format-4")
	u.leak(frozenTask)

	var wg sync.WaitGroup
	for i := range uint64(processes) {
		wg.Go(func() {
			if out, err := u.command(outcomes(corpus.New(2+i), 1), "record", "--batch", "-").CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, out)
			}
		})
	}
	wg.Wait()
	u.run("", "memory", "list") // the racers may each have left the last step to another
	testenv.Equal(t, "the trajectories", u.holds(nil), inFixture+processes)
	testenv.Equal(t, "the files with the secret", u.filesHolding(leaked), nil)
}

func TestALargeUpgradeOutlastsKillsAndHoldsUpNoPrompt(t *testing.T) {
	u := newUser(t)
	batch := strings.ReplaceAll(outcomes(corpus.New(1), 1500), `", "model"`, ` please", "model"`)
	ids := acknowledged(u.run(batch, "record", "--batch", "-"))
	u.leak(" please")
	u.tamper(`INSERT INTO state VALUES ('upgrade', '{"stage":"begin"}')`)

	u.contains(u.run(u.prompt("ultrathink"), "hook"), `"effort":"max"`)
	if !u.isUpgrading() {
		t.Fatal("a prompt waited for the upgrade")
	}
	// Each run lives a little longer, so that on any machine kills fall throughout.
	kills := 0
	for life := 10 * time.Millisecond; u.isUpgrading(); life += life / 4 {
		cmd := u.command("", "memory", "list")
		u.must(cmd.Start())
		limit, cancel := context.WithTimeout(t.Context(), life)
		stop := context.AfterFunc(limit, func() { _ = cmd.Process.Kill() }) // it may have ended
		err := cmd.Wait()
		if killed := !stop(); killed {
			kills++
		} else if err != nil || u.isUpgrading() {
			t.Fatalf("a run that was not killed left the upgrade unfinished: %v", err)
		}
		cancel()
	}
	t.Logf("%d kills", kills)
	u.holds(ids)
	testenv.Equal(t, "the files with the secret", u.filesHolding(leaked), nil)
}
