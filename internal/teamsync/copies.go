package teamsync

import (
	"context"
	"slices"
	"strings"

	"example.com/router/reasoningbank"
)

// A localCopy is a record of the local bank that came from a teammate.
type localCopy struct {
	bankID  string
	localID string // see [Project.localID]; a lesson's differs from its ID in the bank
}

// copiesOf lists what the bank holds of one kind from a source.
func (p Project) copiesOf(ctx context.Context, source string, kind Kind) ([]localCopy, error) {
	filter := reasoningbank.Filter{Project: p.Root, Origin: reasoningbank.OriginTeam + source}
	var copies []localCopy
	if kind == KindLesson {
		lessons, err := p.Bank.Lessons(ctx, filter)
		for _, l := range lessons {
			id, _, _ := strings.Cut(l.Key, " ")
			copies = append(copies, localCopy{bankID: l.ID, localID: id})
		}
		return copies, err
	}
	attempts, err := p.Bank.Trajectories(ctx, filter)
	for _, t := range attempts {
		copies = append(copies, localCopy{bankID: t.ID, localID: t.ID})
	}
	return copies, err
}

// removeCopies takes out what came from a source, except those whose local IDs
// are in keep, and counts it. Call [reasoningbank.Bank.Scrub] afterwards.
func (p Project) removeCopies(ctx context.Context, source string, keep map[string]bool) (Counts, error) {
	var removed Counts
	for _, kind := range []Kind{KindTrajectory, KindLesson} {
		copies, err := p.copiesOf(ctx, source, kind)
		if err != nil {
			return removed, err
		}
		copies = slices.DeleteFunc(copies, func(c localCopy) bool { return keep[c.localID] })
		for chunk := range slices.Chunk(copies, batchSize) {
			err := p.Bank.Update(ctx, func(tx *reasoningbank.Tx) error {
				_, err := remove(tx, chunk)
				return err
			})
			if err != nil {
				return removed, err
			}
			removed.add(kind, len(chunk))
		}
	}
	return removed, nil
}

// removeAllOf leaves nothing that came from a source, not even in free pages.
func (p Project) removeAllOf(ctx context.Context, source string) (Counts, error) {
	removed, err := p.removeCopies(ctx, source, nil)
	if err != nil || removed == (Counts{}) {
		return removed, err
	}
	return removed, p.Bank.Scrub(ctx)
}

// remove takes records out and counts them. It leaves no tombstone, since their
// source may send them again.
func remove(tx *reasoningbank.Tx, copies []localCopy) (removed int, err error) {
	for _, c := range copies {
		found, err := tx.Remove(c.bankID)
		if err != nil {
			return 0, err
		}
		if found {
			removed++
		}
	}
	return removed, nil
}
