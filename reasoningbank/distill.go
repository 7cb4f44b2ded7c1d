package reasoningbank

import (
	"cmp"
	"database/sql"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// A distilled lesson is a function of the latest findings on its subject, and a
// finding is a function of one trajectory. So the lessons do not depend on the
// order or number of readings, and a trajectory can be taken back exactly.

// window is how many of the latest findings on a subject count.
const window = 10

// A subject is what one distilled lesson is about.
type subject struct {
	project string
	kind    trajectories.LessonKind
	command string
	files   string // one on each line
}

func (s subject) key() string { return strings.TrimSpace(s.command + "\n" + s.files) }

// subjectKey returns the number under which the findings on a subject are stored.
func (b *Bank) subjectKey(s subject) int64 {
	return digest(b.ProjectKey(s.project), string(s.kind), s.key())
}

// sortedSubjects returns a map's keys, in an order that is the same in every run.
func sortedSubjects[V any](m map[subject]V) []subject {
	return slices.SortedFunc(maps.Keys(m), func(a, b subject) int {
		return cmp.Or(
			cmp.Compare(a.project, b.project), cmp.Compare(a.kind, b.kind),
			cmp.Compare(a.command, b.command), cmp.Compare(a.files, b.files))
	})
}

// A finding is what one trajectory says of a subject.
type finding struct {
	trajectory string
	time       int64 // Unix milliseconds
	holds      bool
	files      string // those that changed along with the subject's, one on each line
}

func scanFinding(rows *sql.Rows) (f finding, err error) {
	err = rows.Scan(&f.trajectory, &f.time, &f.holds, &f.files)
	return f, err
}

func (tx *Tx) addFinding(key int64, f finding) error {
	return tx.exec(`REPLACE INTO findings VALUES (?, ?, ?, ?, ?)`, key, f.time, f.trajectory, f.holds, f.files)
}

func (tx *Tx) removeFinding(key int64, f finding) error {
	return tx.exec(`DELETE FROM findings WHERE subject = ? AND time = ? AND trajectory = ?`, key, f.time, f.trajectory)
}

// latestFindings returns those that count, newest first.
func (tx *Tx) latestFindings(key int64) ([]finding, error) {
	return store.All(tx.ctx, tx, scanFinding, `SELECT trajectory, time, holds, files FROM findings
		WHERE subject = ? ORDER BY time DESC, trajectory DESC LIMIT ?`, key, window)
}

// distill revises the lessons that a trajectory bears on. It is given the
// trajectory before and after a change, either of which may be nil. As the last
// step of storing a new one, it also makes room for it.
func (tx *Tx) distill(was, now *trajectories.Trajectory) error {
	for _, step := range []func(was, now *trajectories.Trajectory) error{
		tx.reviseInsight, tx.moveFindings, tx.followOffers,
	} {
		if err := step(was, now); err != nil {
			return err
		}
	}
	if was != nil {
		return nil
	}
	if !tx.clockRead {
		tx.clockRead = true
		if _, err := tx.readClock(); err != nil {
			return err
		}
	}
	return tx.keepCap()
}

func (tx *Tx) moveFindings(was, now *trajectories.Trajectory) error {
	// The threshold may have been lower when was was stored.
	before := findings(was, 0)
	after := findings(now, tx.bank.opts.DistillationThreshold)
	if maps.Equal(before, after) && (len(after) == 0 || cue(*was) == cue(*now)) {
		return nil
	}
	for s, f := range before {
		if err := tx.removeFinding(tx.bank.subjectKey(s), f); err != nil {
			return err
		}
	}
	for s, f := range after {
		if err := tx.addFinding(tx.bank.subjectKey(s), f); err != nil {
			return err
		}
	}
	touched := map[subject]finding{}
	maps.Copy(touched, before)
	maps.Copy(touched, after)
	for _, s := range sortedSubjects(touched) {
		if err := tx.redistill(s); err != nil {
			return err
		}
	}
	return nil
}

// redistill writes the lesson on a subject anew, or removes it if there is no
// longer one to be drawn.
func (tx *Tx) redistill(s subject) error {
	latest, err := tx.latestFindings(tx.bank.subjectKey(s))
	if err != nil {
		return err
	}
	l := s.lesson(latest)
	if len(l.Support) == 0 {
		return tx.withdraw(tx.bank.LessonID(l))
	}
	if s.kind == trajectories.LessonFix || s.kind == trajectories.LessonPitfall {
		t, _, err := tx.Trajectory(l.Support[0])
		if err != nil {
			return err
		}
		l.Cue = cue(t)
	}
	_, err = tx.remember(l)
	return err
}

// withdraw removes a lesson that rested on trajectories. A check that a file
// declares never did, and stays.
func (tx *Tx) withdraw(id string) error {
	old, _, err := tx.Lesson(id)
	if err == nil && len(old.Support) > 0 {
		_, err = tx.removeLesson(id, false)
	}
	return err
}

// lesson weighs the findings on a subject, which are newest first. The lesson
// has no support if they teach nothing.
func (s subject) lesson(latest []finding) trajectories.Lesson {
	l := trajectories.Lesson{Project: s.project, Kind: s.kind, Key: s.key(), Files: lines(s.files)}
	var others []string
	if s.kind == trajectories.LessonTogether {
		if others = companions(latest); others == nil {
			return l
		}
	}
	for _, f := range latest {
		if !f.holds || others != nil && !slices.Contains(lines(f.files), others[0]) {
			l.Against = append(l.Against, f.trajectory)
			continue
		}
		if len(l.Support) == 0 {
			l.Time = time.UnixMilli(f.time)
		}
		l.Support = append(l.Support, f.trajectory)
	}
	slices.Sort(others) // so that the text, and its vector, seldom change
	l.Text = s.wording(others)
	l.Files = append(l.Files, others...)
	l.Confidence = confidence(len(l.Support), len(latest))
	return l
}

// confidence is the rule of succession: one out of one gives 0.67.
func confidence(held, of int) float64 { return float64(held+1) / float64(of+2) }

// companions returns the files that changed in most of the findings, the most
// frequent first.
func companions(latest []finding) []string {
	const (
		minTimes = 3
		minShare = 0.6
	)
	times := map[string]int{}
	for _, f := range latest {
		for _, path := range lines(f.files) {
			times[path]++
		}
	}
	least := max(minTimes, minShare*float64(len(latest)))
	maps.DeleteFunc(times, func(_ string, n int) bool { return float64(n) < least })
	paths := slices.SortedFunc(maps.Keys(times), func(a, b string) int {
		return cmp.Or(times[b]-times[a], cmp.Compare(a, b))
	})
	return paths[:min(len(paths), maxNamed)]
}

// wording holds every sentence that a distilled lesson can be.
func (s subject) wording(companions []string) string {
	command := quoted(s.command)
	files := quoted(lines(s.files)...)
	switch {
	case s.kind == trajectories.LessonCheck:
		return command + " is a check that has passed here."
	case s.kind == trajectories.LessonTogether:
		return files + " usually changes along with " + quoted(companions...) + "."
	case s.kind == trajectories.LessonFix:
		return command + " failed, and passed after a change to " + files + "."
	case s.command == "":
		return "A change to " + files + " was reverted."
	}
	return "A change to " + files + " left " + command + " failing."
}

func quoted(items ...string) string {
	if len(items) > maxNamed {
		return fmt.Sprintf("%s and %d more", quoted(items[:maxNamed]...), len(items)-maxNamed)
	}
	return "`" + strings.Join(items, "`, `") + "`"
}

func lines(s string) []string {
	if s == "" {
		return nil
	}
	return strings.Split(s, "\n")
}
