package phases

import (
	"bytes"
	"encoding"
	"fmt"
	"hash/crc32"
	"testing"

	"pgregory.net/rapid"

	"example.com/router/internal/testenv"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// reload passes v through its encoding, and returns that.
func reload(t rapid.TB, v interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}) []byte {
	data, err := v.MarshalBinary()
	if err == nil {
		err = v.UnmarshalBinary(data)
	}
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestTakingEveryVoteBackLeavesNothing(t *testing.T) {
	tasks := []string{"fix the upload", "fix the upload test", "why is it slow?", "yes", "zorblax", ""}
	trajectory := rapid.Custom(func(t *rapid.T) trajectories.Trajectory {
		return trajectories.Trajectory{
			Task:        rapid.SampledFrom(tasks).Draw(t, "task"),
			Phase:       rapid.SampledFrom([]routing.Phase{routing.Plan, routing.Mechanical, routing.Continue, "own", ""}).Draw(t, "phase"),
			PhaseSource: rapid.SampledFrom([]trajectories.PhaseSource{"recorded", "declared", "hindsight", "guessed"}).Draw(t, "source"),
		}
	})
	testenv.Property(t, func(t *rapid.T) {
		var l Learned
		votes := map[string]Votes{}
		revise := func(task string, was, now *trajectories.Trajectory) {
			v := votes[task]
			if v.Revise(was, now) {
				l.Learn(Read(task), &v)
			}
			reload(t, &v)
			reload(t, &l)
			votes[task] = v
		}
		all := rapid.SliceOfN(trajectory, 1, 12).Draw(t, "trajectories")
		for _, tr := range all {
			revise(tr.Task, nil, &tr)
		}
		for _, tr := range rapid.Permutation(all).Draw(t, "order") {
			revise(tr.Task, &tr, nil)
		}
		if len(l.columns) > 0 || !l.use.empty() {
			t.Errorf("%d columns are left, or their use", len(l.columns))
		}
		for task, v := range votes {
			if data := reload(t, &v); data != nil {
				t.Errorf("%q still has votes: %x", task, data)
			}
		}
	})
}

// A step that was taken on other features cannot be taken back.
func TestEditionFollowsTheFeatures(t *testing.T) {
	const pinnedEdition, pinnedSum = 3, 0x2125b792
	sum := crc32.NewIEEE()
	for _, text := range readLines(t, "context") {
		for _, f := range Read(text).features {
			fmt.Fprintf(sum, "%x %.2f", f.key, f.weight)
		}
	}
	if edition != pinnedEdition || sum.Sum32() != pinnedSum {
		t.Errorf("edition %d has the sum %#x: if the features changed, raise edition; then pin both here", edition, sum.Sum32())
	}
}

func FuzzUnmarshal(f *testing.F) {
	var l Learned
	var v Votes
	p := Read("fix the upload")
	v.Revise(nil, &trajectories.Trajectory{Phase: routing.Plan, PhaseSource: trajectories.PhaseRecorded})
	l.Learn(p, &v)
	f.Add(reload(f, &v))
	f.Add(bytes.Clone(reload(f, &l)[:20]))
	f.Fuzz(func(t *testing.T, data []byte) {
		var l Learned
		var v Votes
		if l.UnmarshalBinary(data) != nil {
			l = Learned{}
		}
		if v.UnmarshalBinary(data) != nil {
			return
		}
		if g := l.Guess(p, []Neighbour{{Similarity: 1, Votes: v}}); !(g.Confidence > 0 && g.Confidence <= 1) {
			t.Errorf("got %+v", g)
		}
	})
}
