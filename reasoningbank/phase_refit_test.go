package reasoningbank

import (
	"bytes"
	"context"
	"fmt"
	"testing"
	"time"

	"example.com/router/reasoningbank/phases"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/intent"
)

// labelledBank returns a bank of n distinct turns with the IDs "0", "1" and so on. Each is
// two examples long and has a judged phase.
func labelledBank(t testing.TB, n int) *Bank {
	t.Helper()
	bank, err := Open(t.Context(), t.TempDir(), Options{MaxTrajectories: n + 1})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := bank.Close(); err != nil {
			t.Error(err)
		}
	})
	examples, err := intent.Examples()
	if err != nil {
		t.Fatal(err)
	}
	var turns []trajectories.Trajectory
	for i := range n {
		first := examples[i*31%len(examples)]
		second := examples[i*97%len(examples)]
		turns = append(turns, trajectories.Trajectory{
			ID: fmt.Sprint(i), Kind: trajectories.KindTurn, Project: "/p",
			Task:  fmt.Sprintf("%s. %s, in part %d", first.Text, second.Text, i),
			Phase: first.Phase, PhaseSource: trajectories.PhaseJudged,
		})
	}
	if _, err := bank.Record(t.Context(), turns...); err != nil {
		t.Fatal(err)
	}
	return bank
}

// refitted refits within ctx, and returns whether that finished and the weights in use.
func refitted(ctx context.Context, t testing.TB, bank *Bank) (finished bool, weights []byte) {
	t.Helper()
	c := Consolidation{Finished: true}
	if err := bank.refitPhases(ctx, &c); err != nil {
		t.Fatal(err)
	}
	weights, err := readState(t.Context(), bank.db, phasesState)
	if err != nil {
		t.Fatal(err)
	}
	return c.Finished, weights
}

// A stingyContext has time for one round, and then reports that it is about to end.
type stingyContext struct {
	context.Context
	asked bool
}

func (c *stingyContext) Deadline() (time.Time, bool) {
	if c.asked {
		return time.Now(), true
	}
	c.asked = true
	return time.Now().Add(time.Hour), true
}

func TestARefitGoesOnWhereTimeRanOut(t *testing.T) {
	const rounds = 3
	const labels = rounds*phases.LabelsPerRound - 1
	_, want := refitted(t.Context(), t, labelledBank(t, labels))

	bank := labelledBank(t, labels)
	for round := 1; round < rounds; round++ {
		finished, weights := refitted(&stingyContext{Context: t.Context()}, t, bank)
		if finished || weights != nil {
			t.Fatalf("round %d: finished is %t with %d bytes of weights, want neither", round, finished, len(weights))
		}
	}
	finished, got := refitted(&stingyContext{Context: t.Context()}, t, bank)
	if !finished || len(got) == 0 || !bytes.Equal(got, want) {
		t.Errorf("finished is %t with %d bytes of weights, want the %d of one run", finished, len(got), len(want))
	}
}

func TestForgettingLeavesTheWeightsOfTheOtherLabels(t *testing.T) {
	_, want := refitted(t.Context(), t, labelledBank(t, 20))

	bank := labelledBank(t, 21)
	if _, with := refitted(t.Context(), t, bank); bytes.Equal(with, want) {
		t.Fatal("the last label changes nothing")
	}
	if _, err := bank.Forget(t.Context(), "20"); err != nil {
		t.Fatal(err)
	}
	got, err := readState(t.Context(), bank.db, phasesState)
	if err != nil || !bytes.Equal(got, want) {
		t.Errorf("got %d bytes and error %v, want the %d of a bank that never had it", len(got), err, len(want))
	}
}

func TestARoundIsDroppedIfLabelsChangedMeanwhile(t *testing.T) {
	bank := labelledBank(t, 5)
	version, err := loadState[counter](t.Context(), bank.db, labelsState)
	if err != nil {
		t.Fatal(err)
	}
	late := trajectories.Trajectory{
		Kind: trajectories.KindTurn, Project: "/p", Task: "groom the cart",
		Phase: routing.Judge, PhaseSource: trajectories.PhaseRecorded,
	}
	if _, err := bank.Record(t.Context(), late); err != nil {
		t.Fatal(err)
	}
	if stored, err := bank.refitRound(t.Context(), new(phases.Refit), *version); stored || err != nil {
		t.Errorf("stored is %t with error %v, want neither", stored, err)
	}
}

func BenchmarkRefit(b *testing.B) {
	for _, labels := range []int{400, 5_000, 500_000} {
		b.Run(fmt.Sprint("labels=", labels), func(b *testing.B) {
			bank := labelledBank(b, labels)
			b.ReportAllocs()
			for b.Loop() {
				if err := bank.Update(b.Context(), (*Tx).noteNewLabels); err != nil {
					b.Fatal(err)
				}
				refitted(b.Context(), b, bank)
			}
		})
	}
}
