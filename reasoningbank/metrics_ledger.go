package reasoningbank

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"time"

	"example.com/router/reasoningbank/ledger"
	"example.com/router/store"
	"example.com/router/trajectories"
)

// The states that go with the ledger.
const (
	habitsState   = "habits"   // a [routing.Habits], as JSON
	unbilledState = "unbilled" // a counter: the trajectories up to this revision have no bill yet
)

// ledger returns the transaction's changes to the ledger.
func (tx *Tx) ledger() *ledger.Book {
	if tx.book == nil {
		tx.book = ledger.NewBook(tx.ctx, tx.db)
	}
	return tx.book
}

func (tx *Tx) flushLedger() error {
	if tx.book == nil {
		return nil
	}
	turnsChanged, err := tx.book.Flush(func(id string) (bool, error) {
		_, forgotten, err := tx.tombstone(id)
		return forgotten, err
	})
	if err != nil {
		return fmt.Errorf("ledger: %w", err)
	}
	if !turnsChanged {
		return nil
	}
	habits, err := ledger.ReadHabits(tx.ctx, tx)
	if err != nil {
		return fmt.Errorf("ledger: %w", err)
	}
	data, err := json.Marshal(habits)
	if err != nil {
		return fmt.Errorf("habits: %w", err)
	}
	return tx.SetState(habitsState, data)
}

// RecordBilled is [Tx.Record] for a task whose requests are known. It sets the task's
// tokens and cost from the requests that belong to it, and returns what the reading
// has added to the ledger. A new task whose requests all belong to others is a copy
// of a part of theirs, and is not stored.
func (tx *Tx) RecordBilled(t trajectories.Trajectory, requests []trajectories.Request) (WriteCounts, Spend, error) {
	if t.ID == "" {
		t.ID = NewID()
	}
	claim, err := tx.ledger().Claim(&t, requests)
	if err != nil {
		return WriteCounts{}, Spend{}, fmt.Errorf("trajectory %s: %w", t.ID, err)
	}
	wanted := len(claim.Requests) > 0 || len(requests) == 0
	if !wanted {
		if _, wanted, err = tx.Trajectory(t.ID); err != nil {
			return WriteCounts{}, Spend{}, err
		}
	}
	var counts WriteCounts
	if wanted {
		whole := tx.bank.priceRequests(claim.Requests)
		t.Tokens = whole.Tokens
		t.Cost = min(whole.Cost.USD(), MaxCost)
		if counts, err = tx.Record(t); err != nil || counts.Forgotten > 0 {
			return counts, Spend{}, err
		}
	}
	fresh := tx.bank.priceRequests(claim.After).less(tx.bank.priceRequests(claim.Before))
	tx.ledger().Enter(claim, &t)
	return counts, fresh, nil
}

// priceRequests adds requests up one by one, so that the total does not depend on how
// they were batched.
func (b *Bank) priceRequests(requests []trajectories.Request) (total Spend) {
	for i := range requests {
		r := &requests[i]
		usd, priced := b.opts.Catalog.Price(r.Route.Model, r.Usage)
		total.Tokens = total.Tokens.Add(r.Usage.Tokens)
		total.Cost += FromUSD(usd)
		if !priced && r.Usage.Prompt()+r.Usage.Output > 0 {
			total.Unpriced = union(total.Unpriced, r.Route.Model)
		}
	}
	return total
}

func (s Spend) less(t Spend) Spend {
	s.Tokens.Input -= t.Tokens.Input
	s.Tokens.Output -= t.Tokens.Output
	s.Tokens.CacheRead -= t.Tokens.CacheRead
	s.Tokens.CacheWrite -= t.Tokens.CacheWrite
	s.Cost -= t.Cost
	return s
}

// Spend enters a request that the router made by itself. One with no time was made now.
func (b *Bank) Spend(ctx context.Context, e ledger.Expense) error {
	return b.Update(ctx, func(tx *Tx) error { return tx.Spend(e) })
}

// Spend is [Bank.Spend] within the transaction.
func (tx *Tx) Spend(e ledger.Expense) error {
	if !e.Kind.IsExpense() {
		return fmt.Errorf("unknown kind of expense %q", e.Kind)
	}
	if e.Time.IsZero() {
		e.Time = tx.bank.opts.Now()
	}
	e.Project = tx.bank.ProjectAt(e.Project, e.Time)
	e.Route.Model = tx.bank.opts.Catalog.Canonical(e.Route.Model)
	return tx.ledger().Spend(e.Bill(NewID()))
}

// forgetExpenses removes the router's own requests in a project, or in all if that is
// empty, that are older than a time, or of any age if that is zero.
func (tx *Tx) forgetExpenses(project string, before time.Time) error {
	if before.IsZero() {
		return tx.ledger().DropExpenses(project, math.MaxInt64)
	}
	return tx.ledger().DropExpenses(project, before.UnixMilli())
}

// exportBills passes on, oldest first, each bill that says more than its trajectory.
func exportBills(ctx context.Context, db store.Querier, project string, write func(ledger.Bill) error) error {
	headings, err := ledger.Headings(ctx, db, ledger.Filter{Project: project}, 0)
	if err != nil {
		return err
	}
	for bills, err := range ledger.Pages(ctx, db, headings) {
		if err != nil {
			return err
		}
		for _, bill := range bills {
			if err := write(*bill); err != nil {
				return err
			}
		}
	}
	return nil
}

// importBill enters an exported bill. That of a task is left out unless the task is stored.
func (tx *Tx) importBill(bill ledger.Bill) error {
	if bill.Kind.IsExpense() {
		return tx.ledger().Spend(bill)
	}
	t, stored, err := tx.Trajectory(bill.ID)
	if err != nil || !stored || t.Origin != "" {
		return err
	}
	claim, err := tx.ledger().Claim(&t, bill.Requests)
	if err != nil {
		return err
	}
	tx.ledger().Enter(claim, &t)
	return nil
}

// billOldTrajectories gives a bill to each trajectory that was stored before the bank
// had a ledger. It works in short transactions, newest first, and takes up where an
// earlier call left off.
func (b *Bank) billOldTrajectories(ctx context.Context) error {
	for {
		left, err := b.State(ctx, unbilledState)
		if err != nil || left == nil {
			return err
		}
		if err := b.Update(ctx, (*Tx).billSomeOldTrajectories); err != nil {
			return err
		}
	}
}

func (tx *Tx) billSomeOldTrajectories() error {
	const batch = 2000
	newest, err := loadState[counter](tx.ctx, tx, unbilledState)
	if err != nil {
		return err
	}
	rows, err := store.All(tx.ctx, tx, scanTrajectory,
		selectTrajectories+`WHERE revision <= ? ORDER BY revision DESC LIMIT ?`, int64(*newest), batch)
	if err != nil {
		return err
	}
	for _, r := range rows {
		tx.ledger().Describe(&r.value)
	}
	if len(rows) < batch {
		return tx.SetState(unbilledState, nil)
	}
	return tx.SetState(unbilledState, fmt.Append(nil, rows[batch-1].revision-1))
}
