package privacy

import (
	"path/filepath"
	"slices"
	"strings"
)

// maxResolved is how many paths of one text are looked up on the disk. The rest
// are still compared with the excluded folders, but links in them are not followed.
const maxResolved = 200

// ExcludesText reports whether prose or a program's output, written in the
// folder dir, names an excluded path. Only a word with a slash is taken for one.
func (g *Gate) ExcludesText(dir, text string) bool {
	if !g.Excluding() || g.unreadable != nil {
		return g.Excluding()
	}
	r := reach{gate: g, dirs: []string{dir}}
	words := wordsOf(text)
	for i, word := range words {
		if r.startsAt(words[i:], strings.ContainsAny(word, `/\`)) {
			return true
		}
	}
	return false
}

// ExcludesCommand reports whether a shell command that was run in the folder
// dir names an excluded path. Any word may be one, from dir or from a folder
// that the command changes to.
func (g *Gate) ExcludesCommand(dir, line string) bool {
	if !g.Excluding() || g.unreadable != nil {
		return g.Excluding()
	}
	r := reach{gate: g, dirs: []string{dir}}
	// The shell joins what is quoted to what stands beside it, as in "$HOME"/x.
	words := wordsOf(strings.NewReplacer(`"`, "", `'`, "").Replace(line))
	for i, word := range words {
		if r.startsAt(words[i:], true) || r.expandsInto(word) {
			return true
		}
		if i > 0 && slices.Contains([]string{"cd", "pushd", "-C", "Set-Location"}, words[i-1]) {
			r.changeTo(word)
		}
	}
	return false
}

// wordsOf splits text at whatever ends a path in prose, JSON or a command.
func wordsOf(text string) []string {
	text = strings.NewReplacer(`\ `, " ", "%20", " ", "file://", " ", "${HOME}", "~", "${PWD}", ".", "$PWD", ".").
		Replace(text)
	return strings.FieldsFunc(text, func(r rune) bool {
		return r <= ' ' || strings.ContainsRune("\"'`“”‘’<>|;&(),=", r)
	})
}

// A reach is one search of a text for excluded paths.
type reach struct {
	gate     *Gate
	dirs     []string // from which a relative path may start
	resolved int
}

// startsAt reports whether an excluded path starts with the first of words. It
// takes in as many more as an excluded folder has blanks in its name. Unless
// isPath is set, it takes a slash to make them a path.
func (r *reach) startsAt(words []string, isPath bool) bool {
	path := ""
	for i, word := range words[:min(len(words), r.gate.survey().blanks+1)] {
		if i > 0 {
			path += " "
		}
		path += word
		isPath = isPath || strings.ContainsAny(word, `/\`)
		if isPath && slices.ContainsFunc(readings(path), r.excluded) {
			return true
		}
	}
	return false
}

// readings returns the paths that a word may stand for, as in "@dir/a.go:12",
// "-I/usr/include", "b/dir/a.go" in a diff, or "host:dir".
func readings(word string) []string {
	all := []string{word}
	add := func(path string) {
		if !slices.Contains(all, path) {
			all = append(all, path)
		}
	}
	bare := strings.TrimRight(strings.TrimLeft(word, "@[{*#"), ".:!?]}*")
	add(bare)
	const maxParts = 4
	for _, part := range strings.SplitN(bare, ":", maxParts) {
		add(part)
	}
	if len(bare) > 2 && (bare[0] == '-' && bare[1] != '-' || bare[:2] == "a/" || bare[:2] == "b/") {
		add(bare[2:])
	}
	return all
}

func (r *reach) excluded(word string) bool {
	if r.gate.survey().namesSubfolder(word) {
		return true
	}
	for _, dir := range r.dirs {
		path, ok := r.gate.absolute(dir, word)
		if !ok {
			continue
		}
		r.resolved++
		if r.gate.listed(path) || r.resolved <= maxResolved && r.gate.covers(path) {
			return true
		}
	}
	return false
}

// expandsInto reports whether a word with wildcards, such as */notes.txt, may
// expand to something in an excluded folder.
func (r *reach) expandsInto(word string) bool {
	if !strings.ContainsAny(word, "*?[") || !strings.Contains(filepath.ToSlash(word), "/") {
		return false
	}
	for _, dir := range r.dirs {
		path, ok := r.gate.absolute(dir, word)
		if !ok {
			continue
		}
		wanted := split(path)
		for _, folder := range r.gate.survey().folders {
			if len(wanted) >= len(folder) && slices.EqualFunc(wanted[:len(folder)], folder, matchesName) {
				return true
			}
		}
	}
	return false
}

// changeTo adds a folder that the command moves to. The earlier ones stay,
// since the move may fail or end with a subshell.
func (r *reach) changeTo(word string) {
	const maxDirs = 8
	if dir, ok := r.gate.absolute(r.dirs[len(r.dirs)-1], word); ok {
		r.dirs = append(r.dirs[:min(len(r.dirs), maxDirs-1)], dir)
	}
}
