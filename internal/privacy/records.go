package privacy

import (
	"slices"

	"example.com/router/trajectories"
	"example.com/router/trajectories/redact"
)

// Trajectory returns t without its secrets, or false if none of it may be kept
// or sent. It sees only what t holds: whoever builds t from a session must also
// ask about the folders, paths and commands that t leaves out.
func (g *Gate) Trajectory(t trajectories.Trajectory) (trajectories.Trajectory, bool) {
	if g.rules.Off || g.Excludes(t.Project) || g.ExcludesTrajectory(t) {
		return trajectories.Trajectory{}, false
	}
	t.Task = redact.String(t.Task)
	t.Agent = redact.String(t.Agent)
	t.Verdict.Reason = redact.String(t.Verdict.Reason)
	t.Steps.Files = slices.Clone(t.Steps.Files)
	for i, file := range t.Steps.Files {
		t.Steps.Files[i].Path = redact.String(file.Path)
	}
	t.Steps.Commands = slices.Clone(t.Steps.Commands)
	for i, command := range t.Steps.Commands {
		t.Steps.Commands[i].Line = redact.String(command.Line)
		t.Steps.Commands[i].Error = redact.String(command.Error)
	}
	t.Steps.Commits = slices.Clone(t.Steps.Commits)
	for i, commit := range t.Steps.Commits {
		t.Steps.Commits[i].Subject = redact.String(commit.Subject)
	}
	return t, true
}

// ExcludesTrajectory reports whether t comes from an excluded folder, or names
// something in one.
func (g *Gate) ExcludesTrajectory(t trajectories.Trajectory) bool {
	if !g.Excluding() {
		return false
	}
	dir := t.Project
	if g.ExcludesProject(dir) || g.ExcludesText(dir, t.Task) || g.ExcludesText(dir, t.Verdict.Reason) {
		return true
	}
	for _, file := range t.Steps.Files {
		if g.ExcludesPath(dir, file.Path) {
			return true
		}
	}
	for _, command := range t.Steps.Commands {
		if g.ExcludesCommand(dir, command.Line) || g.ExcludesText(dir, command.Error) {
			return true
		}
	}
	return slices.ContainsFunc(t.Steps.Commits, func(commit trajectories.Commit) bool {
		return g.ExcludesText(dir, commit.Subject)
	})
}

// Lesson returns l without its secrets, or false if it may not be kept, offered
// or sent.
func (g *Gate) Lesson(l trajectories.Lesson) (trajectories.Lesson, bool) {
	if g.rules.Off || g.Excludes(l.Project) || g.ExcludesLesson(l) {
		return trajectories.Lesson{}, false
	}
	l.Key = redact.String(l.Key)
	l.Text = redact.String(l.Text)
	l.Cue = redact.String(l.Cue)
	l.Files = slices.Clone(l.Files)
	for i, path := range l.Files {
		l.Files[i] = redact.String(path)
	}
	return l, true
}

// ExcludesLesson reports whether l comes from an excluded folder, or names
// something in one.
func (g *Gate) ExcludesLesson(l trajectories.Lesson) bool {
	if !g.Excluding() {
		return false
	}
	dir := l.Project
	if g.ExcludesProject(dir) || g.ExcludesText(dir, l.Key+"\n"+l.Text+"\n"+l.Cue) {
		return true
	}
	return slices.ContainsFunc(l.Files, func(path string) bool { return g.ExcludesPath(dir, path) })
}
