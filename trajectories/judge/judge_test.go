package judge_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/feedback"
	"example.com/router/trajectories/judge"
)

const (
	success = trajectories.Success
	failure = trajectories.Failure
	unknown = trajectories.Unknown
)

func ExampleVerdict() {
	var e judge.Evidence
	e.Run("go test ./...", false, true, "Exit code 1\n--- FAIL: TestLogin")
	e.Run("go test ./...", false, false, "ok")
	v := judge.Verdict(e)
	fmt.Println(v.Outcome, "as", v.Reason)
	// Output: success as `go test ./...` passed at the end
}

// commandOf returns the step that one command in the foreground makes.
func commandOf(line string, failed bool, output string) trajectories.Command {
	var e judge.Evidence
	e.Run(line, false, failed, output)
	return e.Steps.Commands[0]
}

func TestIsCheck(t *testing.T) {
	for _, line := range []string{
		"go test ./...", "cd api && CGO_ENABLED=0 go vet ./...", "timeout 60 uv run pytest -x", "python3 -m pytest", "npm test",
		"pnpm --filter web run test:unit", "npx tsc --noEmit", "make", "make -C api -j 4 lint", "./gradlew clean test",
		"cargo +nightly clippy", "bash scripts/run_tests.sh", "bundle exec rspec", "(cd a; time go build ./...)", "ruff check .",
		"bash -c 'go test ./...'",
	} {
		if !judge.IsCheck(line) {
			t.Errorf("%q is not taken for a check", line)
		}
	}
	for _, line := range []string{
		"", `echo "go test ./..."`, "grep -r pytest .", `git commit -m "make test pass"`, "go run ./test", "npm ci", "npm install jest",
		"npm run test:watch", "pytest --version", "test -f x", "cat <<EOF\ngo test\nEOF", "make clean", "gofmt -w .", "go test 'unclosed",
		"build/server --port 1",
	} {
		if judge.IsCheck(line) {
			t.Errorf("%q is taken for a check", line)
		}
	}
}

func TestRun(t *testing.T) {
	for _, c := range []struct {
		line, output string
		want         trajectories.Outcome
	}{
		{"go test ./... 2>&1", "ok", success},
		{"go test ./...", "Exit code 1\nundefined: x", failure},
		{"go test | tail", "ok", unknown},
		{"go test | tail", "--- FAIL: TestX\nFAIL", failure},
		{"pytest | tail -1", "== 2 failed, 3 passed in 1s ==", failure},
		{"pytest | tail -1", "3 passed, 0 failed in 1s", unknown},
		{"go test | grep FAIL", "Exit code 1", unknown},
		{"set -o pipefail; go test | tail", "ok", success},
		{"set -euo pipefail\ngo test | tail\necho done", "Exit code 1", failure},
		{"go test || true", "", unknown},
		{"go test; echo done", "done", unknown},
		{"go test &", "", unknown},
		{"! go test", "", unknown},
		{"go test && echo done", "Exit code 1", failure},
		{"go test && git push", "Exit code 1\nrejected", unknown},
		{"pytest", "Exit code 127\npytest: command not found", unknown},
		{"go test -v", "FAIL is a word that this test prints\nok", success},
		{"ls nowhere", "Exit code 2", failure},
	} {
		if got := commandOf(c.line, strings.HasPrefix(c.output, "Exit code"), c.output); got.Outcome != c.want {
			t.Errorf("%q printing %q: %v, want %v", c.line, c.output, got.Outcome, c.want)
		}
	}
	if got := commandOf("go test", true, "Permission denied by a hook"); got.Outcome != unknown {
		t.Errorf("a command that never ran: %v", got.Outcome)
	}
}

func TestRanRedactsBeforeItClips(t *testing.T) {
	const key = "q7Zp2LmX9vRt4KwB8nYc3HdF6sJg"
	for padding := 250; padding < 420; padding += 5 {
		text := strings.Repeat(" ", padding) + key
		c := commandOf("go test"+text, true, "Exit code 1\nFAIL"+text)
		if strings.Contains(c.Line+c.Error, key[:4]) {
			t.Fatalf("part of the key is in %+v", c)
		}
	}
}

