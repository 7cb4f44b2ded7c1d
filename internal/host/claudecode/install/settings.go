package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// marker is in every command that the router puts into the settings.
const marker = "model-router/bin/router"

// What follows the binary in those commands. A crash of the Go runtime exits with
// 2, which the host would take as an order to block.
const (
	hookArgs       = "hook || exit 1"
	statusLineArgs = "statusline"
)

// hookEvents are those on which settings hooks call the router.
var hookEvents = []string{
	"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure", "SubagentStop", "Stop", "SessionEnd",
}

// What the router may have had to create, besides the list of each event.
const (
	theFile   = "file"
	theObject = "object" // in a file that was blank
	theHooks  = "hooks"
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
	old, err := os.ReadFile(f.settings())
	s := &settings{old: old}
	switch {
	case !needed && !bytes.Contains(old, []byte(marker)):
		return empty, nil
	case errors.Is(err, fs.ErrNotExist):
		s.created = []string{theFile}
	case err != nil:
		return empty, err
	case bytes.Contains(old, []byte(marker)):
		receipt, _ := os.ReadFile(f.receipt()) // without one, empty lists are left behind
		s.created = strings.Fields(string(receipt))
	}

	text := bytes.TrimPrefix(old, []byte("\uFEFF"))
	s.mark = old[:len(old)-len(text)]
	if len(bytes.TrimSpace(text)) == 0 {
		text, s.created = slices.Concat([]byte("{\n}"), text), append(s.created, theObject)
	}
	if s.tree, err = hujson.Parse(bytes.Clone(text)); err != nil {
		return empty, fmt.Errorf("%s is not valid JSON: %s", f.settings(), strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if needed && !s.tree.IsStandard() {
		return empty, fmt.Errorf("%s is not valid JSON: it has a comment or a trailing comma", f.settings())
	}
	if s.root, _ = s.tree.Value.(*hujson.Object); s.root == nil {
		return empty, fmt.Errorf("%s does not hold a JSON object", f.settings())
	}
	return s, nil
}

func (f Folder) writeSettings(s *settings) error {
	if s.tree.Value == nil {
		return nil
	}
	text := s.tree.Pack()
	if len(s.root.Members) == 0 && slices.Contains(s.created, theObject) {
		text = s.tree.AfterExtra
	}
	text = slices.Concat(s.mark, text)
	perm := fs.FileMode(0o600)
	if info, err := os.Stat(f.settings()); err == nil {
		perm = info.Mode().Perm()
	}
	switch {
	case bytes.Equal(text, s.old):
		return nil
	case len(text) == 0 && slices.Contains(s.created, theFile):
		return os.Remove(f.settings())
	}
	if err := write(f.receipt(), []byte(strings.Join(s.created, "\n")), 0o600); err != nil {
		return err
	}
	return write(f.settings(), text, perm)
}

func (s *settings) addHooks(command string) error {
	hooks, ok := s.ensure(s.root, theHooks, 1, &hujson.Object{AfterExtra: s.indent(1)}).(*hujson.Object)
	if !ok {
		return errors.New("hooks is not an object")
	}
	for _, event := range hookEvents {
		list, ok := s.ensure(hooks, event, 2, &hujson.Array{AfterExtra: s.indent(2)}).(*hujson.Array)
		if !ok {
			return fmt.Errorf("hooks.%s is not a list", event)
		}
		// Learning after a turn keeps no prompt waiting.
		group := fmt.Sprintf(`{"hooks": [{"type": "command", "command": %s, "timeout": 60, "async": %t}]}`, []byte(hujson.String(command)), event == "Stop")
		list.Elements = append(list.Elements, hujson.Value{BeforeExtra: s.indent(3), Value: hujson.Literal(group)})
	}
	return nil
}

// removeHooks removes the router's hooks, and reports whether there were any.
func (s *settings) removeHooks() (found bool) {
	hooks, ok := member(s.root, theHooks).(*hujson.Object)
	if !ok {
		return false
	}
	for _, event := range hookEvents {
		if list, ok := member(hooks, event).(*hujson.Array); ok {
			list.Elements = slices.DeleteFunc(list.Elements, func(group hujson.Value) bool {
				had, emptied := removeFromGroup(group)
				found = found || had
				return emptied
			})
			s.prune(hooks, event, len(list.Elements))
		}
	}
	s.prune(s.root, theHooks, len(hooks.Members))
	return found
}

// removeFromGroup takes the router's hook out of a group, to which the user may
// have added their own.
func removeFromGroup(group hujson.Value) (had, emptied bool) {
	object, _ := group.Value.(*hujson.Object)
	list, ok := member(object, "hooks").(*hujson.Array)
	if !ok {
		return false, false
	}
	before := len(list.Elements)
	list.Elements = slices.DeleteFunc(list.Elements, func(hook hujson.Value) bool { return runs(hook.Value, hookArgs) })
	had = len(list.Elements) < before
	return had, had && len(list.Elements) == 0
}

// runs reports whether an entry's command is one that the router wrote.
func runs(entry hujson.ValueTrimmed, args string) bool {
	object, _ := entry.(*hujson.Object)
	command, _ := member(object, "command").(hujson.Literal)
	line := command.String()
	return strings.HasPrefix(line, "'") && (strings.HasSuffix(line, marker+"' "+args) || strings.HasSuffix(line, marker+".exe' "+args))
}

func (s *settings) statusLine() StatusLine {
	switch entry := member(s.root, "statusLine"); {
	case entry == nil:
		return NoStatusLine
	case runs(entry, statusLineArgs):
		return OurStatusLine
	}
	return UserStatusLine
}

func (s *settings) addStatusLine(command string) {
	s.removeStatusLine()
	s.ensure(s.root, "statusLine", 1, hujson.Literal(fmt.Sprintf(`{"type": "command", "command": %s}`, []byte(hujson.String(command)))))
}

func (s *settings) removeStatusLine() {
	if s.statusLine() == OurStatusLine {
		remove(s.root, "statusLine")
	}
}

func (s *settings) isTrue(key string) bool {
	value, _ := member(s.root, key).(hujson.Literal)
	return value.Bool()
}

// ensure returns an object's member, which it first adds if there is none.
func (s *settings) ensure(o *hujson.Object, name string, depth int, fresh hujson.ValueTrimmed) hujson.ValueTrimmed {
	if value := member(o, name); value != nil {
		return value
	}
	o.Members = append(o.Members, hujson.ObjectMember{
		Name:  hujson.Value{BeforeExtra: s.indent(depth), Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: fresh},
	})
	if !slices.Contains(s.created, name) {
		s.created = append(s.created, name)
	}
	return fresh
}

// prune removes a member that the router made, once it is empty.
func (s *settings) prune(o *hujson.Object, name string, size int) {
	if size == 0 && slices.Contains(s.created, name) {
		remove(o, name)
	}
}

// indent starts a line in the style of the file's first member.
func (s *settings) indent(depth int) hujson.Extra {
	newline, step := "\n", ""
	if bytes.Contains(s.old, []byte("\r\n")) {
		newline = "\r\n"
	}
	if len(s.root.Members) > 0 {
		before := string(s.root.Members[0].Name.BeforeExtra)
		step = before[len(strings.TrimRight(before, " \t")):]
	}
	return hujson.Extra(newline + strings.Repeat(cmp.Or(step, "  "), depth))
}

// member returns the value that counts for a name, which is the last, or nil.
func member(o *hujson.Object, name string) hujson.ValueTrimmed {
	if i := index(o, name); i >= 0 {
		return o.Members[i].Value.Value
	}
	return nil
}

func remove(o *hujson.Object, name string) {
	i := index(o, name)
	o.Members = slices.Delete(o.Members, i, i+1)
}

func index(o *hujson.Object, name string) int {
	if o != nil {
		for i, m := range slices.Backward(o.Members) {
			if key, _ := m.Name.Value.(hujson.Literal); key.String() == name {
				return i
			}
		}
	}
	return -1
}
