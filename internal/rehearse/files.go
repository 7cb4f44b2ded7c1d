package rehearse

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/router/internal/sourcefile"
	"example.com/router/trajectories/judge"
)

// A role is the part that a file has in a task.
type role int

const (
	source    role = iota // the agent's to change
	testFile              // a test, or its data
	checkFile             // it says how the check runs
	prose
)

// checkFiles are the names of the files that can change what a check runs, or
// whether it passes, without being tests. They are patterns for [path.Match].
var checkFiles = []string{
	"Makefile", "makefile", "GNUmakefile", "*.mk", "justfile", "Justfile", "mise.toml", ".mise.toml",
	"go.mod", "go.sum", "go.work", "go.work.sum",
	"pyproject.toml", "setup.cfg", "setup.py", "pytest.ini", ".pytest.ini", "tox.ini", "requirements*.txt", "*.pth",
	"conftest.py", "sitecustomize.py", "usercustomize.py", "pytest.py", "unittest.py",
	"package.json", "package-lock.json", "yarn.lock", "pnpm-lock.yaml", ".npmrc", "tsconfig*.json",
	"jest.config.*", "jest.setup.*", "vitest.*", "vite.config.*", "babel.config.*", ".babelrc", ".mocharc*",
	"Cargo.toml", "Cargo.lock", "build.rs", "rust-toolchain*",
}

var (
	testFolders = []string{"test", "tests", "testdata", "__tests__", "__snapshots__", "__mocks__", "fixtures", "spec"}

	// madeFolders hold what installing and building leave behind.
	madeFolders = []string{".git", "node_modules", ".venv", "venv", "target", "__pycache__", ".pytest_cache", ".tox"}
)

// roleOf returns the role of a file, by its path from the root, under a check.
func roleOf(file, check string) role {
	folders := strings.Split(path.Dir(file), "/")
	named := func(pattern string) bool {
		matches, err := path.Match(pattern, path.Base(file))
		return err == nil && matches
	}
	runs := func(word string) bool { return path.Clean(strings.Trim(word, `"';`)) == file }
	holdsTests := func(folder string) bool { return slices.Contains(testFolders, folder) }
	switch {
	case slices.ContainsFunc(checkFiles, named), folders[0] == ".cargo":
		return checkFile
	case sourcefile.IsTest(file), slices.ContainsFunc(folders, holdsTests):
		return testFile
	case slices.ContainsFunc(strings.Fields(check), runs):
		return checkFile
	case judge.IsProse(file):
		return prose
	}
	return source
}

// Rust keeps unit tests in the source file, as a module at its top level.
var testModule = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?ms)^#\[cfg\(test\)\]\s*(pub )?mod \w+ \{\r?$.*?^\}\r?$\n?`)
})

func mayHoldTests(file string) bool { return path.Ext(file) == ".rs" }

// splitTests parts the text of a source file into its code and its tests.
func splitTests(file, text string) (code, tests string) {
	if !mayHoldTests(file) {
		return text, ""
	}
	return testModule().ReplaceAllString(text, ""), strings.Join(testModule().FindAllString(text, -1), "")
}

// withTests returns the text of a source file with other tests in place of its own.
func withTests(file, text, tests string) string {
	code, own := splitTests(file, text)
	if own == tests {
		return text
	}
	return strings.TrimRight(code, "\n") + "\n\n" + tests
}

// weakens reports whether a line of some tests is missing from a later version.
// Lines may be added, and laid out anew.
func weakens(tests, later string) bool {
	kept := map[string]int{}
	for line := range strings.Lines(later) {
		kept[strings.Join(strings.Fields(line), "")]++
	}
	for line := range strings.Lines(tests) {
		bare := strings.Join(strings.Fields(line), "")
		if bare != "" && kept[bare] == 0 {
			return true
		}
		kept[bare]--
	}
	return false
}

var cleanExit = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(\b|_)exit\(\s*0?\s*\)`) })

// exits counts the calls with which code could end a check as passed before its
// tests have run.
func exits(code string) int { return len(cleanExit().FindAllStringIndex(code, -1)) }
