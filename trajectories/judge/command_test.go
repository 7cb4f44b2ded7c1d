package judge_test

import (
	"strings"
	"testing"

	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

const (
	success = trajectories.Success
	failure = trajectories.Failure
	unknown = trajectories.Unknown
)

// stored returns what is stored of one command, which is nothing unless it is a check.
func stored(line string, exit int, output string) trajectories.Command {
	a := judge.Begin("", "")
	a.Run(line, exit, func() string { return output })
	return append(a.Steps().Commands, trajectories.Command{})[0]
}

func TestIsCheck(t *testing.T) {
	for _, line := range []string{
		"go test ./...", "cd api && CGO_ENABLED=0 go vet ./...", "timeout 60 uv run pytest -x", "python3 -m pytest",
		"npm test", "pnpm --filter web run test:unit", "npx tsc --noEmit", "make", "make -C api -j 4 lint",
		"./gradlew clean test", "cargo +nightly clippy", "bash scripts/run_tests.sh", "bundle exec rspec",
		"(cd a; time go build ./...)", "ruff check .", "bash -c 'go test ./...'", "env -u CI pnpm vitest run",
	} {
		if !judge.IsCheck(line) {
			t.Errorf("%q is not taken for a check", line)
		}
	}
	for _, line := range []string{
		"", `echo "go test ./..."`, "grep -r pytest .", `git commit -m "make test pass"`, "go run ./test", "npm ci",
		"npm install jest", "npm run test:watch", "pytest --version", "test -f x", "cat <<EOF\ngo test\nEOF",
		"make clean", "gofmt -w .", "go test 'unclosed", "build/server --port 1", "command -v pytest",
	} {
		if judge.IsCheck(line) {
			t.Errorf("%q is taken for a check", line)
		}
	}
}

func TestOutcomeOfACheck(t *testing.T) {
	const okLine = "ok  \tshop\t0.1s\n"
	for _, c := range []struct {
		line   string
		exit   int
		output string
		want   trajectories.Outcome
	}{
		{line: "go test ./... 2>&1", output: "FAIL is a word that this test prints", want: success},
		{line: "go test ./...", exit: 1, output: "undefined: x", want: failure},
		{line: "go test ./...", exit: judge.NoExit, output: "Permission denied by a hook", want: unknown},
		{line: "pytest", exit: 127, want: unknown},
		{line: "python -m pytest", exit: 1, output: "python: No module named pytest", want: unknown},
		{line: "npm test", exit: 1, output: `npm error Missing script: "test"`, want: unknown},
		{line: "go test && echo done", exit: 1, want: failure},
		{line: "go test && git push", exit: 1, output: "rejected", want: unknown},
		{line: "set -o pipefail; go test | tail", want: success},
		{line: "set -euo pipefail\ngo test | tail\necho done", exit: 1, want: failure},
		{line: "go test || true", want: unknown},
		{line: "go test &", want: unknown},
		{line: "! go test", want: unknown},

		{line: "go test | tail", output: "compiling", want: unknown},
		{line: "go test | tail", output: okLine, want: success},
		{line: "go test; echo done", output: okLine + "done", want: success},
		{line: "go test | tail", output: okLine + "FAIL", want: failure},
		{line: "go test | head -3", output: okLine, want: success},
		{line: "go test | head -2", output: okLine + okLine, want: unknown},
		{line: "go test | grep ok", output: okLine, want: unknown},
		{line: "go test | grep -v FAIL", output: okLine, want: unknown},
		{line: "go test | grep -E 'ok|FAIL'", output: okLine, want: success},
		{line: "go test | grep FAIL", exit: 1, want: unknown},
		{line: "go build ./... 2>&1 | head", want: success},
		{line: "go build ./... 2>/dev/null | head", want: unknown},
		{line: "go build ./... | head", output: "./a.go:3:1: undefined: x", want: failure},
		{line: "pytest | tail -1", output: "== 2 failed, 3 passed in 1s ==", want: failure},
		{line: "pytest | tail -1", output: "== 3 passed, 1 error in 1s ==", want: failure},
		{line: "pytest | tail -1", output: "3 passed, 0 failed in 1s", want: success},
		{line: "npm test | tail", output: "\x1b[2m Tests \x1b[22m \x1b[32m322 passed\x1b[39m (322)", want: success},
		{line: "npm test | tail", output: "Tests:       1 failed, 4 passed, 5 total", want: failure},
		{line: "cargo test | tail", output: "test result: ok. 4 passed; 0 failed; 0 ignored", want: success},
		{line: "rspec | tail", output: "12 examples, 0 failures", want: success},
		{line: "python -m unittest | tail", output: "Ran 3 tests in 0.1s\n\nOK", want: success},
		{line: "mise run lint | tail", output: "[lint] 0 issues.", want: success},
		{line: "mise run lint | tail", output: "[lint] 2 issues:", want: failure},
		{line: "npx tsc | tail", output: "a.ts(3,1): error TS2304: Cannot find name 'x'.", want: failure},
	} {
		if got := stored(c.line, c.exit, c.output).Outcome; got != c.want {
			t.Errorf("%q printing %q: got %v, want %v", c.line, c.output, got, c.want)
		}
	}
}

// Each runner's report of one old failure must read the same in every run, and
// differently from that of a new one.
func TestFailuresAreToldApart(t *testing.T) {
	for line, report := range map[string]string{
		"go test ./...": "--- FAIL: TestNAME (0.0Ns)\n    a_test.go:N: got N\nFAIL\tshop\t0.Ns",
		"pytest":        "FAILED tests/test_a.py::test_NAME - assert N == 2\n1 failed in 0.Ns",
		"cargo test":    "test shop::NAME ... FAILED\ntest result: FAILED. N passed; 1 failed",
		"npx jest":      "  ✕ does NAME (N ms)\nTests: 1 failed, N passed",
		"npx vitest":    " FAIL  src/a.test.ts > shop > NAME\n   × NAME Nms",
		"node --test":   "not ok N - NAME",
		"npx tsc":       "src/a.ts(N,1): error TS2304: Cannot find name 'NAME'.",
		"npx eslint .":  "/shop/a.js\n  N:1  error  'NAME' is not defined  no-undef",
	} {
		run := func(name, number string) string {
			return "-" + line + " => " + strings.NewReplacer("NAME", name, "N ", number+" ", "N:", number+":",
				"Ns", number+"s", "Nms", number+"ms", "N,", number+",").Replace(report)
		}
		for name, want := range map[string]bool{"legacy": false, "other": true} {
			a := play("paginate the orders / " + run("legacy", "1") + " / orders.go / " + run(name, "2"))[0]
			if v := a.Verdict(nil); (v.Outcome == failure) != want {
				t.Errorf("%s, when %s fails after legacy: %+v", line, name, v)
			}
		}
	}
}

func TestWhatIsStoredOfACommand(t *testing.T) {
	const content = "the file's own words"
	for _, c := range []struct{ line, output, wantLine, wantError string }{
		{line: "cat notes.txt", output: content},
		{line: "cat > a.go <<EOF\n" + content + "\nEOF"},
		{line: "cd api && go test | tail", output: "FAIL", wantLine: "cd api && go test | tail", wantError: "FAIL"},
		{line: "cat > a.go <<EOF\n" + content + "\nEOF\ncd api; go test", wantLine: "cd api && go test"},
		{line: `echo "` + content + `" > a.go && go vet`, wantLine: "go vet"},
		{line: "cat a.log && go test", output: "FAIL " + content, wantLine: "go test"},
		{line: "go vet", output: "a.go:3:1: bad\n\t" + content + "\n\t^", wantLine: "go vet", wantError: "a.go:3:1: bad"},
	} {
		if got := stored(c.line, 1, c.output); got.Line != c.wantLine || got.Error != c.wantError {
			t.Errorf("%q: got %+v, want line %q and error %q", c.line, got, c.wantLine, c.wantError)
		}
	}
}

func TestASecretAtTheCutIsGoneWhole(t *testing.T) {
	const key = "q7Zp2LmX9vRt4KwB8nYc3HdF6sJg"
	for padding := 250; padding < 420; padding += 5 {
		text := strings.Repeat(" ", padding) + key
		c := stored("go test"+text, 1, "FAIL"+text)
		if strings.Contains(c.Line+c.Error, key[:4]) {
			t.Fatalf("part of the key is in %+v", c)
		}
	}
}

func FuzzRun(f *testing.F) {
	f.Add("set -o pipefail; timeout 5 go test | tail > x", "--- FAIL: TestX (1s)\n1 failed, x\na.go:1:2: x")
	f.Add("for i in 1; do (git commit; gh; bash -c 'cd a; make') done", "[main 3f9c2ab] x")
	f.Fuzz(func(t *testing.T, line, output string) {
		if c := stored(line, 0, output); strings.Contains(c.Line, "<<") {
			t.Errorf("a heredoc is stored: %+v", c)
		}
		if c := stored("go test", 1, output); c.Outcome == success {
			t.Errorf("a failed check succeeded: %+v", c)
		}
		judge.Begin(line, output).Recap().RetriedBy(line)
	})
}
