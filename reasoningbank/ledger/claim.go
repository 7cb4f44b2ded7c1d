package ledger

import (
	"database/sql"
	"encoding/json"
	"slices"
	"time"

	"example.com/router/store"
	"example.com/router/trajectories"
)

// A Claim is what one reading of a task would change in the ledger.
type Claim struct {
	// Requests are all that belong to the task, from this reading and earlier ones.
	Requests []trajectories.Request
	// The reading adds After to the ledger in place of Before, on whichever bills.
	Before, After []trajectories.Request

	key   int64
	taken []uint64                         // the IDs that are new on the task's bill
	edits map[int64][]trajectories.Request // the requests of each bill that changes
}

// Claim works out which of some requests belong to a task. It changes nothing:
// [Book.Enter] does. A request stays on the first bill that claimed it, except that a
// sub-agent takes its own back from the turn that started it.
func (b *Book) Claim(t *trajectories.Trajectory, requests []trajectories.Request) (*Claim, error) {
	reading := Bill{ID: t.ID, Class: Class{Kind: Kind(t.Kind)}, Requests: requests}
	if err := reading.Check(); err != nil {
		return nil, err
	}
	owners, err := b.owners(requests)
	if err != nil {
		return nil, err
	}
	c := &Claim{key: keyOf(t.ID), edits: map[int64][]trajectories.Request{}}
	c.After = make([]trajectories.Request, 0, len(requests)-len(owners))
	for _, r := range requests {
		if r.Time.IsZero() {
			r.Time = t.Time
		}
		r.Time = time.UnixMilli(r.Time.UnixMilli()).UTC()
		owner, owned := owners[r.ID]
		if owned {
			err = b.claimOwned(c, r, owner, !reading.IsAside(&r))
		} else {
			owners[r.ID] = c.key
			err = b.take(c, r)
		}
		if err != nil {
			return nil, err
		}
	}
	c.Requests, err = b.requestsOn(c, c.key)
	return c, err
}

// owners returns the key of the bill that has each of some requests.
func (b *Book) owners(requests []trajectories.Request) (map[uint64]int64, error) {
	ids, err := idList(requests)
	if err != nil {
		return nil, err
	}
	owners := map[uint64]int64{}
	err = store.Each(b.ctx, b.tx, func(rows *sql.Rows) error {
		var id, bill int64
		err := rows.Scan(&id, &bill)
		owners[uint64(id)] = bill
		return err
	}, `SELECT r.id, bill FROM json_each(?) AS list CROSS JOIN requests AS r ON r.id = list.value`, ids)
	for i := range requests {
		if key, ok := b.taken[int64(requests[i].ID)]; ok {
			owners[requests[i].ID] = key
		}
	}
	return owners, err
}

// writeOwners stores which bill has taken each request. IDs are random, so even a few
// of them touch most pages of their table: one statement does that only once.
func (b *Book) writeOwners() error {
	if len(b.taken) == 0 {
		return nil
	}
	owners, err := json.Marshal(b.taken)
	if err != nil {
		return err
	}
	clear(b.taken)
	_, err = b.tx.Exec(`REPLACE INTO requests SELECT CAST(key AS INTEGER), value FROM json_each(?)`, string(owners))
	return err
}

// requestsOn returns a bill's requests as the claim leaves them so far.
func (b *Book) requestsOn(c *Claim, key int64) ([]trajectories.Request, error) {
	if requests, edited := c.edits[key]; edited {
		return requests, nil
	}
	d, err := b.open(key)
	if err != nil || d.now == nil {
		return nil, err
	}
	return d.now.Requests, nil
}

// edit returns a bill's requests in a slice that the claim may change.
func (b *Book) edit(c *Claim, key int64) ([]trajectories.Request, error) {
	requests, err := b.requestsOn(c, key)
	if _, edited := c.edits[key]; !edited {
		requests = slices.Clone(requests)
		c.edits[key] = requests
	}
	return requests, err
}

// take puts a request on the claiming task's bill.
func (b *Book) take(c *Claim, r trajectories.Request) error {
	requests, err := b.edit(c, c.key)
	c.edits[c.key] = append(requests, r)
	c.taken = append(c.taken, r.ID)
	c.After = append(c.After, r)
	return err
}

// claimOwned deals with a request that has been claimed before. own says whether it
// is part of the claiming task's own conversation.
func (b *Book) claimOwned(c *Claim, r trajectories.Request, owner int64, own bool) error {
	requests, err := b.requestsOn(c, owner)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(requests, func(held trajectories.Request) bool { return held.ID == r.ID })
	switch {
	case i < 0 && owner == c.key: // the task was forgotten, and has been revived
		return b.take(c, r)
	case i < 0: // its owner was forgotten
		return nil
	}
	held := requests[i]
	moves := owner != c.key && (b.isDropped(owner) || own && b.drafts[owner].now.IsAside(&held))
	if !moves && fuller(held, r) == held {
		return nil
	}
	if requests, err = b.edit(c, owner); err != nil {
		return err
	}
	c.Before = append(c.Before, held)
	if moves {
		c.edits[owner] = slices.Delete(requests, i, i+1)
		return b.take(c, fuller(r, held))
	}
	requests[i] = fuller(held, r)
	c.After = append(c.After, requests[i])
	return nil
}

// isDropped reports whether this transaction has removed the task of an open bill.
func (b *Book) isDropped(key int64) bool {
	task, changed := b.tasks[b.drafts[key].now.ID]
	return changed && task == nil
}

// Enter makes the changes of a claim. If the task has requests, its trajectory must be
// stored by now.
func (b *Book) Enter(c *Claim, t *trajectories.Trajectory) {
	for key, requests := range c.edits {
		d := b.drafts[key]
		bill := billOf(t)
		if d.now != nil {
			*bill = *d.now
		}
		slices.SortStableFunc(requests, func(x, y trajectories.Request) int { return x.Time.Compare(y.Time) })
		bill.Requests = requests
		d.now = bill
		d.itemised = true
	}
	for _, id := range c.taken {
		b.taken[int64(id)] = c.key
	}
}
