package transcript_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/host/claudecode/transcript"
	"example.com/router/internal/host/claudecode/transcript/transcripttest"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/turns"
)

type object = transcripttest.Object

const rejection = "The user doesn't want to proceed with this tool use."

func start() *transcripttest.Session { return transcripttest.New("s", "/work/shop") }

func read(t testing.TB, path string, from turns.Position) (all []turns.Turn, skipped int) {
	t.Helper()
	r := turns.Reader{Source: transcript.NewSource(""), Catalog: models.Catalog()}
	for turn, err := range r.Turns(t.Context(), path, from) {
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, turn)
	}
	return all, r.Skipped
}

func turnsOf(t testing.TB, s *transcripttest.Session) []turns.Turn {
	t.Helper()
	all, _ := read(t, s.Save(t, t.TempDir()), turns.Position{})
	return all
}

func TestTurn(t *testing.T) {
	s := start()
	s.Route = routing.Route{Model: "us.anthropic.claude-opus-4-5-20251101-v1:0"}
	s.Prompt("add retries to the upload client").Call("Read", object{}, "…", false).Edit("up/load.go").
		Fail("go test ./up", "=== RUN\n--- FAIL: TestRetry").Edit("up/load.go").
		Call("Edit", object{"file_path": "/work/shop/missed.go"}, "not found", true).
		Pass("go test ./up && git commit -am Retry", "ok\n[main 3f9c2ab] Retry\n").Done()
	want := trajectories.Trajectory{
		Kind: trajectories.KindTurn, Task: "add retries to the upload client", Project: "/work/shop", Session: "s",
		Phase: routing.Implement, PhaseSource: trajectories.PhaseHindsight,
		Route: routing.Route{Model: "claude-opus-4-5"}, Context: 20_503, Duration: 20_000,
		Tokens: routing.Tokens{Input: 7 * 3, Output: 7 * 159, CacheRead: 7 * 20_000, CacheWrite: 7 * 500},
		Steps: trajectories.Steps{
			Requests: 7, Reads: 1, Edits: 2, Files: []trajectories.File{{Path: "up/load.go", Added: 4, Deleted: 2}},
			Commands: []trajectories.Command{
				{Line: "go test ./up", Check: true, Outcome: trajectories.Failure, Error: "--- FAIL: TestRetry", Edits: 1},
				{Line: "go test ./up && git commit -am Retry", Check: true, Outcome: trajectories.Success, Edits: 2},
			},
			Commits: []trajectories.Commit{{Hash: "3f9c2ab", Subject: "Retry"}},
		},
	}
	got := turnsOf(t, s)[0].Trajectory
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(want, "ID", "Key", "Time", "Verdict")); diff != "" {
		t.Error(diff)
	}
}

// eventful is a session with each sort of line that bears on where turns end.
func eventful() *transcripttest.Session {
	apiError := object{"isApiErrorMessage": true, "message": object{"id": "e", "model": "<synthetic>"}}
	s := start().Line("summary", object{"summary": "x"}).Done()
	s.Prompt("<ide_opened_file>a.go</ide_opened_file> first").Edit("a.go").Pass("go test", "ok").Done()
	s.Prompt("<task-notification>…</task-notification>", object{"origin": object{"kind": "task-notification"}}).Done()
	s.Prompt("<command-name>/cost</command-name>").Prompt("<local-command-stdout>$1</local-command-stdout>")
	s.Prompt("that didn't work").Line("assistant", apiError)
	s.Prompt("try once more").Fail("go test", "FAIL").Done()
	s.Line("system", object{"subtype": "compact_boundary"})
	s.Prompt("This session is being continued", object{"isCompactSummary": true})
	s.Prompt("still failing").Pass("sleep 9", "")
	queued := object{"type": "queued_command", "prompt": "also the docs", "commandMode": "prompt"}
	s.Line("attachment", object{"attachment": queued}).Done()
	s.Prompt("<command-message>review</command-message>" +
		"<command-name>/review</command-name><command-args>12</command-args>")
	s.Prompt("You are a reviewer.", object{"isMeta": true}).Done().Interrupt()
	s.Prompt("withdrawn").Interrupt().Prompt("one").Prompt("two")
	s.Call("Bash", object{"command": "rm a"}, rejection, true).Interrupt()
	s.Prompt("make a plan").Call("ExitPlanMode", object{}, rejection, true).Interrupt()
	s.Prompt("<bash-input>ls</bash-input>").Line("a-type-to-come", object{"message": 1})
	return s.Prompt("run it").Fail("go test", "FAIL").Line("assistant", apiError)
}

