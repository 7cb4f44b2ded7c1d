package judge

import (
	"slices"
	"strings"
	"unicode"

	"example.com/router/internal/shellargs"
	"example.com/router/internal/textio"
)

// maxFaults is how many of the things that fail in one run are told apart.
const maxFaults = 64

// A fault is one thing that a check found wrong.
type fault struct {
	name   string // of a test, or a compiler's or linter's message with no line number
	isTest bool
}

// A printout is what the output of a check says.
type printout struct {
	lines       int
	failed      bool // a line sums up a failure
	allPassed   bool // a line sums up the whole run as passed
	somePassed  bool // a line says that one package or test passed
	couldNotRun bool

	tests    []fault
	messages []fault
	files    []string // named in the messages and the tests
	evidence []string // the first lines that report a failure
}

// readOutput knows the lines with which test runners, compilers and linters
// report. It takes no bare "error" for one, since passing tests log those too.
func readOutput(output string) printout {
	var p printout
	if strings.Contains(output, "\x1b[") {
		output = textio.Uncoloured(output)
	}
	for line := range strings.Lines(output) {
		p.lines++
		const longest = 400
		if line = withoutLabel(strings.TrimSpace(textio.Clip(line, longest))); line != "" {
			p.read(line)
		}
	}
	return p
}

func (p *printout) read(line string) {
	if startsWithAny(line, "=== RUN", "--- PASS", "--- SKIP", "✓ src", "? ") {
		return // most of a long output
	}
	if name := failedTest(line); name != "" {
		p.failed = true
		p.tests = p.note(p.tests, fault{name: name, isTest: true}, line)
		file, _, _ := strings.Cut(name, " ")
		file, _, _ = strings.Cut(file, "::")
		p.files = append(p.files, file)
		return
	}
	if file, message := diagnostic(line); message != "" {
		p.failed = p.failed || startsWithAny(message, "error", "fatal error")
		p.messages = p.note(p.messages, fault{name: file + " " + message}, line)
		p.files = append(p.files, file)
		return
	}
	switch {
	case cannotRun(line):
		p.couldNotRun = true
	case sumsUpFailure(line):
		p.failed = true
		p.quote(line)
	case sumsUpSuccess(line):
		p.allPassed = true
	case line == "PASS" || startsWithAny(line, "ok  ", "ok \t", "ok\t", "PASS "):
		p.somePassed = true
	}
}

func (p *printout) note(faults []fault, f fault, line string) []fault {
	if len(faults) >= maxFaults || slices.Contains(faults, f) {
		return faults
	}
	p.quote(line)
	f.name = strings.Clone(f.name)
	return append(faults, f)
}

func (p *printout) quote(line string) {
	const most = 4
	if len(p.evidence) < most {
		p.evidence = append(p.evidence, line)
	}
}

// faults returns what failed. Where tests are named, messages are only their logs.
func (p *printout) faults() []fault {
	if len(p.tests) > 0 {
		return p.tests
	}
	return p.messages
}

// showsSuccess reports whether the output proves that a check passed, through a
// view that may have left some of it out.
func (p *printout) showsSuccess(v view, of family) bool {
	whole := !v.muted && !v.filtered && (v.head == 0 || p.lines < v.head)
	switch {
	case p.failed || p.couldNotRun:
		return false
	case of&tests == 0 && len(p.messages) > 0:
		return false
	case p.allPassed:
		return true
	}
	return whole && (p.somePassed || p.lines == 0 && of&tests == 0)
}

// withoutLabel drops the "[task] " that a task runner puts before each line.
func withoutLabel(line string) string {
	label, rest, ok := strings.Cut(line, "] ")
	if ok && strings.HasPrefix(label, "[") && !strings.Contains(label, " ") && label != "[ERROR" {
		return strings.TrimSpace(rest)
	}
	return line
}

