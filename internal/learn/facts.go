package learn

import (
	"context"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
	"example.com/router/trajectories/history"
)

// facts stores what the project's files say of its layout, dependencies and checks.
func (r *run) facts(ctx context.Context) error {
	if err := r.claim(ctx, r.Project); err != nil {
		return err
	}
	dir := r.opts.Path
	lessons, faults := history.Facts(ctx, dir, func(path string) bool { return r.gate.ExcludesPath(dir, path) })
	for _, fault := range faults {
		r.note("Skipped %v.", fault)
	}
	return r.bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		for _, l := range lessons {
			if err := r.storeFact(tx, l); err != nil {
				return err
			}
		}
		return nil
	})
}

func (r *run) storeFact(tx *reasoningbank.Tx, l trajectories.Lesson) error {
	l, ok := r.gate.Lesson(l)
	if !ok {
		return nil
	}
	if l.Kind == trajectories.LessonCheck {
		r.Checks = append(r.Checks, l.Key)
		// What running a check has shown outweighs what a file declares.
		was, stored, err := tx.Lesson(r.bank.LessonID(l))
		if err != nil {
			return err
		}
		if stored {
			l = was
		}
	}
	counts, err := tx.Remember(l)
	r.Facts = r.Facts.Add(counts)
	return err
}