func TestWhereTurnsEnd(t *testing.T) {
	s := eventful()
	all := turnsOf(t, s)
	var got []string
	var tokens routing.Tokens
	for i, turn := range all {
		got = append(got, fmt.Sprintf("%s: %d replies, %q, %d failed",
			turn.Task, len(turn.Requests), turn.Verdict.Sign, len(turn.Failed)))
		tokens = tokens.Add(turn.Tokens)
		if len(turn.Failed) > 0 && turn.Retries != all[i-1].ID {
			t.Errorf("%q does not retry the turn before", turn.Task)
		}
	}
	want := []string{
		turns.Unprompted + `: 1 replies, "", 0 failed`,
		`first: 4 replies, "correction", 0 failed`,
		`try once more: 2 replies, "correction", 1 failed`,
		`still failing: 1 replies, "unfinished", 2 failed`,
		`also the docs: 1 replies, "", 0 failed`,
		`/review 12: 1 replies, "interrupt", 0 failed`,
		"one\ntwo" + `: 1 replies, "rejection", 0 failed`,
		`make a plan: 1 replies, "unfinished", 0 failed`,
		`run it: 1 replies, "api-error", 0 failed`,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if tokens != s.Tokens {
		t.Errorf("tokens %v, want %v", tokens, s.Tokens)
	}
}

func TestTheRouteThatDidMostGetsTheCredit(t *testing.T) {
	s := start().Prompt("design it").Pass("ls", "")
	s.Route.Effort = routing.XHigh
	s.Pass("ls", "").Pass("ls", "")
	s.Route.Effort = "a level to come"
	if got := turnsOf(t, s.Done())[0].Route.Effort; got != routing.XHigh {
		t.Errorf("effort %q", got)
	}
}

func TestARewindIsFollowed(t *testing.T) {
	s := start().Prompt("explain the cart").Done().Line("system", object{"subtype": "turn_duration"})
	fork := s.Parent
	s.Prompt("add a discount to the cart").Edit("cart.go").Done()
	s.Parent = fork
	all := turnsOf(t, s.Prompt("that's wrong, it is priced on the server").Done())
	if all[0].Verdict.Sign != trajectories.SignCorrection || all[2].Retries != all[0].ID {
		t.Errorf("the turn that the prompt answers has %+v", all[0].Verdict)
	}
	if all[1].Verdict.Outcome != trajectories.Unknown {
		t.Errorf("the abandoned turn has %+v", all[1].Verdict)
	}
}

func TestLinkedFoldersAreReadOnce(t *testing.T) {
	top, elsewhere := t.TempDir(), t.TempDir()
	start().Prompt("a").Done().Save(t, elsewhere)
	for name, target := range map[string]string{"one": elsewhere, "two": elsewhere, "loop": top, "broken": "nowhere"} {
		if err := os.Symlink(target, filepath.Join(top, name)); err != nil {
			t.Skip(err)
		}
	}
	if files, err := transcript.NewSource("").Under(top); err != nil || len(files) != 1 {
		t.Errorf("found %v, %v", files, err)
	}
}

func TestSubAgent(t *testing.T) {
	s := start()
	s.Agent = "a1"
	path := s.Prompt("find the retries").Done().Save(t, t.TempDir())
	write(t, strings.TrimSuffix(path, "jsonl")+"meta.json", []byte(`{"agentType": "Explore"}`))
	all, _ := read(t, path, turns.Position{})
	got := all[0]
	if got.Kind != trajectories.KindAgent || got.Agent != "Explore" || got.Key != "a1" || got.Fingerprint == "" {
		t.Errorf("%+v", got)
	}
}

func write(t testing.TB, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

// checkResume reads text up to a cut, then goes on from where that reading says once
// the rest is there, and requires what one reading gives.
func checkResume(t *testing.T, path string, text []byte, cut int) {
	t.Helper()
	write(t, path, text[:cut])
	settled, _ := read(t, path, turns.Position{})
	var from turns.Position
	if len(settled) > 0 {
		from = settled[len(settled)-1].Resume
		settled = settled[:max(0, len(settled)-turns.Hindsight)]
	}
	write(t, path, text)
	rest, _ := read(t, path, from)
	want, _ := read(t, path, turns.Position{})
	got := slices.Concat(settled, rest)
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(turns.Turn{}, "Resume"), cmpopts.EquateEmpty()); diff != "" {
		t.Fatalf("cut at %d: %s", cut, diff)
	}
}

func TestResumingAnywhere(t *testing.T) {
	s := eventful()
	for i := range turns.Hindsight {
		s.Prompt(fmt.Sprint("add feature ", i)).Edit("a.go").Fail("go test", "--- FAIL: TestOld").Done()
	}
	path := filepath.Join(t.TempDir(), "s.jsonl")
	for cut, c := range s.Text {
		if c == '\n' {
			checkResume(t, path, s.Text, cut-cut%3) // also in the middle of a line
		}
	}
}

func TestARewrittenFileIsReadFromItsStart(t *testing.T) {
	old := turnsOf(t, eventful())
	path := start().Busy(2).Save(t, t.TempDir())
	if all, _ := read(t, path, old[len(old)-1].Resume); len(all) != 2 {
		t.Errorf("%d turns", len(all))
	}
}

func TestOddLines(t *testing.T) {
	s := start().Prompt("paste " + strings.Repeat("long ", 1<<18))
	s.Text = append(s.Text, "\n\x00\x00 torn\n{\"type\":\"user\",\"message\":"+strings.Repeat("[", 1<<20)+"}\n"...)
	s.Text = append(s.Text, `{"x":"`+strings.Repeat("x", transcript.MaxLine)+"\"}\n"...)
	s.Done()
	s.Text = append([]byte("\ufeff"), bytes.ReplaceAll(s.Text, []byte("\n"), []byte("\r\n"))...)
	s.Text = append(s.Text, `{"type":"assistant","message":{"id":"half","usage":{"output_tokens":1}`...)
	all, skipped := read(t, s.Save(t, t.TempDir()), turns.Position{})
	if len(all) != 1 || skipped != 3 {
		t.Fatalf("%d turns and %d lines skipped, want 1 and 3", len(all), skipped)
	}
	if got := all[0]; got.Tokens != s.Tokens || !strings.HasPrefix(got.Task, "paste") || len(got.Task) > 4096 {
		t.Errorf("tokens %v, and a task of %d bytes", got.Tokens, len(got.Task))
	}
}

func TestASecretAtTheCutIsGoneWhole(t *testing.T) {
	const key = "q7Zp2LmX9vRt4KwB8nYc3HdF6sJg"
	if task := turnsOf(t, start().Prompt(strings.Repeat("a ", 2043)+key).Done())[0].Task; strings.Contains(task, key[:4]) {
		t.Errorf("the task ends in %q", task[4070:])
	}
}

func TestWindowsCheckout(t *testing.T) {
	const dir = `C:\Users\A B\my_app`
	claude := t.TempDir()
	s := transcripttest.New("s", dir).Prompt("x")
	s.Call("Write", object{"file_path": dir + `\src\a.go`, "content": "a\n"}, "", false)
	path := s.Save(t, filepath.Join(claude, "projects", "C--Users-A-B-my-app"))
	s.Save(t, filepath.Join(claude, "projects", "C--Users-A-B-my-apples"))
	if files, err := transcript.NewSource(claude).OfProject(dir); err != nil || len(files) != 1 {
		t.Errorf("found %v, %v", files, err)
	}
	all, _ := read(t, path, turns.Position{})
	if got := all[0].Steps.Files; len(got) != 1 || got[0].Path != "src/a.go" {
		t.Errorf("files %v", got)
	}
}

func FuzzTurns(f *testing.F) {
	// Short seeds, so that mutations land on what matters.
	f.Add([]byte(`{"type":"user","cwd":"/w","timestamp":"2026-03-01T08:00:00Z","message":{"content":"a"}}
{"type":"assistant","message":{"id":"1","content":[{"type":"tool_use","name":"Bash","input":{"command":"make"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","is_error":true,"content":"Exit code 1"}]}}
{"type":"user","message":{"content":"that didn't work"}}
{"type":"assistant","message":{"id":"2","content":[{"type":"tool_use","name":"Edit","input":{"path":"/w/a"}}]}}
{"type":"progress","data":{"message":{"message":{"usage":{"iterations":[{"type":"advisor_message"}]}}}}}
{"type":"attachment","attachment":{"type":"queued_command","prompt":"<command-name>b"}}
{"type":"assistant","isSidechain":false,"message":{"id":"3"}}
`), uint(600))
	path := filepath.Join(f.TempDir(), "s.jsonl")
	f.Fuzz(func(t *testing.T, text []byte, cut uint) {
		// The host appends whole lines, but may be caught in the middle of one.
		at := int(cut % uint(len(text)+1))
		checkResume(t, path, text, bytes.LastIndexByte(text[:at], '\n')+1)
		all, _ := read(t, path, turns.Position{})
		for _, turn := range all {
			if _, err := json.Marshal(turn); err != nil || turn.Task == "" || turn.Duration < 0 {
				t.Errorf("%+v: %v", turn, err)
			}
		}
	})
}

func BenchmarkTurns(b *testing.B) {
	s := start().Busy(50)
	path := s.Save(b, b.TempDir())
	b.SetBytes(int64(len(s.Text)))
	for b.Loop() {
		read(b, path, turns.Position{})
	}
}