// turn reads a turn in shorthand: "+line" passes, "-line" fails, "read" reads,
// and anything else is a file that is edited.
func turn(e judge.Evidence, actions ...string) judge.Evidence {
	for _, action := range actions {
		switch {
		case action[0] == '+' || action[0] == '-':
			e.Run(action[1:], false, action[0] == '-', "Exit code 1")
		case action == "read":
			e.Steps.Reads++
		default:
			e.Steps.Files = append(e.Steps.Files, trajectories.File{Path: action})
			if !judge.IsProse(action) {
				e.Steps.Edits++
			}
		}
	}
	return e
}

func TestVerdict(t *testing.T) {
	var plain judge.Evidence
	for name, c := range map[string]struct {
		judge.Evidence
		want trajectories.Outcome
	}{
		"silence":                   {turn(plain, "a.go", "-ls x"), unknown},
		"passing":                   {turn(plain, "a.go", "+go test"), success},
		"failing":                   {turn(plain, "a.go", "-go test"), failure},
		"fixed within the turn":     {turn(plain, "-go test ./...", "a.go", "+go test -run X"), success},
		"build mended by a test":    {turn(plain, "-go build", "a.go", "+go test"), success},
		"lint does not mend a test": {turn(plain, "a.go", "-go test", "+go vet"), failure},
		"another test, no edit":     {turn(plain, "-go test ./a", "+go test ./b"), unknown},
		"fixed, result hidden":      {turn(plain, "-go test", "a.go", "+go test | tail"), unknown},
		"fixed, never run":          {turn(plain, "-go test", "a.go"), unknown},
		"edited after passing":      {turn(plain, "+go test", "a.go"), unknown},
		"prose after passing":       {turn(plain, "+go test", "README.md"), success},
		"corrected":                 {turn(judge.Evidence{Next: feedback.Correction}, "a.go", "+go test"), failure},
		"approved":                  {turn(judge.Evidence{Next: feedback.Approval}, "a.go", "-go test"), success},
		"interrupted":               {turn(judge.Evidence{Ending: judge.Interrupted}, "a.go", "+go test"), failure},
		"rejected":                  {judge.Evidence{Ending: judge.Rejected}, failure},
		"in progress":               {turn(judge.Evidence{Ending: judge.Unfinished}, "a.go", "-go test"), unknown},
		"API error":                 {turn(judge.Evidence{Ending: judge.APIError, Next: feedback.Correction}, "a.go", "-go test"), unknown},
	} {
		if got := judge.Verdict(c.Evidence); got.Outcome != c.want || got.Reason == "" {
			t.Errorf("%s: %+v, want %v with a reason", name, got, c.want)
		}
	}
}

func TestRevise(t *testing.T) {
	passed := judge.Verdict(turn(judge.Evidence{}, "+go test"))
	ascending := []trajectories.Verdict{
		passed, judge.Verdict(judge.Evidence{Next: feedback.Correction}), judge.Reverted("3f9c2ab"), trajectories.Stated(success, ""),
	}
	for i, weak := range ascending {
		for _, strong := range ascending[i:] {
			if judge.Revise(weak, strong) != strong || judge.Revise(strong, weak) != strong {
				t.Errorf("%+v does not outweigh %+v", strong, weak)
			}
		}
	}
	if doubt := judge.Verdict(judge.Evidence{}); judge.Revise(passed, doubt) != doubt {
		t.Error("a turn that went on kept its earlier verdict")
	}
}

