package ops

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

// DefaultMinConfidence is the least confidence of a lesson that is transferred.
const DefaultMinConfidence = 0.5

// A TransferRequest asks for another project's lessons.
type TransferRequest struct {
	Source        string // a folder in that project
	Filter        string // a kind of lesson, or text that a lesson must hold, where * is any text
	MinConfidence float64
	DryRun        bool
}

// Transferred is what a transfer copied, or would.
type Transferred struct {
	Source      string                `json:"source"`
	DryRun      bool                  `json:"dryRun"`
	Transferred int                   `json:"transferred"`
	Lessons     []trajectories.Lesson `json:"lessons"`

	// The lessons that were left, by the reason.
	Filtered int `json:"filtered"`
	Unsure   int `json:"belowConfidence"`
	Known    int `json:"alreadyKnown"` // this project has its own, or was told to forget it
}

// errDryRun takes back the transaction of a dry run.
var errDryRun = errors.New("only a dry run")

// Transfer copies lessons from another project into this one, marked with where
// they came from. It replaces none that this project has.
func (o *Operations) Transfer(ctx context.Context, req TransferRequest) (Transferred, error) {
	lessons, source, err := o.lessonsToTransfer(ctx, req)
	if err != nil {
		return Transferred{}, err
	}
	bank, err := bankToWrite(ctx, o.engine)
	if err != nil {
		return Transferred{}, err
	}
	res := Transferred{Source: source, DryRun: req.DryRun, Lessons: []trajectories.Lesson{}}
	lessons = slices.DeleteFunc(lessons, func(l trajectories.Lesson) bool {
		switch {
		case !mentions(l, req.Filter) || o.engine.Gate().ExcludesLesson(l):
			res.Filtered++
		case l.Confidence < req.MinConfidence:
			res.Unsure++
		default:
			return false
		}
		return true
	})
	err = bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		for _, l := range lessons {
			l, ok := o.engine.Gate().Lesson(transplant(l, source, o.engine.Project()))
			if !ok {
				res.Filtered++
				continue
			}
			l.ID = bank.LessonID(l)
			if err := res.copy(tx, l); err != nil {
				return err
			}
		}
		if req.DryRun {
			return errDryRun
		}
		return nil
	})
	if errors.Is(err, errDryRun) {
		err = nil
	}
	return res, err
}

// transplant returns a lesson as another project is to hold it. The trajectories that
// bore it out stay behind, and a note that a model wrote does not become the user's.
func transplant(l trajectories.Lesson, source, project string) trajectories.Lesson {
	l.Project = project
	l.Support = nil
	l.Against = nil
	l.Time = time.Time{}
	switch {
	case strings.HasPrefix(l.Origin, reasoningbank.OriginTeam):
	case strings.HasPrefix(l.Origin, reasoningbank.OriginAgent):
		l.Origin = reasoningbank.OriginAgent + ":" + source
	default:
		l.Origin = source
	}
	return l
}

// copy stores a lesson, unless the project has it or was told to forget it.
func (t *Transferred) copy(tx *reasoningbank.Tx, l trajectories.Lesson) error {
	_, known, err := tx.Lesson(l.ID)
	if err != nil {
		return err
	}
	if known {
		t.Known++
		return nil
	}
	if _, err := tx.Remember(l); err != nil {
		return err
	}
	stored, added, err := tx.Lesson(l.ID)
	if err != nil {
		return err
	}
	if !added {
		t.Known++
		return nil
	}
	t.Transferred++
	t.Lessons = append(t.Lessons, stored)
	return nil
}

func (o *Operations) lessonsToTransfer(ctx context.Context, req TransferRequest) (
	lessons []trajectories.Lesson, source string, err error,
) {
	if err := need("source project", req.Source, maxPath); err != nil {
		return nil, "", err
	}
	from := o.engine.In(req.Source)
	source = from.Project()
	switch {
	case !(req.MinConfidence >= 0 && req.MinConfidence <= 1):
		return nil, "", Invalidf("a confidence of %v is not between 0 and 1", req.MinConfidence)
	case from.Excluded():
		return nil, "", fmt.Errorf("%s is listed under exclude in the config", req.Source)
	}
	bank, err := o.engine.Bank(ctx)
	if err != nil {
		return nil, "", err
	}
	// A project that has been deleted may still have lessons, under its own path.
	lessons, err = bank.Lessons(ctx, reasoningbank.Filter{Project: source})
	if err != nil {
		return nil, "", err
	}
	if _, missing := os.Stat(from.Dir); missing != nil && (len(lessons) == 0 || source != from.Dir) {
		return nil, "", fmt.Errorf("there is no project at %s", req.Source)
	}
	if source == o.engine.Project() {
		return nil, "", fmt.Errorf("%s is in this same project", req.Source)
	}
	return lessons, source, nil
}

// mentions reports whether a filter is a lesson's kind, or text in it, where * is any text.
func mentions(l trajectories.Lesson, filter string) bool {
	filter = strings.ToLower(strings.TrimSpace(filter))
	text := strings.ToLower(l.Key + "\n" + l.Cue + "\n" + l.Text)
	found := true
	for part := range strings.SplitSeq(filter, "*") {
		if found {
			_, text, found = strings.Cut(text, part)
		}
	}
	return found || string(l.Kind) == filter
}
