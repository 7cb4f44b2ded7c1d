package ledger

import (
	"context"
	"encoding/json"
	"hash/fnv"
	"maps"
	"slices"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// A Book gathers the changes that one transaction makes to the ledger, and writes
// them all in [Book.Flush].
type Book struct {
	ctx context.Context
	tx  *store.Tx

	tasks  map[string]*Bill // by ID, what each changed trajectory now says; nil if it has gone
	drafts map[int64]*draft // by key
	taken  map[int64]int64  // by the ID of each request that has found a new bill, the key of that
}

// A draft is a bill that the transaction may change.
type draft struct {
	key      int64
	was, now *Bill // nil for none; neither is changed in place
	itemised bool  // its requests have changed
}

// NewBook returns the book of a transaction.
func NewBook(ctx context.Context, tx *store.Tx) *Book {
	return &Book{ctx: ctx, tx: tx, tasks: map[string]*Bill{}, drafts: map[int64]*draft{}, taken: map[int64]int64{}}
}

// keyOf returns the number under which the bill with an ID is stored.
func keyOf(id string) int64 {
	h := fnv.New64a()
	h.Write([]byte(id))
	return int64(h.Sum64())
}

// Describe notes that a trajectory has been stored. Its bill keeps its requests.
func (b *Book) Describe(t *trajectories.Trajectory) {
	if hasBill(t) {
		b.tasks[t.ID] = billOf(t)
	}
}

// Drop notes that a trajectory has been removed. Its bill goes too, unless
// [Book.Describe] follows.
func (b *Book) Drop(t *trajectories.Trajectory) {
	if hasBill(t) {
		b.tasks[t.ID] = nil
	}
}

// Spend enters the bill of an expense, in place of any with its ID.
func (b *Book) Spend(bill Bill) error {
	if err := bill.Check(); err != nil {
		return err
	}
	d, err := b.open(keyOf(bill.ID))
	if err != nil || d.now != nil && !d.now.Kind.IsExpense() {
		return err
	}
	d.now = &bill
	return nil
}

// DropExpenses removes the expenses of a project, or of all if that is empty, that
// were made before a time, given in Unix milliseconds.
func (b *Book) DropExpenses(project string, before int64) error {
	return b.dropExpenses(`ended < ? AND (?2 = '' OR project = ?2)`, before, project)
}

func (b *Book) dropExpenses(where string, args ...any) error {
	const selectExpenses = `SELECT key FROM bills WHERE kind IN ('judge', 'secondOpinion', 'keepWarm') AND `
	keys, err := store.All(b.ctx, b.tx, store.Column[int64], selectExpenses+where, args...)
	if err != nil {
		return err
	}
	for _, key := range keys {
		d, err := b.open(key)
		if err != nil {
			return err
		}
		d.now = nil
	}
	return nil
}

// open returns the draft of a bill, which it reads on the first call.
func (b *Book) open(key int64) (*draft, error) {
	if d := b.drafts[key]; d != nil {
		return d, nil
	}
	stored, _, err := store.First(b.ctx, b.tx, scanBill, selectBills+`WHERE key = ?`, key)
	if err != nil {
		return nil, err
	}
	d := &draft{key: key, was: stored, now: stored}
	b.drafts[key] = d
	return d, nil
}

// Flush writes the changes, and reports whether the requests of a turn were among
// them. The requests of a task that was forgotten stay taken, so that no copy of its
// session brings them back.
func (b *Book) Flush(forgotten func(id string) (bool, error)) (turnsChanged bool, err error) {
	if err := b.applyTasks(); err != nil {
		return false, err
	}
	if err := b.writeOwners(); err != nil {
		return false, err
	}
	changes := sumChanges{}
	written, gone := b.takeChanged()
	for _, d := range written {
		if err := b.write(d, changes); err != nil {
			return false, err
		}
		turnsChanged = turnsChanged || d.itemised && d.now.Kind == Turn
	}
	for len(gone) > 0 {
		for _, d := range gone {
			if err := b.remove(d, changes, forgotten); err != nil {
				return false, err
			}
			turnsChanged = turnsChanged || d.was.Kind == Turn && len(d.was.Requests) > 0
		}
		if err := b.dropExpensesOfEmptySessions(gone); err != nil {
			return false, err
		}
		_, gone = b.takeChanged()
	}
	return turnsChanged, changes.write(b.ctx, b.tx)
}

// applyTasks gives each changed task's bill what its trajectory now says.
func (b *Book) applyTasks() error {
	for id, bill := range b.tasks {
		d, err := b.open(keyOf(id))
		if err != nil {
			return err
		}
		if bill != nil && d.now != nil && bill.Kind != Teammate {
			bill.Requests = d.now.Requests
			bill.before = d.now.before
			bill.refreshed = d.now.refreshed
		}
		d.now = bill
	}
	clear(b.tasks)
	return nil
}

// takeChanged empties the drafts. It returns those to write, oldest first, and those
// to remove.
func (b *Book) takeChanged() (written, gone []*draft) {
	for _, key := range slices.Sorted(maps.Keys(b.drafts)) {
		switch d := b.drafts[key]; d.now {
		case d.was:
		case nil:
			gone = append(gone, d)
		default:
			written = append(written, d)
		}
	}
	clear(b.drafts)
	slices.SortStableFunc(written, func(x, y *draft) int { return x.now.Time.Compare(y.now.Time) })
	return written, gone
}

func (b *Book) write(d *draft, changes sumChanges) error {
	bill := d.now
	if d.itemised && bill.Kind == Turn {
		if err := b.linkToTurnBefore(bill); err != nil {
			return err
		}
	}
	changes.count(d.was, -1)
	changes.count(bill, +1)
	began, ended := bill.Span()
	_, err := b.tx.Exec(`REPLACE INTO bills VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		d.key, bill.ID, bill.Project, bill.Session, bill.Kind, began.UnixMilli(), ended.UnixMilli(),
		bill.Recorded, len(bill.Requests), bill.encode())
	return err
}

// linkToTurnBefore notes on a turn's bill what became of the cache before it began.
func (b *Book) linkToTurnBefore(bill *Bill) error {
	const inSession = `WHERE session = ? AND session != '' AND kind = ? AND began < ? `
	began, _ := bill.Span()
	before, found, err := store.First(b.ctx, b.tx, scanBill,
		selectBills+inSession+`AND id != ? ORDER BY began DESC LIMIT 1`, bill.Session, Turn, began.UnixMilli(), bill.ID)
	if err != nil || !found {
		return err
	}
	bill.before = before.leaves()
	if len(bill.Requests) == 0 || !bill.before.expiredAt(bill.Requests[0].Time) {
		return nil
	}
	_, bill.refreshed, err = store.First(b.ctx, b.tx, store.Column[int64],
		`SELECT key FROM bills `+inSession+`AND began > ? LIMIT 1`,
		bill.Session, KeepWarm, began.UnixMilli(), bill.before.used.UnixMilli())
	return err
}

func (b *Book) remove(d *draft, changes sumChanges, forgotten func(id string) (bool, error)) error {
	changes.count(d.was, -1)
	if _, err := b.tx.Exec(`DELETE FROM bills WHERE key = ?`, d.key); err != nil {
		return err
	}
	if len(d.was.Requests) == 0 || d.was.Kind.IsExpense() {
		return nil
	}
	if taken, err := forgotten(d.was.ID); err != nil || taken {
		return err
	}
	ids, err := idList(d.was.Requests)
	if err != nil {
		return err
	}
	_, err = b.tx.Exec(`DELETE FROM requests WHERE id IN (SELECT value FROM json_each(?)) AND bill = ?`, ids, d.key)
	return err
}

// dropExpensesOfEmptySessions lets a session's expenses go with its last task.
func (b *Book) dropExpensesOfEmptySessions(gone []*draft) error {
	sessions := map[string]bool{}
	for _, d := range gone {
		if d.was.Kind.IsWork() && d.was.Session != "" {
			sessions[d.was.Session] = true
		}
	}
	const inSession = `session = ?1 AND session != ''`
	for session := range sessions {
		err := b.dropExpenses(inSession+` AND NOT EXISTS (SELECT 1 FROM bills WHERE `+inSession+` AND`+isWork+`)`, session)
		if err != nil {
			return err
		}
	}
	return nil
}

// idList returns the IDs of some requests as a JSON list, which one statement can take.
func idList(requests []trajectories.Request) (string, error) {
	ids := make([]int64, len(requests))
	for i := range requests {
		ids[i] = int64(requests[i].ID)
	}
	list, err := json.Marshal(ids)
	return string(list), err
}
