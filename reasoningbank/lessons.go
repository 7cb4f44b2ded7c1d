package reasoningbank

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// MaxLesson is the longest text of a lesson, in bytes.
const MaxLesson = 64 << 10

// LessonID returns the ID under which a lesson is stored. What the bank distills
// has one ID in every namespace, so that it can be taken back after the default
// namespace has changed.
func (b *Bank) LessonID(l trajectories.Lesson) string {
	namespace := cmp.Or(l.Namespace, b.opts.Namespace)
	if isDistilled(l.Kind) {
		namespace = ""
	}
	key := cmp.Or(clean(l.Key, maxDetail), clean(l.Text, MaxLesson))
	return fmt.Sprintf("%016x", uint64(digest(b.ProjectKey(l.Project), namespace, string(l.Kind), key)))
}

// isTemplate reports whether lessons of a kind are a fixed sentence about paths
// and commands, drawn from trajectories.
func isTemplate(kind trajectories.LessonKind) bool {
	switch kind {
	case trajectories.LessonCheck, trajectories.LessonTogether, trajectories.LessonFix, trajectories.LessonPitfall:
		return true
	}
	return false
}

// isDistilled reports whether lessons of a kind are drawn from trajectories.
func isDistilled(kind trajectories.LessonKind) bool {
	return isTemplate(kind) || kind == trajectories.LessonInsight
}

// isWritten reports whether lessons of a kind are advice in free text.
func isWritten(kind trajectories.LessonKind) bool {
	return kind == trajectories.LessonNote || kind == trajectories.LessonInsight
}

func checkLesson(l trajectories.Lesson) error {
	switch {
	case strings.TrimSpace(l.Text) == "" || l.Kind == "":
		return errors.New("a lesson needs a kind and a text")
	case len(l.Text) > MaxLesson:
		return fmt.Errorf("a lesson of %d bytes is over the limit of %d", len(l.Text), MaxLesson)
	case !(l.Confidence >= 0 && l.Confidence <= 1):
		return fmt.Errorf("a confidence of %v is not between 0 and 1", l.Confidence)
	}
	return nil
}

// Remember stores lessons, all or none. See [Tx.Remember].
func (b *Bank) Remember(ctx context.Context, lessons ...trajectories.Lesson) (counts WriteCounts, err error) {
	err = b.Update(ctx, func(tx *Tx) error {
		counts, err = tx.Remember(lessons...)
		return err
	})
	return counts, err
}

// Remember stores lessons without their secrets, each in the place of any with
// the same [Bank.LessonID]. One with no time that says nothing new is left as
// it is. A forgotten lesson comes back only if it is borne out again, or written
// again, after it was forgotten.
func (tx *Tx) Remember(lessons ...trajectories.Lesson) (WriteCounts, error) {
	return each(lessons, tx.remember)
}

func (tx *Tx) remember(l trajectories.Lesson) (WriteCounts, error) {
	if err := checkLesson(l); err != nil {
		return WriteCounts{}, err
	}
	l.ID = tx.bank.LessonID(l)
	l.Namespace = cmp.Or(l.Namespace, tx.bank.opts.Namespace)
	l = sanitizeLesson(l)
	old, stored, err := lessonRow(tx.ctx, tx, l.ID)
	if err != nil {
		return WriteCounts{}, err
	}

	if isTemplate(l.Kind) && !l.Retired && l.Accepted.IsZero() {
		l.Retired = old.value.Retired // new support does not undo how it fared when it was offered
		l.Accepted = old.value.Accepted
	}
	dated := !l.Time.IsZero()
	l.Time = cmp.Or(l.Time, old.value.Time).UTC()
	body, err := json.Marshal(l)
	if err != nil {
		return WriteCounts{}, err
	}
	if string(body) == old.body {
		return WriteCounts{Unchanged: 1}, nil
	}
	if !dated {
		l.Time = tx.bank.opts.Now().UTC()
	}
	if stored {
		return WriteCounts{Updated: 1}, tx.replaceLesson(&old, &l)
	}

	forgotten, gone, err := tx.tombstone(l.ID)
	if err != nil {
		return WriteCounts{}, err
	}
	if gone {
		written := l.Kind == trajectories.LessonNote || l.Kind == trajectories.LessonPattern
		if l.Time.Before(forgotten) || !written && len(l.Support) == 0 {
			return WriteCounts{Forgotten: 1}, nil
		}
		if err := tx.Revive(l.ID); err != nil {
			return WriteCounts{}, err
		}
	}
	return WriteCounts{Added: 1}, tx.replaceLesson(nil, &l)
}

