// Package project says which project a folder belongs to.
//
// A project is a git repository, named by the folder of its main checkout, so
// its subfolders and worktrees are one project and two repositories with one
// name are two. A folder outside any repository is a project by itself. So is one
// whose only repository is the home folder, where people keep their dotfiles.
//
// [Created] and [ReadLineage] tell which repository is at a root. Only the latter
// starts a process; all else reads git's own files.
package project

import (
	"os"
	"path/filepath"
	"strings"
)

// Root returns the main checkout of the repository that holds dir, as an
// absolute path with symbolic links resolved. Outside any repository it returns
// dir itself in that form. The folder need not exist any more.
func Root(dir string) (root string, isRepo bool) {
	checkout, isRepo := Checkout(dir)
	if !isRepo {
		return checkout, false
	}
	// A worktree's .git is a file that names a folder, whose commondir names
	// the repository. A submodule has no commondir, and is its own project.
	common := follow(follow(checkout, ".git", "gitdir:"), "commondir", "")
	switch {
	case common == "":
		return checkout, true
	case filepath.Base(common) == ".git":
		return filepath.Dir(common), true
	}
	return common, true // a bare repository
}

// Checkout is like [Root], but in a worktree it returns the top of the worktree.
func Checkout(dir string) (top string, isRepo bool) {
	dir = Resolve(dir)
	for top = dir; ; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			if top != dir && isHome(top) {
				return dir, false
			}
			return top, true
		}
		if top == filepath.Dir(top) {
			return dir, false
		}
	}
}

// isHome reports whether a resolved path is the user's home folder.
func isHome(path string) bool {
	home, err := os.UserHomeDir()
	return err == nil && Resolve(home) == path
}

// Within reports whether path is a folder or lies in it. Both are absolute.
func Within(folder, path string) bool {
	rel, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(rel)
}

// Worktrees returns the checkouts of the repository at root besides root itself.
func Worktrees(root string) []string {
	list := filepath.Join(root, ".git", "worktrees")
	entries, _ := os.ReadDir(list) // most repositories have none
	var tops []string
	for _, e := range entries {
		if link := follow(filepath.Join(list, e.Name()), "gitdir", ""); link != "" {
			tops = append(tops, filepath.Dir(link))
		}
	}
	return tops
}

// follow returns the path that a file in dir holds after a prefix, or "".
func follow(dir, name, prefix string) string {
	const maxSize = 4096
	if dir == "" {
		return ""
	}
	file := filepath.Join(dir, name)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > maxSize {
		return ""
	}
	text, err := os.ReadFile(file)
	path, ok := strings.CutPrefix(string(text), prefix)
	if err != nil || !ok {
		return ""
	}
	path = filepath.FromSlash(strings.TrimSpace(path))
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return Resolve(path)
}

// Resolve makes path absolute and follows the links in the part that exists.
func Resolve(path string) string {
	if abs, err := filepath.Abs(path); err == nil {
		path = abs
	}
	for head := path; head != filepath.Dir(head); head = filepath.Dir(head) {
		if resolved, err := filepath.EvalSymlinks(head); err == nil {
			return resolved + path[len(head):]
		}
	}
	return path
}
