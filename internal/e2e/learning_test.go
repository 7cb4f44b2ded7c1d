package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"example.com/router/reasoningbank"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

func (h *Host) withBank(use func(*reasoningbank.Bank) error) {
	h.t.Helper()
	bank, err := reasoningbank.Open(h.t.Context(), h.Path("model-router"), reasoningbank.Options{})
	if err == nil {
		defer bank.Close()
		err = use(bank)
	}
	if err != nil {
		h.t.Fatal(err)
	}
}

// recorded returns what the bank holds of a session's task.
func (h *Host) recorded(task string) (found trajectories.Trajectory) {
	h.t.Helper()
	h.withBank(func(bank *reasoningbank.Bank) error {
		all, err := bank.Trajectories(h.t.Context(), reasoningbank.Filter{})
		for _, t := range all {
			if t.Task == task && t.Session != "" {
				found = t
			}
		}
		return err
	})
	if found.ID == "" {
		h.t.Fatalf("the bank has no %q", task)
	}
	return found
}

func TestCorrectionEscalates(t *testing.T) {
	t.Parallel()
	const task, correction = "add a retry flag to the upload command", "that didn't work, the test still fails"
	h := Installed(t)
	h.Claude(task)
	h.Claude(correction, "--continue")
	h.Want(task, "opus@medium")
	h.Want(correction, "opus@high")
	d := h.last()
	if !d.Escalated {
		t.Errorf("the correction was not escalated: %s", d.Reason())
	}
	contains(t, strings.ToLower(d.Reason()), "escalat")
	if first := h.recorded(task); first.Verdict.Outcome != trajectories.Failure || first.Route.Effort != routing.Medium {
		t.Errorf("the first turn is recorded as %s on %s", first.Verdict.Outcome, first.Route)
	}

	h.Claude(rote, "--continue")
	h.Want(rote, "opus@low")
}

func TestFailingChecksAndResentTasksEscalate(t *testing.T) {
	t.Parallel()
	const task = "add a retry flag to the upload command"
	h := Installed(t)
	h.Write(filepath.Join(h.Project, "Makefile"), "test:\n\tfalse\n")
	write := Use("Write", Input{"file_path": filepath.Join(h.Project, "upload.go"), "content": "package upload\n"})
	h.API.Script(task, write, Bash("make test"))
	h.Claude(task)
	h.Claude("go on", "--continue")
	if sent := h.API.Requests("go on")[0]; sent.Effort.Rank() <= routing.Medium.Rank() || !h.last().Escalated {
		t.Errorf("after failing checks the next turn went on %s", sent.Route)
	}

	h.API.Script("delegate", Agent("Explore", "find the parser"), Agent("Explore", "find the parser"))
	h.Claude("delegate")
	h.wantRetry("find the parser")
}

func TestLessonIsOfferedOnce(t *testing.T) {
	t.Parallel()
	const task, lesson = "fix the flaky upload retry test", "The upload retry test needs the fake clock."
	h := Installed(t)
	h.withBank(func(bank *reasoningbank.Bank) error {
		_, err := bank.Remember(t.Context(), trajectories.Lesson{
			Project: h.Project, Kind: trajectories.LessonNote, Key: "clock", Text: lesson, Cue: task, Confidence: 1,
		})
		return err
	})
	h.Claude(task)
	h.Claude(task, "--continue")
	h.Configure(`{"lessons": false}`)
	h.Claude(task)
	for i, want := range []int{1, 1, 0} {
		if got := strings.Count(h.API.Requests(task)[i].Body, lesson); got != want {
			t.Errorf("request %d has the lesson %d times, want %d", i, got, want)
		}
	}
}

func TestSessionKeepsNoSecret(t *testing.T) {
	t.Parallel()
	key := "sk-ant-api03-" + strings.Repeat("Zq7x", 12)
	h := Installed(t)
	h.API.Script("deploy", Bash("echo "+key), Agent("Explore", "find where "+key+" is used"))
	h.Claude("deploy with " + key)
	h.recorded(h.last().Task)
	err := filepath.WalkDir(h.Path("model-router"), func(path string, _ fs.DirEntry, err error) error {
		if data, _ := os.ReadFile(path); strings.Contains(string(data), key) {
			t.Errorf("%s holds the key", path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}
