package teamsync

import (
	"context"
	"maps"
	"slices"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

// pull brings each cursor up to its log's head.
func (p Project) pull(ctx context.Context, s *Server, l *link, heads map[string]int64, report *Report) error {
	for _, source := range slices.Sorted(maps.Keys(heads)) {
		from := l.Peers[source]
		kinds := []Kind{KindTrajectory}
		if from.Trusted {
			kinds = append(kinds, KindLesson)
		}
		for _, kind := range kinds {
			if from.Cursors[kind] > heads[source] {
				from.Cursors[kind] = 0 // the server was restored from a backup
			}
			err := s.pages(ctx, l, source, kind, from.Cursors[kind], heads[source], func(entries []entry, reached int64) error {
				from.Cursors[kind] = reached
				return p.store(ctx, l, source, kind, entries, report)
			})
			if err != nil {
				return err
			}
		}
	}
	if report.Received.Forgotten > 0 {
		return p.Bank.Scrub(ctx)
	}
	return nil
}

// pages calls each with every page of a log in (after, head], and the seq that
// the page reaches.
func (s *Server) pages(ctx context.Context, l *link, source string, kind Kind, after, head int64, each func([]entry, int64) error) error {
	for after < head {
		entries, err := s.page(ctx, l, source, kind, after, head)
		if err != nil {
			return err
		}
		if after = head; len(entries) == batchSize {
			after = entries[batchSize-1].Seq
		}
		if err := each(entries, after); err != nil {
			return err
		}
	}
	return nil
}

// arrivals is a page, checked and ready for the bank.
type arrivals struct {
	trajectories []trajectories.Trajectory
	lessons      []trajectories.Lesson
	forgotten    []string // local IDs
	rejected     int
}

func (p Project) unpack(source string, entries []entry) (a arrivals) {
	for _, e := range entries {
		if e.Kind == KindForgotten {
			a.forgotten = append(a.forgotten, p.localID(source, e.ID))
		} else if t, ok := p.readAttempt(source, e); ok {
			a.trajectories = append(a.trajectories, t)
		} else if l, ok := p.readLesson(source, e); ok {
			a.lessons = append(a.lessons, l)
		} else {
			a.rejected++
		}
	}
	return a
}

// store applies one page of a kind, along with the link, whose cursor is past it.
func (p Project) store(ctx context.Context, l *link, source string, kind Kind, entries []entry, report *Report) error {
	a := p.unpack(source, entries)
	if kind == KindLesson && len(a.forgotten) > 0 {
		var err error
		a.forgotten, err = p.teamLessons(ctx, func(_, id string) bool { return slices.Contains(a.forgotten, id) })
		if err != nil {
			return err
		}
	}
	received := report.Received
	err := p.commit(ctx, l, func(tx *reasoningbank.Tx) error {
		recorded, err := tx.Record(a.trajectories...)
		if err != nil {
			return err
		}
		remembered, err := tx.Remember(a.lessons...)
		if err != nil {
			return err
		}
		removed, err := remove(tx, a.forgotten)
		received.add(KindTrajectory, recorded.Added+recorded.Updated)
		received.add(KindLesson, remembered.Added+remembered.Updated)
		received.add(KindForgotten, removed)
		return err
	})
	if err == nil {
		report.Received = received
		report.Rejected += a.rejected
	}
	return err
}

// remove takes records out and counts them. It leaves no tombstone, since their
// source may send them again.
func remove(tx *reasoningbank.Tx, ids []string) (removed int, err error) {
	for _, id := range ids {
		found, err := tx.Remove(id)
		if err != nil {
			return 0, err
		}
		if found {
			removed++
		}
	}
	return removed, nil
}