// failedTest returns the name of the test that a line reports as failed, or "".
func failedTest(line string) string {
	for _, start := range [...]string{"--- FAIL: ", "FAILED ", "FAIL: ", "✕ ", "× ", "✗ ", "rspec ./"} {
		if name, ok := strings.CutPrefix(line, start); ok && !strings.HasPrefix(name, "(") {
			return testName(name)
		}
	}
	// Python's unittest and pytest say so of a test that raised, or could not be set up.
	if startsWithAny(line, "ERROR: test") && strings.HasSuffix(line, ")") ||
		startsWithAny(line, "ERROR ") && strings.Contains(line, ".py::") {
		_, name, _ := strings.Cut(line, " ")
		return testName(name)
	}
	if name, ok := strings.CutPrefix(line, "not ok "); ok {
		return testName(strings.TrimLeft(name, "0123456789 -"))
	}
	// Go's "FAIL example.com/shop 0.2s" names a package, and no test.
	if name, ok := strings.CutPrefix(line, "FAIL "); ok && containsAny(name, ".test.", ".spec.", " > ") {
		return testName(name)
	}
	if name, ok := strings.CutPrefix(line, "● "); ok && strings.Contains(name, " › ") {
		return testName(name)
	}
	if name, _, ok := strings.Cut(line, " FAILED"); ok && containsAny(name, "::", " ...", " > ") {
		return testName(strings.TrimSuffix(strings.TrimPrefix(name, "test "), " ..."))
	}
	return ""
}

// testName drops the time and the message that follow the name of a test.
func testName(text string) string {
	for _, end := range [...]string{" (", " - ", " ["} {
		text, _, _ = strings.Cut(text, end)
	}
	if i := strings.LastIndexByte(text, ' '); i >= 0 && isNumber(strings.TrimRight(text[i+1:], "ms")) {
		text = text[:i]
	}
	return strings.TrimSpace(text)
}

// diagnostic reads "cart.go:12:3: message", "cart.ts(12,3): message", "--> cart.rs:12:3"
// and "12:3 error message".
func diagnostic(line string) (file, message string) {
	if place, ok := strings.CutPrefix(line, "--> "); ok {
		line = place + ": here"
	}
	place, message, _ := strings.Cut(line, " ")
	message = strings.TrimLeft(message, " -")
	end := strings.IndexAny(place, ":(")
	if end <= 0 || end+1 == len(place) || !isNumber(place[end+1:end+2]) {
		return "", ""
	}
	file = place[:end]
	if isNumber(file) && startsWithAny(message, "error ", "warning ") {
		return "", strings.Join(strings.Fields(message), " ")
	}
	if dot := strings.LastIndexByte(file, '.'); dot < 0 || strings.ContainsFunc(file[dot+1:], unicode.IsDigit) {
		return "", "" // a time or an address
	}
	return strings.TrimPrefix(file, "./"), message
}

func cannotRun(line string) bool {
	return containsAny(line,
		"command not found", "is not recognized as", "Missing script", "No rule to make target", "No test files found",
		"No module named pytest", "no tests ran", "executable file not found", "no matches found:",
	) || startsWithAny(line, "sh: ", "/bin/sh: ") && strings.HasSuffix(line, ": not found")
}

func sumsUpFailure(line string) bool {
	return startsWithAny(line,
		"FAIL", "panic: ", "error[E", "error: could not compile", "BUILD FAILED", "Build FAILED", "Failed!", "npm ERR!",
		"npm error", "make: ***", "Failed to compile", "error during build",
	) || containsAny(line, "test result: FAILED", "BUILD FAILURE", "ERROR task failed", "ELIFECYCLE") ||
		count(line, "failed failing failure failures error errors issues") > 0
}

func sumsUpSuccess(line string) bool {
	return line == "OK" || startsWithAny(line,
		"OK (", "test result: ok", "BUILD SUCCESS", "Build succeeded", "Passed!", "All checks passed", "✓ built in",
		"Success: no issues", "✓ Compiled successfully", "Compiled successfully", "Finished `", "# fail 0", "ℹ fail 0",
	) || count(line, "passed passing") > 0 || count(line, "failures issues errors") == 0
}

// count returns the largest number that a summary such as "2 failed, 3 passed"
// has before one of some nouns, or -1 if it has none.
func count(line, nouns string) int {
	const longestSummary, many = 160, 1 << 20
	most := -1
	if len(line) > longestSummary {
		return most
	}
	number := -1
	for word := range strings.FieldsSeq(line) {
		if number >= 0 && shellargs.Listed(nouns, strings.TrimRight(word, ",.:;)")) {
			most = max(most, number)
		}
		number = -1
		if word = strings.TrimLeft(word, "("); isNumber(word) {
			number = 0
			for _, digit := range word {
				number = min(number*10+int(digit-'0'), many)
			}
		}
	}
	return most
}

func isNumber(s string) bool {
	return s != "" && !strings.ContainsFunc(s, func(r rune) bool { return r < '0' || r > '9' })
}

func startsWithAny(s string, starts ...string) bool {
	return slices.ContainsFunc(starts, func(start string) bool { return strings.HasPrefix(s, start) })
}

func containsAny(s string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(s, part) })
}
