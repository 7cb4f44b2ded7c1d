package learn_test

import (
	"errors"
	"path/filepath"
	"testing"

	"example.com/router/internal/host/claudecode/transcript/transcripttest"
	"example.com/router/internal/learn"
	"example.com/router/internal/privacy"
	"example.com/router/internal/session"
	"example.com/router/internal/testenv"
	"example.com/router/trajectories"
)

func TestATurnThatReachesIntoAnExcludedFolder(t *testing.T) {
	type object = transcripttest.Object
	private := t.TempDir()
	file := filepath.Join(private, "deal.txt")
	for name, reach := range map[string]func(*transcripttest.Session){
		"reads":    func(s *transcripttest.Session) { s.Call("Read", object{"file_path": file}, "", false) },
		"runs":     func(s *transcripttest.Session) { s.Pass("wc "+filepath.ToSlash(file), "") },
		"is shown": func(s *transcripttest.Session) { s.Pass("go test", "see "+file) },
		"sends":    func(s *transcripttest.Session) { s.Call("Agent", object{"prompt": "read\n" + file}, "", false) },
		"answers":  func(s *transcripttest.Session) { s.Reply(object{"type": "text", "text": "It is " + file}) },
	} {
		t.Run(name, func(t *testing.T) {
			u := newUser(t, t.TempDir())
			u.configure(map[string]any{"exclude": []string{private}})
			s := transcripttest.New("s", u.Dir).Prompt("public").Done().Prompt("sum up the deal").Pass("ls", "")
			u.catchUp(s)
			u.want("public", "sum up the deal")

			reach(s)
			agent := transcripttest.New(s.ID, u.Dir)
			agent.Agent = "a1"
			agent.Prompt("the deal is worth a million", object{"promptId": s.PromptID})
			u.save(agent.Done())
			s.Line("attachment", object{"attachment": object{"type": "queued_command", "prompt": "and the price"}})
			reading, err := u.LearnSession(t.Context(), u.save(s.Done()))
			u.must(err)
			u.want("public")
			if _, ok := reading.Latest(); ok || len(reading.Turns) != 1 || reading.Turns[0].NextPrompt != "" {
				t.Errorf("the reading has %+v", reading.Turns)
			}
			if _, err := u.Rate(t.Context(), u.save(s), trajectories.Failure); !errors.Is(err, learn.ErrNoTurn) {
				t.Errorf("rating it: %v", err)
			}
		})
	}
}

func TestACommitInAnExcludedSubfolder(t *testing.T) {
	repo := testenv.NewRepo(t, "shop")
	repo.Commit("Public", "a.go")
	repo.Commit("Private", "clients/a.go")
	u := newUser(t, repo.Dir)
	u.configure(map[string]any{"exclude": []string{filepath.Join(repo.Dir, "clients")}})
	u.pretrain(learn.Options{})
	u.want("Public")
}

func TestNothingIsStoredOfTurnsWhileRoutingWasOff(t *testing.T) {
	u := newUser(t, t.TempDir())
	s := transcripttest.New("s", u.Dir).Prompt("before").Done().Prompt("while off").Done()
	off := s.PromptID
	u.must(u.Sessions().Update(s.ID, func(state session.State) (session.State, []session.Entry) {
		return state, []session.Entry{{Key: off, Off: true}}
	}))
	queued := transcripttest.Object{"type": "queued_command", "prompt": "typed in the middle of it"}
	s.Line("attachment", transcripttest.Object{"attachment": queued}).Done()
	agent := transcripttest.New(s.ID, u.Dir)
	agent.Agent = "a1"
	u.save(agent.Prompt("its sub-agent", transcripttest.Object{"promptId": off}).Done())

	reading, err := u.LearnSession(t.Context(), u.save(s.Prompt("after").Done()))
	u.must(err)
	if next := reading.Turns[0].NextPrompt; next != "" {
		t.Errorf("a judge would be shown %q", next)
	}
	u.pretrain(learn.Options{Force: true})
	u.want("before", "after")

	u.configure(map[string]any{"enabled": false})
	u.catchUp(s.Prompt("while disabled").Done())
	if _, err := u.Pretrain(t.Context(), learn.Options{}); !errors.Is(err, privacy.ErrOff) {
		t.Errorf("pretrain: %v", err)
	}
	u.want("before", "after")
}
