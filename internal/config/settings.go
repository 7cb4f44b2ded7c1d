package config

import (
	"encoding/json"
	"slices"
	"strings"

	"example.com/router/routing"
)

// A Setting is one effective value, and where it came from.
type Setting struct {
	Key    string `json:"key"`
	Value  any    `json:"value"`
	Source string `json:"source"` // "file" or "default"
}

// Settings lists every effective value, for showing: secrets are redacted. The
// catalogue comes last, since it is long.
func (c Config) Settings() []Setting {
	var settings, models []Setting
	var walk func(path string, v value)
	walk = func(path string, v value) {
		if v.members != nil {
			for _, member := range v.members() {
				walk(join(path, member.name), member.value)
			}
			return
		}
		setting := Setting{Key: path, Value: v.current(), Source: c.sourceOf(path)}
		switch {
		case path == schemaKey:
		case strings.HasPrefix(path, catalogKey+"."):
			models = append(models, setting)
		default:
			settings = append(settings, setting)
		}
	}
	walk("", c.file())
	return append(settings, models...)
}

// sourceOf takes a list whose items were all dropped for the default.
func (c Config) sourceOf(path string) string {
	isItem := func(other string) bool { return strings.HasPrefix(other, path+"[") }
	keptAnItem := false
	for other := range c.written {
		keptAnItem = keptAnItem || isItem(other)
	}
	if c.written[path] && (keptAnItem || !slices.ContainsFunc(c.dropped, isItem)) {
		return "file"
	}
	return "default"
}

// Schema returns the JSON Schema of the file, for editors.
func Schema(base routing.Policy) ([]byte, error) {
	c := Default(base)
	s := c.file().schema()
	s[schemaKey] = "https://json-schema.org/draft/2020-12/schema"
	s["title"] = FileName
	s["description"] = "The configuration of router. It is merged over the defaults."
	return json.MarshalIndent(s, "", "  ")
}
