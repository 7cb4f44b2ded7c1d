package judge

import (
	"strings"

	"example.com/router/internal/textio"
	"example.com/router/trajectories"
	"example.com/router/trajectories/redact"
)

// How much of a command, and of what it printed on failing, is kept, in bytes.
const (
	maxLine  = 400
	maxError = 300
)

// result describes a run of the script, whose text is line.
func (s script) result(line string, failed bool, output string) trajectories.Command {
	c := trajectories.Command{Line: strings.Clone(textio.Clip(redact.String(strings.TrimSpace(line)), maxLine)), Check: s.families != 0}
	if failed {
		status, rest, _ := strings.Cut(output, "\n")
		code, exited := strings.CutPrefix(strings.TrimPrefix(status, "Error: "), "Exit code ")
		if !exited || c.Check && couldNotRun(code) {
			return c
		}
		output = rest
	}
	switch {
	case failed && (!c.Check || s.ownsFailure), c.Check && (failed || s.hidden) && failureAt(output) >= 0:
		output = redact.String(output)
		c.Outcome = trajectories.Failure
		output = textio.Clip(output[max(0, failureAt(output)):], maxError)
		c.Error = strings.Clone(strings.TrimSpace(textio.Printable(output)))
	case !failed && !s.hidden:
		c.Outcome = trajectories.Success
	}
	return c
}

// couldNotRun reports whether an exit code means that the program was missing,
// timed out or was killed.
func couldNotRun(code string) bool {
	switch strings.TrimSpace(code) {
	case "124", "126", "127", "130", "137", "143":
		return true
	}
	return false
}

// failureAt returns where the first line that reports a failure starts, or -1.
func failureAt(output string) int {
	at := 0
	for line := range strings.Lines(output) {
		if reportsFailure(strings.TrimSpace(line)) {
			return at
		}
		at += len(line)
	}
	return -1
}

// reportsFailure knows the lines with which test runners and compilers sum up.
// It takes no bare "error" for one, since passing tests log those too.
func reportsFailure(line string) bool {
	for _, start := range [...]string{"FAIL", "--- FAIL", "error[E", "error: could not compile", "BUILD FAILED", "npm ERR!", "npm error", "make: ***", "not ok "} {
		if strings.HasPrefix(line, start) {
			return true
		}
	}
	for _, part := range [...]string{"] --- FAIL", "test result: FAILED", "BUILD FAILURE", ": error TS", "ERROR task failed"} {
		if strings.Contains(line, part) {
			return true
		}
	}
	for _, count := range [...]string{" failed,", " failed in ", " failed |", " failing"} {
		if before, _, ok := strings.Cut(line, count); ok {
			number := before[strings.LastIndexByte(before, ' ')+1:]
			return strings.Trim(number, "0") != "" && strings.Trim(number, "0123456789") == ""
		}
	}
	return false
}

// committed returns the commits that a command made, from what git printed:
// "[main 3f9c2ab] Subject".
func committed(line, output string) []trajectories.Commit {
	if !strings.Contains(line, "git") || !strings.Contains(line, "commit") {
		return nil
	}
	const shortestHash = 7
	var commits []trajectories.Commit
	for printed := range strings.Lines(output) {
		head, subject, ok := strings.Cut(printed, "] ")
		hash := head[strings.LastIndexByte(head, ' ')+1:]
		if ok && strings.HasPrefix(head, "[") && len(hash) >= shortestHash && strings.Trim(hash, "0123456789abcdef") == "" {
			commits = append(commits, Commit(hash, subject))
		}
	}
	return commits
}

// Commit names a commit by its hash and by the first line of its message, which
// outlives a rebase.
func Commit(hash, message string) trajectories.Commit {
	const maxHash, maxSubject = 64, 200
	subject, _, _ := strings.Cut(message, "\n")
	return trajectories.Commit{
		Hash:    strings.Clone(textio.Clip(hash, maxHash)),
		Subject: strings.Clone(textio.Clip(redact.String(strings.TrimSpace(subject)), maxSubject)),
	}
}