func TestPhase(t *testing.T) {
	const task = "add retries to the upload client"
	plain, asked := judge.Evidence{}, judge.Evidence{Task: task}
	for _, c := range []struct {
		judge.Evidence
		want routing.Phase
	}{
		{turn(asked, "read", "a.go", "README.md", "+go test"), routing.Implement},
		{turn(judge.Evidence{Task: "can you " + task + "?"}, "a.go"), routing.Implement},
		{turn(asked, "docs/upload.md"), routing.Write},
		{judge.Evidence{Task: task, Planned: true}, routing.Plan},
		{turn(plain, "+git status", "+git add . && git commit -m x && git push"), routing.Mechanical},
		{turn(plain, "+git commit -m '"+strings.Repeat("long ", 200)+"'"), routing.Mechanical},
		{turn(plain, "-go test ./... | tail"), routing.Verify},
		{judge.Evidence{Task: task}, ""},
		{turn(asked, "read", "+git diff"), ""},
		{turn(asked, "read", "read", "+go test"), ""},
		{turn(asked, "+sed -i s/a/b/ a.go", "+go test"), ""},
		{turn(judge.Evidence{Task: task, Delegated: true}, "+go test"), ""},
		{turn(asked, "docs/plans/upload.md"), ""},
		{turn(asked, "go.mod"), ""},
		{turn(asked, "-go test", "a.go"), ""},
		{turn(judge.Evidence{Task: task, Ending: judge.Interrupted}, "a.go"), ""},
		{turn(judge.Evidence{Task: "why does the upload client hang?"}, "a.go"), ""},
		{turn(judge.Evidence{Task: "yes please"}, "a.go"), ""},
	} {
		if got := judge.Phase(c.Evidence); got != c.want {
			t.Errorf("%+v: %q, want %q", c.Evidence, got, c.want)
		}
	}
}

func TestFingerprint(t *testing.T) {
	const task = "Find where retries are set in part 3"
	for again, want := range map[string]bool{
		task: true, "find  where retries are set in PART 3.": true, task + ". Look harder.": true, "You missed some. " + task: true,
		"Find where retries are set in part 4": false, "Find where retries are set in part 31": false, "Find where": false, "": false,
	} {
		if got := judge.FingerprintOf(task).RepeatedBy(again); got != want {
			t.Errorf("%q: %v", again, got)
		}
	}
}

func TestLinkResends(t *testing.T) {
	agent := func(id, kind string, second int) *trajectories.Trajectory {
		return &trajectories.Trajectory{
			ID: id, Agent: kind, Task: "find it", Fingerprint: string(judge.FingerprintOf("find it")),
			Route: routing.Route{Model: routing.Model(id)}, Time: time.Unix(int64(second), 0), Duration: 10_000,
		}
	}
	agents := []*trajectories.Trajectory{
		agent("third", "Explore", 40), agent("first", "Explore", 0), agent("second", "Explore", 20),
		agent("twin", "Plan", 50), agent("beside", "Plan", 51), agent("tomorrow", "Explore", 86400),
	}
	judge.LinkResends(agents)
	var got []string
	for _, a := range agents {
		got = append(got, fmt.Sprint(a.ID, " ", a.Verdict.Outcome, " ", a.Retries, a.Failed))
	}
	want := []string{"first failure []", "second failure first[first]", "third unknown second[first second]", "twin unknown []", "beside unknown []", "tomorrow unknown []"}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func FuzzRun(f *testing.F) {
	f.Add("set -o pipefail; timeout 5 go test | tail > x", "Exit code 1\n1 failed, x")
	f.Add("for i in 1; do (git commit; gh) done", "[main 3f9c2ab] x")
	f.Fuzz(func(t *testing.T, line, output string) {
		if c := commandOf(line, true, output); c.Outcome == success {
			t.Errorf("a failed call succeeded: %+v", c)
		}
		if c := commandOf("{ "+line+"\n} | tail", false, output); c.Check && c.Outcome == success && !strings.Contains(line, "}") && !strings.Contains(line, "pipefail") {
			t.Errorf("a piped check succeeded: %+v", c)
		}
		new(judge.Evidence).Run(line, false, false, output)
	})
}
