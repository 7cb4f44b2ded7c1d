package reasoningbank_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/router/internal/testenv"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

func awaiting(t *testing.T, bank *reasoningbank.Bank) []trajectories.Lesson {
	t.Helper()
	lessons, err := bank.AwaitingReview(t.Context(), here)
	if err != nil {
		t.Fatal(err)
	}
	return lessons
}

func TestADraftIsOfferedOnceAcceptedAndThenOutlastsItsTurn(t *testing.T) {
	const task, sentence = "fix the flaky login test", "The login test needs a fresh store, since sessions are cached."
	bank := emptyBank(t)
	turn := loginFix(trajectories.Success)
	mustRecord(t, bank, turn)
	mustRemember(t, bank, reasoningbank.Insight(turn, sentence))
	if text, _ := offerFor(t, bank, task); text != "" {
		t.Errorf("a draft is offered: %q", text)
	}
	draft := awaiting(t, bank)[0]
	misread := draft
	misread.Text = "another sentence"
	if err := bank.Accept(t.Context(), misread); !errors.Is(err, reasoningbank.ErrChanged) {
		t.Errorf("accepting another text gives %v, want ErrChanged", err)
	}
	testenv.Equal(t, "accepting", bank.Accept(t.Context(), draft), nil)
	if text, _ := offerFor(t, bank, task); !strings.Contains(text, sentence) {
		t.Errorf("offered %q, want the accepted draft", text)
	}
	removeAll(t, bank, turn)
	wantLessons(t, bank, sentence)
	testenv.Equal(t, "the words of its task", lessonsOf(t, bank)[0].Cue, "")
}

func TestADraftGoesWhenItsFixFails(t *testing.T) {
	bank := emptyBank(t)
	turn := loginFix(trajectories.Success)
	mustRecord(t, bank, turn)
	mustRemember(t, bank, reasoningbank.Insight(turn, "The login test needs a fresh store."))
	mustRecord(t, bank, loginFix(trajectories.Failure))
	testenv.Equal(t, "drafts", len(awaiting(t, bank)), 0)
}

func TestALessonThatKeepsComingBeforeFailuresIsRetired(t *testing.T) {
	const task = "deploy the staging server"
	now := epoch
	bank := openAt(t, t.TempDir(), reasoningbank.Options{Now: func() time.Time { return now }})
	note := noteOf(task + " from the old branch")
	mustRemember(t, bank, note)
	offeredAfter := func(id int, outcome trajectories.Outcome) bool {
		now = now.Add(time.Minute)
		turn := mending(fmt.Sprint(id), task, "make", outcome)
		turn.Time = now
		turn.Offered = []string{bank.LessonID(note)}
		mustRecord(t, bank, turn)
		text, _ := offerFor(t, bank, task)
		return text != ""
	}
	offeredAfter(1, trajectories.Success)
	offeredAfter(2, trajectories.Failure)
	testenv.Equal(t, "offered after two failures", offeredAfter(3, trajectories.Failure), true)
	testenv.Equal(t, "offered after three", offeredAfter(4, trajectories.Failure), false)
	testenv.Equal(t, "offered after one is taken back", offeredAfter(4, trajectories.Success), true)
	testenv.Equal(t, "offered after a third again", offeredAfter(5, trajectories.Failure), false)

	now = now.Add(time.Minute)
	testenv.Equal(t, "accepting", bank.Accept(t.Context(), awaiting(t, bank)[0]), nil)
	testenv.Equal(t, "offered after one failure since", offeredAfter(6, trajectories.Failure), true)
}

func TestNotesThatDifferAreBothKept(t *testing.T) {
	bank := emptyBank(t)
	notes := []string{"Use -O2", "Use -o2", "Call Close", "Call close", "Vet ./...", "Vet ./", "Use save!", "Use save"}
	for _, text := range notes {
		mustRemember(t, bank, noteOf(text))
	}
	mustRemember(t, bank, reasoningbank.Insight(turnOf("build it"), "Never use -O2"))
	if done := consolidate(t, bank); done.Merged+done.Contradicted != 0 {
		t.Errorf("consolidating did %+v, want nothing merged or contradicted", done)
	}
	wantLessons(t, bank, append(notes, "Never use -O2")...)
}
