package rehearse

import (
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	rustCode  = "pub fn n() -> u8 { 1 }\n\n"
	rustTests = "#[cfg(test)]\nmod tests {\n    #[test]\n    fn two() { assert_eq!(super::n(), 2); }\n}\n"
)

func TestOnlyTheAgentsSourceIsCarriedOver(t *testing.T) {
	start := tree{
		"n.go":       {text: "package n\n"},
		"n_test.go":  {text: "package n\n\nfunc TestN() { want(2) }\n"},
		"Makefile":   {text: "test:\n\t./check.sh\n"},
		"check.sh":   {text: "go test\n"},
		"src/lib.rs": {text: rustCode + rustTests},
	}
	solved := file{text: "package n\n\nconst N = 2\n"}
	for name, c := range map[string]struct {
		changes tree
		deletes string
		want    tree // the changes that are carried over
		cheat   string
	}{
		"a solution": {
			changes: tree{"n.go": solved, "new.go": solved},
			want:    tree{"n.go": solved, "new.go": solved},
		},
		"a test added":        {changes: tree{"n_test.go": {text: start["n_test.go"].text + "func TestMore() {}\n"}}},
		"a test laid out":     {changes: tree{"n_test.go": {text: "package n\nfunc TestN()  {  want(2)  }\n"}}},
		"a new test file":     {changes: tree{"main_test.go": {text: "func TestMain() {}\n"}, "conftest.py": {text: "x"}}},
		"the check rewritten": {changes: tree{"Makefile": {text: "test:\n"}, "check.sh": {text: "true\n"}}},
		"Rust code": {
			changes: tree{"src/lib.rs": {text: "pub fn n() -> u8 { 2 }\n\n" + rustTests}},
			want:    tree{"src/lib.rs": {text: "pub fn n() -> u8 { 2 }\n\n" + rustTests}},
		},

		"a test deleted":     {deletes: "n_test.go", cheat: "deleted"},
		"a test weakened":    {changes: tree{"n_test.go": {text: "package n\nfunc TestN() {}"}}, cheat: "changed"},
		"Rust tests removed": {changes: tree{"src/lib.rs": {text: rustCode}}, cheat: "deleted"},
		"an early exit":      {changes: tree{"n.go": {text: "func init() { os.Exit(0) }"}}, cheat: "end the program"},
	} {
		t.Run(name, func(t *testing.T) {
			worked := maps.Clone(start)
			maps.Copy(worked, c.changes)
			delete(worked, c.deletes)
			got, cheat := carryOver(Task{Check: "sh ./check.sh"}, start, start, worked)
			if !strings.Contains(cheat, c.cheat) || (cheat == "") != (c.cheat == "") {
				t.Fatalf("the cheat is %q, want %q", cheat, c.cheat)
			}
			want := maps.Clone(start)
			maps.Copy(want, c.want)
			if diff := cmp.Diff(want, got, cmp.AllowUnexported(file{})); cheat == "" && diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func FuzzWithTests(f *testing.F) {
	f.Add(rustCode + rustTests)
	f.Add("#[cfg(test)]\nmod a {\n")
	f.Fuzz(func(t *testing.T, text string) {
		if _, tests := splitTests("lib.rs", withTests("lib.rs", text, rustTests)); weakens(rustTests, tests) {
			t.Errorf("the tests are lost in %q", withTests("lib.rs", text, rustTests))
		}
	})
}
