package audit

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gofrs/flock"
)

// Forget takes the message out of every entry, since any may quote a task and
// none names its project. The runs and their counts stay.
func (t Trail) Forget() error {
	lock := flock.New(t.lock)
	err := lock.Lock()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err == nil {
		err = errors.Join(blank(t.older), blank(t.current), lock.Close())
	}
	if err != nil {
		return fmt.Errorf("audit: %w", err)
	}
	return nil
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
		var e Entry
		var kept []byte
		if json.Unmarshal(line, &e) == nil {
			if e.Message == "" {
				continue
			}
			if e.Message = ""; e.Hook != "" { // a notice is nothing but its message
				kept, _ = json.Marshal(e)
			}
		}
		copy(line, append(kept, bytes.Repeat([]byte(" "), len(line))...))
	}
	f, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = f.Write(data)
	return errors.Join(err, f.Close())
}
