package judge

import (
	"path"
	"strings"

	"example.com/router/internal/shellargs"
)

// A scope is what a command line checks, in hashes. Two runs can be compared
// only if one covers all that the other does.
type scope struct {
	Tool uint32 `json:"tool"`           // the folder, the programs and their subcommands
	Part uint32 `json:"part,omitempty"` // the files or tests that were picked; 0 for all
}

func (s *scope) enter(dir []string) {
	if len(dir) > 0 {
		s.Tool = s.Tool*31 + hash(path.Base(dir[0]))
	}
}

// add takes in the arguments of one check.
func (s *scope) add(args []string) {
	const picking = "run k t m p filter grep workspace tests testNamePattern tags"
	s.Tool = s.Tool*31 + hash(path.Base(args[0]))
	for i, arg := range args[1:] {
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		families, _ := target(arg)
		switch isFlag := strings.HasPrefix(arg, "-"); {
		case isFlag && (!hasValue || !shellargs.Listed(picking, name)), shellargs.Listed(". ./... run", arg):
		case families != 0 && i < 2 && !strings.ContainsAny(arg, "./"):
			s.Tool = s.Tool*31 + hash(arg)
		default:
			s.Part = s.Part*31 + hash(arg)
		}
	}
}

func (s scope) covers(other scope) bool {
	return s.Tool == other.Tool && (s.Part == 0 || s.Part == other.Part)
}
