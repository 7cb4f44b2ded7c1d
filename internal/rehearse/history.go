package rehearse

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	"example.com/router/internal/git"
	"example.com/router/internal/textio"
)

// The size of a commit that makes a sensible task.
const (
	maxSourceFiles = 10
	maxSourceLines = 400 // added and deleted
	maxFiles       = 60
	maxMessage     = 4000 // bytes
)

// A Task is a past commit, to be done again.
type Task struct {
	Commit  string `json:"commit"`
	Subject string `json:"subject"`
	Check   string `json:"check"`

	parent  string
	message string
	given   []string // the tests and the check's own files that it changed
	sources []string
}

// A repository is the user's checkout. Nothing here writes to it.
type repository struct{ dir string }

// notes returns what the user should know of the checkout's state.
func (r repository) notes(ctx context.Context) ([]string, error) {
	shallow, err := git.Run(ctx, r.dir, "", "rev-parse", "--is-shallow-repository")
	if err != nil {
		return nil, err
	}
	changes, err := git.Run(ctx, r.dir, "", "status", "--porcelain", "--untracked-files=no")
	if err != nil {
		return nil, err
	}
	notes := []string{}
	if strings.TrimSpace(shallow) == "true" {
		notes = append(notes, "This is a shallow clone, so older commits are missing: run git fetch --unshallow for more.")
	}
	if changes != "" {
		notes = append(notes, "The working tree has uncommitted changes. They are left alone, and are in no task.")
	}
	return notes, nil
}

// candidates returns those of the latest commits that change source and tests and are
// of a sensible size, newest first. It also returns how many commits it looked at.
func (r repository) candidates(ctx context.Context, latest int, check string) (tasks []Task, commits int, err error) {
	if _, err := git.Run(ctx, r.dir, "", "rev-parse", "--verify", "--quiet", "HEAD"); err != nil {
		return nil, 0, errors.New("this is no git repository with commits, so there is nothing to rehearse")
	}
	// No message or path can hold a NUL. Each commit is an empty field, three of its
	// own, and then one for each file.
	log, err := git.Run(ctx, r.dir, "", "log", "-z", "--no-merges", "--no-renames", "--no-ext-diff", "--no-textconv",
		"--numstat", "--format=%x00%H%x00%P%x00%B", "--max-count="+strconv.Itoa(latest))
	if err != nil {
		return nil, 0, err
	}
	const header = 4
	for fields := strings.Split(log, "\x00"); len(fields) > header; commits++ {
		end := header + max(slices.Index(fields[header:], ""), 0)
		message := strings.TrimSpace(textio.Clip(fields[3], maxMessage))
		subject, _, _ := strings.Cut(message, "\n")
		task := Task{Commit: fields[1], Subject: subject, Check: check, parent: fields[2], message: message}
		fits, err := r.sort(ctx, &task, fields[header:end])
		if err != nil {
			return nil, 0, err
		}
		if fits {
			tasks = append(tasks, task)
		}
		fields = fields[end:]
	}
	return tasks, commits, nil
}

// sort gives a task the files of its commit, as git's numstat lists them, and
// reports whether that makes it a candidate.
func (r repository) sort(ctx context.Context, task *Task, numstat []string) (bool, error) {
	lines, changesTests := 0, false
	for _, row := range numstat {
		counts, file := splitNumstat(row)
		switch roleOf(file, task.Check) {
		case source:
			task.sources = append(task.sources, file)
			lines += counts
		case testFile:
			changesTests = true
			task.given = append(task.given, file)
		case checkFile:
			task.given = append(task.given, file)
		case prose:
		}
	}
	sized := len(task.sources) > 0 && len(task.sources) <= maxSourceFiles && lines <= maxSourceLines
	if !sized || len(numstat) > maxFiles || task.parent == "" || task.Subject == "" {
		return false, nil
	}
	if changesTests {
		return true, nil
	}
	return r.changesInlineTests(ctx, *task)
}

// splitNumstat reads "added<tab>deleted<tab>path". A binary file has no counts.
func splitNumstat(row string) (lines int, file string) {
	cells := strings.SplitN(strings.TrimPrefix(row, "\n"), "\t", 3)
	for _, count := range cells[:len(cells)-1] {
		if n, err := strconv.Atoi(count); err == nil {
			lines += n
		}
	}
	return lines, cells[len(cells)-1]
}

func (r repository) changesInlineTests(ctx context.Context, task Task) (bool, error) {
	files := slices.DeleteFunc(slices.Clone(task.sources), func(file string) bool { return !mayHoldTests(file) })
	if len(files) == 0 {
		return false, nil
	}
	before, err := r.tree(ctx, task.parent, files...)
	if err != nil {
		return false, err
	}
	after, err := r.tree(ctx, task.Commit, files...)
	if err != nil {
		return false, err
	}
	for _, file := range files {
		_, old := splitTests(file, before[file].text)
		if _, tests := splitTests(file, after[file].text); tests != "" && tests != old {
			return true, nil
		}
	}
	return false, nil
}

// narrow returns the task with a language's usual check held to the tests that the
// commit changed, which is quicker and spares it any test that was always red.
func (t Task) narrow() Task {
	var targets []string
	for _, file := range t.given {
		switch {
		case strings.ContainsFunc(file, needsQuotes):
			return t
		case t.Check == "go test ./..." && strings.HasSuffix(file, "_test.go"):
			targets = append(targets, "./"+strings.TrimPrefix(path.Dir(file), "."))
		case t.Check == "go test ./..." && strings.Contains("/"+file, "/testdata/"):
			folder, _, _ := strings.Cut("/"+file, "/testdata/")
			targets = append(targets, "./"+strings.TrimPrefix(folder, "/"))
		case t.Check == "pytest" && strings.HasPrefix(path.Base(file), "test_") && path.Ext(file) == ".py":
			targets = append(targets, "./"+file)
		}
	}
	if len(targets) > 0 {
		slices.Sort(targets)
		t.Check = fmt.Sprintf("%s %s", strings.TrimSuffix(t.Check, " ./..."), strings.Join(slices.Compact(targets), " "))
	}
	return t
}

func needsQuotes(r rune) bool {
	plain := r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9'
	return !plain && !strings.ContainsRune("/._-", r)
}
