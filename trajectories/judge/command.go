package judge

import (
	"slices"
	"strings"

	"example.com/router/internal/textio"
	"example.com/router/trajectories"
	"example.com/router/trajectories/redact"
)

// How much of a check, and of what it printed on failing, is kept, in bytes.
const (
	maxLine  = 400
	maxError = 300
)

// NoExit is the exit code of a command that was not seen to end: it was refused,
// timed out or runs in the background.
const NoExit = -1

// A run is one run of a check.
type run struct {
	trajectories.Command
	families family
	scope    scope
	hidden   bool // its outcome is read from its output, which may be cut
	faults   []fault
	files    []string // that its output names
}

// result describes a run of a script that has a check.
//
// The outcome is the exit code only where that is the check's own. After
// `go test | tail` or `go test; echo done` it is what the output sums up.
func (s script) result(line string, exit int, output func() string) run {
	r := run{families: s.families, scope: s.scope, hidden: s.hidden}
	r.Check = true
	r.Line = s.storedLine(line)
	if wasStopped(exit) {
		return r
	}
	if exit == 0 && !s.hidden {
		r.Outcome = trajectories.Success
		return r
	}
	p := readOutput(output())
	switch {
	case p.couldNotRun && len(p.tests) == 0:
	case exit != 0 && s.ownsFailure, p.failed, s.families&tests == 0 && len(p.messages) > 0 && !p.allPassed:
		r.Outcome = trajectories.Failure
		r.faults = p.faults()
		r.files = latest(p.files, maxFaults)
		r.Error = s.storedError(p)
	case p.showsSuccess(s.view, s.families):
		r.Outcome = trajectories.Success
		r.hidden = true
	}
	return r
}

// wasStopped reports whether an exit code means that the program was missing,
// timed out or was killed.
func wasStopped(exit int) bool {
	return slices.Contains([]int{NoExit, 124, 126, 127, 130, 137, 143}, exit)
}

// storedLine returns what is kept of a line that has a check: all of it if it
// does little else, and otherwise the checks alone.
func (s script) storedLine(line string) string {
	line = strings.TrimSpace(line)
	if s.holdsText || s.printsFiles || s.actions&other != 0 || containsAny(line, "\n", "<<") {
		line = strings.Join(s.checks, " && ")
	}
	return strings.Clone(textio.Clip(redact.String(line), maxLine))
}

// storedError returns the lines that report a failure, without the source that
// compilers and linters quote between them.
func (s script) storedError(p printout) string {
	if s.printsFiles {
		return ""
	}
	text := redact.String(strings.Join(p.evidence, "\n"))
	return strings.Clone(strings.TrimSpace(textio.Printable(textio.Clip(text, maxError))))
}

// commitsIn returns the commits that a command made, from what git printed:
// "[main 3f9c2ab] Subject".
func commitsIn(output string) []trajectories.Commit {
	const shortestHash = 7
	var commits []trajectories.Commit
	for printed := range strings.Lines(output) {
		head, subject, ok := strings.Cut(printed, "] ")
		hash := head[strings.LastIndexByte(head, ' ')+1:]
		isHash := len(hash) >= shortestHash && strings.Trim(hash, "0123456789abcdef") == ""
		if ok && strings.HasPrefix(head, "[") && isHash {
			commits = append(commits, Commit(hash, subject))
		}
	}
	return commits
}

// ids returns the hash of each fault. A failure that names none has one for the
// check as a whole.
func (r run) ids() set {
	if r.Outcome == trajectories.Failure && len(r.faults) == 0 {
		return set{r.scope.Tool}
	}
	ids := make(set, len(r.faults))
	for i, f := range r.faults {
		ids[i] = hash(f.name)
	}
	return ids
}

func (r run) namesTests() bool { return len(r.faults) > 0 && r.faults[0].isTest }

// sign returns the kind of evidence that the run is.
func (r run) sign() trajectories.Sign {
	if r.hidden {
		return trajectories.SignSummary
	}
	return trajectories.SignChecks
}

func (r run) String() string {
	const shown = 80
	return "`" + textio.OneLine(textio.Clip(r.Line, shown)) + "`"
}
