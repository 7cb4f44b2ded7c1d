package reasoningbank_test

import (
	"bytes"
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
	if err := filepath.WalkDir(bank.DB().Dir(), func(path string, entry fs.DirEntry, err error) error {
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
			turn := mending(fmt.Sprint(i), strings.Repeat(word+" ", 1+random.IntN(40)), "make "+word, trajectories.Success, word+".go", "main.go")
			turn.Steps.Commands[0].Error = word
			if batch = append(batch, turn); i%2 == 1 {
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
		l.Project, l.Origin, l.Support = "/src/web", here, nil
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

func exportOf(t testing.TB, bank *reasoningbank.Bank) []byte {
	t.Helper()
	var out bytes.Buffer
	if _, err := bank.Export(t.Context(), &out, reasoningbank.ExportOptions{}); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestExportAndImportLoseNothing(t *testing.T) {
	from, to := emptyBank(t), emptyBank(t)
	odd := turnAt("odd", epoch.Add(123456789))
	odd.Task, odd.Cost = "naïve 日本語 <b>\"quoted\"\n\u2028\x00 "+strings.Repeat("long ", 2000), 0.1+0.2
	mustRecord(t, from, append(history(0, 1100), odd, loginFix(trajectories.Success))...)
	mustRemember(t, from, noteOf("a note"))
	mustForget(t, from, "commit-7", from.LessonID(trajectories.Lesson{Project: here, Kind: trajectories.LessonCheck, Key: "go test ./auth"}))

	want := exportOf(t, from)
	for range 2 {
		if _, err := to.Import(t.Context(), bytes.NewReader(want), reasoningbank.ImportOptions{}); err != nil {
			t.Fatal(err)
		}
		if got := exportOf(t, to); !bytes.Equal(got, want) {
			t.Fatalf("an export of %d bytes came back as %d", len(want), len(got))
		}
	}
}

func TestImportLeavesOutWhatWasForgotten(t *testing.T) {
	bank := emptyBank(t)
	mustRecord(t, bank, loginFix(trajectories.Success))
	saved := exportOf(t, bank)
	mustForget(t, bank, "login")
	for _, revive := range []bool{false, true} {
		if _, err := bank.Import(t.Context(), bytes.NewReader(saved), reasoningbank.ImportOptions{Revive: revive}); err != nil {
			t.Fatal(err)
		}
		if got := exportOf(t, bank); bytes.Equal(got, saved) != revive || bytes.Contains(got, []byte("flaky")) != revive {
			t.Errorf("with Revive %v the bank holds:\n%s", revive, got)
		}
	}
}

const soundLine = `{"trajectory":{"id":"1","kind":"turn","project":"/p","task":"x"}}` + "\n"

func TestImportNamesABadLineAndStoresNothing(t *testing.T) {
	bank := emptyBank(t)
	for line, want := range map[string]string{
		`{}`:             "just one of the keys",
		`{"task":"x"}`:   `unknown key "task"`,
		`{"lesson":{"ki`: "not valid JSON",
		`{"trajectory":{"kind":"turn","project":"/p"}}`:                                  `no "id"`,
		`{"trajectory":{"id":"2","kind":"turn"}}`:                                        `no "project"`,
		`{"trajectory":{"id":"2","kind":"dream","project":"/p"}}`:                        "unknown kind",
		`{"trajectory":{"id":"2","kind":"turn","project":"/p","cost":-1}}`:               "out of range",
		`{"trajectory":{"id":"2","kind":"turn","project":"/p","chance":7}}`:              "between 0 and 1",
		`{"trajectory":{"id":"2","kind":"turn","project":"/p","time":"1/2/2026"}}`:       "RFC 3339",
		`{"trajectory":{"id":"2","kind":"turn","project":"/p","context":1e18}}`:          "whole number",
		`{"trajectory":{"id":"2","kind":"turn","project":"/p","context":9000000000000}}`: "out of range",
		`{"lesson":{"kind":"note","project":"/p"}}`:                                      "needs a kind and a text",
	} {
		_, err := bank.Import(t.Context(), strings.NewReader(strings.Repeat(soundLine, 1500)+line), reasoningbank.ImportOptions{})
		if err == nil || !strings.HasPrefix(err.Error(), "line 1501: ") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", line, err, want)
		}
	}
	wantKept(t, bank)
}

// Whatever passes the check can be stored, and exported as something that passes.
func FuzzImport(f *testing.F) {
	f.Add(soundLine)
	f.Add("[" + soundLine + "]")
	f.Add("[")
	f.Add(`{"lesson":{"kind":"together","project":"/p","text":"x","files":["a"],"support":["1"],"time":"0001-01-01T00:00:00+01:00"}}`)
	f.Add(`{"forgotten":{"id":"9","project":"/p","time":"9999-12-31T23:59:59-01:00"}}`)
	bank := emptyBank(f)
	f.Fuzz(func(t *testing.T, input string) {
		if _, err := bank.Import(t.Context(), strings.NewReader(input), reasoningbank.ImportOptions{}); err != nil {
			inList := strings.Contains(input, "[") && strings.HasPrefix(err.Error(), "item ")
			if !inList && !strings.HasPrefix(err.Error(), "line ") {
				t.Fatal(err)
			}
		} else if _, err := bank.Import(t.Context(), bytes.NewReader(exportOf(t, bank)), reasoningbank.ImportOptions{}); err != nil {
			t.Fatal(err)
		}
	})
}
