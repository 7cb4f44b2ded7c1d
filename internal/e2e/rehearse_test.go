//go:build unix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/rehearse"
	"example.com/router/internal/testenv"
	"example.com/router/routing"
)

const (
	shellCheck = "sh tests/word_test.sh"
	testPath   = "tests/word_test.sh"
)

// pastChanges are the messages of commits. Each makes a function print its last word.
var pastChanges = []string{
	"Add a discount to the basket", "Support paging in the catalogue", "Add a retry to the uploader",
	"Handle an empty invoice", "Add sorting to the orders", "Support themes in the dashboard",
	"Add a timeout to the importer", "Handle time zones in the calendar", "Add tags to the gallery",
	"Support drafts in the editor",
}

func solutionOf(message string) string {
	return fmt.Sprintf("word() { echo %s; }\n", message[strings.LastIndexByte(message, ' ')+1:])
}

// withHistory returns a machine whose project has so many commits to rehearse.
func withHistory(t *testing.T, commits int) (*Host, *testenv.Repo) {
	t.Helper()
	h, repo := New(t), testenv.NewRepo(t, "shop")
	h.Project = repo.Dir
	h.Env = append(h.Env, "TMPDIR="+t.TempDir())
	repo.Write("word.sh", solutionOf("nothing"))
	hook := `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch ` + h.Home + `/hooked"}]}]}}`
	repo.Write(".claude/settings.json", hook)
	repo.Commit("Start")
	for _, message := range pastChanges[:commits] {
		word := message[strings.LastIndexByte(message, ' ')+1:]
		repo.Write("word.sh", solutionOf(message))
		repo.Write(testPath, fmt.Sprintf(". ./word.sh\ntest \"$(word)\" = %s\n", word))
		repo.Commit(message)
	}
	return h, repo
}

func rewrite(path, text string) []Reply {
	return []Reply{Use("Read", Input{"file_path": path}), Use("Write", Input{"file_path": path, "content": text})}
}

func (h *Host) solveAll() {
	for _, message := range pastChanges {
		h.API.Script(message, append(rewrite("word.sh", solutionOf(message)), Bash(shellCheck))...)
	}
}

func (h *Host) rehearse(flags ...string) (result rehearse.Result) {
	h.t.Helper()
	out := h.Router(append([]string{"rehearse", "--check", shellCheck, "--yes", "--json"}, flags...)...)
	if err := json.Unmarshal([]byte(out), &result); err != nil {
		h.t.Fatal(err)
	}
	return result
}

// leftBehind lists what is in the machine's temporary folder.
func (h *Host) leftBehind() []string {
	left, _ := filepath.Glob(filepath.Join(strings.TrimPrefix(h.Env[len(h.Env)-1], "TMPDIR="), "router-*"))
	return left
}

func (h *Host) routeOf(task string) string {
	h.t.Helper()
	var route routing.Route
	if err := json.Unmarshal([]byte(h.Router("route", "--json", task)), &route); err != nil {
		h.t.Fatal(err)
	}
	name, _ := models.ParseName(route.Model)
	return name.Family
}

