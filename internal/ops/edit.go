package ops

import (
	"cmp"
	"context"
	"fmt"
	"os"

	"example.com/router/hooks"
	"example.com/router/internal/sourcefile"
	"example.com/router/trajectories"
)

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

// PreEdit says what is known of a file.
func (o *Operations) PreEdit(ctx context.Context, req EditRequest) (EditAdvice, error) {
	f, err := o.locate(req.FilePath)
	if err != nil {
		return EditAdvice{}, err
	}
	operation, err := choose("operation", req.Operation, "modify", "create", "delete")
	if err != nil {
		return EditAdvice{}, err
	}
	known := FileKnowledge{RelatedFiles: []RelatedFile{}, SimilarEdits: []PastEdit{}, Lessons: []string{}}
	in := hooks.Input{Event: hooks.PreEdit, File: f.abs}
	notes, err := o.before(ctx, editContext, in, func(ctx context.Context) error { return o.study(ctx, f, &known) })
	if err != nil {
		return EditAdvice{}, err
	}

	info, statErr := os.Stat(f.abs)
	advice := EditAdvice{
		FilePath:      req.FilePath,
		Operation:     operation,
		Exists:        statErr == nil,
		FileType:      sourcefile.Type(f.rel),
		FileKnowledge: known,
		Notes:         notes,
	}
	for _, warning := range []struct {
		applies bool
		text    string
	}{
		{advice.Exists && info.IsDir(), "this is a folder"},
		{advice.Exists && operation == "create", "the file exists already"},
		{!advice.Exists && operation != "create", "the file does not exist"},
		{!f.inside(), "the file is outside the project"},
		{sourcefile.HoldsSecrets(f.rel), "the file may hold secrets"},
		{sourcefile.IsGenerated(f.rel), "the file looks generated: change its source instead"},
		{operation == "delete" && len(known.RelatedFiles) > 0, "related files may depend on it"},
	} {
		if warning.applies {
			advice.warn("%s", warning.text)
		}
	}
	advice.Warnings = append(advice.Warnings, known.failures...)
	return advice, nil
}

// An EditOutcome says how an edit went.
type EditOutcome struct {
	FilePath  string `json:"filePath"`
	Success   *bool  `json:"success,omitempty" jsonschema:"true by default"`
	Outcome   string `json:"outcome,omitempty" jsonschema:"what was done, or what went wrong"`
	MemoryKey string `json:"memoryKey,omitempty" jsonschema:"also keep it as a note under this key"`
}

// succeeded is true unless something says otherwise. The outcome may be the word
// "failure", or any text.
func (e EditOutcome) succeeded() bool {
	said, err := trajectories.ParseOutcome(e.Outcome)
	return valueOr(e.Success, err != nil || said != trajectories.Failure)
}

// PostEdit records how an edit went.
func (o *Operations) PostEdit(ctx context.Context, req EditOutcome) (Recorded, error) {
	f, err := o.locate(req.FilePath)
	if err != nil {
		return Recorded{}, err
	}
	edit := trajectories.Trajectory{
		Kind:    trajectories.KindEdit,
		Task:    f.rel,
		Verdict: stated(req.succeeded(), req.Outcome),
		Steps:   trajectories.Steps{Files: []trajectories.File{{Path: f.rel}}},
	}
	var memories []trajectories.Lesson
	if req.MemoryKey != "" {
		text := fmt.Sprintf("Edited %s: %s", f.rel, cmp.Or(req.Outcome, edit.Verdict.Outcome.String()))
		note, err := o.newNote(MemoryKey{Key: req.MemoryKey}, text)
		if err != nil {
			return Recorded{}, err
		}
		note.Files = []string{f.rel}
		memories = append(memories, note)
	}

	var stored trajectories.Trajectory
	in := hooks.Input{Event: hooks.PostEdit, File: f.abs, Failed: !req.succeeded(), Output: req.Outcome}
	notes, err := o.after(ctx, recordEdit, in, func(ctx context.Context) (err error) {
		stored, err = o.storeNew(ctx, edit, memories...)
		return err
	})
	return recorded(stored, req.succeeded(), notes), err
}
