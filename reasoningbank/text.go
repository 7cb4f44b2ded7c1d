package reasoningbank

import (
	"context"
	"crypto/sha256"
	"database/sql"
	"encoding/binary"
	"fmt"
	"strings"

	"example.com/router/internal/textio"
	"example.com/router/store"
)

// maxText is how many bytes of a text are embedded and searched.
const maxText = 2000

// A text is one distinct text of a partition.
type text struct {
	id     int64
	digest int64  // the same in every bank
	votes  []byte // on its phase
	text   string
}

const selectTexts = `SELECT id, digest, votes, text FROM texts `

func scanText(rows *sql.Rows) (t text, err error) {
	err = rows.Scan(&t.id, &t.digest, &t.votes, &t.text)
	return t, err
}

// A vectorKey names a text in a vector file: its row id, and below that a few bits
// of its digest, by which a file that is out of step with the rows is found out.
type vectorKey int64

const checkBits = 16

func (k vectorKey) row() int64 { return int64(k >> checkBits) }

func (t text) key() vectorKey { return vectorKey(t.id<<checkBits | t.digest&(1<<checkBits-1)) }

// digest sums up a list of strings in 64 bits.
func digest(parts ...string) int64 {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return int64(binary.BigEndian.Uint64(sum[:]))
}

func findText(ctx context.Context, q store.Querier, p partition, content string) (text, bool, error) {
	sum := digest(textio.Clip(content, maxText))
	return store.First(ctx, q, scanText, selectTexts+`WHERE shelf = ? AND digest = ?`, p.stamp, sum)
}

// text returns the text that a record refers to.
func (tx *Tx) text(id int64) (*text, error) {
	t, found, err := store.First(tx.ctx, tx, scanText, selectTexts+`WHERE id = ?`, id)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, fmt.Errorf("%w: text %d is missing", store.ErrDamaged, id)
	}
	return &t, nil
}

// addText returns the row of a text, which it adds to the partition if it is new.
func (tx *Tx) addText(id partitionID, content string) (*text, error) {
	p, err := tx.editPartition(id)
	if err != nil {
		return nil, err
	}
	content = textio.Clip(content, maxText)
	t, found, err := findText(tx.ctx, tx, p.partition, content)
	if err != nil || found {
		return &t, err
	}
	t = text{digest: digest(content), text: content}
	t.id, err = tx.insert(`INSERT INTO texts (shelf, digest, text) VALUES (?, ?, ?)`, p.stamp, t.digest, content)
	if err != nil {
		return nil, err
	}
	p.size++
	p.added++
	p.issued = t.key()
	p.newest = t.key()
	return &t, nil
}

// releaseText takes a text out of its partition if no record refers to it any more.
func (tx *Tx) releaseText(id partitionID, t *text) error {
	used, _, err := store.First(tx.ctx, tx, store.Column[bool], `SELECT
		EXISTS (SELECT 1 FROM trajectories WHERE text = ?1) OR EXISTS (SELECT 1 FROM lessons WHERE text = ?1)`, t.id)
	if err != nil || used {
		return err
	}
	p, err := tx.editPartition(id)
	if err != nil {
		return err
	}
	p.size--
	p.removed = append(p.removed, uint64(t.key()))
	return tx.exec(`DELETE FROM texts WHERE id = ?`, t.id)
}
