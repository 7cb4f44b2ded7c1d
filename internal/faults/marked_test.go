package faults

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"
)

// mark starts every piece of marked text. What follows it names the field.
const mark = "zebu"

// labels are the keys whose values the router must understand, or that only link
// one line to another. Every other string is text, and gets a mark.
const labels = `event hook_event_name type subtype role kind plugin reason stop_reason status phase
	model parentModel effort tool tool_name name skill commands subagentType subagent_type agent_type
	id call turnId promptId agentId agent_id tool_use_id`

// A worker is a user whose work has marked text in every field.
type worker struct {
	user
	random *rand.Rand
	dir    string // where the work is done
	target string // the folder whose files it names, which is usually the same
	asked  string // the questions that the router has had for a model
}

// marked returns the lines of a file of testdata/marked, with their text marked and some fields added.
func (w *worker) marked(name string, added map[string]any) []map[string]any {
	data, err := os.ReadFile(filepath.Join("testdata", "marked", name))
	w.must(err)
	var lines []map[string]any
	for text := range strings.Lines(strings.ReplaceAll(string(data), "@DIR@", filepath.ToSlash(w.target))) {
		line := map[string]any{"unknownField": "a later host's "}
		w.must(json.Unmarshal([]byte(text), &line))
		markAll(line, line["event"] == "command.run")
		maps.Copy(line, added)
		lines = append(lines, line)
	}
	return lines
}

// markAll marks the strings in a decoded object. Only in a slash command is "command" a label.
func markAll(value any, isSlashCommand bool) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			markAll(item, isSlashCommand)
		}
	case map[string]any:
		for key, item := range value {
			isLabel := slices.Contains(strings.Fields(labels), key) || isSlashCommand && key == "command"
			if text, isText := item.(string); isText && !isLabel {
				value[key] = text + mark + key
			}
			markAll(item, isSlashCommand)
		}
	}
}

func (w *worker) encode(v any) string {
	data, err := json.Marshal(v)
	w.must(err)
	return string(data) + "\n"
}

func (w *worker) write(path, content string) {
	w.must(os.MkdirAll(filepath.Dir(path), 0o700))
	w.must(os.WriteFile(path, []byte(content), 0o600))
}

// try runs the router in the working folder. It may refuse, as it does in an excluded one.
func (w *worker) try(stdin string, args ...string) string {
	cmd := w.command(stdin, args...)
	cmd.Dir = w.dir
	cmd.Env = append(cmd.Env, "PATH="+os.Getenv("PATH"), "ROUTER_DEBUG=1")
	out, err := cmd.Output()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		w.Fatalf("router %q: %v", args, err)
	}
	return string(out)
}

func (w *worker) git(dir string, args ...string) {
	w.must(os.MkdirAll(dir, 0o700))
	identity := []string{"-C", dir, "-c", "user.name=test", "-c", "user.email=test@example.com"}
	if out, err := w.program("", "git", append(identity, args...)...).CombinedOutput(); err != nil {
		w.Fatalf("git %q: %v\n%s", args, err, out)
	}
}

// commit makes a few commits in the target folder.
func (w *worker) commit() {
	for i := range 3 {
		w.write(filepath.Join(w.target, mark+"file.go"), fmt.Sprint(mark, i))
		w.write(filepath.Join(w.target, "auth.go"), fmt.Sprint(mark, i))
		w.git(w.target, "add", ".")
		w.git(w.target, "commit", "--message", "Change the "+mark+"subject\n\nBecause of "+mark+"body")
	}
}

// writeTranscripts writes those of a session and its sub-agent, and returns the path of the first.
func (w *worker) writeTranscripts(session string) string {
	folder := regexp.MustCompile(`[^A-Za-z0-9]`).ReplaceAllString(w.dir, "-")
	stem := filepath.Join(w.home, ".claude", "projects", folder, session)
	files := map[string]string{
		"transcript.jsonl": stem + ".jsonl",
		"agent.jsonl":      filepath.Join(stem, "subagents", "agent-a1.jsonl"),
	}
	for name, path := range files {
		var content strings.Builder
		var parent any
		for i, line := range w.marked(name, map[string]any{"cwd": w.dir, "sessionId": session}) {
			line["timestamp"] = time.Now().Add(-time.Hour + time.Duration(i)*time.Second).UTC()
			line["parentUuid"] = parent
			parent = fmt.Sprint(session, name, i)
			line["uuid"] = parent
			if message, ok := line["message"].(map[string]any); ok && message["id"] != nil {
				message["id"] = fmt.Sprint(session, message["id"])
			}
			content.WriteString(w.encode(line))
		}
		w.write(path, content.String())
	}
	w.write(filepath.Join(stem, "subagents", "agent-a1.meta.json"),
		`{"agentType": "Explore", "description": "`+mark+`description", "toolUseId": "c5"}`)
	return files["transcript.jsonl"]
}

