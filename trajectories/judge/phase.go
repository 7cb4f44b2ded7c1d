package judge

import (
	"path"
	"slices"
	"strings"

	"example.com/router/embed/words"
	"example.com/router/internal/shellargs"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// Phase returns the kind of work that an attempt turned out to be, or "" where
// its actions do not tell. One that only read may have explored, reflected,
// judged or planned, and one that was cut short never showed what it was after.
func (a *Attempt) Phase() routing.Phase {
	files := slices.Concat(a.files, a.elsewhere)
	switch {
	case a.Planned && !isTerse(a.task):
		return routing.Plan
	case a.Ending != Answered:
		return ""
	case len(files) == 0:
		return a.phaseOfCommands()
	case isTerse(a.task) || wonders(a.task) || a.debugged():
		return ""
	}
	return PhaseOfChange(files)
}

// isTerse reports whether a prompt is too short to describe a change. After "yes"
// or "do the second" the work belongs to the conversation, not to the words.
func isTerse(task string) bool {
	const fewestWords = 3
	said := 0
	for token := range words.Scan(task) {
		isWord := token.Kind != words.Mark && token.Kind != words.Number
		if token.Kind == words.Code || isWord && !words.IsStop(token.Text) {
			said++
		}
	}
	return said < fewestWords
}

// wonders reports whether a prompt asks a question other than "can you?". An
// edit that follows one is the outcome of other work.
func wonders(task string) bool {
	task = strings.ToLower(task)
	requests := 0
	for _, request := range [...]string{"can you ", "can we ", "could you ", "could we ", "would you "} {
		requests += strings.Count(task, request)
	}
	return strings.Count(task+" ", "? ")+strings.Count(task, "?\n")+strings.Count(task, "？") > requests
}

// debugged reports whether a check failed before anything was edited.
func (a *Attempt) debugged() bool {
	return slices.ContainsFunc(a.runsBeforeEdits(), func(r run) bool { return r.Outcome == trajectories.Failure })
}

func (a *Attempt) phaseOfCommands() routing.Phase {
	// More reading than this is an inquiry, in which a check is only a means.
	const glance = 1
	switch {
	case a.did&other != 0 || a.Delegated || a.Reads > glance:
		return ""
	case a.did&chores != 0 && (a.did&checks == 0 || len(a.commits) > 0):
		return routing.Mechanical
	case a.did&checks != 0:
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
	case !slices.ContainsFunc(files, isNoDocument):
		return routing.Write
	}
	return "" // settings, data and dependencies change for any reason
}

func isNoDocument(f trajectories.File) bool { return !IsProse(f.Path) || isWorkingPaper(f.Path) }

// IsProse reports whether a file is written for people, so that changing it
// breaks no check.
func IsProse(file string) bool {
	name := strings.ToLower(path.Base(file))
	switch path.Ext(name) {
	case ".md", ".mdx", ".markdown", ".rst", ".adoc", ".tex":
		return true
	case "", ".txt":
		return shellargs.Listed("readme changelog changes news contributing notes", strings.TrimSuffix(name, ".txt"))
	}
	return false
}

// isWorkingPaper reports whether a file is named like the result of planning or
// reviewing, which is prose only in form.
func isWorkingPaper(file string) bool {
	for part := range words.Parts(file) {
		if shellargs.Listed("plan design proposal rfc adr spec review todo", strings.TrimSuffix(part, "s")) {
			return true
		}
	}
	return false
}

func isSource(file string) bool {
	const extensions = ".go .rs .c .h .cc .cpp .hpp .cs .java .kt .scala .swift .m .py .rb .php .pl .lua .r .jl " +
		".js .jsx .mjs .cjs .ts .tsx .vue .svelte .html .css .scss .sql .sh .ps1 .ex .exs .erl .hs .ml .clj .dart " +
		".zig .proto .tf .ipynb"
	return shellargs.Listed(extensions, strings.ToLower(path.Ext(file)))
}
