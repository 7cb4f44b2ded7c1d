package teamsync

import (
	"context"
	"maps"
	"slices"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

// pull brings each cursor up to its log's head.
func (r *run) pull(ctx context.Context) error {
	for _, source := range slices.Sorted(maps.Keys(r.link.Peers)) {
		if r.link.Peers[source].Distrusted {
			continue
		}
		if err := r.pullFrom(ctx, source); err != nil {
			return err
		}
	}
	if !r.link.MustScrub {
		return nil
	}
	r.link.MustScrub = false
	return r.Bank.Scrub(ctx)
}

func (r *run) pullFrom(ctx context.Context, source string) error {
	if err := r.dropDeleted(ctx, source); err != nil {
		return err
	}
	from := r.link.Peers[source]
	theirs := r.logs[source]
	kinds := []Kind{KindTrajectory}
	if from.Trusted {
		kinds = append(kinds, KindLesson)
	}
	for _, kind := range kinds {
		if from.Cursors[kind] > theirs.Head {
			from.Cursors[kind] = 0 // the server was restored from a backup
		}
		news := query{kinds: []Kind{kind, KindForgotten}, after: from.Cursors[kind], notWriter: r.link.Writer}
		for page, err := range r.server.read(ctx, theirs, news) {
			if err != nil {
				return err
			}
			from.Cursors[kind] = page.reached
			if err := r.store(ctx, source, kind, page.entries); err != nil {
				return err
			}
		}
	}
	return nil
}

// arrivals is a page, checked and ready for the bank.
type arrivals struct {
	trajectories []trajectories.Trajectory
	lessons      []trajectories.Lesson
	forgotten    map[string]bool // local IDs
	rejected     int
}

// unpack leaves out what makes no sense, and what the gate refuses.
func (p Project) unpack(source string, entries []entry) arrivals {
	a := arrivals{forgotten: map[string]bool{}}
	for _, e := range entries {
		if e.Kind == KindForgotten {
			a.forgotten[p.localID(source, e.ID)] = true
		} else if t, ok := p.readAttempt(source, e); ok {
			a.trajectories = append(a.trajectories, t)
		} else if l, ok := p.readLesson(source, e); ok {
			a.lessons = append(a.lessons, l)
		} else {
			a.rejected++
		}
	}
	a.trajectories = slices.DeleteFunc(a.trajectories, p.Gate.ExcludesTrajectory)
	a.lessons = slices.DeleteFunc(a.lessons, p.Gate.ExcludesLesson)
	return a
}

// store applies one page of a kind, along with the link, whose cursor is past it.
func (r *run) store(ctx context.Context, source string, kind Kind, entries []entry) error {
	a := r.unpack(source, entries)
	forgotten, err := r.copiesWithIDs(ctx, source, kind, a.forgotten)
	if err != nil {
		return err
	}
	received := r.report.Received
	err = r.saveWith(ctx, r.link, func(tx *reasoningbank.Tx) error {
		wordsGo, err := losesWords(tx, a.trajectories)
		if err != nil {
			return err
		}
		recorded, err := tx.Record(a.trajectories...)
		if err != nil {
			return err
		}
		remembered, err := tx.Remember(a.lessons...)
		if err != nil {
			return err
		}
		removed, err := remove(tx, forgotten)
		if err != nil {
			return err
		}
		r.link.MustScrub = r.link.MustScrub || wordsGo || removed > 0
		received.add(KindTrajectory, recorded.Added+recorded.Updated)
		received.add(KindLesson, remembered.Added+remembered.Updated)
		received.add(KindForgotten, removed)
		return nil
	})
	if err != nil {
		return err
	}
	r.report.Received = received
	r.report.Rejected += a.rejected
	return nil
}

// copiesWithIDs returns the records that the bank may hold under some local IDs.
func (p Project) copiesWithIDs(
	ctx context.Context, source string, kind Kind, ids map[string]bool,
) ([]localCopy, error) {
	if kind == KindLesson && len(ids) > 0 {
		copies, err := p.copiesOf(ctx, source, kind)
		return slices.DeleteFunc(copies, func(c localCopy) bool { return !ids[c.localID] }), err
	}
	var copies []localCopy
	for _, id := range slices.Sorted(maps.Keys(ids)) {
		copies = append(copies, localCopy{bankID: id, localID: id})
	}
	return copies, nil
}

// losesWords reports whether a trajectory with no text replaces one that has some.
func losesWords(tx *reasoningbank.Tx, arrived []trajectories.Trajectory) (bool, error) {
	for _, t := range arrived {
		if t.Task != "" {
			continue
		}
		stored, _, err := tx.Trajectory(t.ID)
		if err != nil || stored.Task != "" {
			return err == nil, err
		}
	}
	return false, nil
}
