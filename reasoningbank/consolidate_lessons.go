package reasoningbank

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// retireRefuted forgets the distilled lessons that most of their latest findings
// contradict. One comes back when it is next borne out.
func (b *Bank) retireRefuted(ctx context.Context, done *Consolidation) error {
	// instr spares most rows from being parsed.
	n, err := b.drain(ctx, (*Tx).Forget, `SELECT id FROM lessons WHERE kind IN (?, ?, ?)
		AND instr(body, '"against"') AND json_extract(body, '$.origin') IS NULL
		AND json_array_length(body, '$.against') > json_array_length(body, '$.support') LIMIT ?`,
		trajectories.LessonCheck, trajectories.LessonFix, trajectories.LessonPitfall)
	done.Contradicted += n
	return err
}

// A claim is what a note says, apart from whether it says yes or no. Only notes
// of one standing are compared, so that a draft never displaces the user's own.
type claim struct {
	project, namespace, origin string
	vouched                    bool
	words                      string
}

// claimOf ignores spacing, a comma or full stop after a word, and the capital that
// starts a note. Any other letter case may matter: -O2 is not -o2.
func claimOf(l trajectories.Lesson) (c claim, denied bool) {
	var words []string
	for word := range strings.FieldsSeq(l.Text) {
		word = withoutStop(word)
		switch strings.ReplaceAll(strings.ToLower(word), "’", "'") {
		case "not", "never", "don't", "doesn't":
			denied = !denied
		case "always", "do", "does":
		default:
			words = append(words, word)
		}
	}
	if len(words) > 0 && isCapitalised(words[0]) {
		words[0] = strings.ToLower(words[0])
	}
	c = claim{project: l.Project, namespace: l.Namespace, origin: l.Origin, vouched: isVouched(l)}
	c.words = strings.Join(words, " ")
	return c, denied
}

// withoutStop drops the punctuation after a word, but not the dots of "./...".
func withoutStop(word string) string {
	bare := strings.TrimRight(word, ".,;")
	if bare == "" || len(word)-len(bare) > 1 || strings.HasSuffix(bare, "/") {
		return word
	}
	return bare
}

// isCapitalised reports whether a word is a capital followed by small letters.
func isCapitalised(word string) bool {
	first, size := utf8.DecodeRuneInString(word)
	return unicode.IsUpper(first) && strings.TrimFunc(word[size:], unicode.IsLower) == ""
}

// reconcileNotes compares the lessons in free text. Of two that say the same, the
// older goes. Of two that say the opposite, the older stays but is not offered.
// A note with a key is someone's named value and a teammate's lesson is theirs,
// so neither is touched.
func (b *Bank) reconcileNotes(ctx context.Context, done *Consolidation) error {
	const query = selectLessons + `WHERE ` + everyProject + ` AND kind IN (?, ?) ORDER BY revision DESC`
	notes, err := store.All(ctx, b.db, scanLesson, query, trajectories.LessonNote, trajectories.LessonInsight)
	if err != nil {
		return err
	}
	// Marking a note as contradicted gives it a new revision, which must not make
	// it the newer of two that were written at once.
	slices.SortStableFunc(notes, func(a, b row[trajectories.Lesson]) int {
		return cmp.Or(b.value.Time.Compare(a.value.Time), cmp.Compare(len(a.value.Against), len(b.value.Against)))
	})
	newest := map[claim]map[bool]string{} // the ID of the newest to affirm it, and to deny it
	for _, note := range notes {
		l := note.value
		if l.Kind == trajectories.LessonNote && l.Key != "" || strings.HasPrefix(l.Origin, OriginTeam) {
			continue
		}
		c, denied := claimOf(l)
		if newest[c] == nil {
			newest[c] = map[bool]string{}
		}
		_, repeats := newest[c][denied]
		l.Against = strings.Fields(newest[c][!denied])
		switch {
		case repeats:
			err = b.ifUnchanged(ctx, note, &done.Merged, func(tx *Tx) error {
				_, err := tx.Forget(l.ID)
				return err
			})
		case !slices.Equal(l.Against, note.value.Against):
			err = b.ifUnchanged(ctx, note, &done.Contradicted, func(tx *Tx) error { return tx.replaceLesson(&note, &l) })
		}
		if err != nil {
			return err
		}
		if !repeats {
			newest[c][denied] = l.ID
		}
	}
	return nil
}

// ifUnchanged runs f and counts it, unless the lesson has changed since it was read.
func (b *Bank) ifUnchanged(ctx context.Context, read row[trajectories.Lesson], count *int, f func(*Tx) error) error {
	return b.Update(ctx, func(tx *Tx) error {
		now, _, err := lessonRow(tx.ctx, tx, read.value.ID)
		if err != nil || now.revision != read.revision {
			return err
		}
		*count++
		return f(tx)
	})
}
