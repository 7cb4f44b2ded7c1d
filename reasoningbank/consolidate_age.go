package reasoningbank

import (
	"context"
	"encoding/json"
	"time"

	"example.com/router/store"
)

const (
	day = 24 * time.Hour

	clockState = "clock"
	// clockTick is how old the last reading must be for another to be stored.
	clockTick = time.Hour
	// A reading more than clockJump after the last is doubted for clockDoubt. A
	// weekend away only delays ageing; a wrong date has time to be put right.
	clockJump  = day
	clockDoubt = 3 * day

	// everyProject lets a query on time use the index on project and time.
	everyProject = `project IN (SELECT project FROM shelves)`

	countRecords      = `SELECT coalesce(sum(count), 0) FROM totals WHERE hour = -1`
	countTrajectories = countRecords + ` AND kind != 'lesson'`
	// The user has paid for each rehearsal, so the cap spares them.
	leastUseful = `SELECT id FROM trajectories WHERE kind != 'rehearsal' ORDER BY worth LIMIT `
)

// A clock is the bank's memory of the time, by which it notices a jump.
type clock struct {
	Last   time.Time `json:"last"`
	Before time.Time `json:"before,omitzero"` // the last reading before the latest jump
	Until  time.Time `json:"until,omitzero"`  // when the time after that jump is believed
}

// tick returns the clock after a reading, and whether that changed it.
func (c clock) tick(now time.Time) (clock, bool) {
	switch gap := now.Sub(c.Last); {
	case c.Last.IsZero() || gap < -clockTick:
		return clock{Last: now}, true
	case gap > clockJump:
		return clock{Last: now, Before: c.Last, Until: now.Add(clockDoubt)}, true
	case gap > clockTick:
		c.Last = now
		return c, true
	}
	return c, false
}

// readClock gives the bank's clock a reading, and returns it.
func (tx *Tx) readClock() (clock, error) {
	data, err := tx.State(clockState)
	if err != nil {
		return clock{}, err
	}
	var c clock
	if json.Unmarshal(data, &c) != nil {
		c = clock{} // one that is missing or damaged starts now
	}
	c, changed := c.tick(tx.bank.opts.Now().UTC())
	if !changed {
		return c, nil
	}
	return c, tx.SaveCursor(clockState, c)
}

// age removes the trajectories that are past their retention.
func (b *Bank) age(ctx context.Context, done *Consolidation) error {
	if b.opts.RetentionDays == 0 {
		return nil
	}
	var c clock
	err := b.Update(ctx, func(tx *Tx) (err error) {
		c, err = tx.readClock()
		return err
	})
	if err != nil {
		return err
	}
	now := c.Last
	if now.Before(c.Until) {
		now = c.Before
		done.AgeingResumes = c.Until
	}
	cutoff := now.AddDate(0, 0, -b.opts.RetentionDays)
	done.Aged, err = b.drain(ctx, (*Tx).Remove,
		`SELECT id FROM trajectories WHERE `+everyProject+` AND time < ? LIMIT ?`, cutoff.UnixMilli())
	if err != nil || done.Aged == 0 {
		return err
	}
	return b.Update(ctx, func(tx *Tx) error { return tx.forgetExpenses("", cutoff) })
}

// keepCap makes room for a new trajectory, and works off a little of any excess
// that a lowered cap has left.
func (tx *Tx) keepCap() error {
	// Each trajectory has had a revision, so a young bank need not be counted.
	revision, err := editState[counter](tx, "revision")
	if err != nil || int(*revision) <= tx.bank.opts.MaxTrajectories {
		return err
	}
	count, _, err := store.First(tx.ctx, tx, store.Column[int], countTrajectories)
	if err != nil {
		return err
	}
	for key, t := range tx.totals {
		if key.hour == allTime && key.kind != lessonTotals {
			count += t.Count
		}
	}
	if excess := count - tx.bank.opts.MaxTrajectories; excess > 0 {
		_, err = tx.takeEach((*Tx).Remove, leastUseful+`?`, min(excess, batchSize))
	}
	return err
}

func (b *Bank) evictExcess(ctx context.Context, done *Consolidation) (err error) {
	done.Evicted, err = b.drain(ctx, (*Tx).Remove,
		leastUseful+`max(0, min((`+countTrajectories+`) - ?, ?))`, b.opts.MaxTrajectories)
	return err
}
