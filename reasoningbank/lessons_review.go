package reasoningbank

import (
	"context"
	"errors"
	"slices"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// Insight returns a model's sentence about a trajectory as a lesson. It is a draft
// until the user accepts it, and lasts as long as the trajectory does.
func Insight(t trajectories.Trajectory, text string) trajectories.Lesson {
	return trajectories.Lesson{
		Project: t.Project, Kind: trajectories.LessonInsight, Key: t.ID, Text: text, Cue: cue(t),
		Confidence: confidence(1, 1), Support: []string{t.ID}, Time: t.Time,
	}
}

func (b *Bank) insightID(t *trajectories.Trajectory) string {
	return b.LessonID(trajectories.Lesson{Project: t.Project, Kind: trajectories.LessonInsight, Key: t.ID})
}

// reviseInsight withdraws the draft from a trajectory that has gone, or whose
// outcome has turned. An accepted one is the user's own, and only loses the words
// of the task.
func (tx *Tx) reviseInsight(was, now *trajectories.Trajectory) error {
	if was == nil || !was.Kind.IsAttempt() {
		return nil
	}
	gone := now == nil || now.Project != was.Project
	if !gone && (now.Verdict.Outcome == trajectories.Failure) == (was.Verdict.Outcome == trajectories.Failure) {
		return nil
	}
	old, stored, err := lessonRow(tx.ctx, tx, tx.bank.insightID(was))
	switch {
	case err != nil || !stored:
		return err
	case old.value.Accepted.IsZero():
		return tx.withdraw(old.value.ID)
	case !gone:
		return nil
	}
	l := old.value
	l.Cue = ""
	l.Support = nil
	return tx.replaceLesson(&old, &l)
}

// awaitsReview reports whether only the user's word keeps a lesson from being offered.
func awaitsReview(l trajectories.Lesson) bool {
	return l.Retired || isWritten(l.Kind) && !isVouched(l)
}

// AwaitingReview returns a project's lessons that are not offered until the user
// accepts them: the judge's drafts first, then agents' notes and retired lessons.
func (b *Bank) AwaitingReview(ctx context.Context, project string) ([]trajectories.Lesson, error) {
	// instr spares most rows from being parsed.
	const query = selectLessons + `WHERE project = ?1 AND (kind IN (?2, ?3) OR instr(body, '"retired"'))
		ORDER BY kind != ?2, time DESC, revision DESC`
	lessons, err := values(store.All(ctx, b.db, scanLesson, query,
		project, trajectories.LessonInsight, trajectories.LessonNote))
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(lessons, func(l trajectories.Lesson) bool { return !awaitsReview(l) }), nil
}

// ErrChanged refuses to accept a lesson whose text is no longer what the user read.
var ErrChanged = errors.New("the lesson has changed or gone since it was shown")

// Accept lets a lesson be offered, on the word of the user who has read it.
// Failures that came before no longer count against it.
func (b *Bank) Accept(ctx context.Context, read trajectories.Lesson) error {
	return b.Update(ctx, func(tx *Tx) error {
		old, stored, err := lessonRow(tx.ctx, tx, read.ID)
		if err != nil {
			return err
		}
		if !stored || old.value.Text != read.Text {
			return ErrChanged
		}
		l := old.value
		l.Accepted = b.opts.Now().UTC()
		l.Retired = false
		return tx.replaceLesson(&old, &l)
	})
}
