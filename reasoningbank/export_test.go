package reasoningbank_test

import (
	"bytes"
	"strings"
	"testing"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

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
	odd.Task = "naïve 日本語 <b>\"quoted\"\n\u2028\x00 " + strings.Repeat("long ", 2000)
	odd.Cost = 0.1 + 0.2
	mustRecord(t, from, append(history(0, 1100), odd, loginFix(trajectories.Success))...)
	mustRemember(t, from, noteOf("a note"))
	check := trajectories.Lesson{Project: here, Kind: trajectories.LessonCheck, Key: "go test ./auth"}
	mustForget(t, from, "commit-7", from.LessonID(check))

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
		_, err := bank.Import(t.Context(), bytes.NewReader(saved), reasoningbank.ImportOptions{Revive: revive})
		noError(t, err)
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
		input := strings.Repeat(soundLine, 1500) + line
		_, err := bank.Import(t.Context(), strings.NewReader(input), reasoningbank.ImportOptions{})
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
	f.Add(`{"lesson":{"kind":"together","project":"/p","text":"x","files":["a"],"support":["1"],` +
		`"time":"0001-01-01T00:00:00+01:00"}}`)
	f.Add(`{"forgotten":{"id":"9","project":"/p","time":"9999-12-31T23:59:59-01:00"}}`)
	bank := emptyBank(f)
	f.Fuzz(func(t *testing.T, input string) {
		if _, err := bank.Import(t.Context(), strings.NewReader(input), reasoningbank.ImportOptions{}); err != nil {
			inList := strings.Contains(input, "[") && strings.HasPrefix(err.Error(), "item ")
			if !inList && !strings.HasPrefix(err.Error(), "line ") {
				t.Fatal(err)
			}
			return
		}
		_, err := bank.Import(t.Context(), bytes.NewReader(exportOf(t, bank)), reasoningbank.ImportOptions{})
		noError(t, err)
	})
}