// sanitizeLesson returns l without its secrets and within the limits.
func sanitizeLesson(l trajectories.Lesson) trajectories.Lesson {
	l.Namespace = clean(l.Namespace, maxDetail)
	l.Key = clean(l.Key, maxDetail)
	l.Text = clean(l.Text, MaxLesson)
	l.Cue = clean(l.Cue, maxDetail)
	l.Files = slices.Clone(l.Files[:min(len(l.Files), maxFiles)])
	for i, path := range l.Files {
		l.Files[i] = clean(path, maxDetail)
	}
	return l
}

// replaceLesson puts now in the place of old, either of which may be nil.
func (tx *Tx) replaceLesson(old *row[trajectories.Lesson], now *trajectories.Lesson) error {
	if old == nil {
		return tx.insertLesson(now)
	}
	was := &old.value
	tx.countLesson(was, -1)
	if err := tx.exec(`DELETE FROM lessons WHERE revision = ?`, old.revision); err != nil {
		return err
	}
	if err := tx.touch(removeTouch, touchedByLesson, was.Project, was.Files, was.Time, old.revision); err != nil {
		return err
	}
	if now != nil {
		if err := tx.insertLesson(now); err != nil {
			return err
		}
	}
	from, err := tx.text(old.text)
	if err != nil {
		return err
	}
	return tx.releaseText(partitionID{was.Project, classLesson}, from)
}

func (tx *Tx) insertLesson(l *trajectories.Lesson) error {
	body, err := json.Marshal(l)
	if err != nil {
		return err
	}
	t, err := tx.addText(partitionID{l.Project, classLesson}, strings.TrimSpace(l.Cue+"\n"+l.Text))
	if err != nil {
		return err
	}
	revision, err := tx.nextRevision()
	if err != nil {
		return err
	}
	tx.countLesson(l, +1)
	err = tx.exec(`INSERT INTO lessons VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		revision, l.ID, l.Project, l.Kind, l.Time.UnixMilli(), l.Namespace, t.id, string(body))
	if err != nil {
		return err
	}
	return tx.touch(addTouch, touchedByLesson, l.Project, l.Files, l.Time, revision)
}

func lessonRow(ctx context.Context, q store.Querier, id string) (row[trajectories.Lesson], bool, error) {
	return store.First(ctx, q, scanLesson, selectLessons+`WHERE id = ?`, id)
}

// Projects returns the root of each project that has any record, in order.
func (b *Bank) Projects(ctx context.Context) ([]string, error) {
	return store.All(ctx, b.db, store.Column[string], `SELECT DISTINCT project FROM shelves ORDER BY 1`)
}

// A Recollection is a lesson that is like a query.
type Recollection struct {
	trajectories.Lesson
	Similarity float64 `json:"similarity"`
}

// Recall returns lessons that are like the text and unlike one another, the
// likest first.
func (b *Bank) Recall(ctx context.Context, s Search) ([]Recollection, error) {
	k := cmp.Or(s.K, b.opts.RetrievalK)
	near, err := b.search(ctx, s.Project, []class{classLesson}, s.Text, k*mmrPool)
	if err != nil {
		return nil, err
	}
	return b.recollect(ctx, diversify(near, k, b.opts.MMRLambda), k)
}

// recollect loads up to k lessons that have these texts.
func (b *Bank) recollect(ctx context.Context, near []neighbour, k int) ([]Recollection, error) {
	found := []Recollection{}
	for _, n := range near {
		const query = selectLessons + `WHERE text = ? LIMIT ?`
		lessons, err := values(store.All(ctx, b.db, scanLesson, query, n.id, k-len(found)))
		if err != nil {
			return nil, err
		}
		for _, l := range lessons {
			found = append(found, Recollection{l, n.similarity})
		}
	}
	return found, nil
}
