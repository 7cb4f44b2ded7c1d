package reasoningbank

import (
	"context"
	"encoding/json"
	"fmt"

	"example.com/router/store"
)

// LoadCursor returns how far a reader has come, as [Tx.SaveCursor] stored it. A
// cursor that is missing or cannot be decoded is the zero value, since reading
// anything again does no harm.
func LoadCursor[C any](ctx context.Context, b *Bank, name string) (C, error) {
	var cursor, zero C
	data, err := b.State(ctx, name)
	if err != nil {
		return zero, err
	}
	if json.Unmarshal(data, &cursor) != nil {
		return zero, nil //nolint:nilerr // as documented
	}
	return cursor, nil
}

// SaveCursor stores, as JSON, how far a reader has come. Saving it in the
// transaction that stores what was read keeps the two in step through any crash.
// A cursor whose name ends in a colon and a project's root follows that project.
func (tx *Tx) SaveCursor(name string, cursor any) error {
	data, err := json.Marshal(cursor)
	if err != nil {
		return fmt.Errorf("cursor %s: %w", name, err)
	}
	return tx.SetState(name, data)
}

// DeleteCursor removes a cursor, if there is one of that name.
func (tx *Tx) DeleteCursor(name string) error { return tx.SetState(name, nil) }

// CursorNames returns the names of the cursors that start with a prefix, in order.
func (b *Bank) CursorNames(ctx context.Context, prefix string) ([]string, error) {
	return store.All(ctx, b.db, store.Column[string], `SELECT name FROM state `+whereNameStarts+` ORDER BY name`, prefix)
}