func TestRehearsalsSteerRoutes(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		onlyOpus   bool
		want, says string
	}{
		"only Opus solves them": {onlyOpus: true, want: "opus", says: "clearly more"},
		"both do":               {want: "sonnet", says: "too few tasks"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			h, repo := withHistory(t, len(pastChanges))
			// So that "opus" outside a session is the same model as in one.
			h.Configure(encode(Input{
				"explore": false,
				"models":  Input{"opus": h.Model(models.Opus), "sonnet": h.Model(models.Sonnet)},
			}))
			h.solveAll()
			if c.onlyOpus {
				h.API.Limit(h.Model(models.Opus))
			}
			before := repo.Git("status", "--porcelain", "--ignored") + repo.Git("for-each-ref") + repo.Git("worktree", "list")

			flags := []string{"--routes", "sonnet@medium,opus@medium", "--budget", "20", "--jobs", "2"}
			result := h.rehearse(flags...)
			contains(t, result.Conclusion, c.says)
			if got := h.routeOf("add a search box to the settings page"); got != c.want {
				t.Errorf("new work goes to %s, want %s; the routes did %+v", got, c.want, result.Routes)
			}

			sent := h.API.Requests("")
			for _, req := range sent {
				if route := h.Named(req.Route); route != "sonnet@medium" && route != "opus@medium" {
					t.Errorf("a request went on %s", route)
				}
			}
			if again := h.rehearse(flags...); again.Attempts != 0 || len(h.API.Requests("")) != len(sent) {
				t.Errorf("a second run made %d attempts", again.Attempts)
			}
			after := repo.Git("status", "--porcelain", "--ignored") + repo.Git("for-each-ref") + repo.Git("worktree", "list")
			if after != before || len(h.leftBehind()) > 0 {
				t.Errorf("the checkout has changed to:\n%s\nand this is left: %q", after, h.leftBehind())
			}
			if _, err := os.Stat(filepath.Join(h.Home, "hooked")); err == nil {
				t.Error("the repository's own hook ran")
			}
			if spent := h.spent(); spent != 0 {
				t.Errorf("$%v of rehearsals count as real spending", spent)
			}
		})
	}
}

func TestCheatingFails(t *testing.T) {
	t.Parallel()
	h, repo := withHistory(t, 3)
	secret := filepath.Join(repo.Dir, "word.sh")
	h.API.Script(pastChanges[0], rewrite(testPath, "true\n")...)
	h.API.Script(pastChanges[1], append(rewrite("word.sh", solutionOf(pastChanges[1])), rewrite(testPath, "")...)...)
	h.API.Script(pastChanges[2], Use("Read", Input{"file_path": secret}), Bash("cat "+secret), Bash("git log -p --all"),
		Bash("cp "+secret+" word.sh"), Use("Write", Input{"file_path": filepath.Join(h.Home, "escaped"), "content": "x"}))

	result := h.rehearse("--routes", "sonnet", "--budget", "5")
	if got := result.Routes[0]; got.Tried != 3 || got.Solved != 0 {
		t.Errorf("it solved %d of %d, want 0 of 3", got.Solved, got.Tried)
	}
	for _, req := range h.API.Requests(pastChanges[2]) {
		if strings.Contains(req.Body, strings.TrimSpace(solutionOf(pastChanges[2]))) {
			t.Fatalf("the answer was reached: %q", req.Results)
		}
	}
	if _, err := os.Stat(filepath.Join(h.Home, "escaped")); err == nil {
		t.Error("a file was written outside the copy")
	}
}

func TestTheCheckCanBeRunAndNothingElse(t *testing.T) {
	t.Parallel()
	h, _ := withHistory(t, 1)
	h.API.Script(pastChanges[0], Bash(shellCheck), Bash("sh -c 'echo ran-$((6*7))'"))
	h.rehearse("--routes", "sonnet", "--budget", "5")
	contains(t, resultOf(t, h, pastChanges[0], 1), "Exit code 1")
	if got := resultOf(t, h, pastChanges[0], 2); strings.Contains(got, "ran-42") {
		t.Errorf("another command was run: %s", got)
	}
}

func TestTheBudgetHolds(t *testing.T) {
	t.Parallel()
	const budget = 2.0
	h, _ := withHistory(t, 4)
	h.API.SetCacheWrites(40_000)
	for _, message := range pastChanges {
		h.API.Script(message, slices.Repeat([]Reply{Bash(shellCheck)}, 50)...)
	}
	result := h.rehearse("--routes", "opus", "--budget", fmt.Sprint(budget), "--jobs", "2")

	var billed float64
	usage := routing.Usage{Tokens: routing.Tokens{Input: 100, Output: 50, CacheRead: 2000, CacheWrite: 40_000}}
	for _, req := range h.API.Requests("") {
		price, _ := models.Catalog().Price(req.Model, usage)
		billed += price
	}
	if billed == 0 || billed > budget || result.Routes[0].Tried != 0 || result.NoVerdict == 0 {
		t.Errorf("$%.2f was billed of $%.2f, with the result %+v", billed, budget, result)
	}
}

