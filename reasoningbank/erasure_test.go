package reasoningbank_test

import (
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"example.com/router/internal/testenv"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

func TestForgettingAFolderKeepsOutItsUnreadTurns(t *testing.T) {
	bank := emptyBank(t)
	mustForgetAll(t, bank, reasoningbank.Selection{Scope: reasoningbank.Scope{Project: "/src", Below: true}})

	unread := turnAt("unread", epoch)
	beside := turnAt("beside", epoch)
	beside.Project = "/srcery/api"
	counts := mustRecord(t, bank, unread, beside, turnAt("new", time.Now().Add(time.Second)))
	testenv.Equal(t, "the counts", counts, reasoningbank.WriteCounts{Added: 2, Forgotten: 1})
	wantKept(t, bank, "beside", "new")
}

func TestATextIsFoundAndForgottenInAnyField(t *testing.T) {
	const text = `Tr0ub "x" <É>`
	fields := map[string]func(*trajectories.Trajectory){
		"task":    func(t *trajectories.Trajectory) { t.Task = "use " + text + " here" },
		"agent":   func(t *trajectories.Trajectory) { t.Agent = text },
		"reason":  func(t *trajectories.Trajectory) { t.Verdict.Reason = text },
		"path":    func(t *trajectories.Trajectory) { t.Steps.Files = changing("docs/" + text) },
		"command": func(t *trajectories.Trajectory) { t.Steps.Commands = []trajectories.Command{{Line: text}} },
		"error":   func(t *trajectories.Trajectory) { t.Steps.Commands = []trajectories.Command{{Error: text}} },
		"commit":  func(t *trajectories.Trajectory) { t.Steps.Commits = []trajectories.Commit{{Subject: text}} },
	}
	for name, plant := range fields {
		t.Run(name, func(t *testing.T) {
			bank := emptyBank(t)
			read, unread, growing := turnAt("read", epoch), turnAt("unread", epoch), turnAt("growing", epoch)
			plant(&read)
			mustRecord(t, bank, read, growing)
			found, err := bank.TrajectoriesHolding(t.Context(), reasoningbank.Filter{}, strings.ToUpper(text))
			if err != nil || len(found) != 1 || found[0].ID != read.ID {
				t.Fatalf("TrajectoriesHolding() = %+v, %v; want the one that was read", found, err)
			}

			mustForgetAll(t, bank, reasoningbank.Selection{Text: strings.ToLower(text)})
			plant(&unread)
			plant(&growing)
			mustRecord(t, bank, read, unread, growing)
			wantKept(t, bank, "growing")
			testenv.Equal(t, "what is left", traces(t, bank, `(?i)tr0ub`), nil)
		})
	}
}

func TestTheBanksOwnWordsAreNoText(t *testing.T) {
	bank := emptyBank(t)
	mustRecord(t, bank, loginFix(trajectories.Success))
	for _, word := range []string{"success", "verdict", "turn", here} {
		found, err := bank.Select(t.Context(), reasoningbank.Selection{Text: word})
		noError(t, err)
		testenv.Equal(t, "what holds "+word, found.Trajectories, nil)
	}
}

// The hash that stands for a forgotten text finds just what the text would.
func TestUnreadTurnsAreKeptOutExactly(t *testing.T) {
	bank := emptyBank(t)
	texts := []string{"aab", "babba", "éab"}
	for _, text := range texts {
		mustForgetAll(t, bank, reasoningbank.Selection{Text: text})
	}
	testenv.Property(t, func(rt *rapid.T) {
		turn := turnAt("", epoch)
		turn.Task = rapid.StringMatching(`[abABé ]{0,12}`).Draw(rt, "task")
		want := false
		for _, text := range texts {
			want = want || strings.Contains(strings.ToLower(turn.Task), text)
		}
		if got := mustRecord(t, bank, turn).Forgotten == 1; got != want {
			rt.Fatalf("kept out: got %v, want %v", got, want)
		}
	})
}

func TestForgettingAProjectReachesWhatWasTransferred(t *testing.T) {
	bank := emptyBank(t)
	copied, own := noteOf("the client's staging host"), noteOf("our own note")
	copied.Project = "/src/web"
	copied.Origin = here
	own.Project = "/src/web"
	mustRemember(t, bank, copied, own)
	found := mustForgetAll(t, bank, reasoningbank.Selection{Scope: reasoningbank.Scope{Project: here}})
	testenv.Equal(t, "the lessons", found.Lessons, []string{bank.LessonID(copied)})
}

func TestForgettingASource(t *testing.T) {
	bank := emptyBank(t)
	ana, anabel := turnAt("ana", epoch), turnAt("anabel", epoch)
	ana.Origin = reasoningbank.OriginTeam + "ana"
	anabel.Origin = reasoningbank.OriginTeam + "anabel"
	mustRecord(t, bank, ana, anabel, turnAt("own", epoch))
	mustForgetAll(t, bank, reasoningbank.Selection{Origin: ana.Origin})
	mustRecord(t, bank, turnAt("unread", epoch))
	wantKept(t, bank, "anabel", "own", "unread")
}
