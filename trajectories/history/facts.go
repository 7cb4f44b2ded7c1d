package history

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"example.com/router/internal/git"
	"example.com/router/internal/textio"
	"example.com/router/trajectories"
	"example.com/router/trajectories/project"
)

// How sure a lesson from a file is. A check that is only declared may not work.
const (
	factConfidence  = 0.9
	checkConfidence = 0.5
)

// Limits on what is read of a project.
const (
	maxManifests    = 20
	maxManifestSize = 1 << 20
	maxDepth        = 2 // of the folder that holds a manifest
	maxListed       = 20
)

// Facts returns the layout, dependencies and check commands of the project that
// holds dir. Each text is a template over names, never a file's own words. It
// also returns why any manifest could not be read.
//
// A file for whose absolute path skip returns true is neither read nor counted.
func Facts(ctx context.Context, dir string, skip func(path string) bool) (
	lessons []trajectories.Lesson, faults []error,
) {
	checkout, isRepo := project.Checkout(dir)
	folder, err := os.OpenRoot(checkout)
	if err != nil {
		return nil, []error{err}
	}
	defer folder.Close()
	files, err := listFiles(ctx, checkout, isRepo)
	if err != nil {
		return nil, []error{err}
	}
	files = slices.DeleteFunc(files, func(file string) bool { return skip(filepath.Join(checkout, file)) })
	if isRepo {
		lessons = layout(files)
	}
	for _, file := range manifestsIn(files) {
		m, err := readManifest(folder, file, files)
		if err != nil {
			faults = append(faults, fmt.Errorf("%s: %w", file, textio.Plain(err)))
			continue
		}
		lessons = append(lessons, m.lessons(file)...)
	}
	root, _ := project.Root(dir)
	for i := range lessons {
		lessons[i].Project = root
	}
	return lessons, faults
}

// listFiles returns the project's own files that git does not ignore or, without
// git's help, those at the top.
func listFiles(ctx context.Context, checkout string, isRepo bool) (files []string, err error) {
	if isRepo {
		out, err := git.Run(ctx, checkout, "", "ls-files", "-z", "--cached", "--others", "--exclude-standard")
		if err == nil {
			files = strings.Split(out, "\x00")
		}
	}
	if files == nil {
		entries, err := os.ReadDir(checkout)
		if err != nil {
			return nil, err
		}
		for _, e := range entries {
			files = append(files, e.Name())
		}
	}
	files = slices.DeleteFunc(files, func(file string) bool { return !plain(file) || isForeign(file) })
	slices.Sort(files)
	return slices.Compact(files), nil
}

// isForeign reports whether a file lies among those of other projects.
func isForeign(file string) bool {
	for folder := range strings.SplitSeq(path.Dir(file), "/") {
		switch folder {
		case "vendor", "node_modules", "testdata", "third_party":
			return true
		}
	}
	return false
}

// plain reports whether a name can go into a lesson: it is no sentence, and
// means nothing to a shell.
func plain(name string) bool {
	const longest = 100
	odd := func(r rune) bool {
		return r <= ' ' || r < 0x7f && strings.ContainsRune("!\"#$%&'()*,;<=>?[\\]^`{|}~", r)
	}
	if name == "" || name[0] == '-' || len(name) > longest || strings.ContainsFunc(name, odd) {
		return false
	}
	return textio.Printable(name) == name && !trajectories.ReadsAsProse(name)
}

func layout(files []string) []trajectories.Lesson {
	folders, kinds := map[string]int{}, map[string]int{}
	for _, file := range files {
		if folder, _, ok := strings.Cut(file, "/"); ok && !strings.HasPrefix(folder, ".") {
			folders[folder+"/"]++
		}
		if ext := path.Ext(file); ext != "" && ext != path.Base(file) {
			kinds[ext]++
		}
	}
	if len(kinds) == 0 {
		return nil
	}
	const shownKinds, shownFolders = 3, 8
	text := "The commonest files here are " + commonest(kinds, shownKinds) + "."
	if len(folders) > 0 {
		text += " The largest folders are " + commonest(folders, shownFolders) + "."
	}
	return []trajectories.Lesson{{Kind: trajectories.LessonFact, Key: "layout", Text: text, Confidence: factConfidence}}
}

func commonest(counts map[string]int, n int) string {
	names := slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b))
	})
	return strings.Join(names[:min(len(names), n)], ", ")
}

// manifestsIn returns the manifests among files, from the top down.
func manifestsIn(files []string) []string {
	var found []string
	for _, file := range files {
		if parserOf(path.Base(file)) != nil && strings.Count(file, "/") <= maxDepth {
			found = append(found, file)
		}
	}
	slices.SortStableFunc(found, func(a, b string) int { return strings.Count(a, "/") - strings.Count(b, "/") })
	return found[:min(len(found), maxManifests)]
}

// readManifest reads a manifest. A link that leaves the folder is an error.
func readManifest(folder *os.Root, file string, files []string) (manifest, error) {
	info, err := folder.Stat(file)
	if err != nil {
		return manifest{}, err
	}
	if !info.Mode().IsRegular() || info.Size() > maxManifestSize {
		return manifest{}, fmt.Errorf("not a plain file of at most %d bytes", maxManifestSize)
	}
	f, err := folder.Open(file)
	if err != nil {
		return manifest{}, err
	}
	defer f.Close()
	text, err := io.ReadAll(textio.NewReader(f))
	if err != nil {
		return manifest{}, err
	}
	return parserOf(path.Base(file))(string(text), func(name string) bool {
		_, beside := slices.BinarySearch(files, path.Join(path.Dir(file), name))
		_, atTop := slices.BinarySearch(files, name)
		return beside || atTop
	})
}

func (m manifest) lessons(file string) (lessons []trajectories.Lesson) {
	if names := m.dependencies; len(names) > 0 {
		text := file + " depends on " + strings.Join(names[:min(len(names), maxListed)], ", ")
		if len(names) > maxListed {
			text += fmt.Sprintf(" and %d more", len(names)-maxListed)
		}
		lessons = append(lessons, trajectories.Lesson{
			Kind: trajectories.LessonFact, Key: "dependencies of " + file, Text: text + ".",
			Files: []string{file}, Confidence: factConfidence,
		})
	}
	const maxChecks = 6
	for _, command := range m.checks[:min(len(m.checks), maxChecks)] {
		if dir := path.Dir(file); dir != "." {
			command = "cd " + dir + " && " + command
		}
		lessons = append(lessons, trajectories.Lesson{
			Kind: trajectories.LessonCheck, Key: command, Files: []string{file}, Confidence: checkConfidence,
			Text: "`" + command + "` is a check here, going by " + file + ".",
		})
	}
	return lessons
}