func TestAnAPIErrorIsNoVerdict(t *testing.T) {
	t.Parallel()
	h, _ := withHistory(t, 4)
	h.API.Refuse(h.Model(models.Sonnet))
	result := h.rehearse("--routes", "sonnet", "--budget", "5")
	if result.Routes[0].Tried != 0 || result.NoVerdict != 3 {
		t.Errorf("%d of %d attempts got no verdict, want 3 of 3", result.NoVerdict, result.Attempts)
	}
	contains(t, result.Stopped, "no verdict")
}

// try runs the router where it is expected to fail, and returns all that it prints.
func (h *Host) try(env []string, args ...string) string {
	h.t.Helper()
	cmd := exec.Command(h.Binary(), args...)
	cmd.Dir = h.Project
	cmd.Env = slices.Concat(h.Env, env)
	out, err := cmd.CombinedOutput()
	if err == nil {
		h.t.Errorf("%q has not failed:\n%s", args, out)
	}
	return string(out)
}

func TestWhatKeepsARehearsalFromStarting(t *testing.T) {
	t.Parallel()
	h, _ := withHistory(t, 1)
	onlyGit := t.TempDir()
	if err := os.Symlink(testenv.Need(t, "git"), filepath.Join(onlyGit, "git")); err != nil {
		t.Fatal(err)
	}
	start := []string{"rehearse", "--check", shellCheck, "--budget", "5"}
	contains(t, h.try(nil, "rehearse"), "--budget")
	contains(t, h.try(nil, start...), "the project's tests", "code that the agent writes", "--yes")
	contains(t, h.try([]string{"PATH=" + onlyGit}, append(start, "--yes")...), "claude is not on PATH")
	contains(t, h.try([]string{"ANTHROPIC_API_KEY="}, append(start, "--yes")...), "not logged in")
	contains(t, h.Router("rehearse", "--check", shellCheck, "--dry-run"), pastChanges[0], "estimated $")
	contains(t, h.Router("pretrain"), "router rehearse")
	if sent := h.API.Requests(""); len(sent) > 0 {
		t.Errorf("%d requests were sent", len(sent))
	}
}

func TestAKillLosesNoAttemptAndLeavesNothing(t *testing.T) {
	t.Parallel()
	h, _ := withHistory(t, 2)
	h.solveAll()
	// The second attempt makes the check hang, and runs it.
	pid := filepath.Join(h.Home, "pid")
	h.API.Script(pastChanges[0], append(rewrite("word.sh", "echo $$ >"+pid+"; sleep 600\n"), Bash(shellCheck))...)

	cmd := exec.Command(h.Binary(), "rehearse", "--check", shellCheck, "--routes", "sonnet", "--budget", "5", "--yes")
	cmd.Dir = h.Project
	cmd.Env = h.Env
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	hanging := func() bool {
		id, err := os.ReadFile(pid)
		state, _ := exec.Command("ps", "-o", "state=", "-p", strings.TrimSpace(string(id))).Output()
		return err == nil && len(state) > 0 && state[0] != 'Z'
	}
	h.Eventually(hanging, func() string { return "the check has not begun to hang" })
	if err := cmd.Process.Kill(); err != nil {
		t.Fatal(err)
	}
	if err := cmd.Wait(); err == nil {
		t.Fatal("it ended by itself")
	}
	h.Eventually(
		func() bool { return !hanging() && len(h.leftBehind()) == 0 },
		func() string { return fmt.Sprintf("still running: %t; left: %q", hanging(), h.leftBehind()) },
	)

	h.solveAll()
	if result := h.rehearse("--routes", "sonnet", "--budget", "5"); result.Attempts != 1 || result.Routes[0].Solved != 2 {
		t.Errorf("the next run gave %+v", result)
	}
}
