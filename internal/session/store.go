package session

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"iter"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"example.com/router/internal/atomicfile"
)

// Lifetime is how long a session that is not used is kept. Claude Code keeps
// its transcripts, and so can resume it, for as long by default.
const Lifetime = 30 * 24 * time.Hour

const (
	stateSuffix   = ".json"
	journalSuffix = ".jsonl"

	// maxJournal is the size in bytes, some 4,000 decisions, at which a journal
	// loses its older half. Those were learned from long ago.
	maxJournal = 1 << 20
)

var (
	// ErrNone means that there is no such session, or none with a decision.
	ErrNone = errors.New("no session has been routed yet")
	// ErrDamaged means that a session's state could not be read, and began anew.
	ErrDamaged = errors.New("the session's state was damaged, so its pins are lost")
)

// A Store is a folder of sessions, each with a state and a journal. It is safe
// for many processes. Nothing is synced: a state is worth less than the wait.
type Store struct{ Dir string }

// NewStore returns the store in the router's folder.
func NewStore(home string) Store { return Store{filepath.Join(home, "sessions")} }

func (s Store) path(id, suffix string) string {
	return filepath.Join(s.Dir, url.QueryEscape(id)+suffix)
}

// Update replaces a session's state with what change makes of it, and adds to
// its journal. Other updates of that session wait meanwhile. After [ErrDamaged]
// the change has still been made, on an empty state.
func (s Store) Update(id string, change func(State) (State, []Entry)) error {
	open := func() (*lockedfile.File, error) {
		return lockedfile.OpenFile(s.path(id, stateSuffix), os.O_RDWR|os.O_CREATE, 0o600)
	}
	f, err := open()
	if errors.Is(err, fs.ErrNotExist) {
		if err = os.MkdirAll(s.Dir, 0o700); err == nil {
			f, err = open()
		}
	}
	if err != nil {
		return fmt.Errorf("open session: %w", err)
	}
	defer f.Close()

	old, err := io.ReadAll(f)
	if err != nil {
		return fmt.Errorf("read session: %w", err)
	}
	state, damage := decode(old)
	state, entries := change(state)
	data, err := json.Marshal(state)
	if err == nil && !bytes.Equal(data, bytes.TrimSpace(old)) {
		// One write, padded over what was there, leaves no moment at which a
		// killed process would tear the file.
		padding := bytes.Repeat([]byte(" "), max(0, len(old)-len(data)))
		_, err = f.WriteAt(append(data, padding...), 0)
	}
	if err == nil {
		err = s.append(id, entries)
	}
	if err != nil {
		return fmt.Errorf("write session: %w", err)
	}
	return damage
}

func decode(data []byte) (state State, err error) {
	if len(data) > 0 && json.Unmarshal(data, &state) != nil {
		return State{}, ErrDamaged
	}
	return state, nil
}

func (s Store) append(id string, entries []Entry) error {
	if len(entries) == 0 {
		return nil
	}
	path := s.path(id, journalSuffix)
	if info, err := os.Stat(path); err == nil && info.Size() > maxJournal {
		if err := keepNewerHalf(path); err != nil {
			return err
		}
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		err = errors.Join(err, json.NewEncoder(f).Encode(entry))
	}
	return errors.Join(err, f.Close())
}

func keepNewerHalf(path string) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	_, newer, _ := bytes.Cut(data[len(data)/2:], []byte("\n"))
	return atomicfile.Write(path, newer, 0o600)
}

// Read returns a session's state, or [ErrNone].
func (s Store) Read(id string) (State, error) {
	data, err := lockedfile.Read(s.path(id, stateSuffix))
	if errors.Is(err, fs.ErrNotExist) {
		return State{}, ErrNone
	} else if err != nil {
		return State{}, fmt.Errorf("read session: %w", err)
	}
	return decode(data)
}

// Journal returns a session's decisions. An unknown session has none.
func (s Store) Journal(id string) (Journal, error) {
	data, err := os.ReadFile(s.path(id, journalSuffix))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("read journal: %w", err)
	}
	journal := Journal{}
	for line := range bytes.Lines(data) {
		// A line may be half written.
		if entry := (Entry{}); json.Unmarshal(line, &entry) == nil {
			journal[entry.Key] = append(journal[entry.Key], entry)
		}
	}
	return journal, nil
}

// Recent yields the ID and state of each session that can be read, the one that
// was changed last first.
func (s Store) Recent() iter.Seq2[string, State] {
	return func(yield func(string, State) bool) {
		for _, file := range s.files() {
			id, err := url.QueryUnescape(strings.TrimSuffix(file.Name(), stateSuffix))
			if err != nil {
				continue
			}
			if state, err := s.Read(id); err == nil && !yield(id, state) {
				return
			}
		}
	}
}

// files lists the states, newest first.
func (s Store) files() []fs.FileInfo {
	entries, _ := os.ReadDir(s.Dir) // a folder that cannot be listed has no sessions
	var files []fs.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && strings.HasSuffix(entry.Name(), stateSuffix) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	return files
}

// Latest returns the state of a project's latest session that has a decision,
// or [ErrNone].
func (s Store) Latest(project string) (State, error) {
	for _, state := range s.Recent() {
		if state.Project == project && state.Last() != nil {
			return state, nil
		}
	}
	return State{}, ErrNone
}

// Expire removes the sessions that have not changed for their [Lifetime].
func (s Store) Expire(now time.Time) (err error) {
	for _, file := range s.files() {
		if now.Sub(file.ModTime()) > Lifetime {
			stem := filepath.Join(s.Dir, strings.TrimSuffix(file.Name(), stateSuffix))
			err = errors.Join(err, os.RemoveAll(stem+journalSuffix), os.RemoveAll(stem+stateSuffix))
		}
	}
	return err
}
