package faults

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// A prompt gets the right project's memory at once, and yet never waits for git.
func TestAPromptFollowsAMoveWithoutGit(t *testing.T) {
	const note = "Staging deploys from the release branch"
	w := newWorker(t, "")
	w.commit()
	w.try("", "memory", "add", note)
	first := w.dir
	w.must(os.Rename(first, filepath.Join(w.home, "moved")))
	w.git(first, "init")

	ran := filepath.Join(w.home, "git-ran")
	w.write(filepath.Join(w.home, "bin", "git"), "#!/bin/sh\n: >'"+ran+"'\n")
	w.must(os.Chmod(filepath.Join(w.home, "bin", "git"), 0o700))
	for folder, wantNote := range map[string]bool{"moved": true, "clients/acme": false} {
		const text = "which branch does staging deploy from?"
		var answers string
		for _, event := range []string{"prompt.submit", "turn.step"} {
			cmd := w.command(w.encode(map[string]any{
				"event": event, "session": folder, "cwd": filepath.Join(w.home, folder), "text": text,
				"e": map[string]any{"text": text, "model": "claude-opus-5-5", "origin": map[string]any{"kind": "composer"}},
			}), "hook")
			cmd.Env = append(cmd.Env, "PATH="+filepath.Join(w.home, "bin"))
			out, err := cmd.Output()
			w.must(err)
			answers += string(out)
		}
		if strings.Contains(answers, note) != wantNote {
			t.Errorf("in %s, want the note to be offered: %v; got %s", folder, wantNote, answers)
		}
	}
	if _, err := os.Stat(ran); err == nil {
		t.Error("a prompt ran git")
	}
}
