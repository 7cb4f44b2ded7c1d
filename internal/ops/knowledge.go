package ops

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"example.com/router/internal/agents"
	"example.com/router/internal/sourcefile"
	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
	"example.com/router/trajectories/judge"
)

const (
	changesRead = 20 // the latest changes to a file that are looked at
	itemsShown  = 5  // of each list

	// A change to more files than this is a sweep, and ties none of them together.
	maxTogether = 15
)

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

// study adds to known all that the project and the bank say of a file.
func (o *Operations) study(ctx context.Context, f file, known *FileKnowledge) error {
	known.SuggestedAgent = o.agentForFile(f)
	checkout := o.engine.In(f.checkout).Checkout()
	known.addCounterparts(f, checkout)
	if !o.engine.HasBank() {
		return nil
	}
	bank, err := o.engine.Bank(ctx)
	if err != nil {
		return err
	}
	project := o.engine.Project()
	lessons, err := bank.LessonsOn(ctx, project, f.rel, itemsShown)
	if err != nil {
		return err
	}
	var said []trajectories.Lesson
	for _, lesson := range lessons {
		if text, shown := o.textOf(lesson, checkout); shown && !reasoningbank.Repeats(lesson, said) {
			said = append(said, lesson)
			known.Lessons = append(known.Lessons, summary(text))
		}
	}

	changes, err := bank.Touching(ctx, project, f.rel, changesRead)
	if err != nil {
		return err
	}
	changes = o.showable(changes)
	known.addCompanions(f, checkout, changes)
	known.addFailures(changes)
	if len(changes) == 0 {
		if changes, err = editsLike(ctx, bank, project, f.rel); err != nil {
			return err
		}
	}
	known.addEdits(o.showable(changes))
	return nil
}

// textOf returns a lesson as it may be shown. What was derived from the repository
// obeys the rules for offering. A note is shown even if an agent wrote it, since the
// caller has asked what is known.
func (o *Operations) textOf(lesson trajectories.Lesson, checkout reasoningbank.Checkout) (string, bool) {
	if lesson.Kind == trajectories.LessonNote {
		return lesson.Text, !o.gate.ExcludesLesson(lesson)
	}
	vetted, withheld := checkout.Vet(lesson)
	return vetted.Text, withheld == ""
}

func (o *Operations) agentForFile(f file) string {
	phase := judge.PhaseOfChange([]trajectories.File{{Path: f.rel, Added: 1}})
	return agents.ForFile(f.rel+" "+sourcefile.Type(f.rel), sourcefile.IsTest(f.rel), phase, o.agentFiles.Own())
}

// addCounterparts adds a file's tests, or the code that it tests.
func (k *FileKnowledge) addCounterparts(f file, checkout reasoningbank.Checkout) {
	if !f.inside() {
		return
	}
	reason := "its test"
	if sourcefile.IsTest(f.rel) {
		reason = "the code that it tests"
	}
	for _, path := range sourcefile.Counterparts(checkout.Files, f.rel) {
		if checkout.Shows(path) {
			k.RelatedFiles = append(k.RelatedFiles, RelatedFile{Path: path, Reason: reason})
		}
	}
}

// addCompanions adds the files, still there, that were part of at least two and
// of at least a quarter of the changes to f.
func (k *FileKnowledge) addCompanions(f file, checkout reasoningbank.Checkout, changes []trajectories.Trajectory) {
	together := map[string]int{}
	total := 0
	for _, change := range changes {
		if change.Kind == trajectories.KindEdit || len(change.Steps.Files) > maxTogether {
			continue
		}
		total++
		for _, other := range change.Steps.Files {
			together[other.Path]++
		}
	}
	delete(together, f.rel)
	mostOftenFirst := func(a, b string) int { return cmp.Or(cmp.Compare(together[b], together[a]), cmp.Compare(a, b)) }
	for _, path := range slices.SortedFunc(maps.Keys(together), mostOftenFirst) {
		times := together[path]
		if times < 2 || times*4 < total || len(k.RelatedFiles) >= 2*itemsShown {
			break
		}
		listed := slices.ContainsFunc(k.RelatedFiles, func(r RelatedFile) bool { return r.Path == path })
		if !listed && checkout.Shows(path) {
			reason := fmt.Sprintf("in %d of its last %d changes", times, total)
			k.RelatedFiles = append(k.RelatedFiles, RelatedFile{Path: path, Reason: reason})
		}
	}
}

func (k *FileKnowledge) addFailures(changes []trajectories.Trajectory) {
	const most = 3
	for _, change := range changes {
		if change.Verdict.Outcome == trajectories.Failure && len(k.failures) < most {
			day := change.Time.Format(time.DateOnly)
			k.failures = append(k.failures, fmt.Sprintf("a change on %s failed: %s", day, summary(whatWentWrong(change))))
		}
	}
}

func (k *FileKnowledge) addEdits(changes []trajectories.Trajectory) {
	for _, change := range changes[:min(len(changes), itemsShown)] {
		k.SimilarEdits = append(k.SimilarEdits, PastEdit{
			Task:    summary(change.Task),
			Kind:    change.Kind,
			Outcome: change.Verdict.Outcome.String(),
			Reason:  summary(change.Verdict.Reason),
			Time:    change.Time,
		})
	}
}

// editsLike returns the latest recorded edit of each file with a path like this one.
func editsLike(ctx context.Context, bank *reasoningbank.Bank, project, path string) ([]trajectories.Trajectory, error) {
	search := reasoningbank.Search{Project: project, Text: path, K: itemsShown}
	matches, err := bank.Retrieve(ctx, search, trajectories.KindEdit)
	if err != nil {
		return nil, err
	}
	var edits []trajectories.Trajectory
	for _, match := range matches {
		if match.Similarity >= alike {
			edits = append(edits, match.Trajectory)
		}
	}
	slices.SortFunc(edits, func(a, b trajectories.Trajectory) int { return b.Time.Compare(a.Time) })
	return edits, nil
}