// raise sends one event of a session, and answers any question that comes back.
func (w *worker) raise(session, transcript string, event map[string]any) {
	event["cwd"] = w.dir
	if event["event"] == nil {
		event["session_id"] = session
		event["transcript_path"] = transcript
	} else {
		prompt := "p1"
		if e, _ := event["e"].(map[string]any); e["turnId"] == "t3" {
			prompt = "p2"
		}
		event["session"] = session
		event["info"] = map[string]any{"transcriptPath": transcript, "promptId": prompt}
	}
	var answer struct{ Questions []map[string]any }
	if out := w.try(w.encode(event), "hook"); out != "" {
		w.must(json.Unmarshal([]byte(out), &answer))
	}
	for _, question := range answer.Questions {
		w.asked += w.encode(question)
		if event["event"] == "turn.step" {
			continue // a second opinion, which the step may do without
		}
		reply := w.encode(map[string]any{"verdict": "failure", "phase": "implement", "lesson": "Mind the " + mark + "lesson"})
		w.raise(session, transcript, map[string]any{
			"event": "judge.answered", "completion": map[string]any{"id": question["id"], "isAnswered": true, "text": reply},
		})
	}
}

// holdSession raises every event of a session. They come in order, or else in any.
func (w *worker) holdSession(session string, inOrder bool) {
	transcript := w.writeTranscripts(session)
	events := w.marked("events.jsonl", nil)
	if !inOrder {
		w.random.Shuffle(len(events), func(i, j int) { events[i], events[j] = events[j], events[i] })
	}
	for _, event := range events {
		w.raise(session, transcript, event)
	}
}

// runCommands stores text by each command that can.
func (w *worker) runCommands() {
	file := filepath.Join(w.target, mark+"edited.go")
	about := func(field string) string {
		return "change " + filepath.Join(w.target, "auth.go") + " for " + mark + field
	}
	for _, args := range [][]string{
		{"record", about("record"), "--model", "opus", "--outcome", "success"},
		{"memory", "add", about("note"), "--key", mark + "key"},
		{"hooks", "post-edit", file, "--success", "true", "--outcome", about("outcome")},
		{"hooks", "post-command", "go test " + file, "--exit-code", "1", "--error", "FAIL " + about("error")},
		{"hooks", "pre-task", "--description", about("task"), "--task-id", "one"},
		{"hooks", "notify", "--message", about("notice")},
		{"swarm", "broadcast", about("broadcast")},
		{"swarm", "pattern-broadcast", about("pattern")},
		{"swarm", "consensus", about("question"), "a,b"},
	} {
		w.try("", args...)
	}
}

// readEverything lets the router find whatever it has not read.
func (w *worker) readEverything() {
	w.try("", "pretrain", "--force")
	w.try("", "pretrain", "--transcripts", filepath.Join(w.home, ".claude", "projects"))
	w.try("", "maintain")
}

// wantNoMark checks that no marked text is in a file of the router's, or in an export.
func (w *worker) wantNoMark() {
	w.Helper()
	places := map[string]string{"the export": w.try("", "export")}
	if _, err := os.Stat(w.bankDir()); err == nil {
		for _, path := range w.filesHolding(mark) {
			data, err := os.ReadFile(filepath.Join(w.bankDir(), path))
			w.must(err)
			places[path] = string(data)
		}
	}
	for place, content := range places {
		w.wantUnmarked(place, content)
	}
}

func (w *worker) wantUnmarked(place, content string) {
	w.Helper()
	if found := regexp.MustCompile(`[ -~]{0,60}`+mark+`\w*`).FindAllString(content, 3); found != nil {
		w.Errorf("%s holds %q", place, found)
	}
}
