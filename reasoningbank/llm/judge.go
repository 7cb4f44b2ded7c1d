package llm

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/trajectories"
	"example.com/router/trajectories/feedback"
	"example.com/router/trajectories/redact"
)

const (
	judgeTokens  = 400 // in an answer
	judgeTimeout = 8 * time.Second
	// judgedTurns is how many of a session's last turns are considered at a time.
	judgedTurns = 3
	// idleWait is how long the account's lock is waited for when no prompt waits.
	idleWait = 5 * time.Second
)

// A Judge writes questions for a host's own model, and takes in the replies. A reply
// may come to another process than the one that asked. All judges with one folder
// share one budget.
type Judge struct {
	Dir     string          // the bank's folder
	Model   routing.Model   // that is expected to answer
	Catalog routing.Catalog // prices it
	Gate    Gate
	Now     func() time.Time
}

// A Reply is what came of a [Question].
type Reply struct {
	ID      string
	Text    string
	Failure string        // why there is no answer; empty if there is one
	Model   routing.Model // if it is known
	Usage   routing.Usage
}

// Questions returns what to ask about a session's last turns, which are oldest first.
//
// A turn is asked about when it ends, since no other prompt may follow, and once more
// when the next prompt is known. Turns with hard evidence are asked about too: they
// are what the judge is measured by.
func (j Judge) Questions(ctx context.Context, bank *reasoningbank.Bank, turns []Turn) ([]Question, error) {
	var questions []Question
	err := updateAccount(ctx, j.Dir, idleWait, func(a *account) error {
		metrics, err := bank.Metrics(ctx, "", time.Time{})
		if err != nil {
			return err
		}
		a.noteBill(metrics.Cost.USD())
		for i := max(0, len(turns)-judgedTurns); i < len(turns); i++ {
			q, err := j.ask(a, turns[i], corrected(turns[:i], turns[i]))
			if err != nil {
				return err
			}
			if q != nil {
				questions = append(questions, *q)
			}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return questions, j.Book(ctx, bank)
}

// ask pays for a question about a turn and returns it, or nil if there is none to ask.
func (j Judge) ask(a *account, t Turn, earlier string) (*Question, error) {
	about := opinion{Turn: t.ID, Final: t.NextPrompt != ""}
	steered := t.Mode == trajectories.ModeRouted || t.Mode == trajectories.ModeTrial
	if !steered || t.Verdict.CutShort() || !a.see(about) || a.Judge.holds(j.Now()) {
		return nil, nil
	}
	if wasStopped(t.Verdict) && !about.Final {
		return nil, nil // only the next prompt can say why
	}
	q, err := turnQuestion(j.Gate, t, earlier != "", earlier)
	if err != nil || q == nil {
		return nil, err
	}
	q.MaxTokens = judgeTokens
	q.Timeout = judgeTimeout
	if !j.pay(a, q, ticket{Project: t.Project, Session: t.Session, About: about, Draft: earlier != ""}) {
		return nil, nil
	}
	return q, nil
}

// corrected returns the task of the turn before, if this turn is to put it right.
func corrected(before []Turn, t Turn) string {
	if len(before) == 0 {
		return ""
	}
	last := before[len(before)-1]
	failed := last.Verdict.Outcome == trajectories.Failure
	if t.Retries == last.ID || failed && last.Verdict.By == trajectories.ByModel ||
		feedback.Read(t.Task) == feedback.Correction {
		return last.Task
	}
	return ""
}

// pay gives a question its ID, and pays the most that it can cost. A model with no
// price is asked nothing, since no cap could hold.
func (j Judge) pay(a *account, q *Question, t ticket) bool {
	most := routing.Usage{Tokens: routing.Tokens{Input: int64(q.mostInput()), Output: int64(q.MaxTokens)}}
	cost, priced := j.Catalog.Price(j.Model, most)
	q.ID = reasoningbank.NewID()
	t.ID = q.ID
	t.Paid = cost
	return priced && a.pay(t)
}

// Answered takes in the reply to one of [Judge.Questions]. A refusal or rubbish is no
// error: the judge only backs off. A reply that nobody is waiting for is ignored.
func (j Judge) Answered(ctx context.Context, bank *reasoningbank.Bank, reply Reply) error {
	t, answer, err := j.settle(ctx, idleWait, reply)
	if err != nil {
		return err
	}
	if err := j.Book(ctx, bank); err != nil || answer == nil {
		return err
	}
	return bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		t.About.Outcome = answer.Outcome
		turn, stands, err := adopt(tx, t.About, answer.Phase)
		if err != nil || !stands || !t.Draft || turn.Verdict.Outcome != trajectories.Success {
			return err
		}
		_, err = draft(tx, bank, j.Gate, turn, answer.Lesson)
		return err
	})
}

// settle closes a reply's ticket, at what the reply really cost. The answer is nil if
// there is none to use.
func (j Judge) settle(ctx context.Context, wait time.Duration, reply Reply) (t ticket, answer *Answer, err error) {
	err = updateAccount(ctx, j.Dir, wait, func(a *account) error {
		var open bool
		if t, open = a.close(reply.ID); !open {
			return nil
		}
		kind, pause := ledger.Judge, &a.Judge
		if t.About.Turn == "" {
			kind, pause = ledger.SecondOpinion, &a.SecondOpinion
		}
		j.charge(a, t, kind, reply)

		const maxWhy = 120
		said, ok := ReadAnswer(reply.Text)
		switch {
		case reply.Failure != "":
			pause.fail(j.Now(), textio.Clip(textio.OneLine(redact.String(reply.Failure)), maxWhy))
		case !ok:
			pause.fail(j.Now(), "its answer was not what was asked for")
		default:
			*pause = backoff{}
			answer = &said
			if said.Phase != "" && !t.About.Final {
				a.Labels++
			}
		}
		return nil
	})
	return t, answer, err
}

// charge puts what a reply cost in the place of what was paid for it. With no count
// of tokens the payment stands: a request that timed out may still be billed.
func (j Judge) charge(a *account, t ticket, kind ledger.Kind, reply Reply) {
	tokens := reply.Usage.Tokens
	if tokens == (routing.Tokens{}) || min(tokens.Input, tokens.Output, tokens.CacheRead, tokens.CacheWrite) < 0 {
		return
	}
	model := reply.Model
	cost, priced := j.Catalog.Price(model, reply.Usage)
	if !priced {
		model = j.Model
		cost, priced = j.Catalog.Price(model, reply.Usage)
	}
	if priced {
		a.Spent += cost - t.Paid
	}
	a.Unbooked = latest(append(a.Unbooked, ledger.Expense{
		Kind:    kind,
		Project: t.Project,
		Session: t.Session,
		Time:    j.Now(),
		Route:   routing.Route{Model: j.Catalog.Canonical(model)},
		Usage:   reply.Usage,
	}), maxListed)
}

// Book moves what has been spent into the bank's ledger, for the report.
func (j Judge) Book(ctx context.Context, bank *reasoningbank.Bank) error {
	var expenses []ledger.Expense
	err := updateAccount(ctx, j.Dir, idleWait, func(a *account) error {
		expenses = a.Unbooked
		a.Unbooked = nil
		return nil
	})
	if err != nil || len(expenses) == 0 {
		return err
	}
	bookErr := bank.Update(ctx, func(tx *reasoningbank.Tx) error {
		for _, expense := range expenses {
			if err := tx.Spend(expense); err != nil {
				return err
			}
		}
		return nil
	})
	if bookErr == nil {
		return nil
	}
	err = updateAccount(context.WithoutCancel(ctx), j.Dir, idleWait, func(a *account) error {
		a.Unbooked = latest(slices.Concat(expenses, a.Unbooked), maxListed)
		return nil
	})
	return errors.Join(fmt.Errorf("book the judge's cost: %w", bookErr), err)
}

// A Budget says how a [Judge] stands.
type Budget struct {
	Spent float64 `json:"spent"` // USD, second opinions included
	Cap   float64 `json:"cap"`

	// PausedUntil is set while it backs off, and Fault then says from what.
	PausedUntil time.Time `json:"pausedUntil,omitzero"`
	Fault       string    `json:"fault,omitempty"`
}

// Budget returns how the judge stands. It writes nothing.
func (j Judge) Budget() (Budget, error) {
	a, _, err := loadAccount(j.Dir)
	if err != nil {
		return Budget{}, err
	}
	b := Budget{Spent: a.Spent, Cap: Allowance + a.Earned}
	if a.Judge.holds(j.Now()) {
		b.PausedUntil = a.Judge.Until
		b.Fault = a.Judge.Why
	}
	return b, nil
}
