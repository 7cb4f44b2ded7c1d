package transcript_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/internal/host/claudecode/transcript"
	"example.com/router/internal/host/claudecode/transcript/transcripttest"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

type object = transcripttest.Object

const rejection = "The user doesn't want to proceed with this tool use."

func ExampleReader_Turns() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	path := filepath.Join(dir, "session.jsonl")
	_ = os.WriteFile(path, start().Prompt("fix the login test").Edit("login.go").Pass("go test", "ok").Done().Text, 0o600)

	r := transcript.Reader{Catalog: models.Catalog()}
	for turn, err := range r.Turns(context.Background(), path, transcript.Position{}) {
		fmt.Println(turn.Task, "|", turn.Route, turn.Phase, turn.Verdict.Outcome, err)
	}
	// Output: fix the login test | claude-opus-5-5@medium implement success <nil>
}

func start() *transcripttest.Session { return transcripttest.New("s", "/work/shop") }

func read(t testing.TB, path string, from transcript.Position) (turns []transcript.Turn, skipped int) {
	t.Helper()
	r := transcript.Reader{Catalog: models.Catalog()}
	for turn, err := range r.Turns(t.Context(), path, from) {
		if err != nil {
			t.Fatal(err)
		}
		turns = append(turns, turn)
	}
	return turns, r.Skipped
}

func turnsOf(t testing.TB, s *transcripttest.Session) []transcript.Turn {
	t.Helper()
	turns, _ := read(t, s.Save(t, t.TempDir()), transcript.Position{})
	return turns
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
		Cost:   7 * (3*5 + 159*25 + 20_000*0.5 + 500*6.25) / 1e6,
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
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(want, "ID", "Time", "Verdict"), cmpopts.EquateApprox(1e-9, 0)); diff != "" {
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
	s.Line("system", object{"subtype": "compact_boundary"}).Prompt("This session is being continued", object{"isCompactSummary": true})
	s.Prompt("still failing").Pass("sleep 9", "")
	s.Line("attachment", object{"attachment": object{"type": "queued_command", "prompt": "also the docs", "commandMode": "prompt"}}).Done()
	s.Prompt("<command-message>review</command-message><command-name>/review</command-name><command-args>12</command-args>")
	s.Prompt("You are a reviewer.", object{"isMeta": true}).Done().Prompt("[Request interrupted by user]")
	s.Prompt("withdrawn").Prompt("[Request interrupted by user]").Prompt("one").Prompt("two")
	s.Call("Bash", object{"command": "rm a"}, rejection, true).Prompt("[Request interrupted by user for tool use]")
	s.Prompt("make a plan").Call("ExitPlanMode", object{}, rejection, true).Prompt("[Request interrupted by user for tool use]")
	s.Prompt("<bash-input>ls</bash-input>").Line("a-type-to-come", object{"message": 1})
	return s.Prompt("run it").Fail("go test", "FAIL").Line("assistant", apiError)
}

