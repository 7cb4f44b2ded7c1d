package teamsync

import (
	"context"
	"maps"

	"example.com/router/reasoningbank"
)

// push sends all that the link has yet to send.
func (r *run) push(ctx context.Context) error {
	l := r.link
	if l.ReceiveOnly {
		return nil
	}
	sent, err := r.loadSent(ctx, l)
	if err != nil {
		return err
	}
	if err := r.sealDeleted(ctx, sent); err != nil {
		return err
	}
	sweptCopies := false
	for b, err := range r.outgoing(ctx, l, sent) {
		if err != nil {
			return err
		}
		if b.forgets && !sweptCopies {
			if err := r.eraseForgottenCopies(ctx); err != nil {
				return err
			}
			sweptCopies = true
		}
		if err := r.send(ctx, b, sent); err != nil {
			return err
		}
	}
	return nil
}

// send pushes one batch, and saves how far that has got. Its lessons are noted
// beforehand: if the answer is lost, they may be on the server all the same, and
// must be withdrawn when they go.
func (r *run) send(ctx context.Context, b *batch, sent *sentSet) error {
	l := r.link
	if len(b.lessons) > 0 {
		for id := range b.lessons {
			l.Lessons[id] = true
		}
		if err := r.save(ctx, l); err != nil {
			return err
		}
	}
	entries := make([]entry, len(b.records))
	for i, record := range b.records {
		entries[i] = entry{ID: record.ID, Kind: record.Kind, Body: record.Body, Writer: l.Writer}
		if record.forGood {
			entries[i].Writer = sealed(l.Writer)
		}
	}
	if err := r.write(ctx, entries); err != nil {
		return err
	}
	for _, record := range b.records {
		r.report.Sent.add(record.Kind, 1)
		if record.Kind != KindForgotten {
			sent.add(record.ID)
		}
	}
	maps.Copy(l.Lessons, b.lessons)
	maps.DeleteFunc(l.Lessons, func(_ string, there bool) bool { return !there })
	l.Pushed = b.revision
	return r.saveWith(ctx, l, func(tx *reasoningbank.Tx) error { return tx.SetState(r.sentName(), sent.stored) })
}

// write adds entries to the link's own log.
func (r *run) write(ctx context.Context, entries []entry) error {
	if len(entries) == 0 {
		return nil
	}
	head, err := r.server.write(ctx, r.link.ownLog(), entries)
	if err != nil {
		return err
	}
	r.link.Head = head
	r.link.addPeer(r.link.Source)
	return nil
}

// eraseForgottenCopies erases the records that this source sent from another
// bank, and whose copies the user has had forgotten in this one.
func (r *run) eraseForgottenCopies(ctx context.Context) error {
	source := r.link.Source
	elsewhere := query{kinds: []Kind{KindTrajectory, KindLesson}, notWriter: r.link.Writer}
	for page, err := range r.server.read(ctx, r.logs[source], elsewhere) {
		if err != nil {
			return err
		}
		var erased []entry
		err := r.Bank.Update(ctx, func(tx *reasoningbank.Tx) error {
			for _, e := range page.entries {
				forgotten, err := tx.Forgotten(r.bankID(source, e))
				if err != nil {
					return err
				}
				if forgotten {
					erased = append(erased, e.erased())
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
		if err := r.write(ctx, erased); err != nil {
			return err
		}
		r.report.Sent.Forgotten += len(erased)
	}
	return nil
}

// bankID returns the ID that a copy of an entry has in the local bank.
func (p Project) bankID(source string, e entry) string {
	if lesson, ok := p.readLesson(source, e); ok {
		return p.Bank.LessonID(lesson)
	}
	return p.localID(source, e.ID)
}
