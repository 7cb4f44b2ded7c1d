package teamsync

import (
	"context"
	"errors"
	"fmt"

	"example.com/router/trajectories"
)

// ErrUnknownSource is the error for a name that no sync has met. Trust in it
// would go to whoever took that name first.
var ErrUnknownSource = errors.New("no source is called")

func (l *link) peer(source string) (peer, error) {
	from, met := l.Peers[source]
	if !met {
		return from, fmt.Errorf("%w %.80q: `router sync` lists them", ErrUnknownSource, source)
	}
	return from, nil
}

// Trust lets the next sync fetch a source's lessons as well as its outcomes.
// Until then none is in the bank, so nothing that reads the bank can offer one
// to a model.
func (p Project) Trust(ctx context.Context, source string) error {
	return p.locked(ctx, func(l *link) error {
		from, err := l.peer(source)
		if err != nil {
			return err
		}
		from.Trusted = true
		from.Distrusted = false
		l.Peers[source] = from
		return p.save(ctx, l)
	})
}

// TrustOutcomes treats a source as a new one: the next sync fetches its outcomes,
// and no lessons.
func (p Project) TrustOutcomes(ctx context.Context, source string) error {
	_, err := p.startOver(ctx, source, false)
	return err
}

// Distrust takes a source's outcomes and lessons out of the bank, and fetches no more.
func (p Project) Distrust(ctx context.Context, source string) (Counts, error) {
	return p.startOver(ctx, source, true)
}

// startOver removes all that came from a source, and rewinds its cursors.
func (p Project) startOver(ctx context.Context, source string, distrusted bool) (removed Counts, err error) {
	err = p.locked(ctx, func(l *link) error {
		if _, err := l.peer(source); err != nil {
			return err
		}
		l.Peers[source] = peer{Distrusted: distrusted, Cursors: map[Kind]int64{}}
		if err := p.save(ctx, l); err != nil {
			return err
		}
		removed, err = p.removeAllOf(ctx, source)
		return err
	})
	return removed, err
}

// Review returns the lessons that trusting a source would bring, and stores none.
func (p Project) Review(ctx context.Context, s *Server, source string) ([]trajectories.Lesson, error) {
	l, err := p.load(ctx)
	if err != nil {
		return nil, err
	}
	logs, err := l.greet(ctx, s)
	if err != nil {
		return nil, err
	}
	if _, err := l.peer(source); err != nil {
		return nil, err
	}
	lessons := []trajectories.Lesson{}
	for page, err := range s.read(ctx, logs[source], query{kinds: []Kind{KindLesson}, notWriter: l.Writer}) {
		if err != nil {
			return nil, err
		}
		lessons = append(lessons, p.unpack(source, page.entries).lessons...)
	}
	return lessons, nil
}
