package reasoningbank

import (
	"context"
	"errors"
	"fmt"
	"time"

	"example.com/router/store"
)

// batchSize is how many records one transaction removes or rewrites. It keeps
// other writers waiting for a few hundredths of a second.
const batchSize = 100

// A Consolidation counts what [Bank.Consolidate] did.
type Consolidation struct {
	Aged         int `json:"aged"`         // trajectories past Options.RetentionDays
	Evicted      int `json:"evicted"`      // trajectories over Options.MaxTrajectories
	Merged       int `json:"merged"`       // lessons that repeated another
	Contradicted int `json:"contradicted"` // lessons that were retired or put in doubt

	Embedded  int `json:"embedded"`  // texts that a vector file lacked
	Linked    int `json:"linked"`    // vectors that joined a graph
	Compacted int `json:"compacted"` // vector files
	Repaired  int `json:"repaired"`  // vector files
	Orphans   int `json:"orphans"`   // files that belonged to nothing

	// AgeingResumes is set if the clock has jumped. Until then, age is measured
	// from before the jump.
	AgeingResumes time.Time `json:"ageingResumes,omitzero"`
	// Finished is false if time ran out, or another process held a lock.
	Finished bool `json:"finished"`
}

// Consolidate tidies the bank in short steps until it is done or ctx ends, which
// is no error: the next call goes on from there. Only a call with no deadline
// reads every vector file through and compares it with the rows.
func (b *Bank) Consolidate(ctx context.Context) (Consolidation, error) {
	c := Consolidation{Finished: true}
	var faults []error // the steps are independent, so one that fails stops no other
	for _, step := range []func(context.Context, *Consolidation) error{
		b.age,
		b.evictExcess,
		b.retireRefuted,
		b.removeOrphans,
		b.maintainVectors,
		b.reconcileNotes,
		b.claimAll,
		b.refitPhases,
	} {
		err := step(ctx, &c)
		if ctx.Err() != nil || errors.Is(err, store.ErrBusy) {
			c.Finished = false
			break
		}
		faults = append(faults, err)
	}
	return c, errors.Join(faults...)
}

// A removal is [Tx.Remove] or [Tx.Forget].
type removal func(tx *Tx, id string) (found bool, err error)

// drain applies take to the IDs that a query selects, a batch in each
// transaction, until there are none. The query's last parameter is its limit.
func (b *Bank) drain(ctx context.Context, take removal, query string, args ...any) (int, error) {
	taken := 0
	for {
		// Looking first takes no lock, and usually finds nothing.
		_, some, err := store.First(ctx, b.db, store.Column[string], query, append(args, 1)...)
		if err != nil || !some {
			return taken, err
		}
		var n int
		err = b.Update(ctx, func(tx *Tx) (err error) {
			n, err = tx.takeEach(take, query, append(args, batchSize)...)
			return err
		})
		if err != nil {
			return taken, err
		}
		taken += n
	}
}

// takeEach applies take to the IDs that a query selects, and counts them.
func (tx *Tx) takeEach(take removal, query string, args ...any) (int, error) {
	ids, err := store.All(tx.ctx, tx, store.Column[string], query, args...)
	if err != nil {
		return 0, err
	}
	for _, id := range ids {
		found, err := take(tx, id)
		if err != nil {
			return 0, err
		}
		if !found {
			return 0, fmt.Errorf("%w: an index names the record %s, which is not there", store.ErrDamaged, id)
		}
	}
	return len(ids), nil
}
