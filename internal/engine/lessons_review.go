package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

// A LessonReview is a project's lessons, as its user is asked to look at them.
type LessonReview struct {
	Waiting []trajectories.Lesson `json:"waiting"` // not offered until the user accepts them
	Offered []trajectories.Lesson `json:"offered"` // when a task is close
}

// ReviewLessons returns the lessons of the working folder's project.
func (e *Engine) ReviewLessons(ctx context.Context) (LessonReview, error) {
	bank, err := e.Bank(ctx)
	if err != nil {
		return LessonReview{}, err
	}
	waiting, err := bank.AwaitingReview(ctx, e.Project())
	if err != nil {
		return LessonReview{}, err
	}
	offered, err := e.OfferableLessons(ctx)
	if err != nil {
		return LessonReview{}, err
	}
	return LessonReview{Waiting: slices.DeleteFunc(waiting, e.Gate().ExcludesLesson), Offered: offered}, nil
}

// Find returns the lessons with some IDs, of which the start is enough.
func (r LessonReview) Find(ids []string) (lessons []trajectories.Lesson, err error) {
	const shortest = 4
	for _, id := range ids {
		found := slices.DeleteFunc(slices.Concat(r.Waiting, r.Offered), func(l trajectories.Lesson) bool {
			return len(id) < shortest || !strings.HasPrefix(l.ID, strings.ToLower(id))
		})
		if len(found) != 1 {
			return nil, fmt.Errorf("%q is not the ID of one of this project's listed lessons", id)
		}
		lessons = append(lessons, found[0])
	}
	return lessons, nil
}

// DescribeWaiting says on one line what a lesson is, and why it waits for the user.
func DescribeWaiting(l trajectories.Lesson) string {
	why := "drafted by the judge"
	switch {
	case l.Retired:
		why = "retired: " + string(reasoningbank.WithheldRetired)
	case l.Kind == trajectories.LessonNote:
		why = "stored by an agent"
	}
	return fmt.Sprintf("%s (%s)", DescribeLesson(l), why)
}

// AcceptLessons lets lessons that the user has read be offered to models.
func (e *Engine) AcceptLessons(ctx context.Context, lessons ...trajectories.Lesson) error {
	bank, err := e.Bank(ctx)
	if err != nil {
		return err
	}
	for _, l := range lessons {
		if err := bank.Accept(ctx, l); err != nil {
			return err
		}
	}
	return nil
}

// RejectLessons forgets lessons.
func (e *Engine) RejectLessons(ctx context.Context, lessons ...trajectories.Lesson) error {
	bank, err := e.Bank(ctx)
	if err != nil {
		return err
	}
	return bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		for _, l := range lessons {
			if _, err := tx.Forget(l.ID); err != nil {
				return err
			}
		}
		return nil
	})
}

// reviewLessons answers /route lessons, which the user has typed.
func (e *Engine) reviewLessons(ctx context.Context, args string) (string, error) {
	review, err := e.ReviewLessons(ctx)
	if err != nil {
		return "", err
	}
	words := strings.Fields(strings.ToLower(args))
	if len(words) == 0 {
		return review.text(), nil
	}
	verb, ids := words[0], words[1:]
	if len(ids) == 0 || verb != "accept" && verb != "reject" {
		return "", errors.New("use /route lessons, /route lessons accept ID or /route lessons reject ID")
	}
	lessons, err := review.Find(ids)
	if err != nil {
		return "", err
	}
	act := e.AcceptLessons
	if verb == "reject" {
		act = e.RejectLessons
	}
	if err := act(ctx, lessons...); err != nil {
		return "", err
	}
	return strings.TrimSpace(listLessons(verb+"ed", lessons, DescribeLesson)), nil
}

func (r LessonReview) text() string {
	if len(r.Waiting)+len(r.Offered) == 0 {
		return "this project has no lessons to offer or review; /route remember TEXT makes a note"
	}
	return listLessons("waiting for your review", r.Waiting, DescribeWaiting) +
		listLessons("offered when a task is close", r.Offered, DescribeLesson) +
		"answer with /route lessons accept ID, or /route lessons reject ID"
}

func listLessons(heading string, lessons []trajectories.Lesson, describe func(trajectories.Lesson) string) string {
	const shown = 10
	if len(lessons) == 0 {
		return ""
	}
	text := heading + ":\n"
	for _, l := range lessons[:min(len(lessons), shown)] {
		text += fmt.Sprintf("  %s  %s\n", l.ID, describe(l))
	}
	if more := len(lessons) - shown; more > 0 {
		text += fmt.Sprintf("  and %d more, which `router memory review` shows\n", more)
	}
	return text
}
