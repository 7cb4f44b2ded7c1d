package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/router/hooks"
	"example.com/router/internal/agents"
	"example.com/router/internal/engine"
	"example.com/router/internal/sourcefile"
	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
	"example.com/router/trajectories/project"
	"example.com/router/trajectories/redact"
)

var (
	editContext = builtin[file, FileKnowledge]{
		"edit-context", "edits", "Find a file's tests, companions, lessons and past failures", hooks.PreEdit, knowledgeOf,
	}
	recordEdit = builtin[finishedEdit, Recorded]{
		"record-edit", "edits", "Record how an edit went", hooks.PostEdit, storeEdit,
	}
)

const (
	changesRead = 20 // the latest changes to a file that are looked at
	shown       = 5  // of each list
	maxSummary  = 200

	// A change to more files than this is a sweep, and ties none of them together.
	maxTogether = 15
)

// A file is a path that a user gave.
type file struct {
	abs string
	top string // of the checkout that holds it, or of the working one
	rel string // from top, with forward slashes; absolute if it is outside
}

// locate finds a file in its checkout, so that a path means the same from a
// subfolder, a worktree or through a link.
func locate(a *engine.Engine, path string) (file, error) {
	if err := need("file", path, maxPath); err != nil {
		return file{}, err
	}
	f := file{abs: a.Abs(path)}
	f.top, _ = project.Checkout(a.Dir)
	f.rel = filepath.ToSlash(f.abs)
	resolved := resolveFolder(f.abs)
	if top, isRepo := project.Checkout(filepath.Dir(resolved)); isRepo && top != f.top && a.In(top).Project() == a.Project() {
		f.top = top
	}
	if rel, err := filepath.Rel(f.top, resolved); err == nil && filepath.IsLocal(rel) {
		f.rel = filepath.ToSlash(rel)
	}
	return f, nil
}

// resolveFolder follows the links among those folders above a path that exist.
func resolveFolder(path string) string {
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	resolved, err := filepath.EvalSymlinks(dir)
	if err != nil {
		resolved = resolveFolder(dir)
	}
	return filepath.Join(resolved, filepath.Base(path))
}

func (f file) inside() bool { return filepath.IsLocal(filepath.FromSlash(f.rel)) }

// An EditRequest asks about a file that is about to be changed.
type EditRequest struct {
	FilePath  string `json:"filePath"`
	Operation string `json:"operation,omitempty" enum:"modify,create,delete"`
}

// EditAdvice is what is worth knowing before a file is changed.
type EditAdvice struct {
	FilePath  string `json:"filePath"`
	Operation string `json:"operation"`
	Exists    bool   `json:"exists"`
	FileType  string `json:"fileType"`
	FileKnowledge
	Notes
}

// FileKnowledge is what the project and the bank say of a file.
type FileKnowledge struct {
	RelatedFiles   []RelatedFile `json:"relatedFiles"`
	SimilarEdits   []PastEdit    `json:"similarEdits"` // newest first
	Lessons        []string      `json:"lessons"`
	SuggestedAgent string        `json:"suggestedAgent"`

	failures []string
}

// A RelatedFile is one that may need changing too.
type RelatedFile struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// A PastEdit is an earlier change to the file or, for a new file, to one like it.
type PastEdit struct {
	Task    string            `json:"task"`
	Kind    trajectories.Kind `json:"kind"`
	Outcome string            `json:"outcome"`
	Reason  string            `json:"reason,omitempty"`
	Time    time.Time         `json:"time"`
}

// PreEdit says what is known of a file.
func (h *Handlers) PreEdit(ctx context.Context, req EditRequest) (EditAdvice, error) {
	f, err := locate(h.Engine, req.FilePath)
	operation, choiceErr := choose("operation", req.Operation, "modify", "create", "delete")
	if err := cmp.Or(err, choiceErr); err != nil {
		return EditAdvice{}, err
	}
	known, notes, err := editContext.fire(ctx, h, hooks.Input{File: f.abs}, f)
	if err != nil {
		return EditAdvice{}, err
	}
	known.RelatedFiles, known.SimilarEdits, known.Lessons = orEmpty(known.RelatedFiles), orEmpty(known.SimilarEdits), orEmpty(known.Lessons)
	info, statErr := os.Stat(f.abs)
	advice := EditAdvice{req.FilePath, operation, statErr == nil, sourcefile.Type(f.rel), known, notes}
	for _, w := range []struct {
		holds bool
		text  string
	}{
		{advice.Exists && info.IsDir(), "this is a folder"},
		{advice.Exists && operation == "create", "the file exists already"},
		{!advice.Exists && operation != "create", "the file does not exist"},
		{!f.inside(), "the file is outside the project"},
		{sourcefile.HoldsSecrets(f.rel), "the file may hold secrets"},
		{sourcefile.IsGenerated(f.rel), "the file looks generated: change its source instead"},
		{operation == "delete" && len(known.RelatedFiles) > 0, "related files may depend on it"},
	} {
		if w.holds {
			advice.warn("%s", w.text)
		}
	}
	advice.Warnings = append(advice.Warnings, known.failures...)
	return advice, nil
}

func orEmpty[E any](list []E) []E {
	if list == nil {
		return []E{}
	}
	return list
}

