package reasoningbank

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"example.com/router/embed"
	"example.com/router/embed/words"
	"example.com/router/internal/textio"
	"example.com/router/trajectories"
)

const (
	// A note is offered if it is related to the task: unrelated texts that share a
	// word or two reach about 0.35. A template is about one piece of work, so the
	// task must be a fair paraphrase of that.
	related    = 0.4
	paraphrase = 0.6
	// offerPool is how many lessons each way of finding them contributes.
	offerPool = 12
)

// OfferIn returns the text to show a model beside a task, and the IDs of the
// lessons in it: those of the checkout's project that are close to the task, pass
// [Checkout.Vet] and repeat none of the IDs already offered. The text is empty if
// there are none. It never takes the write lock.
func (b *Bank) OfferIn(ctx context.Context, in Checkout, task string, offered []string) (string, []string, error) {
	found, err := b.closeLessons(ctx, in.Project, task)
	if err != nil {
		return "", nil, err
	}
	var near []trajectories.Lesson
	for _, r := range found {
		near = append(near, r.Lesson)
	}
	fit, err := b.FitFor(ctx, in, near)
	if err != nil {
		return "", nil, err
	}
	fit = slices.DeleteFunc(fit, func(l trajectories.Lesson) bool { return slices.Contains(offered, l.ID) })
	if len(fit) == 0 {
		return "", nil, nil
	}
	var said []trajectories.Lesson
	for _, id := range offered {
		l, _, err := b.Lesson(ctx, id) // one that has gone repeats nothing
		if err != nil {
			return "", nil, err
		}
		said = append(said, l)
	}
	text, ids := compose(fit, said)
	return text, ids, nil
}

// closeLessons returns the lessons that are close to a task, the closest first.
func (b *Bank) closeLessons(ctx context.Context, project, task string) ([]Recollection, error) {
	if !hasSubject(task) {
		return nil, nil
	}
	s, ok, err := loadPartition(ctx, b.db, partitionID{project, classLesson})
	if err != nil || !ok {
		return nil, err
	}
	p := newProbe(task)
	var found []Recollection
	for _, find := range []func(context.Context, partition, *probe) ([]Recollection, error){
		b.lessonsNamed, b.lessonsLike, b.lessonsTaught,
	} {
		more, err := find(ctx, s, p)
		if err != nil {
			return nil, err
		}
		found = append(found, more...)
	}
	found = slices.DeleteFunc(found, func(r Recollection) bool { return !isClose(r, p.text) })
	slices.SortStableFunc(found, func(a, b Recollection) int { return cmp.Compare(b.Similarity, a.Similarity) })
	return found, nil
}

func isClose(r Recollection, task string) bool {
	if !isWritten(r.Kind) {
		return r.Similarity >= paraphrase
	}
	return r.Similarity >= related || mentionsSubject(task, r.Text)
}

// mentionsSubject reports whether a task has a good part of a note's words. A
// long task can have them all, and still be unlike the note as a whole.
func mentionsSubject(task, note string) bool {
	const minShared, minShare = 2, 0.4
	inTask := subjectWords(task)
	inNote := subjectWords(note)
	shared := 0
	for word := range inNote {
		if inTask[word] {
			shared++
		}
	}
	return shared >= minShared && float64(shared) >= minShare*float64(len(inNote))
}

// subjectWords returns the stems of a text's words, without those that any advice has.
func subjectWords(text string) map[string]bool {
	stems := map[string]bool{}
	for token := range words.Scan(text) {
		switch token.Text {
		case "always", "never", "not", "dont", "must", "use", "run":
			continue
		}
		if token.Kind == words.Code || token.Kind == words.Word && !words.IsStop(token.Text) {
			stems[words.Stem(token.Text)] = true
		}
	}
	return stems
}

// hasSubject reports whether a task says what it is about. "Yes, do it" is just
// like an earlier task of the same words, and has nothing to do with it.
func hasSubject(task string) bool {
	said := 0
	for token := range words.Scan(task) {
		if token.Kind == words.Code {
			return true
		}
		if (token.Kind == words.Word || token.Kind == words.Glyph) && !words.IsStop(token.Text) {
			said++
		}
	}
	return said >= 2
}

// lessonsNamed finds the lessons on the first few paths in a task.
func (b *Bank) lessonsNamed(ctx context.Context, s partition, p *probe) (found []Recollection, err error) {
	var named []string
	separates := func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune("`'\"(),:;?!", r) }
	for word := range strings.FieldsFuncSeq(p.text, separates) {
		word = strings.TrimPrefix(strings.TrimRight(word, "."), "@")
		word = strings.TrimPrefix(word, filepath.ToSlash(s.project)+"/")
		if !strings.ContainsAny(word, "./") || slices.Contains(named, word) {
			continue
		}
		lessons, err := b.LessonsOn(ctx, s.project, path.Clean(word), offerPool)
		if err != nil {
			return nil, err
		}
		for _, l := range lessons {
			// That a changes with b does not mean that b changes with a.
			if l.Kind != trajectories.LessonTogether || l.Files[0] == path.Clean(word) {
				found = append(found, Recollection{l, paraphrase})
			}
		}
		named = append(named, word)
		if len(named) == maxNamed {
			break
		}
	}
	return found, nil
}

// lessonsTaught finds the lessons that the closest past attempts bear on.
func (b *Bank) lessonsTaught(ctx context.Context, s partition, p *probe) (found []Recollection, err error) {
	attempts, ok, err := loadPartition(ctx, b.db, partitionID{s.project, classAttempt})
	if err != nil || !ok {
		return nil, err
	}
	near, err := b.nearest(ctx, attempts, p, MaxOffered)
	if err != nil {
		return nil, err
	}
	near = slices.DeleteFunc(near, func(n neighbour) bool { return n.similarity < paraphrase })
	matches, err := b.matches(ctx, near, len(near))
	if err != nil {
		return nil, err
	}
	for _, m := range matches {
		for _, about := range sortedSubjects(findings(&m.Trajectory, b.opts.DistillationThreshold)) {
			l, ok, err := b.Lesson(ctx, b.LessonID(about.lesson(nil)))
			if err != nil {
				return nil, err
			}
			if ok {
				found = append(found, Recollection{l, m.Similarity})
			}
		}
	}
	return found, nil
}

// lessonsLike finds lessons by their words. A lesson's cue and its text share a
// vector and dilute each other there, so each is also measured by itself.
func (b *Bank) lessonsLike(ctx context.Context, s partition, p *probe) ([]Recollection, error) {
	near, err := b.nearest(ctx, s, p, offerPool)
	if err != nil {
		return nil, err
	}
	found, err := b.recollect(ctx, near, offerPool)
	if err != nil {
		return nil, err
	}
	// A template's own words, such as "check" and "change", say nothing of its subject.
	found = slices.DeleteFunc(found, func(r Recollection) bool {
		return r.Origin == "" && len(r.Support) > 0 && r.Cue == ""
	})
	task := embed.Builtin{}.Vector(p.text)
	for i, r := range found {
		cues := r.Cue
		if r.Cue == "" || isWritten(r.Kind) {
			cues += "\n" + r.Text
		}
		for part := range strings.Lines(textio.Clip(cues, maxText)) {
			found[i].Similarity = max(found[i].Similarity, dot(task, embed.Builtin{}.Vector(part)))
		}
	}
	return found, nil
}
