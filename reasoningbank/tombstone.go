package reasoningbank

import (
	"time"

	"example.com/router/store"
)

// A Tombstone is all that is kept of a forgotten record. It keeps the record from
// being stored again.
type Tombstone struct {
	ID      string    `json:"id"`
	Project string    `json:"project"`
	Time    time.Time `json:"time"` // when it was forgotten
}

// markForgotten gives an ID a tombstone of the present time.
func (tx *Tx) markForgotten(project, id string) error {
	return tx.addTombstone(Tombstone{ID: id, Project: project, Time: tx.bank.opts.Now()})
}

func (tx *Tx) addTombstone(t Tombstone) error {
	revision, err := tx.nextRevision()
	if err != nil {
		return err
	}
	return tx.exec(`INSERT OR IGNORE INTO tombstones VALUES (?, ?, ?, ?)`, revision, t.ID, t.Project, t.Time.UnixMilli())
}

// Revive lets a forgotten ID be stored again.
func (tx *Tx) Revive(id string) error { return tx.exec(`DELETE FROM tombstones WHERE id = ?`, id) }

// Forgotten reports whether the user has had the record with an ID forgotten.
func (tx *Tx) Forgotten(id string) (bool, error) {
	_, gone, err := tx.tombstone(id)
	return gone, err
}

// tombstone returns when an ID was forgotten, and whether it was.
func (tx *Tx) tombstone(id string) (time.Time, bool, error) {
	millis, gone, err := store.First(tx.ctx, tx, store.Column[int64], `SELECT time FROM tombstones WHERE id = ?`, id)
	return time.UnixMilli(millis), gone, err
}
