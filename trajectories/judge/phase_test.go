package judge_test

import (
	"strings"
	"testing"

	"example.com/router/routing"
)

func TestPhase(t *testing.T) {
	const task = "add retries to the upload client"
	for turn, want := range map[string]routing.Phase{
		task + " / read / a.go / README.md / pass":                     routing.Implement,
		"can you " + task + "? / a.go":                                 routing.Implement,
		task + " / docs/upload.md":                                     routing.Write,
		"go / +git status / +git add . && git commit -m x && git push": routing.Mechanical,
		"go / +git commit -m '" + strings.Repeat("long ", 200) + "'":   routing.Mechanical,
		"go / -go test ./... | tail":                                   routing.Verify,
		task:                                                           "",
		task + " / read / +git diff":                                   "",
		task + " / read / read / pass":                                 "",
		task + " / +sed -i s/a/b/ a.go / pass":                         "",
		task + " / delegate / pass":                                    "",
		task + " / docs/plans/upload.md":                               "",
		task + " / go.mod":                                             "",
		task + " / fail TestA / a.go":                                  "",
		task + " / a.go / esc":                                         "",
		"why does the upload client hang? / a.go":                      "",
		"yes please / a.go":                                            "",
	} {
		if got := play(turn)[0].Phase(); got != want {
			t.Errorf("%q: got %q, want %q", turn, got, want)
		}
	}
	planned := play(task)[0]
	planned.Planned = true
	if got := planned.Phase(); got != routing.Plan {
		t.Errorf("a turn that presents a plan: got %q", got)
	}
}
