package reasoningbank

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"math/rand/v2"
	"strings"

	"example.com/router/internal/textio"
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

type shelfID struct {
	project string
	class   class
}

// A shelf holds the distinct texts of one class in one project.
type shelf struct {
	shelfID
	stamp  int64 // random; it ties texts and the vector file to this very shelf
	size   int
	issued key // the highest that it has ever held
	newest key // the highest that it still holds
}

const selectShelves = `SELECT project, class, stamp, size, issued, newest FROM shelves `

func scanShelf(rows *sql.Rows) (s shelf, err error) {
	err = rows.Scan(&s.project, &s.class, &s.stamp, &s.size, &s.issued, &s.newest)
	return s, err
}

func loadShelf(ctx context.Context, q store.Querier, id shelfID) (shelf, bool, error) {
	return store.First(ctx, q, scanShelf, selectShelves+`WHERE class = ? AND project = ?`, id.class, id.project)
}

// A key names a text in a vector file: its row id, and below that a few bits of
// its digest, by which a file that is out of step with the rows is found out.
type key int64

const checkBits = 16

func (k key) row() int64 { return int64(k >> checkBits) }

// maxText is how many bytes of a text are shelved and embedded.
const maxText = 2000

// A text is one distinct text on a shelf, and the evidence of its trajectories.
type text struct {
	id     int64
	digest int64  // the same in every bank
	votes  []byte // on its phase
	tally  []byte // of its routes
	text   string
}

const selectTexts = `SELECT id, digest, votes, tally, text FROM texts `

func scanText(rows *sql.Rows) (t text, err error) {
	err = rows.Scan(&t.id, &t.digest, &t.votes, &t.tally, &t.text)
	return t, err
}

func (t text) key() key { return key(t.id<<checkBits | t.digest&(1<<checkBits-1)) }

// digest sums up a list of strings in 64 bits.
func digest(parts ...string) int64 {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

// A shelfChange is a shelf as a transaction has left it so far.
type shelfChange struct {
	shelf
	added   int
	removed []uint64 // keys
}

func (tx *Tx) shelf(id shelfID) (*shelfChange, error) {
	if change, ok := tx.shelves[id]; ok {
		return change, nil
	}
	s, found, err := loadShelf(tx.ctx, tx, id)
	if err != nil {
		return nil, err
	}
	if !found {
		s = shelf{shelfID: id, stamp: rand.Int64()}
	}
	tx.shelves[id] = &shelfChange{shelf: s}
	return tx.shelves[id], nil
}

// shelve returns the row of a text, which it adds if it is new.
func (tx *Tx) shelve(id shelfID, content string) (*text, error) {
	s, err := tx.shelf(id)
	if err != nil {
		return nil, err
	}
	content = textio.Clip(content, maxText)
	t, found, err := findText(tx.ctx, tx, s.shelf, content)
	if err != nil || found {
		return &t, err
	}
	t = text{digest: digest(content), text: content}
	if t.id, err = tx.insert(`INSERT INTO texts (shelf, digest, text) VALUES (?, ?, ?)`, s.stamp, t.digest, content); err != nil {
		return nil, err
	}
	s.size, s.added, s.issued, s.newest = s.size+1, s.added+1, t.key(), t.key()
	return &t, nil
}

func findText(ctx context.Context, q store.Querier, s shelf, content string) (text, bool, error) {
	return store.First(ctx, q, scanText, selectTexts+`WHERE shelf = ? AND digest = ?`, s.stamp, digest(textio.Clip(content, maxText)))
}

func (tx *Tx) text(id int64) (*text, error) {
	t, found, err := store.First(tx.ctx, tx, scanText, selectTexts+`WHERE id = ?`, id)
	if err == nil && !found {
		err = store.ErrDamaged
	}
	return &t, err
}

// release takes a text off its shelf if nothing refers to it any more.
func (tx *Tx) release(id shelfID, t *text) error {
	used, _, err := store.First(tx.ctx, tx, store.Column[bool],
		`SELECT EXISTS (SELECT 1 FROM trajectories WHERE text = ?1) OR EXISTS (SELECT 1 FROM lessons WHERE text = ?1)`, t.id)
	if err != nil || used {
		return err
	}
	s, err := tx.shelf(id)
	if err != nil {
		return err
	}
	s.size, s.removed = s.size-1, append(s.removed, uint64(t.key()))
	return tx.exec(`DELETE FROM texts WHERE id = ?`, t.id)
}

func (tx *Tx) flushShelves() error {
	for id, s := range tx.shelves {
		if s.added == 0 && len(s.removed) == 0 {
			delete(tx.shelves, id)
			continue
		}
		if err := tx.flushShelf(s); err != nil {
			return err
		}
	}
	return nil
}

func (tx *Tx) flushShelf(s *shelfChange) error {
	if s.size == 0 {
		return tx.exec(`DELETE FROM shelves WHERE class = ? AND project = ?`, s.class, s.project)
	}
	if len(s.removed) > 0 {
		newest, _, err := store.First(tx.ctx, tx, scanText, selectTexts+`WHERE shelf = ? ORDER BY id DESC LIMIT 1`, s.stamp)
		if err != nil {
			return err
		}
		s.newest = newest.key()
	}
	return tx.exec(`REPLACE INTO shelves VALUES (?, ?, ?, ?, ?, ?)`, s.project, s.class, s.stamp, s.size, s.issued, s.newest)
}
