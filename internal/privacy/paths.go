package privacy

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"example.com/router/trajectories/project"
)

// Excludes reports whether the working folder dir is excluded. It is if it lies
// in an excluded folder, by its own path or through a link, or in a worktree of
// an excluded repository. While the list cannot be read, every folder is.
func (g *Gate) Excludes(dir string) bool {
	if g.unreadable != nil {
		return true
	}
	if len(g.patterns) == 0 || !filepath.IsAbs(dir) {
		return false
	}
	dir = filepath.Clean(dir)
	return g.covers(dir) || len(g.survey().repositories) > 0 && mayBeRemovedWorktree(dir)
}

// ExcludesProject reports whether what is stored under a project's root is excluded.
// Work in a worktree is stored under its repository, so a root that is gone counts
// as a removed worktree only if it is named after an excluded repository.
func (g *Gate) ExcludesProject(root string) bool {
	if !g.Excludes(root) {
		return false
	}
	root = filepath.Clean(root)
	return g.unreadable != nil || g.covers(root) || g.survey().namesRepository(root)
}

// ExcludesPath reports whether a path, as given in the folder dir, is excluded.
func (g *Gate) ExcludesPath(dir, path string) bool {
	if g.unreadable != nil {
		return true
	}
	if len(g.patterns) == 0 {
		return false
	}
	path, ok := g.absolute(dir, path)
	return ok && g.covers(path)
}

// absolute returns the clean, absolute form of a path that was given in dir.
func (g *Gate) absolute(dir, path string) (string, bool) {
	const longestPath = 4096
	if path == "" || len(path) > longestPath {
		return "", false
	}
	if expanded, err := g.rules.expand(path); err == nil {
		path = expanded
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	return filepath.Clean(path), filepath.IsAbs(path)
}

// covers reports whether a clean, absolute path is excluded under any of its names.
func (g *Gate) covers(path string) bool {
	if g.listed(path) || g.survey().coversRemoved(path) {
		return true
	}
	return slices.ContainsFunc(g.aliases.of(path), g.listed)
}

func (g *Gate) listed(path string) bool {
	names := split(path)
	return slices.ContainsFunc(g.patterns, func(p pattern) bool { return matches(p.names, names) }) ||
		g.survey().covers(names)
}

// mayBeRemovedWorktree reports whether dir is gone from this machine, and was
// not in a repository that is still there. Git keeps no trace of a worktree
// that it removed, so nothing can show that it was not an excluded one.
func mayBeRemovedWorktree(dir string) bool {
	if exists(dir) {
		return false
	}
	left := filepath.Dir(dir)
	for !exists(left) && left != filepath.Dir(left) {
		left = filepath.Dir(left)
	}
	// Of another machine's path, no more than a folder such as /home is here.
	const topLevel = 2
	if left != filepath.Dir(dir) && len(split(left)) <= topLevel {
		return false
	}
	_, inRepository := project.Checkout(left)
	return !inRepository
}

// An aliasCache remembers the other names of paths, since a transcript names
// the same folders over and over.
type aliasCache struct {
	mu    sync.Mutex
	known map[string][]string
}

// of returns path with its links resolved and, in a worktree, the same place in
// the main checkout.
func (c *aliasCache) of(path string) []string {
	const capacity = 10_000
	c.mu.Lock()
	defer c.mu.Unlock()
	if aliases, ok := c.known[path]; ok {
		return aliases
	}
	if c.known == nil || len(c.known) >= capacity {
		c.known = map[string][]string{}
	}
	resolved := resolve(path)
	aliases := []string{resolved}
	if top, isRepo := project.Checkout(resolved); isRepo {
		if root, _ := project.Root(top); root != top {
			aliases = append(aliases, filepath.Join(root, strings.TrimPrefix(resolved, top)))
		}
	}
	c.known[path] = aliases
	return aliases
}

// resolve follows the links in the part of a clean path that exists.
func resolve(path string) string {
	for head := path; head != filepath.Dir(head); head = filepath.Dir(head) {
		if resolved, err := filepath.EvalSymlinks(head); err == nil {
			return filepath.Join(resolved, path[len(head):])
		}
	}
	return path
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
