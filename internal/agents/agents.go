// Package agents reads and writes Claude Code's agent files, and recommends an
// agent for a task.
package agents

import (
	"bufio"
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"example.com/router/internal/textio"
	"example.com/router/routing"
)

// Limits on what is read, far above any real collection.
const (
	maxFiles       = 1000
	maxFrontmatter = 64 << 10
)

// An Agent is what an agent's file says of it.
type Agent struct {
	Name        string
	Description string
	Route       routing.Route // as written, if the file sets one
	Path        string
}

// Load reads the agents in the folders and their subfolders. Of two with one
// name, the one in the earlier folder wins. Like Claude Code, it passes over a
// file that has no name or no description.
func Load(dirs ...string) []Agent {
	var all []Agent
	for _, dir := range dirs {
		files := 0
		// A trailing separator makes the walk follow a folder that is itself a link.
		_ = filepath.WalkDir(dir+string(filepath.Separator), func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || !strings.EqualFold(filepath.Ext(path), ".md") {
				return nil //nolint:nilerr // what cannot be read holds no agent
			}
			if files++; files > maxFiles {
				return fs.SkipAll
			}
			a := readFile(path, entry)
			taken := slices.ContainsFunc(all, func(b Agent) bool { return b.Name == a.Name })
			if a.Name != "" && a.Description != "" && !taken {
				all = append(all, a)
			}
			return nil
		})
	}
	return all
}

func readFile(path string, entry fs.DirEntry) Agent {
	if !entry.Type().IsRegular() {
		// Opening a pipe or a device could block.
		if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
			return Agent{}
		}
	}
	f, err := os.Open(path)
	if err != nil {
		return Agent{}
	}
	defer f.Close()
	fields := frontmatter(textio.NewReader(io.LimitReader(f, maxFrontmatter)))
	return Agent{
		Name: fields["name"], Description: fields["description"], Path: path,
		Route: routing.Route{Model: routing.Model(fields["model"]), Effort: routing.Effort(fields["effort"])},
	}
}

// frontmatter returns the top-level keys between a file's two lines of dashes,
// each with its text on one line. It is not a YAML parser, because many agent
// files that Claude Code accepts are not valid YAML: their descriptions hold bare
// colons.
func frontmatter(r io.Reader) map[string]string {
	var fields map[string]string
	key := ""
	for lines := bufio.NewScanner(r); lines.Scan(); {
		line := lines.Text()
		text := strings.TrimSpace(line)
		switch {
		case text == "" || line[0] == '#':
		case text == "---" && fields == nil:
			fields = map[string]string{}
		case fields == nil:
			return nil
		case text == "---":
			for key, value := range fields {
				fields[key] = unquote(strings.TrimSpace(value))
			}
			return fields
		case line[0] == ' ' || line[0] == '\t':
			fields[key] += " " + text
		default:
			name, value, _ := strings.Cut(text, ":")
			key = strings.ToLower(strings.TrimSpace(name))
			fields[key] = strings.TrimLeft(value, " >|+-") // and the mark of a block of text
		}
	}
	return nil
}

func unquote(value string) string {
	if len(value) < 2 || value[0] != value[len(value)-1] {
		return value
	}
	switch inside := value[1 : len(value)-1]; value[0] {
	case '\'':
		return strings.ReplaceAll(inside, "''", "'")
	case '"':
		text, _ := strconv.Unquote(value)
		return cmp.Or(text, inside)
	}
	return value
}