func knowledgeOf(ctx context.Context, a *engine.Engine, f file) (FileKnowledge, error) {
	known := FileKnowledge{SuggestedAgent: agentForFile(a, f)}
	if f.inside() {
		reason := "its test"
		if sourcefile.IsTest(f.rel) {
			reason = "the code that it tests"
		}
		for _, path := range sourcefile.Counterparts(os.DirFS(f.top), f.rel) {
			known.RelatedFiles = append(known.RelatedFiles, RelatedFile{path, reason})
		}
	}
	if !a.HasBank() {
		return known, nil
	}
	bank, err := a.Bank(ctx)
	if err != nil {
		return known, err
	}
	changes, err := bank.Touching(ctx, a.Project(), f.rel, changesRead)
	lessons, lessonErr := bank.LessonsOn(ctx, a.Project(), f.rel, shown)
	if err := errors.Join(err, lessonErr); err != nil {
		return known, err
	}
	for _, l := range lessons {
		known.Lessons = append(known.Lessons, summary(l.Text))
	}
	changes = usersOwn(changes)
	known.addCompanions(f, changes)
	known.addFailures(changes)
	if len(changes) == 0 {
		changes, err = editsLike(ctx, bank, a.Project(), f.rel)
	}
	for _, t := range changes[:min(len(changes), shown)] {
		known.SimilarEdits = append(known.SimilarEdits, PastEdit{summary(t.Task), t.Kind, t.Verdict.Outcome.String(), summary(t.Verdict.Reason), t.Time})
	}
	return known, err
}

// summary returns the start of a text's first line.
func summary(text string) string {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return textio.Clip(textio.OneLine(line), maxSummary)
}

// addCompanions adds the files, still there, that were part of at least two and
// of at least a quarter of the changes to f.
func (k *FileKnowledge) addCompanions(f file, changes []trajectories.Trajectory) {
	together, total := map[string]int{}, 0
	for _, t := range changes {
		if t.Kind == trajectories.KindEdit || len(t.Steps.Files) > maxTogether {
			continue
		}
		total++
		for _, other := range t.Steps.Files {
			together[other.Path]++
		}
	}
	delete(together, f.rel)
	for _, path := range slices.SortedFunc(maps.Keys(together), func(a, b string) int {
		return cmp.Or(cmp.Compare(together[b], together[a]), cmp.Compare(a, b))
	}) {
		n := together[path]
		if n < 2 || n*4 < total || len(k.RelatedFiles) >= 2*shown {
			break
		}
		listed := slices.ContainsFunc(k.RelatedFiles, func(r RelatedFile) bool { return r.Path == path })
		if _, err := os.Stat(filepath.Join(f.top, path)); err == nil && !listed {
			k.RelatedFiles = append(k.RelatedFiles, RelatedFile{path, fmt.Sprintf("in %d of its last %d changes", n, total)})
		}
	}
}

func (k *FileKnowledge) addFailures(changes []trajectories.Trajectory) {
	const most = 3
	for _, t := range changes {
		if t.Verdict.Outcome == trajectories.Failure && len(k.failures) < most {
			k.failures = append(k.failures, fmt.Sprintf("a change on %s failed: %s", t.Time.Format(time.DateOnly), summary(whatWentWrong(t))))
		}
	}
}

// editsLike returns the latest recorded edit of each file with a path like this one.
func editsLike(ctx context.Context, bank *reasoningbank.Bank, project, path string) (edits []trajectories.Trajectory, err error) {
	matches, err := bank.Retrieve(ctx, reasoningbank.Search{Project: project, Text: path, K: shown}, trajectories.KindEdit)
	for _, m := range matches {
		if m.Similarity >= alike {
			edits = append(edits, m.Trajectory)
		}
	}
	slices.SortFunc(edits, func(a, b trajectories.Trajectory) int { return b.Time.Compare(a.Time) })
	return edits, err
}

func agentForFile(a *engine.Engine, f file) string {
	phase := judge.PhaseOfChange([]trajectories.File{{Path: f.rel, Added: 1}})
	return agents.ForFile(f.rel+" "+sourcefile.Type(f.rel), sourcefile.IsTest(f.rel), phase, ownAgents(a))
}

// An EditOutcome says how an edit went.
type EditOutcome struct {
	FilePath  string `json:"filePath"`
	Success   *bool  `json:"success,omitempty" jsonschema:"true by default"`
	Outcome   string `json:"outcome,omitempty" jsonschema:"what was done, or what went wrong"`
	MemoryKey string `json:"memoryKey,omitempty" jsonschema:"also keep it as a note under this key"`
}

type finishedEdit struct {
	trajectory trajectories.Trajectory
	notes      []trajectories.Lesson
}

// PostEdit records how an edit went.
func (h *Handlers) PostEdit(ctx context.Context, req EditOutcome) (Recorded, error) {
	f, err := locate(h.Engine, req.FilePath)
	if err != nil {
		return Recorded{}, err
	}
	f.rel = redact.String(f.rel)
	said, _ := trajectories.ParseOutcome(req.Outcome) // it may be that word, or any text
	succeeded := *cmp.Or(req.Success, new(said != trajectories.Failure))
	edit := finishedEdit{trajectory: trajectories.Trajectory{
		Kind: trajectories.KindEdit, Task: f.rel, Verdict: stated(succeeded, req.Outcome),
		Steps: trajectories.Steps{Files: []trajectories.File{{Path: f.rel}}},
	}}
	if req.MemoryKey != "" {
		text := fmt.Sprintf("Edited %s: %s", f.rel, cmp.Or(req.Outcome, edit.trajectory.Verdict.Outcome.String()))
		note, err := noteOf(h.Engine, MemoryKey{Key: req.MemoryKey}, text)
		if err != nil {
			return Recorded{}, err
		}
		note.Files = []string{f.rel}
		edit.notes = append(edit.notes, note)
	}
	return record(ctx, h, recordEdit, hooks.Input{File: f.abs, Failed: !succeeded}, edit)
}

func storeEdit(ctx context.Context, a *engine.Engine, edit finishedEdit) (Recorded, error) {
	return storeWith(ctx, a, edit.trajectory, edit.notes...)
}
