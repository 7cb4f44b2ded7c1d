package reasoningbank_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/router/internal/testenv"
	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// oldSecret is one that an earlier release let through, in the place of placeholder.
const (
	oldSecret   = "ghp_aB3xaB3xaB3xaB3xaB3xaB3xaB3xaB3xaB3x"
	placeholder = "PLACEHOLDER"
)

func oldTurns(n int) []trajectories.Trajectory {
	var turns []trajectories.Trajectory
	for i := range n {
		turn := turnAt(fmt.Sprint("turn-", i), epoch.Add(time.Duration(i)*time.Minute))
		turn.Task = "tune the " + gibberish(turn.ID) + " cache"
		if i%3 == 0 {
			turn.Task += " with " + placeholder
		}
		turn.Phase = routing.Implement
		turn.PhaseSource = trajectories.PhaseRecorded
		turn.Route = routing.Route{Model: "claude-opus-5-5", Effort: routing.Medium}
		turn.Verdict = trajectories.Stated(trajectories.Success, "")
		turns = append(turns, turn)
	}
	return turns
}

// oldBank returns a bank as a migration leaves it: with secrets, and an upgrade to do.
func oldBank(t *testing.T, turns []trajectories.Trajectory) *reasoningbank.Bank {
	t.Helper()
	bank := emptyBank(t)
	mustRecord(t, bank, turns...)
	mustRemember(t, bank, noteOf("log in with "+placeholder))
	tamper(t, bank, strings.NewReplacer("FROM", "'"+placeholder+"'", "WITH", "'"+oldSecret+"'").Replace(`
		UPDATE trajectories SET body = replace(body, FROM, WITH);
		UPDATE lessons SET body = replace(body, FROM, WITH);
		UPDATE texts SET text = replace(text, FROM, WITH);
		INSERT INTO state VALUES ('upgrade', '{"stage":"begin"}')`))
	return bank
}

func nothingElse(context.Context) error { return nil }

func TestUpgradeTakesOutSecretsAndLosesNoRecord(t *testing.T) {
	turns := oldTurns(250)
	bank := oldBank(t, turns)
	noteID := lessonsOf(t, bank)[0].ID
	if traces(t, bank, oldSecret) == nil {
		t.Fatal("the secret is not there even beforehand")
	}

	noError(t, bank.Upgrade(t.Context(), nothingElse))
	testenv.Equal(t, "traces of the secret", traces(t, bank, oldSecret), nil)
	var ids []string
	for _, turn := range turns {
		ids = append(ids, turn.ID)
	}
	slices.Sort(ids)
	wantKept(t, bank, ids...)
	testenv.Equal(t, "the note's ID", lessonsOf(t, bank)[0].ID, noteID)
	wantSound(t, bank)
	pending, _, err := bank.Upgrading(t.Context())
	if err != nil || pending {
		t.Errorf("Upgrading() = %v, %v; want nothing more to do", pending, err)
	}
}

// A stepLimit is a context that ends after it has been consulted so many times.
type stepLimit struct {
	context.Context
	left int
}

func (c *stepLimit) Err() error {
	if c.left == 0 {
		return context.Canceled
	}
	c.left--
	return nil
}

// Whatever is removed or revised between its steps, an upgrade counts each trajectory once.
func TestUpgradeInStepsBesideOtherWrites(t *testing.T) {
	turns := oldTurns(350)
	bank := oldBank(t, turns)
	for step := 0; bank.Upgrade(&stepLimit{Context: t.Context(), left: 3 + step}, nothingElse) != nil; step++ {
		if step < 5 {
			removeAll(t, bank, turns[step], turns[len(turns)-1-step])
			revised := turns[200+step]
			revised.Verdict = trajectories.Stated(trajectories.Failure, "")
			mustRecord(t, bank, revised)
		}
	}
	wantSound(t, bank)

	left := trajectoriesOf(t, bank)
	testenv.Equal(t, "the tasks with outcomes", countRows(t, bank, `task_outcomes`), len(left))
	testenv.Equal(t, "the texts with votes", countRows(t, bank, `texts WHERE votes IS NOT NULL`), len(left))
	// One that was counted twice, or taken back before it was counted, would leave a remainder.
	removeAll(t, bank, left...)
	testenv.Equal(t, "the tasks with outcomes at the end", countRows(t, bank, `task_outcomes`), 0)
	testenv.Equal(t, "the pools at the end", countRows(t, bank, `state WHERE name LIKE 'routes%'`), 0)
}

func countRows(t *testing.T, bank *reasoningbank.Bank, from string) int {
	t.Helper()
	var n int
	noError(t, bank.DB().QueryRowContext(t.Context(), `SELECT count(*) FROM `+from).Scan(&n))
	return n
}
