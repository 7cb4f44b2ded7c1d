package reasoningbank

import (
	"slices"
	"strings"

	"example.com/router/internal/textio"
	"example.com/router/trajectories"
	"example.com/router/trajectories/redact"
)

const (
	// maxTogether is the most files in a change that says anything of them. Larger
	// ones are renames, reformatting and merges.
	maxTogether = 8
	// maxNamed is the most files in one list in a lesson's text.
	maxNamed = 3
	// maxChecks is how many of an attempt's last checks are learned from.
	maxChecks = 3
	// maxQuoted is the longest path or command in a lesson, in bytes.
	maxQuoted = 120
)

// findings returns what a trajectory, which may be nil, says of each subject. A
// success below the threshold says nothing, nor does anyone else's trajectory.
func findings(t *trajectories.Trajectory, threshold float64) map[subject]finding {
	if t == nil || t.Origin != "" || len(t.Steps.Files)+len(t.Steps.Commands) == 0 {
		return nil
	}
	found := map[subject]finding{}
	add := func(kind trajectories.LessonKind, command string, files []string, holds bool, others ...string) {
		about := subject{project: t.Project, kind: kind, command: command, files: strings.Join(files, "\n")}
		found[about] = finding{trajectory: t.ID, time: t.Time.UnixMilli(), holds: holds, files: strings.Join(others, "\n")}
	}
	var files []string
	if len(t.Steps.Files) <= maxTogether {
		files = slices.DeleteFunc(paths(t), func(path string) bool { return !plainPath(path) })
		slices.Sort(files)
		files = slices.Compact(files)
	}
	succeeded := t.Verdict.Outcome == trajectories.Success && t.Verdict.Quality >= threshold
	failed := t.Verdict.Outcome == trajectories.Failure

	// A commit has no verdict until it is reverted.
	standingCommit := t.Kind == trajectories.KindCommit && t.Verdict.Outcome == trajectories.Unknown
	if standingCommit || succeeded && t.Kind != trajectories.KindEdit {
		for i := range files {
			add(trajectories.LessonTogether, "", files[i:i+1], true, slices.Concat(files[:i], files[i+1:])...)
		}
	}
	if len(files) > 0 && failed && t.Verdict.Sign == trajectories.SignRevert {
		add(trajectories.LessonPitfall, "", files, true)
	}
	// Work that the user found fault with may have left a check failing that always did.
	byUser := t.Verdict.Sign == trajectories.SignCorrection || t.Verdict.Sign == trajectories.SignDiscarded
	for _, c := range lastChecks(t.Steps) {
		passed := c.outcome == trajectories.Success
		if passed && !succeeded || !passed && !failed {
			continue
		}
		add(trajectories.LessonCheck, c.command, nil, passed)
		if len(files) == 0 {
			continue
		}
		add(trajectories.LessonPitfall, c.command, files, !passed && !byUser)
		if !passed || c.failedBefore {
			add(trajectories.LessonFix, c.command, files, passed)
		}
	}
	return found
}

// A checkRun is the last run of a check in one attempt.
type checkRun struct {
	command      string
	outcome      trajectories.Outcome
	edits        int
	failedBefore bool // with an edit in between
}

// lastChecks returns the checks whose last run with a known outcome saw every
// edit, the latest first.
func lastChecks(steps trajectories.Steps) []checkRun {
	var runs []checkRun
	for _, c := range slices.Backward(steps.Commands) {
		command := bare(c.Line)
		if !c.Check || c.Outcome == trajectories.Unknown || !plainCommand(command) {
			continue
		}
		if i := slices.IndexFunc(runs, func(r checkRun) bool { return r.command == command }); i < 0 {
			runs = append(runs, checkRun{command: command, outcome: c.Outcome, edits: c.Edits})
		} else if c.Outcome == trajectories.Failure && c.Edits < runs[i].edits {
			runs[i].failedBefore = true
		}
	}
	runs = slices.DeleteFunc(runs, func(r checkRun) bool { return r.edits < steps.Edits })
	return runs[:min(len(runs), maxChecks)]
}

// bare returns a command without what only trims its output, which differs from
// one run of a check to the next.
func bare(line string) string {
	line = strings.ReplaceAll(strings.TrimSpace(line), " 2>&1", "")
	for _, filter := range [...]string{" | grep ", " | head", " | tail"} {
		if before, after, ok := strings.Cut(line, filter); ok && !strings.ContainsAny(after, "&;") {
			line = before
		}
	}
	return line
}

// quotable reports whether s can stand between backticks exactly as it is.
func quotable(s string) bool {
	return s != "" && len(s) <= maxQuoted && !strings.Contains(s, "`") && inert(s) == s &&
		!strings.Contains(s, redact.Mask) && redact.String(s) == s
}

// plainPath keeps out a file whose name is a sentence.
func plainPath(path string) bool {
	const maxSpaces = 2
	return quotable(path) && strings.Count(path, " ") <= maxSpaces
}

// plainCommand keeps out a command that carries a comment or prints a message.
func plainCommand(command string) bool {
	prints := func(word string) bool { return word == "echo" || word == "printf" }
	return quotable(command) && !strings.Contains(command, " #") && !strings.Contains(command, "$(") &&
		!slices.ContainsFunc(strings.Fields(command), prints)
}

// cue returns the words by which a lesson from t is found: its task, and on a
// second line its first error. They are searched, and never offered.
func cue(t trajectories.Trajectory) string {
	const maxPart = 300
	parts := []string{textio.OneLine(textio.Clip(t.Task, maxPart))}
	for _, c := range t.Steps.Commands {
		if c.Check && c.Error != "" {
			parts = append(parts, textio.OneLine(textio.Clip(c.Error, maxPart)))
			break
		}
	}
	return strings.Join(parts, "\n")
}
