package judge

import (
	"path"
	"slices"
	"strings"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

// Phase returns the kind of work that an attempt turned out to be, or "" where
// its actions do not tell. One that only read may have explored, reflected,
// judged or planned, and one that was cut short never showed what it was after.
func Phase(e Evidence) routing.Phase {
	if e.Planned {
		return routing.Plan
	}
	if e.Ending != Answered {
		return ""
	}
	if files := slices.Concat(e.Steps.Files, e.Elsewhere); len(files) > 0 {
		return PhaseOfChange(files)
	}
	var did action
	for _, c := range e.Steps.Commands {
		did |= read(c.Line).actions
	}
	// More reading than this is an inquiry, in which a check is only a means.
	const glance = 1
	switch {
	case did&other != 0 || e.Delegated || e.Steps.Reads > glance:
		return ""
	case did&chores != 0 && (did&checks == 0 || len(e.Steps.Commits) > 0):
		return routing.Mechanical
	case did&checks != 0:
		return routing.Verify
	}
	return ""
}

// PhaseOfChange returns the kind of work that changes to files show, or "".
func PhaseOfChange(files []trajectories.File) routing.Phase {
	switch {
	case len(files) == 0:
		return ""
	case slices.ContainsFunc(files, func(f trajectories.File) bool { return isSource(f.Path) }):
		return routing.Implement
	case !slices.ContainsFunc(files, func(f trajectories.File) bool { return !IsProse(f.Path) }):
		return routing.Write
	}
	return "" // settings, data and dependencies change for any reason
}

// IsProse reports whether a file is written for people, so that changing it
// breaks no check.
func IsProse(file string) bool {
	name := strings.ToLower(path.Base(file))
	switch path.Ext(name) {
	case ".md", ".mdx", ".markdown", ".rst", ".adoc", ".tex":
		return true
	case "", ".txt":
		return slices.Contains([]string{"readme", "changelog", "changes", "news", "contributing", "notes"}, strings.TrimSuffix(name, ".txt"))
	}
	return false
}

func isSource(file string) bool {
	const extensions = " .go .rs .c .h .cc .cpp .hpp .cs .java .kt .scala .swift .m .py .rb .php .pl .lua .r .jl .js .jsx .mjs .cjs .ts .tsx" +
		" .vue .svelte .html .css .scss .sql .sh .ps1 .ex .exs .erl .hs .ml .clj .dart .zig .proto .tf .ipynb "
	return strings.Contains(extensions, " "+strings.ToLower(path.Ext(file))+" ")
}
