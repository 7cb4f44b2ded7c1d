// Package sourcefile knows what a file is, and where its tests are, from the
// conventions of its language. Paths are from a project's root, with forward
// slashes.
package sourcefile

import (
	"cmp"
	"io/fs"
	"path"
	"slices"
	"strings"
)

// A language is a kind of file. In the forms of a test's name, * stands for the
// name of the file under test, without its extension.
type language struct {
	name       string
	extensions string
	tests      string
}

var languages = []language{
	{"go", ".go", "*_test"},
	{"typescript", ".ts .tsx .mts .cts", "*.test *.spec"},
	{"javascript", ".js .jsx .mjs .cjs", "*.test *.spec"},
	{"python", ".py", "test_* *_test"},
	{"ruby", ".rb", "*_spec *_test"},
	{"rust", ".rs", "*_test"},
	{"java", ".java", "*Test *Tests"},
	{"kotlin", ".kt .kts", "*Test"},
	{"csharp", ".cs", "*Tests *Test"},
	{"swift", ".swift", "*Tests"},
	{"php", ".php", "*Test"},
	{"dart", ".dart", "*_test"},
	{"c", ".c .h", "*_test test_*"},
	{"cpp", ".cc .cpp .cxx .hpp", "*_test test_*"},
	{"shell", ".sh .bash .zsh", ""},
	{"markdown", ".md .mdx", ""},
	{"yaml", ".yaml .yml", ""},
	{"terraform", ".tf", ""},
	{"text", ".txt", ""},
}

func languageOf(file string) language {
	ext := strings.ToLower(path.Ext(file))
	for _, l := range languages {
		if slices.Contains(strings.Fields(l.extensions), ext) {
			return l
		}
	}
	return language{name: strings.TrimPrefix(ext, ".")}
}

// Type names a file's language, or else gives its extension, or its name if it
// has none: "go", "sql", "dockerfile".
func Type(file string) string { return cmp.Or(languageOf(file).name, strings.ToLower(path.Base(file))) }

// subject returns the name of the file that a test is for, if file has the name
// of a test.
func subject(file string) (string, bool) {
	ext := path.Ext(file)
	for form := range strings.FieldsSeq(languageOf(file).tests) {
		prefix, suffix, _ := strings.Cut(form, "*")
		stem, hasPrefix := strings.CutPrefix(path.Base(file), prefix)
		stem, hasSuffix := strings.CutSuffix(stem, suffix+ext)
		if hasPrefix && hasSuffix && stem != "" {
			return stem + ext, true
		}
	}
	return "", false
}

var (
	testFolders   = []string{"tests", "test", "__tests__", "spec"}
	sourceFolders = []string{"src", "lib", "app", "main"}
)

// IsTest reports whether a file is named as a test, or lies among tests.
func IsTest(file string) bool {
	_, named := subject(file)
	return named || under(file, testFolders...)
}

func under(file string, folders ...string) bool {
	parts := strings.Split(path.Dir(file), "/")
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(folders, part) })
}

// Counterparts returns the tests of a file that exist in a project, or for a test,
// the files that it tests.
func Counterparts(project fs.FS, file string) (found []string) {
	dir, base, ext := path.Dir(file), path.Base(file), path.Ext(file)
	dirs := []string{dir}
	names := []string{base}
	if IsTest(file) {
		if name, ok := subject(file); ok {
			names = []string{name}
		}
		dirs = append(dirs, mirrors(dir, testFolders, append([]string{""}, sourceFolders...))...)
	} else {
		for form := range strings.FieldsSeq(languageOf(file).tests) {
			names = append(names, strings.Replace(form, "*", strings.TrimSuffix(base, ext), 1)+ext)
		}
		dirs = append(dirs, mirrors(dir, sourceFolders, testFolders)...)
		for _, tests := range testFolders {
			dirs = append(dirs, path.Join(dir, tests), path.Join(tests, dir), tests)
		}
	}
	if ext == ".go" {
		dirs = dirs[:1] // a package's tests are in the package
	}
	for _, d := range dirs {
		if _, err := fs.Stat(project, d); err != nil {
			continue
		}
		for _, name := range names {
			other := path.Join(d, name)
			if _, err := fs.Stat(project, other); err == nil && other != file && !slices.Contains(found, other) {
				found = append(found, other)
			}
		}
	}
	return found
}

// mirrors returns dir with each part that is among from replaced by each of to.
func mirrors(dir string, from, to []string) (dirs []string) {
	parts := strings.Split(dir, "/")
	for i, part := range parts {
		if !slices.Contains(from, part) {
			continue
		}
		for _, other := range to {
			dirs = append(dirs, path.Join(".", path.Join(parts[:i]...), other, path.Join(parts[i+1:]...)))
		}
	}
	return dirs
}

// HoldsSecrets reports whether files with this name often hold secrets.
func HoldsSecrets(file string) bool {
	const names = ".env .env.* *.pem *.key *.p12 id_rsa id_ed25519 " +
		"credentials credentials.json secrets.y*ml secrets.json .netrc .npmrc"
	return matches(file, names) && !matches(file, "*.example *.sample *.template")
}

// IsGenerated reports whether files with this name are usually written by a tool.
func IsGenerated(file string) bool {
	const names = "go.sum *.lock *-lock.json *-lock.yaml *.min.js *.min.css *.pb.go *_pb2.py *_gen.go *.generated.*"
	return matches(file, names) || under(file, "node_modules", "vendor", "dist", ".git")
}

func matches(file, globs string) bool {
	return slices.ContainsFunc(strings.Fields(globs), func(glob string) bool {
		ok, _ := path.Match(glob, strings.ToLower(path.Base(file)))
		return ok
	})
}
