package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/gofrs/flock"
)

// Forget takes the message out of every entry, since any may quote a task and
// none names its project. The runs and their counts stay.
func (t Trail) Forget() error {
	if err := t.blankAll(); err != nil {
		return fmt.Errorf("audit: %w", err)
	}
	return nil
}

func (t Trail) blankAll() error {
	lock := flock.New(t.lock)
	err := lock.Lock()
	if errors.Is(err, fs.ErrNotExist) {
		return nil // there is no trail
	}
	if err != nil {
		return err
	}
	defer lock.Close()
	if err := blank(t.older); err != nil {
		return err
	}
	return blank(t.current)
}

// blank overwrites lines in place, padded to their length, so that it loses
// nothing which another process appends meanwhile.
func blank(path string) error {
	data, err := readIfAny(path)
	if err != nil || len(data) == 0 {
		return err
	}
	for line := range bytes.Lines(data) {
		line = bytes.TrimSuffix(line, []byte("\n"))
		kept, err := withoutMessage(line)
		if err != nil {
			return err
		}
		copy(line, slices.Concat(kept, bytes.Repeat([]byte(" "), len(line))))
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	defer f.Close()
	if _, err := f.Write(data); err != nil {
		return err
	}
	return f.Close()
}

// withoutMessage returns what is kept of a line. That is nothing of a notice, which
// is only its message, or of a line that cannot be read.
func withoutMessage(line []byte) ([]byte, error) {
	var entry Entry
	readable := json.Unmarshal(line, &entry) == nil
	switch {
	case readable && entry.Message == "":
		return line, nil
	case !readable || entry.Hook == "":
		return nil, nil
	}
	entry.Message = ""
	return json.Marshal(entry)
}
