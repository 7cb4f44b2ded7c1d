// Package transcripttest writes transcripts in Claude Code's format, for tests.
package transcripttest

import (
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"example.com/router/routing"
)

// An Object is a JSON object.
type Object = map[string]any

// A Session is a transcript that is being written. Its fields apply to the
// lines that are added next.
type Session struct {
	ID, Dir  string
	Agent    string // the id of the sub-agent whose transcript it is
	Route    routing.Route
	Now      time.Time // each line adds a second
	Parent   string    // the uuid of the latest line; setting it back is a rewind
	PromptID string    // of the latest prompt

	Text   []byte
	Tokens routing.Tokens // of the replies that were added, each counted once

	lines int
}

// New starts a session in a working folder.
func New(id, dir string) *Session {
	return &Session{
		ID: id, Dir: dir, Route: routing.Route{Model: "claude-opus-5-5", Effort: routing.Medium},
		Now: time.Date(2026, 3, 1, 8, 0, 0, 0, time.UTC),
	}
}

// Fork returns a copy of the session so far under another id.
func (s *Session) Fork(id string) *Session {
	fork := New(id, s.Dir)
	fork.Now = s.Now
	fork.Text = slices.Clone(s.Text)
	return fork
}

// Line adds a line of a type.
func (s *Session) Line(kind string, fields Object) *Session {
	s.lines++
	s.Now = s.Now.Add(time.Second)
	line := Object{
		"type": kind, "uuid": s.name("line"), "parentUuid": s.Parent, "timestamp": s.Now,
		"cwd": s.Dir, "sessionId": s.ID, "isSidechain": s.Agent != "",
	}
	s.Parent = s.name("line")
	if s.Agent != "" {
		line["agentId"] = s.Agent
	}
	maps.Copy(line, fields)
	text, err := json.Marshal(line)
	if err != nil {
		panic(err)
	}
	s.Text = append(append(s.Text, text...), '\n')
	return s
}

func (s *Session) name(kind string) string {
	return fmt.Sprintf("%s-%s%s-%d", kind, s.ID, s.Agent, s.lines)
}

// Prompt adds text in the user's role, with any further fields.
func (s *Session) Prompt(text string, fields ...Object) *Session {
	s.PromptID = s.name("prompt")
	line := Object{"message": Object{"role": "user", "content": text}, "promptId": s.PromptID}
	for _, f := range fields {
		maps.Copy(line, f)
	}
	return s.Line("user", line)
}

// Reply adds a reply that thinks and then has a block. As in a real transcript,
// each is a line, and only the last has the final count of output.
func (s *Session) Reply(block Object) *Session {
	id := s.name("msg")
	used := routing.Tokens{Input: 3, Output: 9, CacheRead: 20_000, CacheWrite: 500}
	for _, block := range []Object{{"type": "thinking", "thinking": "…"}, block} {
		if block["type"] != "thinking" {
			used.Output = 159
		}
		s.Line("assistant", Object{"effort": s.Route.Effort, "requestId": "req-" + id, "message": Object{
			"id": id, "model": s.Route.Model, "content": []Object{block},
			"usage": Object{
				"input_tokens": used.Input, "output_tokens": used.Output,
				"cache_read_input_tokens": used.CacheRead, "cache_creation_input_tokens": used.CacheWrite,
			},
		}})
	}
	s.Tokens = s.Tokens.Add(used)
	return s
}

// Done adds a reply that ends a turn.
func (s *Session) Done() *Session { return s.Reply(Object{"type": "text", "text": "Done."}) }

// Call adds a tool call and its result.
func (s *Session) Call(tool string, input Object, output string, failed bool) *Session {
	id := s.name("call")
	s.Reply(Object{"type": "tool_use", "id": id, "name": tool, "input": input})
	result := Object{"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}
	message := Object{"role": "user", "content": []Object{result}}
	return s.Line("user", Object{"message": message, "toolUseResult": Object{"stdout": output}})
}

// Interrupt adds the mark that Esc leaves.
func (s *Session) Interrupt() *Session {
	return s.Line("user", Object{"message": Object{"role": "user", "content": "[Request interrupted by user]"}})
}

// Pass adds a shell command that succeeds.
func (s *Session) Pass(command, output string) *Session {
	return s.Call("Bash", Object{"command": command}, output, false)
}

// Fail adds a shell command that fails.
func (s *Session) Fail(command, output string) *Session {
	return s.Call("Bash", Object{"command": command}, "Exit code 1\n"+output, true)
}

// Edit adds a change that turns one line of a file into two.
func (s *Session) Edit(path string) *Session {
	input := Object{"file_path": s.Dir + "/" + path, "old_string": "a\nb\nz", "new_string": "a\nc\nd\nz"}
	return s.Call("Edit", input, "updated", false)
}

// Save writes the transcript where the host would within a folder, and returns
// its path.
func (s *Session) Save(t testing.TB, folder string) string {
	t.Helper()
	path := filepath.Join(folder, s.ID+".jsonl")
	if s.Agent != "" {
		path = filepath.Join(folder, s.ID, "subagents", "agent-"+s.Agent+".jsonl")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, s.Text, 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// Busy adds turns of a realistic shape: ten replies and about 200 KB each, most
// of it the contents of files, with progress lines between them.
func (s *Session) Busy(turns int) *Session {
	source := string(slices.Repeat([]byte("\tif err := step(\"name\"); err != nil {\n\t\treturn err\n\t}\n"), 250))
	for range turns {
		file := fmt.Sprintf("pkg%d/file%d.go", s.lines%17, s.lines%101)
		s.Prompt(fmt.Sprintf("add a retry to %s for %s", file, s.name("case")))
		for range 6 {
			s.Call("Read", Object{"file_path": s.Dir + "/" + file}, source, false)
			s.Line("progress", Object{"data": Object{"type": "hook_progress", "command": source[:400]}})
		}
		s.Fail("go test ./...", "--- FAIL: TestRetry\n").Edit(file).Pass("go test ./...", "ok").Done()
	}
	return s
}
