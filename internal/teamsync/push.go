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
	revision int64           // the local one that it reaches
}

func newBatch(revision int64) *batch {
	return &batch{at: map[string]int{}, lessons: map[string]bool{}, revision: revision}
}

// add puts a record in, in the place of an earlier version. One over the limit,
// which no reader would take, is left out.
func (b *batch) add(id string, kind Kind, body any) error {
	r := Record{ID: wireID(id), Kind: kind}
	if body != nil {
		var err error
		if r.Body, err = json.Marshal(body); err != nil || len(r.Body) > maxBody {
			return err
		}
	}
	if i, again := b.at[r.ID]; again {
		b.records[i] = r
		return nil
	}
	b.at[r.ID] = len(b.records)
	b.records = append(b.records, r)
	return nil
}

// addChange puts in what a change means for the team, if anything. Of
// trajectories, only attempts teach routes; each member has the commits already.
// What came from elsewhere is not passed on.
func (b *batch) addChange(c reasoningbank.Change, s scrubber) error {
	b.revision = c.Revision
	switch t, l := c.Trajectory, c.Lesson; {
	case t != nil && t.Origin == "" && t.Kind.IsAttempt():
		return b.add(t.ID, KindTrajectory, s.attempt(t))
	case l != nil && (l.Origin == "" || strings.HasPrefix(l.Origin, swarm.Origin)):
		b.lessons[l.ID] = true
		return b.add(l.ID, KindLesson, s.lesson(l))
	case c.Forgotten != "" && !strings.HasPrefix(c.Forgotten, idPrefix):
		return b.add(c.Forgotten, KindForgotten, nil)
	}
	return nil
}

func (s scrubber) attempt(t *trajectories.Trajectory) attempt {
	files := inProject(t.Steps.Files, filePath)
	for i := range files {
		files[i].Path = s.text(files[i].Path)
	}
	return attempt{
		Kind: t.Kind, Task: s.text(t.Task), Time: t.Time, Agent: s.text(t.Agent),
		Phase: t.Phase, PhaseSource: t.PhaseSource,
		Route: t.Route, Source: t.Source, Chance: t.Chance, Retries: wireID(t.Retries), Failed: t.Failed,
		Context: t.Context, Requests: t.Steps.Requests, Files: files,
		Tokens: t.Tokens, Cost: t.Cost, Duration: t.Duration,
		Outcome: t.Verdict.Outcome, Quality: t.Verdict.Quality, Judge: t.Verdict.By,
	}
}

func (s scrubber) lesson(l *trajectories.Lesson) lesson {
	files := inProject(l.Files, itself)
	for i := range files {
		files[i] = s.text(files[i])
	}
	return lesson{
		Kind: l.Kind, Namespace: s.text(l.Namespace), Key: s.text(l.Key), Text: s.text(l.Text), Cue: s.text(l.Cue),
		Files: files, Confidence: l.Confidence, Against: mapIDs(l.Against, wireID), Time: l.Time,
	}
}

// outgoing yields all that the link has yet to send. It is the one source of both
// a sync and its dry run. The last batch may be empty.
func (p Project) outgoing(ctx context.Context, l *link) iter.Seq2[*batch, error] {
	return func(yield func(*batch, error) bool) {
		if l.ReceiveOnly {
			return
		}
		b, err := p.withdrawn(ctx, l)
		if err != nil {
			yield(nil, err)
			return
		}
		s := newScrubber(p.Root, p.Home)
		for change, err := range p.Bank.Changes(ctx, p.Root, l.Pushed) {
			if err == nil {
				err = b.addChange(change, s)
			}
			if err != nil {
				yield(nil, err)
				return
			}
			if len(b.records) >= batchSize {
				if !yield(b, nil) {
					return
				}
				b = newBatch(b.revision)
			}
		}
		yield(b, nil)
	}
}

// withdrawn starts a batch with the lessons that were sent and are now gone. A
// lesson can go without a tombstone, as when what taught it is forgotten.
func (p Project) withdrawn(ctx context.Context, l *link) (*batch, error) {
	held, err := p.Bank.Lessons(ctx, reasoningbank.Filter{Project: p.Root})
	if err != nil {
		return nil, err
	}
	gone := maps.Clone(l.Lessons)
	for _, lesson := range held {
		delete(gone, lesson.ID)
	}
	b := newBatch(l.Pushed)
	for _, id := range slices.Sorted(maps.Keys(gone)) {
		b.lessons[id] = false
		if err := b.add(id, KindForgotten, nil); err != nil {
			return nil, err
		}
	}
	return b, nil
}

// DryRun calls each with exactly the records that a sync would now send, and
// counts them. It needs no server, and works before sync is enabled.
func (p Project) DryRun(ctx context.Context, each func(Record) error) (Counts, error) {
	var counts Counts
	l, err := p.load(ctx)
	if err != nil {
		return counts, err
	}
	if !l.Enabled {
		l.Pushed = 0 // as enabling will set it
	}
	for b, err := range p.outgoing(ctx, l) {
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

func (p Project) push(ctx context.Context, s *Server, l *link, heads map[string]int64, report *Report) error {
	if heads[l.Source] < l.Head {
		l.Pushed = 0 // the server was restored from a backup, and has lost some
	}
	for b, err := range p.outgoing(ctx, l) {
		if err != nil {
			return err
		}
		if len(b.records) > 0 {
			if err := p.send(ctx, s, l, b); err != nil {
				return err
			}
			l.sawHead(heads, l.Source, l.Head)
		}
		for _, r := range b.records {
			report.Sent.add(r.Kind, 1)
		}
		l.Pushed = b.revision
		if err := p.commit(ctx, l); err != nil {
			return err
		}
	}
	return nil
}

// send pushes one batch. Its lessons are noted beforehand: if the answer is lost,
// they may be on the server all the same, and must be withdrawn when they go.
func (p Project) send(ctx context.Context, s *Server, l *link, b *batch) error {
	if len(b.lessons) > 0 {
		for id := range b.lessons {
			l.Lessons[id] = true
		}
		if err := p.commit(ctx, l); err != nil {
			return err
		}
	}
	head, err := s.push(ctx, l, b.records)
	if err != nil {
		return err
	}
	l.Head = head
	maps.Copy(l.Lessons, b.lessons)
	maps.DeleteFunc(l.Lessons, func(_ string, there bool) bool { return !there })
	return nil
}
