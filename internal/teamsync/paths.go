package teamsync

import (
	"cmp"
	"path"
	"path/filepath"
	"regexp"
	"strings"

	"example.com/router/internal/textio"
	"example.com/router/trajectories"
	"example.com/router/trajectories/redact"
)

// pathMask stands in for a local path outside the project.
const pathMask = "[PATH]"

// topFolders begin the absolute paths that say something about a machine or its
// user. Other text that starts with a slash, such as /api/users, is left alone.
const topFolders = "home|Users|root|tmp|var|private|mnt|media|opt|srv|etc|usr|run|nix|" +
	"Volumes|Library|Applications|workspaces?|builds|cygdrive|c|d"

// A scrubber takes what is local out of text that is to leave the machine.
type scrubber struct {
	inside  *regexp.Regexp // the project's root
	outside *regexp.Regexp // any other local path
}

func newScrubber(root, home string) scrubber {
	const (
		start = `(^|[^\w./\\-]|file://|\s-[A-Za-z]|\\n)` // what may come before a path
		rest  = `[^\s"'<>|;,()\x60]*`
		end   = `($|[^\w.-]|\.(?:\s|$))` // what may come after a folder's whole name
	)
	// The home and the root are named too: they may lie anywhere, and hold spaces.
	tops := topFolders
	folders := ""
	for _, dir := range []string{root, home} {
		if top, _, _ := strings.Cut(strings.TrimPrefix(filepath.ToSlash(dir), "/"), "/"); top != "" {
			tops += "|" + regexp.QuoteMeta(top)
			folders += eitherSlash(dir) + "|"
		}
	}
	local := folders + `/(?:` + tops + `)/|~[\w.-]*[/\\]|[A-Za-z]:[/\\]|\\\\\w`
	return scrubber{
		inside:  regexp.MustCompile(start + eitherSlash(root) + `(?:[/\\]+|` + end + `)`),
		outside: regexp.MustCompile(start + `(?:` + local + `)` + rest),
	}
}

// eitherSlash returns a pattern for a folder, with its separators written either way.
func eitherSlash(dir string) string {
	dir = strings.ToValidUTF8(strings.ReplaceAll(dir, `\`, "/"), "\uFFFD")
	return "(?i:" + strings.ReplaceAll(regexp.QuoteMeta(dir), "/", `[/\\]+`) + ")"
}

// text makes paths within the project relative and masks other paths and secrets.
func (s scrubber) text(text string) string {
	text = redact.String(text)
	if strings.ContainsAny(text, `/\`) {
		text = s.inside.ReplaceAllString(text, "${1}./${2}")
		text = s.outside.ReplaceAllString(text, "${1}"+pathMask)
	}
	return text
}

func (s scrubber) words(t trajectories.Trajectory) words {
	files := inProject(t.Steps.Files, filePath)
	for i := range files {
		files[i].Path = s.text(files[i].Path)
	}
	return words{Task: s.text(t.Task), Agent: s.text(t.Agent), Files: files}
}

func (s scrubber) lesson(l trajectories.Lesson) lesson {
	files := inProject(l.Files, itself)
	for i := range files {
		files[i] = s.text(files[i])
	}
	return lesson{
		Kind:       l.Kind,
		Namespace:  s.text(l.Namespace),
		Key:        s.text(l.Key),
		Text:       s.text(l.Text),
		Cue:        s.text(l.Cue),
		Files:      files,
		Confidence: l.Confidence,
		Against:    mapIDs(l.Against, wireID),
		Time:       l.Time,
	}
}

// withinProject reports whether a file's path stays inside a project on any system.
func withinProject(file string) bool {
	clean := path.Clean(cmp.Or(file, ".."))
	return len(file) <= maxPath && textio.OneLine(file) == file && !strings.ContainsAny(file, `\:`) &&
		!path.IsAbs(clean) && clean[0] != '~' && clean != ".." && !strings.HasPrefix(clean, "../")
}
