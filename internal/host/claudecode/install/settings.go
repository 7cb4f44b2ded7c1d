package install

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// Limits on settings.json, far above any real one. The parser recurses once for
// each bracket that is open, so the number of brackets bounds its stack.
const (
	maxSettingsBytes = 16 << 20
	maxBrackets      = 50_000
)

// What the router may have had to create, besides the members that it names.
const (
	theFile   = "file"
	theObject = "object" // in a file that was blank
)

// settings is the user's settings.json as a tree that keeps every byte. What is
// added carries its own white space, so taking it out leaves no trace.
type settings struct {
	old  []byte
	mark []byte // a byte order mark
	tree hujson.Value
	root *hujson.Object

	// created is the receipt: it tells what the router made from what the user
	// had left empty. No copy of the file is kept, since it may hold keys.
	created []string
}

func (f Folder) receipt() string { return filepath.Join(f.bin(), "created.txt") }

// readSettings reads the settings if they are needed or hold something of the
// router's. Otherwise, and with an error, it returns empty ones.
func (f Folder) readSettings(needed bool) (*settings, error) {
	empty := &settings{root: &hujson.Object{}}
	old, err := readAtMost(f.settings(), maxSettingsBytes+1)
	s := &settings{old: old}
	switch hasOurs := mentionsBinary(old); {
	case !needed && !hasOurs:
		return empty, nil
	case errors.Is(err, fs.ErrNotExist):
		s.created = []string{theFile}
	case err != nil:
		return empty, err
	case hasOurs:
		receipt, _ := os.ReadFile(f.receipt()) // without one, empty lists are left behind
		s.created = strings.Fields(string(receipt))
	}
	if err := s.parse(); err != nil {
		return empty, fmt.Errorf("%s %w", f.settings(), err)
	}
	if needed && !s.tree.IsStandard() {
		return empty, fmt.Errorf("%s is not valid JSON: it has a comment or a trailing comma", f.settings())
	}
	return s, nil
}

func readAtMost(path string, limit int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limit))
}

// parse builds the tree. Its error continues a sentence that starts with the file.
func (s *settings) parse() error {
	text := bytes.TrimPrefix(s.old, []byte("\uFEFF"))
	s.mark = s.old[:len(s.old)-len(text)]
	switch {
	case len(s.old) > maxSettingsBytes:
		return fmt.Errorf("is over the limit of %d MiB", maxSettingsBytes>>20)
	case bytes.Count(text, []byte("["))+bytes.Count(text, []byte("{")) > maxBrackets:
		return fmt.Errorf("is nested too deeply or too large: the limit is %d lists and objects", maxBrackets)
	case bytes.IndexByte(text, 0) >= 0:
		return errors.New("is not UTF-8 text: save it as UTF-8")
	case len(bytes.TrimSpace(text)) == 0:
		text = slices.Concat([]byte("{\n}"), text)
		s.created = append(s.created, theObject)
	}
	tree, err := hujson.Parse(bytes.Clone(text))
	if err != nil {
		return fmt.Errorf("is not valid JSON: %s", strings.TrimPrefix(err.Error(), "hujson: "))
	}
	root, isObject := tree.Value.(*hujson.Object)
	if !isObject {
		return errors.New("does not hold a JSON object")
	}
	s.tree = tree
	s.root = root
	return nil
}

// writeSettings saves settings that have changed. Through a link it changes, creates
// or removes the target, and leaves the link.
func (f Folder) writeSettings(s *settings) error {
	if s.tree.Value == nil {
		return nil
	}
	text := s.tree.Pack()
	if len(s.root.Members) == 0 && slices.Contains(s.created, theObject) {
		text = s.tree.AfterExtra
	}
	text = slices.Concat(s.mark, text)
	if bytes.Equal(text, s.old) {
		return nil
	}
	if len(text) == 0 && slices.Contains(s.created, theFile) {
		target, err := filepath.EvalSymlinks(f.settings())
		if err != nil {
			return err
		}
		return os.Remove(target)
	}
	if err := write(f.receipt(), []byte(strings.Join(s.created, "\n")), 0o600); err != nil {
		return err
	}
	perm := fs.FileMode(0o600)
	if info, err := os.Stat(f.settings()); err == nil {
		perm = info.Mode().Perm()
	}
	return write(f.settings(), text, perm)
}
