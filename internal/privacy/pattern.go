package privacy

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// anyDepth is the wildcard for any number of folders.
const anyDepth = "**"

// A pattern is one entry of the exclude list. It covers the paths that it
// matches, and everything below them.
type pattern struct {
	written string
	path    string   // absolute and clean
	names   []string // of path
}

func (r Rules) parse(entry string) (pattern, error) {
	expanded, err := r.expand(strings.TrimSpace(entry))
	if err != nil {
		return pattern{}, err
	}
	if !filepath.IsAbs(expanded) {
		return pattern{}, errors.New("is not an absolute path: start it with / or ~/")
	}
	if holdsList(expanded) && !exists(expanded) {
		return pattern{}, errors.New("looks like several folders: give each as an entry of its own")
	}
	expanded = filepath.Clean(expanded)
	for filepath.Base(expanded) == anyDepth {
		expanded = filepath.Dir(expanded)
	}
	return pattern{written: entry, path: expanded, names: split(expanded)}, nil
}

// holdsList reports whether an entry is written as "~/a, ~/b" or "~/{a,b}". As one
// path it would match nothing, and keep nothing out.
func holdsList(entry string) bool {
	_, inBraces, _ := strings.Cut(entry, "{")
	if choices, _, closed := strings.Cut(inBraces, "}"); closed && strings.Contains(choices, ",") {
		return true
	}
	parts := strings.FieldsFunc(entry, func(r rune) bool { return strings.ContainsRune(",;: ", r) })
	return slices.ContainsFunc(parts[1:], func(part string) bool {
		return strings.HasPrefix(part, "~/") || filepath.IsAbs(part)
	})
}

// expand replaces a leading ~, a leading %NAME%, $NAME and ${NAME} in a path.
func (r Rules) expand(text string) (string, error) {
	var unset error
	lookup := func(name string) string {
		value := r.Getenv(name)
		if value == "" && name == "HOME" {
			value = r.Home
		}
		if value == "" {
			unset = fmt.Errorf("names the variable %s, which is not set", name)
		}
		return value
	}
	text = os.Expand(text, lookup)
	if rest, ok := strings.CutPrefix(text, "%"); ok {
		if name, tail, closed := strings.Cut(rest, "%"); closed {
			text = lookup(name) + tail
		}
	}
	if r.Home != "" && (text == "~" || strings.HasPrefix(filepath.ToSlash(text), "~/")) {
		text = r.Home + text[1:]
	}
	return text, unset
}

// split returns the names along a clean path, in lower case on systems whose
// disks ignore case.
func split(path string) []string {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		path = strings.ToLower(path)
	}
	return strings.Split(strings.TrimSuffix(filepath.ToSlash(path), "/"), "/")
}

// hasPrefix reports whether the path with the given names is folder, or below it.
func hasPrefix(names, folder []string) bool {
	return len(names) >= len(folder) && slices.Equal(names[:len(folder)], folder)
}

// matches reports whether the path with the given names, or a folder above it,
// matches the names of a pattern.
func matches(wanted, names []string) bool {
	switch {
	case len(wanted) == 0:
		return true
	case len(names) == 0:
		return false
	case wanted[0] == anyDepth:
		return matches(wanted[1:], names) || matches(wanted, names[1:])
	}
	return matchesName(wanted[0], names[0]) && matches(wanted[1:], names[1:])
}

// matchesName also takes a wildcard literally, for a folder such as "[old]".
func matchesName(wanted, name string) bool {
	matched, err := path.Match(wanted, name)
	return wanted == name || err == nil && matched
}

// existing returns the paths that a pattern matches today. It looks for
// [anyDepth] as far down as a survey does.
func (p pattern) existing() []string {
	if _, err := os.Stat(p.path); err == nil {
		return []string{p.path}
	}
	globs := []string{p.path}
	if strings.Contains(p.path, anyDepth) {
		globs = nil
		for depth := range surveyDepth + 1 {
			stars := strings.Repeat("*"+string(filepath.Separator), depth)
			globs = append(globs, strings.ReplaceAll(p.path, anyDepth+string(filepath.Separator), stars))
		}
	}
	var all []string
	for _, glob := range globs {
		if found, err := filepath.Glob(glob); err == nil { // a malformed one is a plain name, and missing
			all = append(all, found...)
		}
	}
	return all
}
