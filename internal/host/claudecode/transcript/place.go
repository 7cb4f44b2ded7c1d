package transcript

import (
	"path"
	"path/filepath"
	"strings"

	"example.com/router/trajectories/project"
)

// A place is the project that a session worked in.
type place struct {
	root string
	tops []string // the ways in which paths name the top of its checkout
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

func (r *Reader) locate(dir string) place {
	if p, ok := r.places[dir]; ok {
		return p
	}
	p := place{root: Project(dir)}
	if filepath.IsAbs(dir) {
		checkout, _ := project.Checkout(dir)
		p.tops = append(p.tops, slashed(checkout), slashed(p.root))
	}
	p.tops = append(p.tops, slashed(dir))
	if r.places == nil {
		r.places = map[string]place{}
	}
	r.places[dir] = p
	return p
}

// relative returns the path of a file from the top of the project, or else
// the whole path, with forward slashes.
func (p place) relative(file string) (rel string, inside bool) {
	file = slashed(file)
	for _, top := range p.tops {
		if rel, ok := strings.CutPrefix(file, top+"/"); ok {
			// The host's own worktrees lie inside the checkout.
			if rest, ok := strings.CutPrefix(rel, ".claude/worktrees/"); ok {
				_, rel, _ = strings.Cut(rest, "/")
			}
			return rel, rel != ""
		}
	}
	return file, false
}

func slashed(file string) string { return path.Clean(strings.ReplaceAll(file, `\`, "/")) }
