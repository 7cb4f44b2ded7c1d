// Package audit keeps a capped trail of hook runs, and counts them for good.
//
// Hooks run in many short processes, one of which may be answering a prompt. So
// the trail is not in the database: a process adds its entries with one write to
// a file opened for appending, which needs neither a lock nor a sync.
//
// When that file is full it becomes the older of two generations, and the runs in
// the generation that it replaces are added to a file of totals. A writer that
// opened the file just before loses nothing, since its entries land in the older
// generation and are counted with it.
package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"example.com/router/hooks"
	"example.com/router/internal/atomicfile"
	"example.com/router/internal/textio"
	"example.com/router/trajectories/redact"
)

const (
	// MaxGeneration is the size in bytes at which a generation is full: about
	// 1,500 entries.
	MaxGeneration = 256 << 10
	// MaxMessage is how many bytes of a message are kept.
	MaxMessage = 1000
)

// An Entry is one run of a hook, or a notice.
type Entry struct {
	Time     time.Time    `json:"time"`
	Hook     string       `json:"hook,omitempty"`
	Event    hooks.Event  `json:"event,omitempty"`
	Status   hooks.Status `json:"status,omitempty"`
	Duration int64        `json:"durationUs,omitempty"`
	Level    string       `json:"level,omitempty"` // of a notice
	Session  string       `json:"sessionId,omitempty"`
	Message  string       `json:"message,omitempty"` // the notice, or why the hook failed or aborted
}

// Run returns the entry for a hook's result.
func Run(res hooks.Result) Entry {
	e := Entry{
		Time: res.Start, Hook: res.Hook, Event: res.Event, Status: res.Status,
		Duration: res.Duration.Microseconds(), Session: res.Session,
	}
	if res.Err != nil {
		e.Message = res.Err.Error()
	}
	return e
}

// Counts holds the statistics of each hook, by event and name.
type Counts map[hooks.Event]map[string]hooks.Stats

func (c Counts) add(entries []Entry) {
	for _, e := range entries {
		if e.Hook == "" {
			continue
		}
		if c[e.Event] == nil {
			c[e.Event] = map[string]hooks.Stats{}
		}
		stats := c[e.Event][e.Hook]
		took := time.Duration(e.Duration) * time.Microsecond
		stats.Count(hooks.Result{Status: e.Status, Start: e.Time, Duration: took})
		c[e.Event][e.Hook] = stats
	}
}

// The trail's files, under the router's folder.
const (
	currentFile = "audit/hooks.jsonl"
	olderFile   = "audit/hooks.1.jsonl"
	totalsFile  = "audit/totals.json"
	lockFile    = "audit/lock"
)

// Files returns the name of each file of a trail, under the router's folder.
func Files() []string { return []string{currentFile, olderFile, totalsFile, lockFile} }

// A Trail is the audit trail in one folder.
type Trail struct{ current, older, totals, lock string }

// In returns the trail in the bank's folder. It touches no file.
func In(home string) Trail {
	return Trail{
		current: filepath.Join(home, currentFile),
		older:   filepath.Join(home, olderFile),
		totals:  filepath.Join(home, totalsFile),
		lock:    filepath.Join(home, lockFile),
	}
}

// Append adds entries to the trail, with secrets taken out.
func (t Trail) Append(entries ...Entry) error {
	if len(entries) == 0 {
		return nil
	}
	var lines bytes.Buffer
	for _, e := range entries {
		e.Time = e.Time.UTC().Truncate(time.Millisecond)
		e.Message = clean(e.Message)
		e.Session = clean(e.Session)
		if err := json.NewEncoder(&lines).Encode(e); err != nil {
			return fmt.Errorf("audit: %w", err)
		}
	}
	size, err := t.write(lines.Bytes())
	if err == nil && size >= MaxGeneration {
		err = t.rotate()
	}
	if err != nil {
		return fmt.Errorf("audit: %w", err)
	}
	return nil
}

// clean redacts before it clips, since half a secret may not look like one.
func clean(text string) string { return textio.Clip(redact.String(text), MaxMessage) }

// write appends to the current generation and returns its size.
func (t Trail) write(lines []byte) (int64, error) {
	const mode = os.O_WRONLY | os.O_APPEND | os.O_CREATE
	f, err := os.OpenFile(t.current, mode, 0o600)
	if errors.Is(err, fs.ErrNotExist) && os.MkdirAll(filepath.Dir(t.current), 0o700) == nil {
		f, err = os.OpenFile(t.current, mode, 0o600)
	}
	if err != nil {
		return 0, err
	}
	defer f.Close()
	if _, err := f.Write(lines); err != nil {
		return 0, err
	}
	info, err := f.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}

// totals counts the generations that are gone.
type totals struct {
	Counts Counts `json:"counts"`
	// Last is the checksum of the last generation counted. If a rotation is cut
	// short, that generation is still on disk, and must not be counted again.
	Last uint32 `json:"last"`
}

// rotate starts a new generation. If another process holds the lock, the next
// writer will.
func (t Trail) rotate() error {
	lock := flock.New(t.lock)
	if held, err := lock.TryLock(); !held {
		return err
	}
	defer lock.Close()
	if info, err := os.Stat(t.current); err != nil || info.Size() < MaxGeneration {
		return nil // another process has just rotated it
	}
	sum, _, err := t.past()
	if err != nil {
		return err
	}
	data, err := json.Marshal(sum)
	if err != nil {
		return err
	}
	if err := atomicfile.Write(t.totals, data, 0o600); err != nil {
		return err
	}
	return os.Rename(t.current, t.older)
}

// past returns the older generation, and the totals up to and including it.
func (t Trail) past() (totals, []Entry, error) {
	saved, err := readIfAny(t.totals)
	if err != nil {
		return totals{}, nil, err
	}
	var sum totals
	if json.Unmarshal(saved, &sum) != nil || sum.Counts == nil {
		sum = totals{Counts: Counts{}}
	}
	older, err := readIfAny(t.older)
	entries := decode(older)
	if check := crc32.ChecksumIEEE(older); check != sum.Last {
		sum.Counts.add(entries)
		sum.Last = check
	}
	return sum, entries, err
}

// Read returns the entries that the trail still holds, oldest first, and the
// counts of every run there has been.
func (t Trail) Read() ([]Entry, Counts, error) {
	// The lock keeps a rotation from coming between the reads. Where it cannot be
	// had, the folder is missing or read-only, and nothing rotates.
	if lock := flock.New(t.lock); lock.RLock() == nil {
		defer lock.Close()
	}
	sum, entries, err := t.past()
	if err != nil {
		return nil, nil, fmt.Errorf("audit: %w", err)
	}
	current, err := readIfAny(t.current)
	if err != nil {
		return nil, nil, fmt.Errorf("audit: %w", err)
	}
	recent := decode(current)
	sum.Counts.add(recent)
	return append(entries, recent...), sum.Counts, nil
}

func readIfAny(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// decode skips any line that a crash left unfinished.
func decode(data []byte) []Entry {
	entries := []Entry{}
	for line := range bytes.Lines(data) {
		var e Entry
		if json.Unmarshal(line, &e) == nil {
			entries = append(entries, e)
		}
	}
	return entries
}
