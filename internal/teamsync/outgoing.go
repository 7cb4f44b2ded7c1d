package teamsync

import (
	"context"
	"encoding/json"
	"iter"
	"maps"
	"slices"
	"strings"

	"example.com/router/reasoningbank"
	"example.com/router/swarm"
	"example.com/router/trajectories"
)

// A batch is records that are sent together.
type batch struct {
	records  []Record
	at       map[string]int  // the place of each ID in records
	lessons  map[string]bool // local IDs, and whether each is on the server afterwards
	forgets  bool            // the user has had something forgotten
	revision int64           // the local one that it reaches
}

func newBatch(revision int64) *batch {
	return &batch{at: map[string]int{}, lessons: map[string]bool{}, revision: revision}
}

// add puts a record in, in the place of an earlier version.
func (b *batch) add(r Record) {
	if i, again := b.at[r.ID]; again {
		b.records[i] = r
		return
	}
	b.at[r.ID] = len(b.records)
	b.records = append(b.records, r)
}

// addBody is like add. A body over the limit, which no reader would take, is left out.
func (b *batch) addBody(id string, kind Kind, body any) error {
	data, err := json.Marshal(body)
	if err == nil && len(data) <= maxBody {
		b.add(Record{ID: wireID(id), Kind: kind, Body: data})
	}
	return err
}

// A packer turns changes of the local bank into records.
type packer struct {
	Project
	link     *link
	sent     *sentSet
	scrubber scrubber
}

// outgoing yields all that the link has yet to send. It is the one source of both
// a sync and its dry run. The last batch may be empty.
func (p Project) outgoing(ctx context.Context, l *link, sent *sentSet) iter.Seq2[*batch, error] {
	return func(yield func(*batch, error) bool) {
		b, err := p.withdrawn(ctx, l)
		if err != nil {
			yield(nil, err)
			return
		}
		pk := packer{Project: p, link: l, sent: sent, scrubber: newScrubber(p.Root, p.Home)}
		var changes []reasoningbank.Change
		for change, err := range p.Bank.Changes(ctx, p.Root, l.Pushed) {
			if err != nil {
				yield(nil, err)
				return
			}
			changes = append(changes, change)
			if len(changes) < batchSize {
				continue
			}
			if err := pk.pack(ctx, b, changes); !yield(b, err) || err != nil {
				return
			}
			b = newBatch(b.revision)
			changes = nil
		}
		yield(b, pk.pack(ctx, b, changes))
	}
}

// withdrawn starts a batch with the lessons that were sent, and are now gone or no
// longer for the team. A lesson can go without a tombstone, as when what taught
// it is forgotten.
func (p Project) withdrawn(ctx context.Context, l *link) (*batch, error) {
	held, err := p.Bank.Lessons(ctx, reasoningbank.Filter{Project: p.Root})
	if err != nil {
		return nil, err
	}
	gone := maps.Clone(l.Lessons)
	for _, lesson := range held {
		if isForTeam(&lesson) && !p.Gate.ExcludesLesson(lesson) {
			delete(gone, lesson.ID)
		}
	}
	b := newBatch(l.Pushed)
	for _, id := range slices.Sorted(maps.Keys(gone)) {
		b.lessons[id] = false
		b.add(Record{ID: wireID(id), Kind: KindForgotten})
	}
	return b, nil
}

func isForTeam(l *trajectories.Lesson) bool {
	isOwn := l.Origin == "" || strings.HasPrefix(l.Origin, swarm.Origin)
	isDraft := l.Kind == trajectories.LessonInsight && l.Accepted.IsZero()
	return isOwn && !isDraft && !l.Retired
}

// pack puts in a batch what some changes mean for the team.
func (pk packer) pack(ctx context.Context, b *batch, changes []reasoningbank.Change) error {
	var attempts []trajectories.Trajectory
	for _, c := range changes {
		b.revision = c.Revision
		switch {
		case c.Trajectory != nil && pk.isDue(c.Trajectory):
			if t, ok := pk.Gate.Trajectory(*c.Trajectory); ok {
				attempts = append(attempts, t)
			}
		case c.Lesson != nil && pk.link.Text && isForTeam(c.Lesson):
			if err := pk.packLesson(b, *c.Lesson); err != nil {
				return err
			}
		case c.Forgotten != "":
			pk.packTombstone(b, c.Forgotten)
		}
	}
	return pk.packAttempts(ctx, b, attempts)
}

// isDue reports whether a trajectory is for the team, and from after joining it.
func (pk packer) isDue(t *trajectories.Trajectory) bool {
	return isOwnAttempt(t) && (!t.Time.Before(pk.link.Since) || pk.sent.ids[wireID(t.ID)])
}

// packTombstone erases a record for good, unless it is a lesson of this bank,
// which may be learned or written again under the same ID.
func (pk packer) packTombstone(b *batch, id string) {
	b.forgets = true
	_, isWithdrawn := b.lessons[id]
	if !strings.HasPrefix(id, idPrefix) && !isWithdrawn {
		b.add(Record{ID: wireID(id), Kind: KindForgotten, forGood: !pk.link.Lessons[id]})
	}
}

func (pk packer) packLesson(b *batch, l trajectories.Lesson) error {
	l, ok := pk.Gate.Lesson(l)
	if !ok {
		return nil
	}
	b.lessons[l.ID] = true
	return b.addBody(l.ID, KindLesson, pk.scrubber.lesson(l))
}

func (pk packer) packAttempts(ctx context.Context, b *batch, attempts []trajectories.Trajectory) error {
	if len(attempts) == 0 {
		return nil
	}
	ids := make([]string, len(attempts))
	for i, t := range attempts {
		ids[i] = t.ID
	}
	charges, err := pk.Bank.Charges(ctx, ids...)
	if err != nil {
		return err
	}
	for _, t := range attempts {
		body := attempt{numbers: numbersOf(t, pk.Policy)}
		body.Named = pk.link.Named
		if charge, billed := charges[t.ID]; billed {
			body.Cost = charge.Cost
			body.Saving = charge.Saving
			body.Unpriced = !charge.Priced
		}
		if pk.link.Text {
			body.words = pk.scrubber.words(t)
		}
		if err := b.addBody(t.ID, KindTrajectory, body); err != nil {
			return err
		}
	}
	return nil
}

// DryRun calls each with the records that a sync would now send, and counts them.
// It needs no server. Given options, or if sync is off, it does so as if
// [Project.Enable] had just been called.
func (p Project) DryRun(ctx context.Context, opts Options, each func(Record) error) (Counts, error) {
	var counts Counts
	if err := p.Gate.Check(p.Root); err != nil {
		return counts, err
	}
	l, err := p.load(ctx)
	if err != nil {
		return counts, err
	}
	if !l.Enabled || opts != (Options{}) {
		l.choose(opts, p.Now())
	}
	sent, err := p.loadSent(ctx, l)
	if err != nil || l.ReceiveOnly {
		return counts, err
	}
	for b, err := range p.outgoing(ctx, l, sent) {
		if err != nil {
			return counts, err
		}
		for _, r := range b.records {
			counts.add(r.Kind, 1)
			if err := each(r); err != nil {
				return counts, err
			}
		}
	}
	return counts, nil
}
