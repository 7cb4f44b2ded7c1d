package ops

import (
	"path/filepath"

	"example.com/router/trajectories/project"
)

// A file is a path that a user gave.
type file struct {
	abs      string
	checkout string // the top folder of the checkout that holds it, or of the working one
	rel      string // from there, with forward slashes; absolute if it is outside
}

func (f file) inside() bool { return filepath.IsLocal(filepath.FromSlash(f.rel)) }

// locate finds a file in its checkout, so that a path means the same from a
// subfolder, a worktree or through a link.
func (o *Operations) locate(path string) (file, error) {
	if err := need("file", path, maxPath); err != nil {
		return file{}, err
	}
	f := file{abs: o.engine.Abs(path)}
	f.checkout, _ = project.Checkout(o.engine.Dir)
	f.rel = filepath.ToSlash(f.abs)

	resolved := resolveFolder(f.abs)
	other, isRepository := project.Checkout(filepath.Dir(resolved))
	if isRepository && other != f.checkout && o.engine.In(other).Project() == o.engine.Project() {
		f.checkout = other
	}
	if rel, err := filepath.Rel(f.checkout, resolved); err == nil && filepath.IsLocal(rel) {
		f.rel = filepath.ToSlash(rel)
	}
	return f, nil
}

// resolveFolder follows the links among those folders above a path that exist.
func resolveFolder(path string) string {
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		resolved = resolveFolder(dir)
	}
	return filepath.Join(resolved, filepath.Base(path))
}
