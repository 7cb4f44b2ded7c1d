package config

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"example.com/router/internal/atomicfile"
	"example.com/router/internal/textio"
	"example.com/router/routing"
)

// A File is the user's config file, over a host's policy. Changing one entry
// keeps the order and layout of the rest. The file is created if need be.
type File struct {
	Path string
	Base func() routing.Policy
}

// Set gives a key, such as "bank.retrievalK", a value. It changes nothing if the
// entry would then be dropped.
func (f File) Set(name string, value any) error {
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return f.edit(name, func(tree *hujson.Value, path []string) error {
		for _, step := range path {
			object, ok := tree.Value.(*hujson.Object)
			if !ok {
				return fmt.Errorf("what should hold %q is not an object", step)
			}
			if indexOf(object, step) < 0 {
				addMember(object, step)
			}
			tree = &object.Members[indexOf(object, step)].Value
		}
		tree.Value = hujson.Literal(encoded)
		return nil
	})
}

// Unset removes a key, so that its default applies. It need not be there.
func (f File) Unset(name string) error {
	return f.edit(name, func(tree *hujson.Value, path []string) error {
		if removeMember(tree, path) {
			return nil
		}
		defaults := Default(f.Base())
		if !hasKey(defaults.file().members(), path[0]) {
			return fmt.Errorf("there is no key %q", name)
		}
		return nil
	})
}

func hasKey(keys []key, name string) bool {
	return slices.ContainsFunc(keys, func(k key) bool { return strings.EqualFold(k.name, name) })
}

// edit writes the file as change leaves it, unless that adds a problem.
func (f File) edit(name string, change func(tree *hujson.Value, path []string) error) error {
	old, err := f.text()
	if err != nil {
		return fmt.Errorf("config %s: %w", f.Path, err)
	}
	before, err := Read(f.Base(), bytes.NewReader(old))
	if err != nil {
		return fmt.Errorf("config %s: %w", f.Path, err)
	}
	tree, err := hujson.Parse(old)
	if err != nil {
		return fmt.Errorf("config %s: %w", f.Path, err)
	}
	if err := change(&tree, splitKey(name)); err != nil {
		return err
	}

	changed := tree.Pack()
	after, err := Read(f.Base(), bytes.NewReader(changed))
	if err != nil {
		return err
	}
	for _, problem := range after.Problems {
		if !slices.Contains(before.Problems, problem) {
			return errors.New(strings.Replace(problem, " is ignored: ", ": ", 1))
		}
	}
	if err := os.MkdirAll(filepath.Dir(f.Path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(f.Path, changed, 0o600)
}

// text returns the file's text, or an empty object if it has none.
func (f File) text() ([]byte, error) {
	saved, err := os.ReadFile(f.Path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text, err := io.ReadAll(textio.NewReader(bytes.NewReader(saved)))
	if err == nil && len(bytes.TrimSpace(text)) == 0 {
		return []byte("{}\n"), nil
	}
	return text, err
}

// splitKey splits a key at its dots. Those within a model's id, or the name of an
// agent or a skill, are a part of that name.
func splitKey(name string) []string {
	top, rest, nested := strings.Cut(name, ".")
	switch strings.ToLower(top) {
	case "agents", "skills", "models":
		return strings.SplitN(name, ".", 2)
	case catalogKey:
		last := strings.LastIndexByte(rest, '.')
		if last > 0 && hasKey(specKeys(new(routing.Spec)), rest[last+1:]) {
			return []string{top, rest[:last], rest[last+1:]}
		}
		if nested {
			return []string{top, rest}
		}
	}
	return strings.Split(name, ".")
}

// indexOf finds a member by its name in any letter case, or returns -1.
func indexOf(object *hujson.Object, name string) int {
	return slices.IndexFunc(object.Members, func(m hujson.ObjectMember) bool {
		literal, _ := m.Name.Value.(hujson.Literal)
		return strings.EqualFold(literal.String(), name)
	})
}

// addMember adds an empty object, indented like the member before it.
func addMember(object *hujson.Object, name string) {
	member := hujson.ObjectMember{
		Name:  hujson.Value{Value: hujson.String(name)},
		Value: hujson.Value{BeforeExtra: hujson.Extra(" "), Value: &hujson.Object{}},
	}
	if n := len(object.Members); n > 0 {
		member.Name.BeforeExtra = object.Members[n-1].Name.BeforeExtra
		if len(member.Name.BeforeExtra) == 0 {
			member.Name.BeforeExtra = hujson.Extra(" ")
		}
	}
	object.Members = append(object.Members, member)
}

// removeMember removes what a path leads to, and any object that this leaves
// empty. It reports whether there was such a member.
func removeMember(tree *hujson.Value, path []string) bool {
	object, ok := tree.Value.(*hujson.Object)
	if !ok {
		return false
	}
	i := indexOf(object, path[0])
	if i < 0 {
		return false
	}
	if len(path) > 1 {
		member := &object.Members[i].Value
		if !removeMember(member, path[1:]) {
			return false
		}
		if inner, _ := member.Value.(*hujson.Object); len(inner.Members) > 0 {
			return true
		}
	}
	if i == 0 && len(object.Members) > 1 {
		object.Members[1].Name.BeforeExtra = object.Members[0].Name.BeforeExtra
	}
	object.Members = slices.Delete(object.Members, i, i+1)
	if n := len(object.Members); n > 0 {
		object.Members[n-1].Value.AfterExtra = nil // or it would be followed by a comma
	}
	return true
}
