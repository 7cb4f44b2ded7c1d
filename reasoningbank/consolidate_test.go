package reasoningbank_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

const day = 24 * time.Hour

func consolidate(t *testing.T, bank *reasoningbank.Bank) reasoningbank.Consolidation {
	t.Helper()
	done, err := bank.Consolidate(t.Context())
	if err != nil || !done.Finished {
		t.Fatalf("Consolidate() = %+v, %v", done, err)
	}
	return done
}

func wantKept(t *testing.T, bank *reasoningbank.Bank, want ...string) {
	t.Helper()
	var got []string
	for _, kept := range trajectoriesOf(t, bank) {
		got = append(got, kept.ID)
	}
	slices.Sort(got)
	if !slices.Equal(got, want) {
		t.Errorf("the bank holds %q, want %q", got, want)
	}
}

func turnAt(id string, at time.Time) trajectories.Trajectory {
	t := turnOf("task " + id)
	t.ID = id
	t.Time = at
	return t
}

func TestAgeingDoubtsAClockThatJumps(t *testing.T) {
	now := epoch
	bank := openAt(t, t.TempDir(), reasoningbank.Options{RetentionDays: 30, Now: func() time.Time { return now }})
	mustRecord(t, bank, turnAt("new", epoch), turnAt("old", epoch.Add(-31*day)))
	mustRemember(t, bank, noteOf("a note does not age"))
	pass := func(hours int) {
		for range hours / 12 {
			now = now.Add(12 * time.Hour)
			consolidate(t, bank)
		}
	}

	now = epoch.AddDate(10, 0, 0)
	mustRecord(t, bank, turnAt("wrong", now))
	if done := consolidate(t, bank); done.Aged != 1 || done.AgeingResumes.IsZero() {
		t.Errorf("after a jump: %+v", done)
	}
	pass(48)
	wantKept(t, bank, "new", "wrong")

	now = epoch.Add(2 * day) // the clock is put right
	pass(48)
	wantKept(t, bank, "new", "wrong")

	now = epoch.Add(40 * day) // a holiday
	pass(96)
	wantKept(t, bank, "wrong")
	wantLessons(t, bank, "a note does not age")
}

func TestTheCapEvictsTheLeastUsefulFirst(t *testing.T) {
	dir := t.TempDir()
	judged := turnAt("1 judged", epoch)
	judged.Verdict = trajectories.Stated(trajectories.Failure, "")
	team := turnAt("2 team", epoch)
	team.Verdict = trajectories.Stated(trajectories.Success, "")
	team.Origin = "team:other"
	silent := turnAt("3 silent", epoch)
	commit := turnAt("4 commit", epoch)
	commit.Kind = trajectories.KindCommit
	edit := turnAt("5 edit", epoch)
	edit.Kind = trajectories.KindEdit

	bank := openAt(t, dir, reasoningbank.Options{MaxTrajectories: 4})
	mustRecord(t, bank, judged, team, edit, silent, commit)
	wantKept(t, bank, "1 judged", "2 team", "3 silent", "4 commit")

	bank = openAt(t, dir, reasoningbank.Options{MaxTrajectories: 2})
	if done := consolidate(t, bank); done.Evicted != 2 {
		t.Errorf("under a lower cap: %+v", done)
	}
	wantKept(t, bank, "1 judged", "2 team")

	if counts := mustRecord(t, openAt(t, dir, reasoningbank.Options{}), edit); counts.Added != 1 {
		t.Errorf("an evicted trajectory is stored again as %+v", counts)
	}
}

func vectorsOf(t *testing.T, bank *reasoningbank.Bank) reasoningbank.VectorFile {
	t.Helper()
	health, err := bank.Check(t.Context())
	if err != nil || len(health.Damage) > 0 || len(health.Vectors) != 1 {
		t.Fatalf("Check() = %+v, %v", health, err)
	}
	return health.Vectors[0]
}

func numbered(from, n int) (ts []trajectories.Trajectory) {
	for i := from; i < from+n; i++ {
		ts = append(ts, turnAt(fmt.Sprintf("n%dx", i), epoch.Add(time.Duration(i)*time.Second)))
	}
	return ts
}

func TestAFullBankStaysBoundedWithoutConsolidating(t *testing.T) {
	bank := openAt(t, t.TempDir(), reasoningbank.Options{MaxTrajectories: 50})
	for i := 0; i < 1000; i += 50 {
		mustRecord(t, bank, numbered(i, 50)...)
	}
	if f := vectorsOf(t, bank); f.Live != 50 || f.State != reasoningbank.VectorsSound {
		t.Errorf("the vector file is %+v", f)
	}
}

func TestNotesAreReconciled(t *testing.T) {
	for _, tick := range []time.Duration{0, time.Microsecond, time.Second} {
		t.Run("written "+tick.String()+" apart", func(t *testing.T) {
			now := epoch
			testNotesAreReconciled(t, openAt(t, t.TempDir(), reasoningbank.Options{Now: func() time.Time {
				now = now.Add(tick)
				return now
			}}))
		})
	}
}

