// Package purge deletes all that the router has recorded, and nothing else.
//
// The user may have chosen a folder that holds other things too, even in
// subfolders with the names that the router uses. So no folder is deleted whole:
// files go one by one, known by their names. Where a name is a common one, the
// content must be the router's as well.
package purge

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Home deletes the router's files under home, and the folders that held only those.
// If home is dedicated to the router, a file's name is proof enough. It returns the
// names of what is left in home.
func Home(home string, dedicated bool) (left []string, err error) {
	folders := []string{"."} // that may now be empty
	for _, k := range kinds() {
		names, err := k.find(os.DirFS(home), dedicated)
		if err != nil {
			return nil, err
		}
		for _, name := range names {
			if err := os.Remove(filepath.Join(home, name)); err != nil {
				return nil, err
			}
			folders = append(folders, foldersAbove(name)...)
		}
		if dedicated {
			folders = append(folders, foldersAbove(k.pattern)...)
		}
	}
	removeEmpty(home, folders)

	entries, err := os.ReadDir(home)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		left = append(left, entry.Name())
	}
	return left, err
}

// find returns the files of a kind, with any draft of one that a crash left behind.
func (k kind) find(home fs.FS, dedicated bool) ([]string, error) {
	if k.imported && !dedicated {
		return nil, nil
	}
	named, err := fs.Glob(home, k.pattern)
	if err != nil {
		return nil, err
	}
	dir, file := path.Split(k.pattern)
	drafts, err := fs.Glob(home, dir+"."+file+".[0-9]*")
	if err != nil {
		return nil, err
	}
	found := slices.Concat(named, drafts)
	slices.Sort(found)
	return slices.DeleteFunc(slices.Compact(found), func(name string) bool {
		if info, err := fs.Stat(home, name); err != nil || !info.Mode().IsRegular() {
			return true
		}
		if k.isOurs == nil || dedicated {
			return false
		}
		if k.sibling != "" {
			name = strings.TrimSuffix(name, path.Ext(name)) + k.sibling
		}
		data, err := fs.ReadFile(home, name)
		return err != nil || !k.isOurs(data)
	}), nil
}

func foldersAbove(name string) []string {
	var folders []string
	for dir := path.Dir(name); dir != "."; dir = path.Dir(dir) {
		folders = append(folders, dir)
	}
	return folders
}

// removeEmpty removes those of the folders that are empty, the deepest first. A
// link to a folder stays.
func removeEmpty(home string, folders []string) {
	slices.Sort(folders)
	for _, dir := range slices.Backward(slices.Compact(folders)) {
		dir = filepath.Join(home, dir)
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir) // it fails if anything is left
		}
	}
}
