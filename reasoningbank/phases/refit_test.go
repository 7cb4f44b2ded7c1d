package phases

import (
	"bytes"
	"encoding"
	"fmt"
	"testing"

	"pgregory.net/rapid"

	"example.com/router/internal/testenv"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

type codec interface {
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// reload passes v through its encoding, and returns that.
func reload(t rapid.TB, v codec) []byte {
	data, err := v.MarshalBinary()
	if err != nil {
		t.Fatal(err)
	}
	if err := v.UnmarshalBinary(data); err != nil {
		t.Fatal(err)
	}
	return data
}

func label(id int, text string, phase routing.Phase, source trajectories.PhaseSource) Label {
	l := Label{ID: int64(id), Text: text}
	l.Votes.Revise(text, nil, &trajectories.Trajectory{Phase: phase, PhaseSource: source})
	return l
}

// habit returns n labels, newest first, that give a phase to "groom the …".
func habit(n int, phase routing.Phase, source trajectories.PhaseSource) []Label {
	var labels []Label
	for id := n; id > 0; id-- {
		labels = append(labels, label(id, fmt.Sprintf("groom the widget%d", id), phase, source))
	}
	return labels
}

// fit runs a refit to its end, calling between after each round but the last.
func fit(t rapid.TB, labels []Label, between func(*Refit)) *Learned {
	var refit Refit
	for {
		var next []Label
		for _, l := range labels {
			if l.ID < refit.Before() && len(next) < LabelsPerRound {
				next = append(next, l)
			}
		}
		learned, err := refit.Round(next)
		if err != nil {
			t.Fatal(err)
		}
		if learned != nil {
			return learned
		}
		between(&refit)
	}
}

func goOn(*Refit) {}

func TestEverySourceTeachesAHabit(t *testing.T) {
	for _, source := range sources {
		t.Run(string(source.name), func(t *testing.T) {
			learned := fit(t, habit(100, routing.Write, source.name), goOn)
			if got := learned.Guess("groom the uploader", "", nil); got.Phase != routing.Write {
				t.Errorf("got %+v, want write", got)
			}
			if got := learned.Guess("fix the uploader", "", nil); got.Phase != routing.Implement {
				t.Errorf("another request: got %+v, want implement", got)
			}
		})
	}
}

func TestAPhaseOfTheUsersOwnIsLearned(t *testing.T) {
	learned := fit(t, habit(30, "security", trajectories.PhaseRecorded), goOn)
	reload(t, learned)
	if got := learned.Guess("groom the uploader", "", nil); got.Phase != "security" {
		t.Errorf("got %+v, want security", got)
	}
}

func TestAStoredRefitGoesOnAsIfUnbroken(t *testing.T) {
	labels := habit(2*LabelsPerRound+10, routing.Judge, trajectories.PhaseJudged)
	unbroken := fit(t, labels, goOn)
	resumed := fit(t, labels, func(r *Refit) { reload(t, r) })
	if !bytes.Equal(reload(t, unbroken), reload(t, resumed)) {
		t.Error("the weights differ")
	}
}

func TestARefitIsBounded(t *testing.T) {
	rounds := 1
	labels := habit((maxRounds+2)*LabelsPerRound, routing.Judge, trajectories.PhaseJudged)
	learned := fit(t, labels, func(*Refit) { rounds++ })
	if rounds != maxRounds {
		t.Errorf("got %d rounds, want %d", rounds, maxRounds)
	}
	if got := learned.table().Len(); got > maxFeatures {
		t.Errorf("got %d features, want at most %d", got, maxFeatures)
	}
}

func TestTakingEveryVoteBackLeavesNothing(t *testing.T) {
	trajectory := rapid.Custom(func(t *rapid.T) trajectories.Trajectory {
		phases := []routing.Phase{routing.Plan, routing.Mechanical, routing.Continue, "own", ""}
		sources := []trajectories.PhaseSource{"recorded", "declared", "judged", "hindsight", "guessed"}
		return trajectories.Trajectory{
			Phase:       rapid.SampledFrom(phases).Draw(t, "phase"),
			PhaseSource: rapid.SampledFrom(sources).Draw(t, "source"),
		}
	})
	testenv.Property(t, func(t *rapid.T) {
		var votes Votes
		all := rapid.SliceOfN(trajectory, 1, 12).Draw(t, "trajectories")
		for _, added := range all {
			votes.Revise("fix the upload", nil, &added)
			reload(t, &votes)
		}
		for _, removed := range rapid.Permutation(all).Draw(t, "order") {
			votes.Revise("fix the upload", &removed, nil)
			reload(t, &votes)
		}
		if data := reload(t, &votes); data != nil {
			t.Errorf("votes are left: %x", data)
		}
	})
}

func TestAnOlderFormatIsReadAsEmpty(t *testing.T) {
	for _, v := range []codec{new(Votes), new(Learned)} {
		if err := v.UnmarshalBinary([]byte{format - 1, 200, 1, 2}); err != nil {
			t.Errorf("%T: %v", v, err)
		}
		if data := reload(t, v); data != nil {
			t.Errorf("%T holds %x, want nothing", v, data)
		}
	}
}

func FuzzUnmarshal(f *testing.F) {
	taught := label(1, "fix the upload", routing.Plan, trajectories.PhaseRecorded)
	f.Add(reload(f, &taught.Votes))
	f.Add(reload(f, &Learned{own: []routing.Phase{"own"}, rows: "one row of it."}))
	f.Add(reload(f, &Refit{Version: 3, rounds: 1, oldest: 9}))
	f.Fuzz(func(t *testing.T, data []byte) {
		var learned Learned
		if learned.UnmarshalBinary(data) != nil {
			learned = Learned{}
		}
		var votes Votes
		if votes.UnmarshalBinary(data) != nil {
			votes = Votes{}
		}
		guess := learned.Guess("fix the upload", "", []Neighbour{{Similarity: 1, Votes: votes}})
		if !(guess.Confidence > 0 && guess.Confidence <= 1) {
			t.Errorf("got %+v, want a confidence between 0 and 1", guess)
		}
		var refit Refit
		if refit.UnmarshalBinary(data) == nil {
			if _, err := refit.Round([]Label{taught}); err != nil {
				t.Error(err)
			}
		}
	})
}
