package reasoningbank

import (
	"context"
	"database/sql"
	"math/rand/v2"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// A class is a sort of text. Each is searched on its own, so that a long history
// of commits or edits never crowds out the prompts.
type class string

const (
	classAttempt class = "attempt" // turns and agents
	classCommit        = class(trajectories.KindCommit)
	classLesson  class = "lesson"
)

func classOf(kind trajectories.Kind) class {
	if kind.IsAttempt() {
		return classAttempt
	}
	return class(kind)
}

type partitionID struct {
	project string
	class   class
}

// A partition holds the distinct texts of one class in one project, and has one
// vector file. The schema calls it a shelf.
type partition struct {
	partitionID
	stamp  int64     // random; it ties texts and the vector file to this very partition
	size   int       // how many texts it holds
	issued vectorKey // the highest that it has ever held
	newest vectorKey // the highest that it still holds
}

const selectPartitions = `SELECT project, class, stamp, size, issued, newest FROM shelves `

func scanPartition(rows *sql.Rows) (p partition, err error) {
	err = rows.Scan(&p.project, &p.class, &p.stamp, &p.size, &p.issued, &p.newest)
	return p, err
}

func loadPartition(ctx context.Context, q store.Querier, id partitionID) (partition, bool, error) {
	return store.First(ctx, q, scanPartition, selectPartitions+`WHERE class = ? AND project = ?`, id.class, id.project)
}

// A partitionChange is a partition as a transaction has left it so far.
type partitionChange struct {
	partition
	added   int
	removed []uint64 // vector keys
}

// editPartition returns a partition for changing in place. It makes one if need be.
func (tx *Tx) editPartition(id partitionID) (*partitionChange, error) {
	if change, ok := tx.partitions[id]; ok {
		return change, nil
	}
	p, found, err := loadPartition(tx.ctx, tx, id)
	if err != nil {
		return nil, err
	}
	if !found {
		p = partition{partitionID: id, stamp: rand.Int64()}
	}
	change := &partitionChange{partition: p}
	tx.partitions[id] = change
	return change, nil
}

func (tx *Tx) flushPartitions() error {
	for id, change := range tx.partitions {
		if change.added == 0 && len(change.removed) == 0 {
			delete(tx.partitions, id)
			continue
		}
		if err := tx.flushPartition(change); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) flushPartition(p *partitionChange) error {
	if p.size == 0 {
		return tx.exec(`DELETE FROM shelves WHERE class = ? AND project = ?`, p.class, p.project)
	}
	if len(p.removed) > 0 {
		newest, _, err := store.First(tx.ctx, tx, scanText, selectTexts+`WHERE shelf = ? ORDER BY id DESC LIMIT 1`, p.stamp)
		if err != nil {
			return err
		}
		p.newest = newest.key()
	}
	return tx.exec(`REPLACE INTO shelves VALUES (?, ?, ?, ?, ?, ?)`,
		p.project, p.class, p.stamp, p.size, p.issued, p.newest)
}