func testNotesAreReconciled(t *testing.T, bank *reasoningbank.Bank) {
	named := noteOf("always squash commits before merging")
	named.Key = "merging"
	mustRemember(t, bank, named)
	mustRemember(t, bank, noteOf("always  squash commits before merging"))
	mustRemember(t, bank, noteOf("Always squash commits before merging."))
	if done := consolidate(t, bank); done.Merged != 1 {
		t.Errorf("with a duplicate: %+v", done)
	}
	wantLessons(t, bank, "Always squash commits before merging.", named.Text)

	denial := noteOf("Never squash commits before merging")
	mustRemember(t, bank, denial)
	if first, second := consolidate(t, bank), consolidate(t, bank); first.Contradicted != 1 || second.Contradicted != 0 {
		t.Errorf("with a contradiction: %+v, then %+v", first, second)
	}
	text, _ := offerFor(t, bank, "squash the commits")
	if strings.Contains(text, "Always") || !strings.Contains(text, "Never") {
		t.Errorf("offered %q", text)
	}

	mustForget(t, bank, bank.LessonID(denial))
	consolidate(t, bank)
	if text, _ := offerFor(t, bank, "squash the commits"); !strings.Contains(text, "Always") {
		t.Errorf("with the denial forgotten, offered %q", text)
	}
}

func TestARefutedLessonIsRetiredUntilBorneOutAgain(t *testing.T) {
	bank := openAt(t, t.TempDir(), reasoningbank.Options{Now: func() time.Time { return epoch.Add(day) }})
	attempt := func(hours int, outcome trajectories.Outcome) {
		turn := loginFix(outcome)
		turn.ID = fmt.Sprint(hours)
		turn.Time = epoch.Add(time.Duration(hours) * time.Hour)
		mustRecord(t, bank, turn)
	}
	attempt(1, trajectories.Success)
	attempt(2, trajectories.Failure)
	if text, _ := offerFor(t, bank, "fix the flaky login test"); text != "" {
		t.Errorf("at one against one, offered %q", text)
	}
	attempt(3, trajectories.Failure)
	if done := consolidate(t, bank); done.Contradicted != 2 {
		t.Errorf("%+v", done)
	}
	wantLessons(t, bank, pitfallLesson)
	attempt(48, trajectories.Success)
	wantLessons(t, bank, checkLesson, fixLesson, pitfallLesson)
}

func TestVectorFilesAreMended(t *testing.T) {
	write := func(t *testing.T, path string, data []byte) {
		if err := os.WriteFile(path, data, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for state, harm := range map[reasoningbank.VectorState]func(*testing.T, *reasoningbank.Bank, string){
		reasoningbank.VectorsMissing: func(t *testing.T, _ *reasoningbank.Bank, path string) {
			noError(t, os.Remove(path))
		},
		reasoningbank.VectorsDamaged: func(t *testing.T, _ *reasoningbank.Bank, path string) {
			data := readAll(t, path)
			copy(data[len(data)/4:], strings.Repeat("damage", 200))
			write(t, path, data)
		},
		reasoningbank.VectorsBehind: func(t *testing.T, bank *reasoningbank.Bank, path string) {
			defer write(t, path, readAll(t, path))
			mustRecord(t, bank, numbered(100, 5)...)
		},
		reasoningbank.VectorsStray: func(t *testing.T, bank *reasoningbank.Bank, path string) {
			defer write(t, path, readAll(t, path))
			removeAll(t, bank, numbered(10, 40)...)
		},
	} {
		t.Run(string(state), func(t *testing.T) {
			bank := emptyBank(t)
			mustRecord(t, bank, numbered(0, 100)...)
			harm(t, bank, vectorsOf(t, bank).Path)
			if f := vectorsOf(t, bank); f.State != state {
				t.Errorf("before: %+v", f)
			}
			consolidate(t, bank)
			if f := vectorsOf(t, bank); f.State != reasoningbank.VectorsSound || f.Live != f.Texts || f.Deleted != 0 {
				t.Errorf("after: %+v", f)
			}
			if done := consolidate(t, bank); done != (reasoningbank.Consolidation{Finished: true}) {
				t.Errorf("a second time: %+v", done)
			}
		})
	}
}

func TestATextWithNoWordsIsNotDamage(t *testing.T) {
	bank := emptyBank(t)
	mustRecord(t, bank, append(numbered(0, 20), turnOf(""), turnOf(" "))...)
	if done := consolidate(t, bank); done != (reasoningbank.Consolidation{Finished: true}) {
		t.Errorf("%+v", done)
	}
}

func TestConsolidateGoesOnWhereItStopped(t *testing.T) {
	bank := emptyBank(t)
	mustRecord(t, bank, numbered(0, 2100)...)
	path := vectorsOf(t, bank).Path
	orphan := filepath.Join(filepath.Dir(path), "attempt-0.hnsw")
	if err := os.Rename(path, orphan); err != nil {
		t.Fatal(err)
	}
	over, cancel := context.WithDeadline(t.Context(), epoch)
	defer cancel()
	if done, err := bank.Consolidate(over); err != nil || done != (reasoningbank.Consolidation{}) {
		t.Errorf("with no time: %+v, %v", done, err)
	}
	want := reasoningbank.Consolidation{Embedded: 2100, Linked: 2100, Orphans: 1, Finished: true}
	if done := consolidate(t, bank); done != want {
		t.Errorf("got %+v, want %+v", done, want)
	}
}
