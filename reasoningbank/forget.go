package reasoningbank

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/router/store"
	"example.com/router/trajectories"
	"example.com/router/trajectories/project"
)

// A Scope is some projects. The zero value is all of them.
type Scope struct {
	Project string `json:"project,omitempty"`
	Below   bool   `json:"below,omitempty"` // Project is a folder, and every project within it counts
}

// Holds reports whether the project at root is in the scope.
func (s Scope) Holds(root string) bool {
	return s.Project == "" || s.Project == root || s.Below && project.Within(s.Project, root)
}

// A Selection is the records that meet all of its conditions. A zero field sets none.
type Selection struct {
	Scope
	Before time.Time
	Origin string // exactly
	Text   string // exact text in any field, in any letter case
}

// Selected is what a [Selection] holds at one moment.
type Selected struct {
	Trajectories []string // their IDs
	Lessons      []string
	Projects     []string // in the scope, that have any of them
}

// Select finds the records of a selection, and the copies that were transferred out of it.
func (b *Bank) Select(ctx context.Context, s Selection) (Selected, error) {
	roots, err := b.Projects(ctx)
	if err != nil {
		return Selected{}, err
	}
	var all Selected
	for _, root := range roots {
		if !s.Holds(root) {
			copies, err := b.selectCopies(ctx, root, s)
			if err != nil {
				return Selected{}, err
			}
			all.Lessons = append(all.Lessons, copies...)
			continue
		}
		filter := Filter{Project: root, Before: s.Before, Origin: s.Origin}
		ts, err := b.selectIDs(ctx, "trajectories", filter, newPhrase(s.Text))
		if err != nil {
			return Selected{}, err
		}
		lessons, err := b.selectIDs(ctx, "lessons", filter, newPhrase(s.Text))
		if err != nil {
			return Selected{}, err
		}
		all.Trajectories = append(all.Trajectories, ts...)
		all.Lessons = append(all.Lessons, lessons...)
		if len(ts)+len(lessons) > 0 {
			all.Projects = append(all.Projects, root)
		}
	}
	return all, nil
}

// selectCopies returns the lessons that were transferred out of a selection to the project at root.
func (b *Bank) selectCopies(ctx context.Context, root string, s Selection) ([]string, error) {
	origins, err := store.All(ctx, b.db, store.Column[string],
		`SELECT DISTINCT body ->> 'origin' AS origin FROM lessons WHERE project = ? AND origin IS NOT NULL`, root)
	if err != nil || s.Origin != "" {
		return nil, err
	}
	var ids []string
	for _, origin := range origins {
		if !s.Holds(origin) {
			continue
		}
		some, err := b.selectIDs(ctx, "lessons", Filter{Project: root, Before: s.Before, Origin: origin}, newPhrase(s.Text))
		if err != nil {
			return nil, err
		}
		ids = append(ids, some...)
	}
	return ids, nil
}

func (b *Bank) selectIDs(ctx context.Context, table string, f Filter, p phrase) ([]string, error) {
	var ids []string
	where, args := f.where("", "")
	err := store.Each(ctx, b.db, func(rows *sql.Rows) error {
		var id string
		var body sql.RawBytes
		if err := rows.Scan(&id, &body); err != nil {
			return err
		}
		if p.in(body) {
			ids = append(ids, id)
		}
		return nil
	}, `SELECT id, body FROM `+table+` `+where, args...)
	return ids, err
}

// ErrNotWiped means that records are gone, but their bytes may still be in the
// database's files. The next forgetting wipes them.
var ErrNotWiped = errors.New("the bytes of what is forgotten could not be wiped")

// Forget removes the trajectories and lessons with these IDs for good: from the
// rows, the vectors and the database's free pages and log. It returns how many
// there were. It works in short transactions, so an error may leave part of it to
// be done again.
func (b *Bank) Forget(ctx context.Context, ids ...string) (int, error) {
	n, err := b.takeAll(ctx, (*Tx).Forget, ids)
	// Whatever did go is wiped even so.
	return n, cmp.Or(err, b.Scrub(ctx))
}

