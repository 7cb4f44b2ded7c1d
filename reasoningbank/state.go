package reasoningbank

import (
	"context"
	"database/sql"
	"encoding"
	"fmt"
	"strconv"

	"example.com/router/store"
)

// State returns the value stored under a name, or nil. A name that ends in a colon
// and a project's root follows that project when it moves.
func (b *Bank) State(ctx context.Context, name string) ([]byte, error) {
	return readState(ctx, b.db, name)
}

// State is [Bank.State] within the transaction.
func (tx *Tx) State(name string) ([]byte, error) { return readState(tx.ctx, tx, name) }

// SetState stores a value under a name, or removes it if value is empty.
func (tx *Tx) SetState(name string, value []byte) error {
	if len(value) == 0 {
		return tx.exec(`DELETE FROM state WHERE name = ?`, name)
	}
	return tx.exec(`INSERT INTO state VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value`, name, value)
}

const (
	selectState = `SELECT value FROM state WHERE name = ?`
	// whereNameStarts selects the states whose names start with ?1. No name goes on
	// with the highest code point.
	whereNameStarts = `WHERE name >= ?1 AND name < ?1 || char(0x10ffff)`
)

func readState(ctx context.Context, q store.Querier, name string) ([]byte, error) {
	value, _, err := store.First(ctx, q, store.Column[[]byte], selectState, name)
	return value, err
}

// A codec is a pointer to a T that can be stored as bytes.
type codec[T any] interface {
	*T
	encoding.BinaryMarshaler
	encoding.BinaryUnmarshaler
}

// loadState decodes the state of a name. If there is none, it is the zero T.
func loadState[T any, P codec[T]](ctx context.Context, q store.Querier, name string) (*T, error) {
	v := new(T)
	_, _, err := store.First(ctx, q, func(rows *sql.Rows) (*T, error) {
		data, err := store.Column[sql.RawBytes](rows) // a state can be large, so it is not copied first
		if err != nil {
			return nil, err
		}
		if err := P(v).UnmarshalBinary(data); err != nil {
			return nil, fmt.Errorf("%w: state %s: %w", store.ErrDamaged, name, err)
		}
		return v, nil
	}, selectState, name)
	return v, err
}

// viewState returns the state of a name as the transaction has left it, for reading only.
func viewState[T any, P codec[T]](tx *Tx, name string) (*T, error) {
	if v, ok := tx.states[name].(P); ok {
		return v, nil
	}
	if v, ok := tx.viewed[name].(*T); ok {
		return v, nil
	}
	v, err := loadState[T, P](tx.ctx, tx, name)
	if err == nil {
		tx.viewed[name] = v
	}
	return v, err
}

// editState returns the state of a name for changing in place. It is decoded
// once for the transaction, and stored when that commits.
func editState[T any, P codec[T]](tx *Tx, name string) (*T, error) {
	if v, ok := tx.states[name].(P); ok {
		return v, nil
	}
	v, err := loadState[T, P](tx.ctx, tx, name)
	if err == nil {
		tx.states[name] = P(v)
	}
	return v, err
}

func (tx *Tx) flushStates() error {
	for name, v := range tx.states {
		data, err := v.MarshalBinary()
		if err != nil {
			return fmt.Errorf("state %s: %w", name, err)
		}
		if err := tx.SetState(name, data); err != nil {
			return err
		}
	}
	return nil
}

// A counter is a number kept as state.
type counter int64

func (c *counter) MarshalBinary() ([]byte, error) { return strconv.AppendInt(nil, int64(*c), 10), nil }

func (c *counter) UnmarshalBinary(data []byte) error {
	n, err := strconv.ParseInt(string(data), 10, 64)
	*c = counter(n)
	return err
}

// nextRevision numbers a change. Revisions ascend in the order of commits.
func (tx *Tx) nextRevision() (int64, error) {
	c, err := editState[counter](tx, "revision")
	if err != nil {
		return 0, err
	}
	*c++
	return int64(*c), nil
}
