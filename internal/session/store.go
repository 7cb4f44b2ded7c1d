package session

import (
	"bytes"
	"cmp"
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

	"github.com/gofrs/flock"

	"example.com/router/internal/atomicfile"
)

// Lifetime is how long a session that is not used is kept. The host keeps its
// transcripts, and so can resume it, for as long by default.
const Lifetime = 30 * 24 * time.Hour

const (
	stateSuffix   = ".json"
	journalSuffix = ".jsonl"
	lockSuffix    = ".lock"

	// maxJournal is the size in bytes, some 3,000 decisions, at which a journal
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

// A Snapshot is a session's state as it was read at one moment.
type Snapshot struct {
	State
	data []byte
}

// ErrChanged means that another process has changed a session since it was read.
var ErrChanged = errors.New("the session has changed")

// Peek reads a session and waits for no lock. It gives an empty state for one that
// cannot be read at this moment, and such a snapshot can never be saved over it.
func (s Store) Peek(id string) Snapshot {
	data, err := os.ReadFile(s.path(id, stateSuffix))
	if err != nil {
		return Snapshot{}
	}
	state, err := decode(data)
	if err != nil {
		return Snapshot{}
	}
	return Snapshot{State: state, data: data}
}

// Save replaces the state that was read as old, and adds to the session's journal.
// If that state is no longer the session's it does nothing, and returns
// [ErrChanged]. So a step that may wait for the bank need hold no lock meanwhile.
func (s Store) Save(id string, old Snapshot, next State, entries []Entry) error {
	return s.write(id, func(data []byte) (State, []Entry, error) {
		if !bytes.Equal(data, old.data) {
			return State{}, nil, ErrChanged
		}
		return next, entries, nil
	})
}

// Update replaces a session's state with what change makes of it, and adds to
// its journal. Other writers of that session wait meanwhile. After [ErrDamaged]
// the change has still been made, on an empty state.
func (s Store) Update(id string, change func(State) (State, []Entry)) error {
	var damage error
	err := s.write(id, func(data []byte) (State, []Entry, error) {
		var state State
		state, damage = decode(data)
		next, entries := change(state)
		return next, entries, nil
	})
	return cmp.Or(err, damage)
}

// lock keeps other writers out of a session. The lock is a file of its own, since
// on Windows a lock also keeps readers out.
func (s Store) lock(id string) (*flock.Flock, error) {
	lock := flock.New(s.path(id, lockSuffix))
	err := lock.Lock()
	if errors.Is(err, fs.ErrNotExist) {
		if err := os.MkdirAll(s.Dir, 0o700); err != nil {
			return nil, err
		}
		err = lock.Lock()
	}
	return lock, err
}

// write stores what change makes of the content of a session's file.
func (s Store) write(id string, change func(data []byte) (State, []Entry, error)) error {
	lock, err := s.lock(id)
	if err != nil {
		return fmt.Errorf("open session: %w", err)
	}
	defer lock.Close()
	f, err := os.OpenFile(s.path(id, stateSuffix), os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return fmt.Errorf("open session: %w", err)
	}
	defer f.Close()

	old, err := io.ReadAll(f)
	if err != nil {
		return fmt.Errorf("read session: %w", err)
	}
	state, entries, err := change(old)
	if err != nil {
		return err
	}
	if err := overwrite(f, old, state); err != nil {
		return fmt.Errorf("write session: %w", err)
	}
	if err := s.append(id, entries); err != nil {
		return fmt.Errorf("write journal: %w", err)
	}
	return nil
}

// overwrite makes one write, padded over what was there, which leaves no moment
// at which a killed process would tear the file.
func overwrite(f *os.File, old []byte, state State) error {
	data, err := json.Marshal(state)
	if err != nil || bytes.Equal(data, bytes.TrimSpace(old)) {
		return err
	}
	padding := bytes.Repeat([]byte(" "), max(0, len(old)-len(data)))
	_, err = f.WriteAt(append(data, padding...), 0)
	return err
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
	defer f.Close()
	for _, entry := range entries {
		if err := json.NewEncoder(f).Encode(entry); err != nil {
			return err
		}
	}
	return f.Close()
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
	state, err := s.read(id)
	if !errors.Is(err, ErrDamaged) {
		return state, err
	}
	// It may have been read in the middle of a write.
	lock, err := s.lock(id)
	if err != nil {
		return State{}, fmt.Errorf("read session: %w", err)
	}
	defer lock.Close()
	return s.read(id)
}

func (s Store) read(id string) (State, error) {
	data, err := os.ReadFile(s.path(id, stateSuffix))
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

// A File is where one session is kept.
type File struct {
	ID      string
	Changed time.Time
}

// Files lists the sessions, the one that was changed last first. A folder that
// cannot be listed has none.
func (s Store) Files() []File {
	entries, err := os.ReadDir(s.Dir)
	if err != nil {
		return nil
	}
	var files []File
	for _, entry := range entries {
		name, isState := strings.CutSuffix(entry.Name(), stateSuffix)
		id, err := url.QueryUnescape(name)
		if !isState || err != nil {
			continue
		}
		if info, err := entry.Info(); err == nil {
			files = append(files, File{ID: id, Changed: info.ModTime()})
		}
	}
	slices.SortFunc(files, func(a, b File) int { return b.Changed.Compare(a.Changed) })
	return files
}

// Recent yields the ID and state of each session that can be read, the one that
// was changed last first.
func (s Store) Recent() iter.Seq2[string, State] {
	return func(yield func(string, State) bool) {
		for _, file := range s.Files() {
			if state, err := s.Read(file.ID); err == nil && !yield(file.ID, state) {
				return
			}
		}
	}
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

// Expire removes the sessions that have not changed for their [Lifetime]. It leaves
// any file that is not one of a session, since the folder may be shared.
func (s Store) Expire(now time.Time) error {
	for _, file := range s.Files() {
		if now.Sub(file.Changed) <= Lifetime {
			continue
		}
		if state, err := s.read(file.ID); err != nil || state.Project == "" {
			continue
		}
		for _, suffix := range []string{journalSuffix, lockSuffix, stateSuffix} {
			if err := os.RemoveAll(s.path(file.ID, suffix)); err != nil {
				return err
			}
		}
	}
	return nil
}
