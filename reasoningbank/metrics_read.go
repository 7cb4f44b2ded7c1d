package reasoningbank

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"
	"time"

	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/store"
	"example.com/router/trajectories"
)

// Prices returns the prices of the bank's catalogue.
func (b *Bank) Prices() *ledger.Prices { return ledger.NewPrices(b.opts.Catalog) }

// Sums passes each sum of one view of the ledger to visit, which must not keep the
// pointer or use the bank.
func (b *Bank) Sums(ctx context.Context, view ledger.View, f ledger.Filter, visit func(*ledger.Sum)) error {
	if err := b.billOldTrajectories(ctx); err != nil {
		return err
	}
	return ledger.ReadSums(ctx, b.db, view, f, visit)
}

// Span returns when the first and the last of some turns and sub-agents began.
func (b *Bank) Span(ctx context.Context, f ledger.Filter) (first, last time.Time, err error) {
	if err := b.billOldTrajectories(ctx); err != nil {
		return first, last, err
	}
	return ledger.Span(ctx, b.db, f)
}

// Habits returns what the user's latest turns show. It reads one value, which writes
// keep up to date.
func (b *Bank) Habits(ctx context.Context) (habits routing.Habits, err error) {
	data, err := b.State(ctx, habitsState)
	if err != nil || data == nil {
		return habits, err
	}
	if err := json.Unmarshal(data, &habits); err != nil {
		return routing.Habits{}, fmt.Errorf("%w: state %s: %w", store.ErrDamaged, habitsState, err)
	}
	return habits, nil
}

// Allowance returns what the router's own choices have added to the bill in the past
// week. It never writes.
func (b *Bank) Allowance(ctx context.Context) (ledger.Allowance, error) {
	return ledger.ReadAllowance(ctx, b.db, b.Prices(), b.opts.Now())
}

// Charges returns what each of the tasks with some IDs came to, by ID. A task with no
// bill, such as a commit, is left out.
func (b *Bank) Charges(ctx context.Context, ids ...string) (map[string]ledger.Charge, error) {
	if err := b.billOldTrajectories(ctx); err != nil {
		return nil, err
	}
	bills, err := ledger.OfTasks(ctx, b.db, ids)
	if err != nil {
		return nil, err
	}
	prices, charges := b.Prices(), make(map[string]ledger.Charge, len(bills))
	for _, bill := range bills {
		charges[bill.ID] = prices.Charge(bill)
	}
	return charges, nil
}

// A Billed is a bill with its task.
type Billed struct {
	*ledger.Bill
	Task *trajectories.Trajectory // nil for an expense

	// Last is set by [Bank.Itemised] on the last bill of a session.
	Last bool
}

// SessionBills returns the bills of a session, oldest first.
func (b *Bank) SessionBills(ctx context.Context, session string) ([]Billed, error) {
	if err := b.billOldTrajectories(ctx); err != nil {
		return nil, err
	}
	bills, err := ledger.OfSession(ctx, b.db, session)
	if err != nil {
		return nil, err
	}
	return b.withTasks(ctx, bills)
}

// FirstOfSession returns the first trajectory of a session, and whether there is one.
func (b *Bank) FirstOfSession(ctx context.Context, session string) (trajectories.Trajectory, bool, error) {
	first, found, err := store.First(ctx, b.db, scanTrajectory,
		selectTrajectories+`WHERE session = ? ORDER BY time LIMIT 1`, session)
	return first.value, found, err
}

// Costliest returns the n turns and sub-agents of the filter's project that cost most
// when they were recorded.
func (b *Bank) Costliest(ctx context.Context, f ledger.Filter, n int) ([]Billed, error) {
	if err := b.billOldTrajectories(ctx); err != nil {
		return nil, err
	}
	bills, err := ledger.Costliest(ctx, b.db, f, n)
	if err != nil {
		return nil, err
	}
	return b.withTasks(ctx, bills)
}

// Itemised yields the bills whose requests are known, in the order in which they
// began. With a limit above zero it yields only that many of the latest. It holds few
// in memory at once, and ends after an error.
func (b *Bank) Itemised(ctx context.Context, f ledger.Filter, limit int) iter.Seq2[Billed, error] {
	return func(yield func(Billed, error) bool) {
		headings, err := ledger.Headings(ctx, b.db, f, limit)
		if err != nil {
			yield(Billed{}, err)
			return
		}
		left := map[string]int{} // bills, by session
		for _, h := range headings {
			left[h.Session]++
		}
		for bills, err := range ledger.Pages(ctx, b.db, headings) {
			var page []Billed
			if err == nil {
				page, err = b.withTasks(ctx, bills)
			}
			if err != nil {
				yield(Billed{}, err)
				return
			}
			for _, billed := range page {
				left[billed.Session]--
				billed.Last = left[billed.Session] == 0
				if !yield(billed, nil) {
					return
				}
			}
		}
	}
}

// withTasks finds the trajectory of each bill. It leaves out a task that has just gone.
func (b *Bank) withTasks(ctx context.Context, bills []*ledger.Bill) ([]Billed, error) {
	ids := make([]string, len(bills))
	for i, bill := range bills {
		ids[i] = bill.ID
	}
	list, err := json.Marshal(ids)
	if err != nil {
		return nil, err
	}
	rows, err := store.All(ctx, b.db, scanTrajectory,
		selectTrajectories+`WHERE id IN (SELECT value FROM json_each(?))`, string(list))
	if err != nil {
		return nil, err
	}
	tasks := make(map[string]*trajectories.Trajectory, len(rows))
	for i := range rows {
		tasks[rows[i].value.ID] = &rows[i].value
	}
	billed := make([]Billed, 0, len(bills))
	for _, bill := range bills {
		if task := tasks[bill.ID]; task != nil || bill.Kind.IsExpense() {
			billed = append(billed, Billed{Bill: bill, Task: task})
		}
	}
	return billed, nil
}
