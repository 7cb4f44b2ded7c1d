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

	fresh := emptyBank(t)
	mustRecord(t, fresh, trajectoriesOf(t, bank)...)
	testenv.Equal(t, "the evidence", evidenceOf(t, bank), evidenceOf(t, fresh))
}

// evidenceOf returns what a bank has learned of routes and phases, apart from the order of its rows.
func evidenceOf(t *testing.T, bank *reasoningbank.Bank) string {
	t.Helper()
	var evidence string
	noError(t, bank.DB().QueryRowContext(t.Context(), `SELECT group_concat(item, ' ' ORDER BY item) FROM (
		SELECT task || hex(tally) AS item FROM task_outcomes UNION ALL
		SELECT digest || hex(votes) FROM texts WHERE votes IS NOT NULL UNION ALL
		SELECT name || hex(value) FROM state WHERE name LIKE 'routes%')`).Scan(&evidence))
	return evidence
}
