package judge

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/intent"
	"example.com/router/trajectories/redact"
)

// How much of an attempt is kept.
const (
	maxFiles   = 100
	maxRuns    = 32
	maxCommits = 32
	maxLines   = 2000 // that it wrote, and as many that it removed
)

// An Attempt is the evidence on one turn of a session or of a sub-agent. Whoever
// reads the turn sets its fields and calls its methods in the order of events.
type Attempt struct {
	Ending Ending
	Answer string // the end of the model's last words

	Reads     int  // files read and searches made
	Planned   bool // it wrote or presented a plan
	Delegated bool // it started a sub-agent, whose steps are not among its own

	// Follows is the turn that its prompt answers, if that is at hand. After a
	// rewind it is not the latest one.
	Follows *Attempt

	task       string
	prompt     remark
	guess      routing.Phase
	background Background

	edits     int                 // of files other than prose
	files     []trajectories.File // changed in the project
	elsewhere []trajectories.File
	written   map[uint32]bool // lines, each with its file
	removed   map[uint32]bool

	runs        []run
	did         action // what its commands do
	succeeded   action // what those of them do that went through
	choreFailed bool   // the latest
	commits     []trajectories.Commit
	discarded   []string // paths whose earlier changes it threw away
}

// Begin starts an attempt at a task. prompt is all that the person typed since
// the turn before, and is empty for a sub-agent.
func Begin(task, prompt string) *Attempt {
	a := &Attempt{task: task, written: map[uint32]bool{}, removed: map[uint32]bool{}}
	text := ownWords(cmp.Or(prompt, task))
	words := intent.Read(text)
	a.guess = words.Phase()
	a.prompt = readTask(text)
	if prompt != "" {
		a.prompt.react(words)
	}
	return a
}

// Guess returns the phase that the words of its task suggest, which may be
// [routing.Continue] or none.
func (a *Attempt) Guess() routing.Phase { return a.guess }

// Edit adds the replacement of one text with another in a file. A path inside the
// project is from its root, with forward slashes.
func (a *Attempt) Edit(file string, inside bool, before, after string) {
	if !IsProse(file) {
		a.edits++
	}
	before, after = difference(before, after)
	noteLines(a.removed, file, before, after)
	noteLines(a.written, file, after, before)

	files := &a.files
	if !inside {
		files = &a.elsewhere
	}
	file = redact.String(file)
	i := slices.IndexFunc(*files, func(f trajectories.File) bool { return f.Path == file })
	if i < 0 {
		if len(*files) >= maxFiles {
			return
		}
		i = len(*files)
		*files = append(*files, trajectories.File{Path: file})
	}
	(*files)[i].Added += countLines(after)
	(*files)[i].Deleted += countLines(before)
}

// Run adds a shell command. Its output is asked for only if it can bear on the
// verdict.
func (a *Attempt) Run(line string, exit int, output func() string) {
	s := readScript(line)
	a.did |= s.actions
	if s.actions&chores != 0 {
		a.choreFailed = exit != 0
	}
	if exit == 0 {
		a.succeeded |= s.actions
		if len(a.files) == 0 {
			a.discarded = latest(append(a.discarded, s.discards...), maxFiles)
		}
	}
	// This also finds a commit in a line that is too long to be parsed.
	if strings.Contains(line, "git") && strings.Contains(line, "commit") {
		if made := commitsIn(output()); len(made) > 0 {
			a.succeeded |= ships
			a.commits = latest(append(a.commits, made...), maxCommits)
		}
	}
	if s.families != 0 {
		a.addRun(s.result(line, exit, output))
	}
}

func (a *Attempt) addRun(r run) {
	r.Edits = a.edits
	a.runs = append(a.runs, r)
	if len(a.runs) > maxRuns {
		// The first runs show how things stood, and the last how they were left.
		a.runs = slices.Delete(a.runs, maxRuns/4, maxRuns/4+1)
	}
}

// Steps sums up what was done. Of the commands, only checks are kept.
func (a *Attempt) Steps() trajectories.Steps {
	s := trajectories.Steps{Reads: a.Reads, Edits: a.edits, Files: slices.Clone(a.files), Commits: a.commits}
	for _, r := range a.runs {
		s.Commands = append(s.Commands, r.Command)
	}
	return s
}

// Reverts reports whether the attempt undid a commit.
func (a *Attempt) Reverts() bool { return a.did&reverts != 0 }

// rewrites reports whether the attempt changed lines that an earlier one wrote.
func (a *Attempt) rewrites(earlier *Attempt) bool {
	for line := range a.removed {
		if earlier.written[line] {
			return true
		}
	}
	return false
}

// touches reports whether the attempt changed a file that an earlier one did.
func (a *Attempt) touches(earlier *Attempt) bool {
	return slices.ContainsFunc(a.files, func(f trajectories.File) bool {
		return slices.ContainsFunc(earlier.files, func(g trajectories.File) bool { return f.Path == g.Path })
	})
}

// changedOnlyTests reports whether all the code that it changed is tests.
func (a *Attempt) changedOnlyTests() bool {
	return len(a.files) > 0 && !slices.ContainsFunc(a.files, func(f trajectories.File) bool {
		return !isTest(f.Path) && !IsProse(f.Path)
	})
}

// changed reports whether it changed a file, or the file that this one tests.
func (a *Attempt) changed(file string) bool {
	name := subjectOfFile(file)
	return path.Ext(file) != "" && slices.ContainsFunc(a.files, func(f trajectories.File) bool {
		return subjectOfFile(f.Path) == name && !IsProse(f.Path)
	})
}

// difference returns two texts without the lines that both start and end with.
func difference(before, after string) (removed, added string) {
	for before != "" && after != "" {
		old, restBefore, _ := strings.Cut(before, "\n")
		fresh, restAfter, _ := strings.Cut(after, "\n")
		if old != fresh {
			break
		}
		before, after = restBefore, restAfter
	}
	for before != "" && after != "" {
		old, fresh := strings.LastIndexByte(before, '\n'), strings.LastIndexByte(after, '\n')
		if before[old+1:] != after[fresh+1:] {
			break
		}
		before, after = before[:max(old, 0)], after[:max(fresh, 0)]
	}
	return before, after
}

// noteLines adds the lines of text that the other side of an edit lacks.
func noteLines(lines map[uint32]bool, file, text, otherSide string) {
	const (
		shortest    = 8        // a shorter line, such as a brace, may be anywhere
		longestSide = 16 << 10 // beyond which searching it for each line is slow
	)
	inFile := hash(file)
	for line := range strings.Lines(text) {
		if len(lines) >= maxLines {
			return
		}
		line = strings.TrimSpace(line)
		if len(line) >= shortest && (len(otherSide) > longestSide || !strings.Contains(otherSide, line)) {
			lines[inFile^hash(line)] = true
		}
	}
}

func countLines(s string) int {
	if s == "" {
		return 0
	}
	return strings.Count(strings.TrimSuffix(s, "\n"), "\n") + 1
}
