package session

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"example.com/router/routing"
)

func update(t *testing.T, s Store, id string, change func(*State)) {
	t.Helper()
	err := s.Update(id, func(state State) (State, []Entry) {
		change(&state)
		return state, []Entry{{Key: "turn"}}
	})
	if err != nil {
		t.Error(err)
	}
}

func TestNoUpdateIsLost(t *testing.T) {
	const writers = 32
	s := NewStore(t.TempDir())
	var wg sync.WaitGroup
	for i := range writers {
		wg.Go(func() { update(t, s, "../id", func(s *State) { s.Offered = append(s.Offered, fmt.Sprint(i)) }) })
	}
	wg.Wait()
	state, err := s.Read("../id")
	want(t, "error", err, nil)
	want(t, "updates", len(state.Offered), writers)
	journal, err := s.Journal("../id")
	want(t, "error", err, nil)
	want(t, "entries", len(journal["turn"]), writers)

	update(t, s, "../id", func(s *State) { s.Offered = nil })
	state, err = s.Read("../id")
	want(t, "error", err, nil)
	want(t, "a state that has shrunk", state, State{})
	files, _ := filepath.Glob(filepath.Join(s.Dir, "*"))
	want(t, "files in the folder", len(files), 3) // a state, a journal and a lock
}

func TestDamagedStateBeginsAnew(t *testing.T) {
	s := NewStore(t.TempDir())
	update(t, s, "id", func(*State) {})
	want(t, "error", os.WriteFile(s.path("id", stateSuffix), []byte(`{"pin": {"phase": "pl`), 0o600), nil)
	if err := s.Update("id", func(s State) (State, []Entry) { return s, nil }); !errors.Is(err, ErrDamaged) {
		t.Errorf("got %v, want ErrDamaged", err)
	}
	update(t, s, "id", func(*State) {})
}

func TestLatestAndExpire(t *testing.T) {
	s, now := NewStore(t.TempDir()), time.Now()
	for i, id := range []string{"theirs", "undecided", "newer", "older"} {
		update(t, s, id, func(s *State) {
			s.Project = "ours"
			s.TurnDecision = &routing.Decision{Answer: routing.Answer{Task: id}}
			switch id {
			case "theirs":
				s.Project = id
			case "undecided":
				s.TurnDecision = nil
			}
		})
		then := now.Add(-time.Duration(i) * Lifetime * 2 / 5)
		want(t, "error", os.Chtimes(s.path(id, stateSuffix), then, then), nil)
	}
	state, err := s.Latest("ours")
	want(t, "error", err, nil)
	want(t, "latest", state.Last().Task, "newer")

	want(t, "error", s.Expire(now), nil)
	if _, err := s.Read("older"); !errors.Is(err, ErrNone) {
		t.Errorf("reading an expired session: %v", err)
	}
	files, _ := filepath.Glob(filepath.Join(s.Dir, "*"))
	want(t, "files left", len(files), 9)
}

func TestSaveRefusesAStateThatHasChanged(t *testing.T) {
	s := NewStore(t.TempDir())
	old := s.Peek("id")
	want(t, "the first save", s.Save("id", old, State{Project: "first"}, nil), nil)
	if err := s.Save("id", old, State{Project: "second"}, nil); !errors.Is(err, ErrChanged) {
		t.Errorf("got %v, want ErrChanged", err)
	}
	want(t, "the state", s.Peek("id").Project, "first")
}

// The file is one that the first release wrote.
func TestAReleasedSessionKeepsItsPinsAndItsTurn(t *testing.T) {
	state, err := Store{Dir: "testdata"}.Read("released")
	want(t, "error", err, nil)
	p := newPlayer()
	p.State = state
	want(t, "its status", p.Status(), "sonnet-5-5 high · mechanical")
	want(t, "its last task", p.Last().Task, "commit this and push")
	want(t, "the next turn", p.turn("implement it"), routing.Route{Model: sonnet, Effort: routing.High})
}
