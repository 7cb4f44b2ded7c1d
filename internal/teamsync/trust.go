package teamsync

import (
	"context"
	"fmt"
	"strings"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

// Trust lets the next sync fetch a source's lessons. Until then none is in the
// bank, so nothing that reads the bank can offer one to a model.
func (p Project) Trust(ctx context.Context, source string) error {
	return p.locked(ctx, func(l *link) error {
		from, err := l.peer(source)
		if err != nil {
			return err
		}
		from.Trusted = true
		l.Peers[source] = from
		return p.commit(ctx, l)
	})
}

// Distrust takes a source's lessons out of the bank, and returns how many.
func (p Project) Distrust(ctx context.Context, source string) (removed int, err error) {
	err = p.locked(ctx, func(l *link) error {
		from, err := l.peer(source)
		if err != nil {
			return err
		}
		from.Trusted = false
		delete(from.Cursors, KindLesson)
		l.Peers[source] = from
		removed, err = p.commitTrust(ctx, l)
		return err
	})
	return removed, err
}

// peer finds a source that a sync has met. Trust in any other name would go to
// whoever took that name first.
func (l *link) peer(source string) (peer, error) {
	from, met := l.Peers[source]
	if !met {
		return from, fmt.Errorf("no source is called %.80q: `router sync` lists them", source)
	}
	return from, nil
}

// commitTrust saves the link and removes the lessons of all it does not trust.
func (p Project) commitTrust(ctx context.Context, l *link) (removed int, err error) {
	ids, err := p.teamLessons(ctx, func(source, _ string) bool { return !l.Peers[source].Trusted })
	if err != nil {
		return 0, err
	}
	err = p.commit(ctx, l, func(tx *reasoningbank.Tx) error {
		removed, err = remove(tx, ids)
		return err
	})
	return removed, err
}

// teamLessons returns the bank's IDs of the teammates' lessons that pick chooses
// by their source and local ID.
func (p Project) teamLessons(ctx context.Context, pick func(source, id string) bool) ([]string, error) {
	lessons, err := p.Bank.Lessons(ctx, reasoningbank.Filter{Project: p.Root})
	var ids []string
	for _, l := range lessons {
		id, _, _ := strings.Cut(l.Key, " ")
		if source, team := strings.CutPrefix(l.Origin, reasoningbank.OriginTeam); team && pick(source, id) {
			ids = append(ids, l.ID)
		}
	}
	return ids, err
}

// Review returns the lessons that trusting a source would bring, and stores none.
func (p Project) Review(ctx context.Context, s *Server, source string) ([]trajectories.Lesson, error) {
	l, err := p.load(ctx)
	if err != nil {
		return nil, err
	}
	heads, err := l.greet(ctx, s)
	if err != nil {
		return nil, err
	}
	if _, err := l.peer(source); err != nil {
		return nil, err
	}
	lessons := []trajectories.Lesson{}
	err = s.pages(ctx, l, source, KindLesson, 0, heads[source], func(entries []entry, _ int64) error {
		lessons = append(lessons, p.unpack(source, entries).lessons...)
		return nil
	})
	return lessons, err
}
