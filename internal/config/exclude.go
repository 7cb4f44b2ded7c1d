package config

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
)

// exclude is a list of folders, or one folder by itself. They are kept as they
// were written, for package privacy to read.
func (c *Config) exclude() value {
	folders := list(&c.Exclude, func(folder *string) value { return text(folder, parseExcluded) })
	v := folders
	v.read = func(e entry) error {
		if strings.HasPrefix(string(e.raw), `"`) {
			e.raw = slices.Concat([]byte("["), e.raw, []byte("]"))
		}
		return folders.read(e)
	}
	v.schema = func() schema {
		s := folders.schema()
		s["type"] = []string{"array", "string"}
		return s
	}
	return v
}

func parseExcluded(s string) (string, error) {
	folder := strings.TrimSpace(s)
	if !filepath.IsAbs(folder) && strings.IndexAny(folder, "~$%*") != 0 {
		return "", fmt.Errorf("%q must be an absolute path, or start with ~/ or a variable", folder)
	}
	return folder, nil
}

// countExcludes returns how often exclude is a key in some JSON, at any depth.
func countExcludes(raw json.RawMessage) (n int) {
	for _, after := range bytes.Split(raw, []byte(`"`+excludeKey+`"`))[1:] {
		if bytes.HasPrefix(bytes.TrimSpace(after), []byte(":")) {
			n++
		}
	}
	return n
}

// meantToExclude reports whether a dropped entry was a part of exclude, or looks
// like an attempt to write it.
func meantToExclude(path string) bool {
	name := strings.ToLower(strings.TrimPrefix(path, "bank."))
	if strings.Contains(name, ".") {
		return false // a name of the user's own, in one of the tables
	}
	for _, stem := range []string{"excl", "ignore", "private"} {
		if strings.Contains(name, stem) {
			return true
		}
	}
	// A slip of the fingers adds, drops, changes or swaps a letter or two.
	shared := 0
	for _, letter := range "excldu" {
		if strings.ContainsRune(name, letter) {
			shared++
		}
	}
	return shared >= 5 && len(name) <= len(excludeKey)+2
}