// ForgetAll is like [Bank.Forget] for a selection, and returns what that held. It
// also keeps out the selection's past turns that have not been read yet.
//
// What is selected by its origin is only removed: whether it comes again is up to
// whoever brought it.
func (b *Bank) ForgetAll(ctx context.Context, s Selection) (Selected, error) {
	take := (*Tx).Remove
	if s.Origin == "" {
		take = (*Tx).Forget
		if err := b.Update(ctx, func(tx *Tx) error { return tx.erase(s) }); err != nil {
			return Selected{}, err
		}
	}
	found, err := b.Select(ctx, s)
	if err != nil {
		return Selected{}, err
	}
	// Lessons go first, or each would be revised as its trajectories went.
	_, err = b.takeAll(ctx, take, slices.Concat(found.Lessons, found.Trajectories))
	return found, cmp.Or(err, b.Scrub(ctx))
}

// erase keeps out what a selection would hold if it had been read, and removes the
// router's own expenses in it.
func (tx *Tx) erase(s Selection) error {
	e := erasure{Scope: s.Scope, Before: tx.bank.opts.Now().UTC(), Phrase: newPhrase(s.Text).print()}
	if !s.Before.IsZero() && s.Before.Before(e.Before) {
		e.Before = s.Before.UTC()
	}
	if err := tx.addErasure(e); err != nil || s.Text != "" {
		return err
	}
	roots, err := store.All(tx.ctx, tx, store.Column[string], `SELECT DISTINCT project FROM bills`)
	if err != nil {
		return err
	}
	for _, root := range roots {
		if !s.Holds(root) {
			continue
		}
		if err := tx.forgetExpenses(root, s.Before); err != nil {
			return err
		}
	}
	return nil
}

// takeAll applies take to some IDs, a batch in each transaction, and counts those that it found.
func (b *Bank) takeAll(ctx context.Context, take removal, ids []string) (int, error) {
	taken := 0
	for batch := range slices.Chunk(ids, batchSize) {
		err := b.Update(ctx, func(tx *Tx) error {
			for _, id := range batch {
				found, err := take(tx, id)
				if err != nil {
					return err
				}
				if found {
					taken++
				}
			}
			return nil
		})
		if err != nil {
			return taken, err
		}
	}
	return taken, nil
}

// Scrub leaves no copy of a removed record in the bank's files. It rewrites the
// whole database, so call it once after a run of [Tx.Forget] or [Tx.Remove].
func (b *Bank) Scrub(ctx context.Context) error {
	if err := b.refitPhases(ctx, new(Consolidation)); err != nil {
		return err
	}
	if err := b.Update(ctx, (*Tx).dropCopiedCues); err != nil {
		return err
	}
	if err := b.removeStrayVectors(ctx); err != nil {
		return fmt.Errorf("remove vectors: %w", err)
	}
	if err := b.db.Scrub(ctx); err != nil {
		return fmt.Errorf("%w: %w", ErrNotWiped, err)
	}
	return nil
}

// dropCopiedCues takes out of each transferred lesson any words of a task that
// its original no longer holds. The lesson itself is the other project's now.
func (tx *Tx) dropCopiedCues() error {
	copies, err := store.All(tx.ctx, tx, scanLesson,
		selectLessons+`WHERE `+everyProject+` AND kind IN (?, ?, ?) AND body ->> 'origin' IS NOT NULL`,
		trajectories.LessonFix, trajectories.LessonPitfall, trajectories.LessonInsight)
	if err != nil {
		return err
	}
	for _, old := range copies {
		l := old.value
		if !isTransferred(l) || l.Cue == "" {
			continue
		}
		original, _, err := tx.Lesson(tx.bank.LessonID(trajectories.Lesson{Project: l.Origin, Kind: l.Kind, Key: l.Key}))
		if err != nil {
			return err
		}
		if original.Cue == l.Cue {
			continue
		}
		l.Cue = ""
		if err := tx.replaceLesson(&old, &l); err != nil {
			return err
		}
	}
	return nil
}
