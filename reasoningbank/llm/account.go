package llm

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"example.com/router/internal/atomicfile"
	"example.com/router/reasoningbank/ledger"
)

// What a [Judge] may spend, in USD.
const (
	// Allowance is what it may spend before there is a bill.
	Allowance = 0.03
	// Share is the part of the recorded bill that it may spend beyond that.
	Share = 0.01
)

const (
	// promptsPerOpinion is how many prompts earn one second opinion.
	promptsPerOpinion = 5
	// maxSavedOpinions is how many of those can be saved up.
	maxSavedOpinions = 4

	// maxListed bounds each list in the account.
	maxListed = 100
)

// An account is what the judges of all sessions share. It holds no text of the user's.
// It is a file of its own, so that a prompt never waits for the bank's write lock.
type account struct {
	Bill   float64 `json:"bill"`   // the recorded bill, as last seen
	Earned float64 `json:"earned"` // the share of all that the bill has grown by
	Spent  float64 `json:"spent"`  // with the most that each open question can cost

	// Prompts counts those that have not yet been used up by a second opinion.
	Prompts int `json:"prompts"`
	// Labels counts the phases that answers have given for the local guess to learn.
	Labels int `json:"labels"`

	Seen     []opinion        `json:"seen,omitempty"` // the latest turns that were considered, with no outcome
	Open     []ticket         `json:"open,omitempty"`
	Unbooked []ledger.Expense `json:"unbooked,omitempty"` // not yet in the bank's ledger

	Judge         backoff `json:"judge,omitzero"`
	SecondOpinion backoff `json:"secondOpinion,omitzero"`
}

// A ticket stands for a question that has not been answered yet.
type ticket struct {
	ID      string  `json:"id"`
	Project string  `json:"project"`
	Session string  `json:"session"`
	Paid    float64 `json:"paid"`
	// About is empty for a second opinion.
	About opinion `json:"about,omitzero"`
	Draft bool    `json:"draft,omitempty"`
}

// noteBill earns the share of what the bill has grown by. Forgetting lowers the
// bill, and takes nothing back.
func (a *account) noteBill(bill float64) {
	a.Earned += Share * max(0, bill-a.Bill)
	a.Bill = bill
}

func (a *account) left() float64 { return Allowance + a.Earned - a.Spent }

// pay opens a ticket, if what is left covers it. One that is never closed stays paid.
func (a *account) pay(t ticket) bool {
	if t.Paid > a.left() {
		return false
	}
	a.Spent += t.Paid
	a.Open = latest(append(a.Open, t), maxListed)
	return true
}

// close removes a ticket and returns it.
func (a *account) close(id string) (ticket, bool) {
	i := slices.IndexFunc(a.Open, func(t ticket) bool { return t.ID == id })
	if i < 0 {
		return ticket{}, false
	}
	t := a.Open[i]
	a.Open = slices.Delete(a.Open, i, i+1)
	return t, true
}

// see notes a turn, and reports whether there is anything new to ask about it.
func (a *account) see(o opinion) bool {
	i := slices.IndexFunc(a.Seen, func(seen opinion) bool { return seen.Turn == o.Turn })
	if i < 0 {
		a.Seen = latest(append(a.Seen, o), maxListed)
		a.Prompts = min(a.Prompts+1, maxSavedOpinions*promptsPerOpinion)
		return true
	}
	isNews := o.Final && !a.Seen[i].Final
	if isNews {
		a.Seen[i] = o
	}
	return isNews
}

// A backoff stops questions for a while after a fault: a minute, and four times as
// long after each further one.
type backoff struct {
	Faults int       `json:"faults"` // in a row
	Until  time.Time `json:"until"`
	Why    string    `json:"why"`
}

const (
	firstBackoff = time.Minute
	maxBackoff   = 4 * time.Hour
)

// holds reports whether questions are stopped. An end that is too far off was set
// by a wrong clock.
func (b backoff) holds(now time.Time) bool {
	return now.Before(b.Until) && b.Until.Sub(now) <= maxBackoff
}

func (b *backoff) fail(now time.Time, why string) {
	const maxSteps = 4
	if b.holds(now) {
		return // questions that were out together count once
	}
	b.Until = now.Add(min(firstBackoff<<(2*min(b.Faults, maxSteps)), maxBackoff))
	b.Faults++
	b.Why = why
}

// loadAccount reads the account in a folder, and returns its bytes too. One that
// cannot be decoded starts afresh.
func loadAccount(dir string) (account, []byte, error) {
	data, err := os.ReadFile(filepath.Join(dir, accountName))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return account{}, nil, err
	}
	var a account
	if json.Unmarshal(data, &a) != nil {
		a = account{Prompts: promptsPerOpinion}
	}
	return a, data, nil
}

// updateAccount changes the account in a folder under its lock, for which it waits
// no longer than wait. Nothing is stored if change fails.
func updateAccount(ctx context.Context, dir string, wait time.Duration, change func(*account) error) error {
	const retry = 2 * time.Millisecond
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, wait)
	defer cancel()
	lock := flock.New(filepath.Join(dir, accountLockName))
	if _, err := lock.TryLockContext(ctx, retry); err != nil {
		return fmt.Errorf("lock the judge's account: %w", err)
	}
	defer lock.Close()

	a, before, err := loadAccount(dir)
	if err != nil {
		return err
	}
	if err := change(&a); err != nil {
		return err
	}
	after, err := json.Marshal(a)
	if err != nil || bytes.Equal(before, after) {
		return err
	}
	return atomicfile.Write(filepath.Join(dir, accountName), after, 0o600)
}
