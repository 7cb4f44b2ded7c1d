package e2e

import (
	"encoding/json"
	"path/filepath"
	"testing"

	"example.com/router/internal/learn"
	"example.com/router/internal/testenv"
)

// The transcripts here are the host's own, written before the router is installed.
func TestPretrainReadsRealSessions(t *testing.T) {
	t.Parallel()
	h, repo := New(t), testenv.NewRepo(t, "café_2 shop")
	repo.Commit("Start", "web/index.html")
	h.Project = filepath.Join(repo.Dir, "web")
	h.API.Script("add a cart",
		Use("Write", Input{"file_path": filepath.Join(h.Project, "cart.js"), "content": "cart\n"}),
		Agent("Explore", "find the prices"),
		Bash("git add . && git -c user.name=test -c user.email=test@example.com commit -m 'Add a cart'"),
	)
	h.Claude("add a cart to the shop")
	h.Claude("name the button", "--continue")
	h.Claude("that didn't work", "--continue", "--fork-session")
	h.Claude("list the pages", "--continue", "--fork-session")
	repo.Git("revert", "HEAD")

	var s learn.Summary
	if err := json.Unmarshal([]byte(h.Router("pretrain", "--json")), &s); err != nil {
		t.Fatal(err)
	}
	const outputOfAReply = 50
	if want := int64(outputOfAReply * len(h.API.Requests(""))); s.Tokens.Output != want {
		t.Errorf("%d tokens of output, want %d", s.Tokens.Output, want)
	}
	if s.Turns.Added != 4 || s.Agents.Added != 1 || s.Transcripts != 4 || s.Reverted != 1 {
		t.Errorf("%+v", s)
	}
	var bank struct {
		Kinds map[string]struct{ Failures int }
	}
	if err := json.Unmarshal([]byte(h.Router("metrics", "--json")), &bank); err != nil {
		t.Fatal(err)
	}
	if bank.Kinds["turn"].Failures != 2 {
		t.Errorf("want one turn reverted and one corrected: %+v", bank)
	}
}
