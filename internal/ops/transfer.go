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

// errRehearsed takes back the transaction of a dry run.
var errRehearsed = errors.New("only a dry run")

// Transfer copies lessons from another project into this one, marked with where
// they came from. It replaces none that this project has.
func (h *Handlers) Transfer(ctx context.Context, req TransferRequest) (Transferred, error) {
	lessons, source, err := h.lessonsToTransfer(ctx, req)
	if err != nil {
		return Transferred{}, err
	}
	bank, err := bankToWrite(ctx, h.Engine)
	if err != nil {
		return Transferred{}, err
	}
	res := Transferred{Source: source, DryRun: req.DryRun, Lessons: []trajectories.Lesson{}}
	lessons = slices.DeleteFunc(lessons, func(l trajectories.Lesson) bool {
		switch {
		case !mentions(l, req.Filter):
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
			// The trajectories that bore it out stay behind.
			l.Project, l.Support, l.Against, l.Time = h.Engine.Project(), nil, nil, time.Time{}
			if !strings.HasPrefix(l.Origin, reasoningbank.OriginTeam) {
				l.Origin = source
			}
			l.ID = bank.LessonID(l)
			if err := res.copy(tx, l); err != nil {
				return err
			}
		}
		if req.DryRun {
			return errRehearsed
		}
		return nil
	})
	if errors.Is(err, errRehearsed) {
		err = nil
	}
	return res, err
}

func (t *Transferred) copy(tx *reasoningbank.Tx, l trajectories.Lesson) error {
	_, known, err := tx.Lesson(l.ID)
	if err != nil {
		return err
	}
	if !known {
		if _, err := tx.Remember(l); err != nil {
			return err
		}
		stored, added, err := tx.Lesson(l.ID)
		if added || err != nil {
			t.Transferred, t.Lessons = t.Transferred+1, append(t.Lessons, stored)
			return err
		}
	}
	t.Known++
	return nil
}

func (h *Handlers) lessonsToTransfer(ctx context.Context, req TransferRequest) (_ []trajectories.Lesson, source string, err error) {
	if err := need("source project", req.Source, maxPath); err != nil {
		return nil, "", err
	}
	from := h.Engine.In(req.Source)
	switch source = from.Project(); {
	case !(req.MinConfidence >= 0 && req.MinConfidence <= 1):
		return nil, "", invalidf("a confidence of %v is not between 0 and 1", req.MinConfidence)
	case from.Excluded():
		return nil, "", fmt.Errorf("%s is listed under exclude in the config", req.Source)
	}
	bank, err := h.Engine.Bank(ctx)
	if err != nil {
		return nil, "", err
	}
	// A project that has been deleted may still have lessons, under its own path.
	lessons, err := bank.Lessons(ctx, reasoningbank.Filter{Project: source})
	if _, missing := os.Stat(from.Dir); missing != nil && (len(lessons) == 0 || source != from.Dir) {
		return nil, "", fmt.Errorf("there is no project at %s", req.Source)
	}
	if source == h.Engine.Project() {
		return nil, "", fmt.Errorf("%s is in this same project", req.Source)
	}
	return lessons, source, err
}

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
