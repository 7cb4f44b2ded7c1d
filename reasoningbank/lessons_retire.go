package reasoningbank

import (
	"maps"
	"slices"

	"example.com/router/trajectories"
)

// minFailures is how many failures must follow a lesson before it is retired. They
// must also outnumber the successes that followed it.
const minFailures = 3

// offersKey returns the number under which it is stored how the tasks went that
// were offered a lesson.
func offersKey(lesson string) int64 { return digest("offered", lesson) }

// offerFindings returns what a trajectory, which may be nil, says of each lesson
// that came with its prompt. A light verdict says nothing.
func offerFindings(t *trajectories.Trajectory) map[string]finding {
	const minWeight = 0.5
	if t == nil || len(t.Offered) == 0 || t.Verdict.Weight() < minWeight {
		return nil
	}
	found := map[string]finding{}
	for _, id := range t.Offered {
		found[id] = finding{trajectory: t.ID, time: t.Time.UnixMilli(), holds: t.Verdict.Outcome == trajectories.Success}
	}
	return found
}

// followOffers retires the lessons that keep coming before failures, and restores
// those whose failures have been taken back.
func (tx *Tx) followOffers(was, now *trajectories.Trajectory) error {
	before := offerFindings(was)
	after := offerFindings(now)
	if maps.Equal(before, after) {
		return nil
	}
	var touched []string
	for id, f := range before {
		if err := tx.removeFinding(offersKey(id), f); err != nil {
			return err
		}
		touched = append(touched, id)
	}
	for id, f := range after {
		if err := tx.addFinding(offersKey(id), f); err != nil {
			return err
		}
		touched = append(touched, id)
	}
	slices.Sort(touched)
	for _, id := range slices.Compact(touched) {
		if err := tx.reviseRetirement(id); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) reviseRetirement(id string) error {
	old, stored, err := lessonRow(tx.ctx, tx, id)
	if err != nil || !stored {
		return err
	}
	latest, err := tx.latestFindings(offersKey(id))
	if err != nil {
		return err
	}
	l := old.value
	vouched := l.Accepted
	if vouched.IsZero() && l.Kind == trajectories.LessonNote {
		vouched = l.Time // writing a note again gives it a new start
	}
	var failures, successes int
	for _, f := range latest {
		switch {
		case f.time < vouched.UnixMilli():
		case f.holds:
			successes++
		default:
			failures++
		}
	}
	l.Retired = failures >= minFailures && failures > successes
	if l.Retired == old.value.Retired {
		return nil
	}
	return tx.replaceLesson(&old, &l)
}
