package install

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// hookEvents are those on which settings hooks call the router.
var hookEvents = []string{
	"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PostToolUseFailure",
	"SubagentStop", "Stop", "SessionEnd",
}

// addHooks adds a hook for each event. command is as [Folder.hookCommand] gives it.
func (s *settings) addHooks(command string) error {
	hooks, ok := s.ensure(s.root, "hooks", 1, &hujson.Object{AfterExtra: s.indent(1)}).(*hujson.Object)
	if !ok {
		return errors.New("hooks is not an object")
	}
	for _, event := range hookEvents {
		list, ok := s.ensure(hooks, event, 2, &hujson.Array{AfterExtra: s.indent(2)}).(*hujson.Array)
		if !ok {
			return fmt.Errorf("hooks.%s is not a list", event)
		}
		async := event == "Stop" // learning after a turn keeps no prompt waiting
		group := fmt.Sprintf(`{"hooks": [{"type": "command", %s, "timeout": 60, "async": %t}]}`, command, async)
		list.Elements = append(list.Elements, hujson.Value{BeforeExtra: s.indent(3), Value: hujson.Literal(group)})
	}
	return nil
}

// removeHooks removes the router's hooks, and reports whether there were any.
func (s *settings) removeHooks() (found bool) {
	hooks, ok := member(s.root, "hooks").(*hujson.Object)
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
	s.prune(s.root, "hooks", len(hooks.Members))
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
	isOurs := func(hook hujson.Value) bool { return runs(hook.Value, hookVerb) }
	list.Elements = slices.DeleteFunc(list.Elements, isOurs)
	had = len(list.Elements) < before
	return had, had && len(list.Elements) == 0
}

func (s *settings) statusLine() StatusLine {
	switch entry := member(s.root, "statusLine"); {
	case entry == nil:
		return NoStatusLine
	case runs(entry, statusLineVerb):
		return OurStatusLine
	}
	return UserStatusLine
}

func (s *settings) addStatusLine(command string) {
	s.removeStatusLine()
	entry := fmt.Sprintf(`{"type": "command", "command": %s}`, jsonString(command))
	s.ensure(s.root, "statusLine", 1, hujson.Literal(entry))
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
	newline := "\n"
	if bytes.Contains(s.old, []byte("\r\n")) {
		newline = "\r\n"
	}
	step := ""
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
