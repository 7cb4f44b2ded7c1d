package reasoningbank

import (
	"context"
	"errors"

	"example.com/router/reasoningbank/hnsw"
	"example.com/router/store"
)

// A Consolidation counts what [Bank.Consolidate] did.
type Consolidation struct {
	Finished bool `json:"finished"` // false if time ran out first
}

// Consolidate tidies the bank in short steps until it is done or ctx ends, which
// is no error: the next call goes on from there.
func (b *Bank) Consolidate(ctx context.Context) (Consolidation, error) {
	shelves, err := store.All(ctx, b.db, scanShelf, selectShelves)
	for _, s := range shelves {
		err = errors.Join(err, b.editIndex(ctx, s, false, func(w *hnsw.Writer) error {
			return errors.Join(b.catchUp(ctx, w, s), w.Link(ctx, 0))
		}))
	}
	if ctx.Err() != nil || errors.Is(err, hnsw.ErrBusy) {
		return Consolidation{}, nil
	}
	return Consolidation{Finished: err == nil}, err
}