func TestWhereTurnsEnd(t *testing.T) {
	s := eventful()
	turns := turnsOf(t, s)
	var got []string
	var tokens routing.Tokens
	for i, turn := range turns {
		got = append(got, fmt.Sprintf("%s: %d replies, %q, %d failed", turn.Task, len(turn.Replies), turn.Verdict.Sign, len(turn.Failed)))
		tokens = tokens.Add(turn.Tokens)
		if len(turn.Failed) > 0 && turn.Retries != turns[i-1].ID {
			t.Errorf("%q does not retry the turn before", turn.Task)
		}
	}
	want := []string{
		transcript.Unprompted + `: 1 replies, "", 0 failed`,
		`first: 4 replies, "correction", 0 failed`,
		`try once more: 2 replies, "correction", 1 failed`,
		`still failing: 1 replies, "", 2 failed`,
		`also the docs: 1 replies, "", 0 failed`,
		`/review 12: 1 replies, "interrupt", 0 failed`,
		"one\ntwo" + `: 1 replies, "rejection", 0 failed`,
		`make a plan: 1 replies, "", 0 failed`,
		`run it: 1 replies, "", 0 failed`,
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

func TestSubAgent(t *testing.T) {
	s := start()
	s.Agent = "a1"
	path := s.Prompt("find the retries").Done().Save(t, t.TempDir())
	write(t, strings.TrimSuffix(path, "jsonl")+"meta.json", []byte(`{"agentType": "Explore"}`))
	turns, _ := read(t, path, transcript.Position{})
	if got := turns[0]; got.Kind != trajectories.KindAgent || got.Agent != "Explore" || got.Key != "a1" || got.Fingerprint == "" {
		t.Errorf("%+v", got)
	}
}

func write(t testing.TB, path string, data []byte) {
	t.Helper()
	if err := os.WriteFile(path, data, 0o600); err != nil {
		t.Fatal(err)
	}
}

// checkResume reads text up to a cut, then goes on from the last turn once the
// rest is there, and requires what one reading gives.
func checkResume(t *testing.T, path string, text []byte, cut int) {
	t.Helper()
	write(t, path, text[:cut])
	turns, _ := read(t, path, transcript.Position{})
	var from transcript.Position
	if last := len(turns) - 1; last >= 0 {
		from, turns = turns[last].Start, turns[:last]
	}
	write(t, path, text)
	rest, _ := read(t, path, from)
	want, _ := read(t, path, transcript.Position{})
	if diff := cmp.Diff(want, append(turns, rest...)); diff != "" {
		t.Fatalf("cut at %d: %s", cut, diff)
	}
}

func TestResumingAnywhere(t *testing.T) {
	text, path := eventful().Text, filepath.Join(t.TempDir(), "s.jsonl")
	for cut, c := range text {
		if c == '}' && text[cut+1] != ',' || c == '\n' {
			checkResume(t, path, text, cut+1)
		}
	}
}

func TestARewrittenFileIsReadFromItsStart(t *testing.T) {
	old := turnsOf(t, eventful())
	path := start().Busy(2).Save(t, t.TempDir())
	if turns, _ := read(t, path, old[len(old)-1].Start); len(turns) != 2 {
		t.Errorf("%d turns", len(turns))
	}
}

func TestOddLines(t *testing.T) {
	s := start().Prompt("paste " + strings.Repeat("long ", 1<<18))
	s.Text = append(s.Text, "\n\x00\x00 torn\n{\"type\":\"user\",\"message\":"+strings.Repeat("[", 1<<20)+"}\n"...)
	s.Text = append(s.Text, `{"x":"`+strings.Repeat("x", transcript.MaxLine)+"\"}\n"...)
	s.Done()
	s.Text = append([]byte("\ufeff"), bytes.ReplaceAll(s.Text, []byte("\n"), []byte("\r\n"))...)
	s.Text = append(s.Text, `{"type":"assistant","message":{"id":"half","usage":{"output_tokens":1}`...)
	turns, skipped := read(t, s.Save(t, t.TempDir()), transcript.Position{})
	if len(turns) != 1 || turns[0].Tokens != s.Tokens || !strings.HasPrefix(turns[0].Task, "paste") || len(turns[0].Task) > 4096 || skipped != 2 {
		t.Errorf("%d turns, %d lines skipped", len(turns), skipped)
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
	s := transcripttest.New("s", dir).Prompt("x").Call("Write", object{"file_path": dir + `\src\a.go`, "content": "a\n"}, "", false)
	path := s.Save(t, filepath.Join(claude, "projects", "C--Users-A-B-my-app"))
	s.Save(t, filepath.Join(claude, "projects", "C--Users-A-B-my-apples"))
	if files, err := transcript.OfProject(claude, dir); err != nil || len(files) != 1 {
		t.Errorf("found %v, %v", files, err)
	}
	turns, _ := read(t, path, transcript.Position{})
	if got := turns[0].Steps.Files; len(got) != 1 || got[0].Path != "src/a.go" {
		t.Errorf("files %v", got)
	}
}

func FuzzTurns(f *testing.F) {
	// Short seeds, so that mutations land on what matters.
	f.Add([]byte(`{"type":"user","cwd":"/w","timestamp":"2026-03-01T08:00:00Z","message":{"content":"a"}}
{"type":"assistant","message":{"id":"1","usage":{"output_tokens":9},"content":[{"type":"tool_use","name":"Bash","input":{"command":"make"}}]}}
{"type":"user","message":{"content":[{"type":"tool_result","is_error":true,"content":"Exit code 1"}]}}
{"type":"user","message":{"content":"that didn't work"}}
{"type":"assistant","message":{"id":"2","content":[{"type":"tool_use","name":"Edit","input":{"file_path":"/w/a","old_string":"a"}}]}}
{"type":"attachment","attachment":{"type":"queued_command","prompt":"<command-name>b"}}
{"type":"assistant","isSidechain":false,"message":{"id":"3"}}
`), uint(600))
	path := filepath.Join(f.TempDir(), "s.jsonl")
	f.Fuzz(func(t *testing.T, text []byte, cut uint) {
		// The host appends whole lines, but may be caught in the middle of one.
		at := int(cut % uint(len(text)+1))
		checkResume(t, path, text, bytes.LastIndexByte(text[:at], '\n')+1)
		turns, _ := read(t, path, transcript.Position{})
		for _, turn := range turns {
			if _, err := json.Marshal(turn); err != nil || turn.Task == "" || turn.Cost < 0 || turn.Duration < 0 {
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
		read(b, path, transcript.Position{})
	}
}
