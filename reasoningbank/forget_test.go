package reasoningbank_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"example.com/router/internal/testenv"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

func mustForget(t testing.TB, bank *reasoningbank.Bank, ids ...string) {
	t.Helper()
	if n, err := bank.Forget(t.Context(), ids...); err != nil || n != len(ids) {
		t.Fatalf("Forget() = %d, %v", n, err)
	}
}

// traces returns the matches of a pattern in the bytes of every file of a bank.
func traces(t *testing.T, bank *reasoningbank.Bank, pattern string) (found []string) {
	t.Helper()
	if err := filepath.WalkDir(bank.Dir(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			for _, match := range regexp.MustCompile(pattern).FindAll(readAll(t, path), 5) {
				found = append(found, fmt.Sprintf("%s in %s", match, entry.Name()))
			}
		}
		return err
	}); err != nil {
		t.Fatal(err)
	}
	return found
}

// Rows of many sizes, revised in no order, make SQLite move them between pages.
func TestForgettingLeavesNoBytes(t *testing.T) {
	bank, random := emptyBank(t), rand.New(rand.NewPCG(1, 2))
	const n = 600
	doomed := map[string]bool{}
	for range 12 {
		var batch []trajectories.Trajectory
		for range n / 3 {
			i := random.IntN(n)
			word := fmt.Sprint([]string{"kept", "doomed"}[i%2], i)
			task := strings.Repeat(word+" ", 1+random.IntN(40))
			turn := mending(fmt.Sprint(i), task, "make "+word, trajectories.Success, word+".go", "main.go")
			turn.Steps.Commands[0].Error = word
			batch = append(batch, turn)
			if i%2 == 1 {
				doomed[turn.ID] = true
			}
		}
		mustRecord(t, bank, batch...)
	}
	if traces(t, bank, `doomed\d*`) == nil {
		t.Fatal("the search finds nothing even beforehand")
	}
	var ids []string
	for id := range doomed {
		ids = append(ids, id)
	}
	mustForget(t, bank, ids...)
	if found := traces(t, bank, `doomed\d*`); found != nil {
		t.Errorf("left behind: %q", found)
	}
}

func TestForgettingReachesCopiesAndInsights(t *testing.T) {
	bank, turn := emptyBank(t), loginFix(trajectories.Success)
	mustRecord(t, bank, turn)
	for _, l := range lessonsOf(t, bank) {
		l.Project = "/src/web"
		l.Origin = here
		l.Support = nil
		mustRemember(t, bank, l)
	}
	mustRemember(t, bank, reasoningbank.Insight(turn, "The login test needs a fresh store."))
	mustForget(t, bank, turn.ID)
	wantLessons(t, bank, checkLesson, fixLesson)
	if found := traces(t, bank, `login test|nil map`); found != nil {
		t.Errorf("left behind: %q", found)
	}
}

func TestForgetAll(t *testing.T) {
	bank, elsewhere := emptyBank(t), turnAt("elsewhere", epoch.Add(-day))
	elsewhere.Project = "/src/web"
	old := history(0, 250)
	mustRecord(t, bank, append(old, elsewhere, turnAt("recent", epoch.Add(2*day)))...)
	mustRemember(t, bank, noteOf("a recent note"))

	selection := reasoningbank.Selection{Scope: reasoningbank.Scope{Project: here}, Before: epoch.Add(day)}
	found, err := bank.Select(t.Context(), selection)
	if err != nil || len(found.Trajectories) != len(old) || len(found.Lessons) != 0 {
		t.Errorf("Select() = %+v, %v; want the %d old trajectories", found, err, len(old))
	}
	testenv.Equal(t, "what was forgotten", mustForgetAll(t, bank, selection), found)
	if counts := mustRecord(t, bank, old...); counts.Forgotten != len(old) {
		t.Errorf("reading them again: %+v", counts)
	}
	wantKept(t, bank, "elsewhere", "recent")

	rest := mustForgetAll(t, bank, reasoningbank.Selection{})
	testenv.Equal(t, "trajectories", rest.Trajectories, []string{"recent", "elsewhere"})
	testenv.Equal(t, "lessons", len(rest.Lessons), 1)
}

func mustForgetAll(t testing.TB, bank *reasoningbank.Bank, s reasoningbank.Selection) reasoningbank.Selected {
	t.Helper()
	found, err := bank.ForgetAll(t.Context(), s)
	if err != nil {
		t.Fatal(err)
	}
	return found
}
