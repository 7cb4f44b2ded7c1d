package privacy

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/router/trajectories/project"
)

// How far a survey looks into the excluded folders for links and repositories.
const (
	surveyDepth   = 3
	surveyFolders = 200
)

// A survey is what the disk adds to the exclude list: the other paths under
// which the excluded folders and their contents can be reached.
type survey struct {
	folders [][]string // the names along each such path
	missing []string   // the entries that match nothing, as written

	// inRepository holds each excluded path that is part of a larger repository.
	inRepository []subfolder
	// repositories holds the name of each repository that is excluded in whole or in part.
	repositories []string
	// blanks is the greatest number of blanks in an excluded path.
	blanks int
}

// A subfolder is a path below the top of a repository.
type subfolder struct {
	root  []string // the names along the path of the main checkout
	below []string // and from there on
}

func surveyOf(patterns []pattern) *survey {
	s := &survey{}
	var level []string
	for _, p := range patterns {
		s.blanks = max(s.blanks, strings.Count(p.path, " "))
		found := p.existing()
		if len(found) == 0 {
			s.missing = append(s.missing, p.written)
			s.add(p.path)
		}
		for _, path := range found {
			s.add(path)
		}
		level = append(level, found...)
	}
	budget := surveyFolders + len(level)
	for range surveyDepth {
		level = level[:min(len(level), budget)]
		budget -= len(level)
		var next []string
		for _, folder := range level {
			next = append(next, s.visit(folder)...)
		}
		level = next
	}
	return s
}

// add excludes a path with its links resolved, and the same place in the other
// checkouts of its repository.
func (s *survey) add(path string) {
	path = resolve(path)
	s.addPath(path)
	top, isRepo := project.Checkout(path)
	if !isRepo {
		return
	}
	root, _ := project.Root(path)
	if root != top {
		return // to exclude a worktree is not to exclude its repository
	}
	s.repositories = append(s.repositories, strings.ToLower(filepath.Base(root)))
	below := strings.TrimPrefix(path, top)
	for _, worktree := range project.Worktrees(root) {
		s.addPath(filepath.Join(worktree, below))
	}
	if below != "" {
		rootNames := split(root)
		s.inRepository = append(s.inRepository, subfolder{root: rootNames, below: split(path)[len(rootNames):]})
	}
}

func (s *survey) addPath(path string) {
	s.folders = append(s.folders, split(path))
	s.blanks = max(s.blanks, strings.Count(path, " "))
}

// visit adds the targets of the links to folders in an excluded folder, and its
// worktrees. It returns the subfolders in which more of those may be found.
func (s *survey) visit(folder string) (subfolders []string) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return nil // a file, or a folder that no session can look into either
	}
	for _, entry := range entries {
		path := filepath.Join(folder, entry.Name())
		switch {
		case entry.Type()&(fs.ModeSymlink|fs.ModeIrregular) != 0: // a Windows junction is irregular
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				s.add(path)
			}
		case entry.IsDir() && !strings.HasPrefix(entry.Name(), "."):
			subfolders = append(subfolders, path)
		}
	}
	if slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" }) {
		s.add(folder)
		return nil
	}
	return subfolders
}

// covers reports whether the path with the given names is at or below one of
// the paths that the survey found.
func (s *survey) covers(names []string) bool {
	return slices.ContainsFunc(s.folders, func(folder []string) bool { return hasPrefix(names, folder) })
}

// coversRemoved reports whether a path that no longer exists may be an excluded
// subfolder as seen in a worktree that was kept inside its repository.
func (s *survey) coversRemoved(path string) bool {
	names := split(path)
	for _, sub := range s.inRepository {
		if !hasPrefix(names, sub.root) {
			continue
		}
		for i := len(sub.root) + 1; i < len(names); i++ {
			if hasPrefix(names[i:], sub.below) && !exists(ancestor(path, len(names)-i)) {
				return true
			}
		}
	}
	return false
}

// namesRepository reports whether a path holds the name of an excluded repository,
// as "acme-fix" and "worktrees/acme/fix" do.
func (s *survey) namesRepository(path string) bool {
	path = strings.ToLower(path)
	return slices.ContainsFunc(s.repositories, func(name string) bool { return strings.Contains(path, name) })
}

// namesSubfolder reports whether a word holds a repository's name and then an
// excluded subfolder of it, as an import path or a path in a container does.
func (s *survey) namesSubfolder(word string) bool {
	if len(s.inRepository) == 0 {
		return false
	}
	names := split(word)
	for _, sub := range s.inRepository {
		for i, name := range names {
			if name == sub.root[len(sub.root)-1] && hasPrefix(names[i+1:], sub.below) {
				return true
			}
		}
	}
	return false
}

func ancestor(path string, levels int) string {
	for range levels {
		path = filepath.Dir(path)
	}
	return path
}
