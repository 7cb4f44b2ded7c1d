package teamsync

import (
	"context"
	"maps"
	"slices"
	"strings"

	"example.com/router/reasoningbank"
	"example.com/router/trajectories"
)

// The owner of a team bank may also delete rows with plain SQL, which leaves no
// entry in any log. So when a log has new gaps, its writer and its readers each
// compare the IDs that they hold with those on the server.

// dropDeleted removes the copies of records that are no longer in a source's log.
func (r *run) dropDeleted(ctx context.Context, source string) error {
	from := r.link.Peers[source]
	theirs := r.logs[source]
	if theirs.gaps() == from.Gaps && theirs.Head >= max(from.Head, from.Cursors[KindTrajectory]) {
		from.Head = theirs.Head
		r.link.Peers[source] = from
		return nil
	}
	ids, err := r.server.ids(ctx, r.link.Project, source)
	if err != nil {
		return err
	}
	keep := make(map[string]bool, len(ids))
	for id := range ids {
		keep[r.localID(source, id)] = true
	}
	removed, err := r.removeCopies(ctx, source, keep)
	if err != nil {
		return err
	}
	r.report.Received.Forgotten += removed.Trajectories + removed.Lessons
	r.link.MustScrub = r.link.MustScrub || removed != Counts{}
	from.Head = theirs.Head
	from.Gaps = theirs.gaps()
	r.link.Peers[source] = from
	return nil
}

// sealDeleted erases for good the records that were sent and are no longer in the
// link's own log, so that no bank sends them again.
func (r *run) sealDeleted(ctx context.Context, sent *sentSet) error {
	l := r.link
	own := r.logs[r.link.Source]
	switch {
	case own.Head > 0 && own.Head < l.Head:
		// The server was restored from a backup: what it lacks was lost, not deleted.
		l.Pushed = 0
		return nil
	case own.Head >= l.Head && own.gaps() == l.Gaps:
		return nil
	}
	ids, err := r.server.ids(ctx, l.Project, l.Source)
	if err != nil {
		return err
	}
	var deleted []entry
	for _, id := range slices.Sorted(maps.Keys(sent.ids)) {
		if !ids[id] {
			deleted = append(deleted, entry{ID: id, Kind: KindForgotten, Writer: sealed(l.Writer)})
		}
	}
	for chunk := range slices.Chunk(deleted, batchSize) {
		if err := r.write(ctx, chunk); err != nil {
			return err
		}
	}
	l.Gaps = own.gaps()
	return nil
}

// A sentSet holds the IDs, as the server knows them, of the attempts and lessons
// that a link has sent.
type sentSet struct {
	ids    map[string]bool
	stored []byte // a heading, and one ID a line
}

const sentHeading = "sent"

func (p Project) sentName() string { return "sync-sent:" + p.Root }

func (p Project) loadSent(ctx context.Context, l *link) (*sentSet, error) {
	stored, err := p.Bank.State(ctx, p.sentName())
	if err != nil {
		return nil, err
	}
	sent := &sentSet{ids: map[string]bool{}, stored: []byte(sentHeading)}
	for id := range strings.FieldsSeq(strings.TrimPrefix(string(stored), sentHeading)) {
		sent.add(id)
	}
	if stored != nil || l.Head == 0 {
		return sent, nil
	}
	// The link is older than this set, and has sent all that it had at its last sync.
	for id := range l.Lessons {
		sent.add(wireID(id))
	}
	earlier, err := p.Bank.Trajectories(ctx, reasoningbank.Filter{Project: p.Root, Before: l.LastSync})
	for _, t := range earlier {
		if isOwnAttempt(&t) && !l.LastSync.IsZero() {
			sent.add(wireID(t.ID))
		}
	}
	return sent, err
}

func (s *sentSet) add(id string) {
	if !s.ids[id] {
		s.ids[id] = true
		s.stored = append(s.stored, "\n"+id...)
	}
}

// isOwnAttempt reports whether a trajectory is for the team. Only attempts teach
// routes, and what came from elsewhere is not passed on.
func isOwnAttempt(t *trajectories.Trajectory) bool { return t.Origin == "" && t.Kind.IsAttempt() }
