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
	"strings"

	"github.com/tailscale/hujson"

	"example.com/router/internal/atomicfile"
	"example.com/router/internal/textio"
)

// SaveDisabledHooks sets hooks.disabled in the file at path, which it creates if
// need be. The rest of the file keeps its order and layout.
func SaveDisabledHooks(path string, names []string) error {
	if err := save(path, names, "hooks", "disabled"); err != nil {
		return fmt.Errorf("config %s: %w", path, err)
	}
	return nil
}

func save(path string, value any, keys ...string) error {
	saved, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	text, err := io.ReadAll(textio.NewReader(bytes.NewReader(saved)))
	if err != nil {
		return err
	}
	if len(bytes.TrimSpace(text)) == 0 {
		text = []byte("{}\n")
	}
	tree, err := hujson.Parse(text)
	if err != nil {
		return err
	}
	at := &tree
	for _, key := range keys {
		object, ok := at.Value.(*hujson.Object)
		if !ok {
			return fmt.Errorf("what should hold %q is not an object", key)
		}
		at = memberOf(object, key)
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		return err
	}
	at.Value = hujson.Literal(encoded)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return atomicfile.Write(path, tree.Pack(), 0o600)
}

// memberOf returns the value under a key in any letter case. If there is none, it
// adds an empty object, indented like the member before it.
func memberOf(object *hujson.Object, key string) *hujson.Value {
	name := hujson.Value{Value: hujson.String(key)}
	for i, m := range object.Members {
		if strings.EqualFold(m.Name.Value.(hujson.Literal).String(), key) {
			return &object.Members[i].Value
		}
		name.BeforeExtra = m.Name.BeforeExtra
	}
	value := hujson.Value{BeforeExtra: hujson.Extra(" "), Value: &hujson.Object{}}
	object.Members = append(object.Members, hujson.ObjectMember{Name: name, Value: value})
	return &object.Members[len(object.Members)-1].Value
}
