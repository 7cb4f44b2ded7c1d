package transcript

import (
	"cmp"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf16"

	"example.com/router/trajectories/project"
	"example.com/router/trajectories/turns"
)

const extension = ".jsonl"

// FolderName returns the name of the folder in which the host keeps sessions
// that began in dir. The host adds a digest to the longest names.
func FolderName(dir string) string {
	const longest = 200
	var name []byte
	for _, c := range utf16.Encode([]rune(dir)) {
		if lower := c | 0x20; (lower < 'a' || lower > 'z') && (c < '0' || c > '9') {
			c = '-'
		}
		name = append(name, byte(c))
	}
	return string(name[:min(len(name), longest)])
}

// OfSession implements [turns.Source].
func (Source) OfSession(path string) ([]turns.File, error) {
	return list(path, filepath.Join(strings.TrimSuffix(path, extension), "subagents"))
}

// OfProject implements [turns.Source]. Folder names cannot tell "api/v2" from
// "api-v2", so it may return too much.
func (s Source) OfProject(root string) ([]turns.File, error) {
	projects := filepath.Join(s.claudeDir, "projects")
	folders, err := os.ReadDir(projects)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	tops := append(project.Worktrees(root), root)
	var paths []string
	for _, folder := range folders {
		name := strings.ToLower(folder.Name()) + "-"
		within := func(top string) bool { return strings.HasPrefix(name, strings.ToLower(FolderName(top))+"-") }
		if slices.ContainsFunc(tops, within) {
			paths = append(paths, filepath.Join(projects, folder.Name()))
		}
	}
	return list(paths...)
}

// Under implements [turns.Source].
func (Source) Under(dir string) ([]turns.File, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	return list(dir)
}

// list returns the transcripts in some files and folders that need not exist.
// Sub-agents come last, since they may start with a copy of their parent.
func list(paths ...string) ([]turns.File, error) {
	w := walk{seen: map[string]bool{}}
	for _, path := range paths {
		if err := w.follow(path); err != nil {
			return nil, err
		}
	}
	rank := func(f turns.File) int {
		if strings.HasPrefix(filepath.Base(f.Path), "agent-") {
			return 1
		}
		return 0
	}
	slices.SortFunc(w.files, func(a, b turns.File) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), a.Modified.Compare(b.Modified), cmp.Compare(a.Path, b.Path))
	})
	return w.files, nil
}

// A walk finds each transcript once, under its real path, however many links lead there.
type walk struct {
	seen  map[string]bool
	files []turns.File
}

func (w *walk) follow(path string) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil //nolint:nilerr // a link that leads nowhere holds no transcript
	}
	return filepath.WalkDir(resolved, w.visit)
}

func (w *walk) visit(path string, entry fs.DirEntry, err error) error {
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case w.seen[path] && entry.IsDir():
		return fs.SkipDir
	case w.seen[path]:
		return nil
	}
	w.seen[path] = true
	if entry.Type()&fs.ModeSymlink != 0 {
		return w.follow(path)
	}
	if !entry.Type().IsRegular() || !strings.HasSuffix(path, extension) {
		return nil
	}
	info, err := entry.Info()
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return err
	}
	w.files = append(w.files, turns.File{Path: path, Size: info.Size(), Modified: info.ModTime()})
	return nil
}

// hasAgentFile reports whether a sub-agent of the session at path has a transcript
// of its own.
func hasAgentFile(path, session, agent string) bool {
	name := "agent-" + agent + extension
	folder := filepath.Dir(path)
	return slices.ContainsFunc([]string{
		filepath.Join(strings.TrimSuffix(path, extension), "subagents", name),
		filepath.Join(folder, session, "subagents", name),
		filepath.Join(folder, name),
	}, func(file string) bool {
		_, err := os.Stat(file)
		return err == nil
	})
}

// agentType returns the type of the sub-agent whose transcript is at path, or ""
// for versions that do not record it.
func agentType(path string) string {
	const longest = 64 << 10
	f, err := os.Open(strings.TrimSuffix(path, extension) + ".meta.json")
	if err != nil {
		return ""
	}
	defer f.Close()
	meta, err := io.ReadAll(io.LimitReader(f, longest))
	if err != nil {
		return ""
	}
	return value(meta).get("agentType").name()
}
