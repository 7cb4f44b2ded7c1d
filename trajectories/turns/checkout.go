package turns

import (
	"path"
	"path/filepath"
	"strings"

	"example.com/router/trajectories/project"
)

// A checkout is the copy of a project that a session worked in.
type checkout struct {
	root string   // of the project
	tops []string // the ways in which paths name the top of the checkout
}

// Project returns the project of a session that began in dir. A folder of
// another operating system is a project of its own.
func Project(dir string) string {
	if !filepath.IsAbs(dir) {
		return dir
	}
	root, _ := project.Root(dir)
	return root
}

func (r *Reader) checkoutAt(dir string) checkout {
	if c, ok := r.checkouts[dir]; ok {
		return c
	}
	c := checkout{root: Project(dir)}
	if filepath.IsAbs(dir) {
		top, _ := project.Checkout(dir)
		c.tops = append(c.tops, slashed(top), slashed(c.root))
	}
	c.tops = append(c.tops, slashed(dir))
	if r.checkouts == nil {
		r.checkouts = map[string]checkout{}
	}
	r.checkouts[dir] = c
	return c
}

// relative returns the path of a file from the top of the project, or else
// the whole path, with forward slashes. counterpart is as in [Call].
func (c checkout) relative(file, counterpart string) (rel string, inside bool) {
	for _, name := range []string{slashed(counterpart), slashed(file)} {
		for _, top := range c.tops {
			if rel, ok := strings.CutPrefix(name, top+"/"); ok {
				return rel, true
			}
		}
	}
	return slashed(file), false
}

func slashed(file string) string { return path.Clean(strings.ReplaceAll(file, `\`, "/")) }
