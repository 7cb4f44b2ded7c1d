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
	"time"
	"unicode/utf16"

	"github.com/tidwall/gjson"

	"example.com/router/trajectories/project"
)

const extension = ".jsonl"

// A File is a transcript on disk.
type File struct {
	Path     string
	Size     int64
	Modified time.Time
}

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

// OfSession returns the transcript at path and those of its sub-agents.
func OfSession(path string) ([]File, error) {
	return list(path, filepath.Join(strings.TrimSuffix(path, extension), "subagents"))
}

// OfProject returns the transcripts of sessions that may have begun in the
// project at root, its subfolders or its worktrees. Folder names cannot tell
// "api/v2" from "api-v2", so a [Reader] must be told what it wants.
func OfProject(claudeDir, root string) ([]File, error) {
	projects := filepath.Join(claudeDir, "projects")
	folders, err := os.ReadDir(projects)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	tops := append(project.Worktrees(root), root)
	var paths []string
	for _, folder := range folders {
		name := strings.ToLower(folder.Name()) + "-"
		if slices.ContainsFunc(tops, func(top string) bool { return strings.HasPrefix(name, strings.ToLower(FolderName(top))+"-") }) {
			paths = append(paths, filepath.Join(projects, folder.Name()))
		}
	}
	return list(paths...)
}

// Under returns every transcript under dir.
func Under(dir string) ([]File, error) {
	if _, err := os.Stat(dir); err != nil {
		return nil, err
	}
	return list(dir)
}

// list returns the transcripts in some files and folders that need not exist.
// The oldest come first, so that a session is read before its copies, and
// sub-agents last, since they may start with a copy of their parent.
func list(paths ...string) ([]File, error) {
	var files []File
	visit := func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && strings.HasSuffix(path, extension) {
			var info fs.FileInfo
			if info, err = os.Stat(path); err == nil && info.Mode().IsRegular() {
				files = append(files, File{path, info.Size(), info.ModTime()})
			}
		}
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}
	for _, path := range paths {
		path, err := filepath.Abs(path)
		if err != nil {
			return nil, err
		}
		if resolved, err := filepath.EvalSymlinks(path); err == nil {
			path = resolved
		}
		if err := filepath.WalkDir(path, visit); err != nil {
			return nil, err
		}
	}
	rank := func(f File) int {
		if strings.HasPrefix(filepath.Base(f.Path), "agent-") {
			return 1
		}
		return 0
	}
	slices.SortFunc(files, func(a, b File) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), a.Modified.Compare(b.Modified), cmp.Compare(a.Path, b.Path))
	})
	return files, nil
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
	meta, _ := io.ReadAll(io.LimitReader(f, longest))
	return keep(gjson.GetBytes(meta, "agentType").Str)
}
