package faults

import (
	"encoding/json"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"example.com/router/internal/testenv"
	"example.com/router/store"
)

// newWorker returns a user at work in the repository ~/clients/acme, who also has ~/open.
// Some entries are added to a config with hooks that fail, and so quote their input.
func newWorker(t *testing.T, entries string) *worker {
	if runtime.GOOS == "windows" {
		t.Skip("the hooks are for a POSIX shell")
	}
	testenv.Need(t, "git")
	seed := uint64(crc32.ChecksumIEEE([]byte(t.Name())))
	w := &worker{user: newUser(t), random: rand.New(rand.NewPCG(seed, 0))}
	w.workIn("clients/acme")
	w.git(w.dir, "init")
	w.git(filepath.Join(w.home, "open"), "init")
	w.write(filepath.Join(w.home, ".claude", "model-router.json"), `{`+entries+`"hooks": {"commands": [
		{"name": "before", "event": "PreTask", "command": "cat >&2; exit 1"},
		{"name": "after", "event": "PostToolUse", "command": "cat >&2; exit 1"}]}}`)
	return w
}

func (w *worker) workIn(folder string) {
	w.dir = filepath.Join(w.home, folder)
	w.target = w.dir
	w.must(os.MkdirAll(w.dir, 0o700))
}

func TestExcludedTextIsKeptNowhere(t *testing.T) {
	tests := []struct {
		name    string
		config  string
		arrange func(*worker)
	}{
		{name: "a folder above", config: `"exclude": ["~/clients"],`},
		{name: "a wildcard", config: `"exclude": ["~/cli*/*"],`},
		{name: "a variable, and no list", config: `"exclude": "$HOME/clients",`},
		{name: "a misspelt key", config: `"excludes": ["~/clients"],`},
		{name: "an entry that is no path", config: `"exclude": [7],`},
		{name: "turned off", config: `"enabled": false,`},
		{name: "a link in the folder", config: `"exclude": ["~/links"],`, arrange: func(w *worker) {
			w.must(os.Mkdir(filepath.Join(w.home, "links"), 0o700))
			w.must(os.Symlink(w.dir, filepath.Join(w.home, "links", "acme")))
		}},
		{name: "a worktree elsewhere", config: `"exclude": ["~/clients"],`, arrange: func(w *worker) {
			w.git(w.dir, "commit", "--allow-empty", "--message", "Start")
			w.git(w.dir, "worktree", "add", filepath.Join(w.home, "feature"))
			w.workIn("feature")
		}},
		{name: "a subfolder of a repository", config: `"exclude": ["~/open/private"],`, arrange: func(w *worker) {
			w.workIn("open/private")
		}},
		{name: "reached from another project", config: `"exclude": ["~/clients"],`, arrange: func(w *worker) {
			w.dir = filepath.Join(w.home, "open")
		}},
		{name: "reached from the folder above", config: `"exclude": ["~/clients"],`, arrange: func(w *worker) {
			w.dir = w.home
		}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			w := newWorker(t, tt.config)
			if tt.arrange != nil {
				tt.arrange(w)
			}
			w.commit()
			w.holdSession("one", w.random.IntN(2) == 0)
			w.runCommands()
			w.readEverything()
			w.workIn("open")
			w.readEverything()
			w.wantNoMark()
			w.wantUnmarked("a question for a model", w.asked)
		})
	}
}

func TestTextOfASessionWithRoutingOffIsKeptNowhere(t *testing.T) {
	w := newWorker(t, "")
	off := map[string]any{"command": "route", "args": "off", "origin": map[string]any{"kind": "composer"}}
	w.raise("one", "", map[string]any{"event": "command.run", "e": off})
	w.holdSession("one", true)
	w.readEverything()
	w.wantNoMark()
	w.wantUnmarked("a question for a model", w.asked)
}

// workEverywhere leaves marked text in every place where the router keeps any.
func (w *worker) workEverywhere() {
	w.commit()
	w.holdSession("one", true)
	w.readEverything()
	db, err := os.ReadFile(w.database())
	w.must(err)
	w.write(filepath.Join(w.bankDir(), "damaged", "earlier", store.FileName), string(db))

	// A session goes on in another project, with this one's task as its latest.
	for _, event := range w.marked("events.jsonl", nil) {
		if event["event"] == "turn.step" || event["hook_event_name"] == "UserPromptSubmit" {
			w.raise("two", "", event)
		}
	}
	moved := *w
	moved.workIn("open")
	moved.raise("two", "", map[string]any{"event": "turn.complete", "e": map[string]any{"reason": "answer"}})

	var places []string
	for _, path := range w.filesHolding(mark) {
		top, _, _ := strings.Cut(path, "/")
		places = append(places, top)
	}
	want := []string{"audit", "bank.db", "damaged", "sessions"}
	testenv.Equal(w, "where the text is beforehand", slices.Compact(places), want)
}

func TestForgottenTextIsKeptNowhere(t *testing.T) {
	for name, args := range map[string][]string{
		"the project":       {"--project", "."},
		"its parent folder": {"--project", ".."},
		"everything":        {"--all"},
		"by age":            {"--older-than", "0d"},
		"by text":           {"--matching", strings.ToUpper(mark)},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorker(t, "")
			w.workEverywhere()
			w.runCommands()
			w.writeTranscripts("unread")
			w.contains(w.try("", append([]string{"forget", "--json"}, args...)...), `"left":[]`)
			w.wantNoMark()

			w.readEverything()
			w.wantNoMark()
		})
	}
}

func TestTextForgottenByItsIDsIsKeptNowhere(t *testing.T) {
	w := newWorker(t, "")
	w.workEverywhere()
	var found struct{ Lessons, Trajectories []struct{ ID string } }
	w.must(json.Unmarshal([]byte(w.try("", "memory", "search", mark, "--limit", "100", "--json")), &found))
	args := []string{"forget", "--json"}
	for _, record := range append(found.Lessons, found.Trajectories...) {
		args = append(args, record.ID)
	}
	w.contains(w.try("", args...), `"left":[]`)
	w.readEverything()
	w.wantNoMark()
}

func TestForgetNamesACopyThatItCannotReach(t *testing.T) {
	w := newWorker(t, "")
	w.try("", "memory", "add", "the word is "+mark)
	db, err := store.Open(t.Context(), w.bankDir())
	w.must(err)
	defer db.Close()
	reader, err := db.QueryContext(t.Context(), `SELECT id FROM lessons`)
	w.must(err)
	defer reader.Close()

	out, err := w.command("", "forget", "--matching", mark).Output()
	w.contains(string(out), "Forgot 0 trajectories and 1 lesson", "Left in the unused pages and the log")
	if err == nil {
		t.Error("it exited with 0")
	}

	w.must(reader.Err())
	w.must(reader.Close())
	w.must(db.Close())
	w.run("", "forget", "--matching", mark)
	w.wantNoMark()
}
