package tune

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"example.com/router/internal/textio"
	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/ledger"
)

// worthwhile is the least share of the baseline that a setting must gain on one that
// changes less.
const worthwhile = 0.03

// recommend picks the setting that changes least among those that are about as cheap
// as any. It goes by the likely and the cautious figure alike.
func recommend(options []Option) string {
	options = slices.DeleteFunc(slices.Clone(options), func(o Option) bool { return o.risksSuccess() })
	expected := func(o Option) float64 { return (o.Change + o.MoreSteps) / 2 }
	best := slices.MinFunc(options, func(a, b Option) int { return cmp.Compare(expected(a), expected(b)) })
	i := slices.IndexFunc(options, func(o Option) bool { return expected(o)-expected(best) < worthwhile })
	return options[i].Name
}

// An answer is a result in brief, as the bank keeps it for the next report.
type answer struct {
	Turns     int       `json:"turns"`
	Latest    time.Time `json:"latest"` // when the bank's latest task began
	Baseline  string    `json:"baseline"`
	Name      string    `json:"name"`
	Change    float64   `json:"change"`
	MoreSteps float64   `json:"moreSteps"`
}

const (
	answerState = "tune"

	// answerBills is how many of the latest bills a quick answer replays.
	answerBills = 120
	// fewTurns is the number below which an answer comes with a caution.
	fewTurns = 50
	// smallBank is the number of trajectories below which the rest of a report takes next to no time.
	smallBank = 1000
)

func (r Result) answer() answer {
	best, _ := r.Option(r.Recommended) // with no turns there is none, and the answer says nothing
	return answer{
		Turns:     r.Turns,
		Baseline:  r.Baseline.Short(),
		Name:      best.Name,
		Change:    best.Change,
		MoreSteps: best.MoreSteps,
	}
}

// Line gives the recommendation in brief. It is empty if there were no turns.
func (r Result) Line() string {
	best, _ := r.Option(r.Recommended)
	return r.answer().line(best.InForce)
}

func (a answer) line(inForce bool) string {
	if a.Turns == 0 {
		return ""
	}
	on := "On your last " + textio.Plural(a.Turns, "turn")
	if a.Turns < fewTurns {
		on += ", which is too few to be sure"
	}
	if a.Change > -0.005 {
		return fmt.Sprintf("%s, router tune finds no setting that costs less than %s unrouted; %s is an estimated %s.",
			on, a.Baseline, a.Name, textio.Change(a.Change))
	}
	saving := fmt.Sprintf("%s, %s would have cost an estimated %s less than %s unrouted",
		on, a.Name, textio.Percent(-a.Change), a.Baseline)
	if textio.Change(a.MoreSteps) != textio.Change(a.Change) {
		saving += fmt.Sprintf(" (%s if the cheaper model needs %s more steps)",
			textio.Change(a.MoreSteps), textio.Percent(extraSteps))
	}
	if inForce {
		return saving + ". That is your setting; router tune compares the others."
	}
	return fmt.Sprintf("%s. To choose it: router tune --apply %s", saving, a.Name)
}

// Remember keeps a result's recommendation for [Tuner.Line].
func (t Tuner) Remember(ctx context.Context, r Result) error {
	kept := r.answer()
	var err error
	if _, kept.Latest, err = t.Bank.Span(ctx, ledger.Filter{}); err != nil {
		return err
	}
	return t.Bank.Update(ctx, func(tx *reasoningbank.Tx) error { return tx.SaveCursor(answerState, kept) })
}

// Line is [Result.Line] for the user's own baseline, at little cost. It uses the answer
// that the bank has kept, unless that has fallen behind. Then it replays the latest
// turns, and keeps what they say.
func (t Tuner) Line(ctx context.Context) (string, error) {
	habits, err := t.Bank.Habits(ctx)
	if err != nil || len(habits.Phases) == 0 {
		return "", err // no turn has its requests
	}
	kept, err := reasoningbank.LoadCursor[answer](ctx, t.Bank, answerState)
	if err != nil {
		return "", err
	}
	_, latest, err := t.Bank.Span(ctx, ledger.Filter{})
	if err != nil {
		return "", err
	}
	if setting, err := ParseSetting(kept.Name); err == nil && kept.standsAt(latest) {
		return kept.line(setting.inForce(t.Config)), nil
	}
	return t.FreshLine(ctx)
}

// Prepare does the replay that the next [Tuner.Line] would need, for a caller that nobody
// waits for. It leaves a small bank alone: there a report has time for a fresh answer.
func (t Tuner) Prepare(ctx context.Context) error {
	m, err := t.Bank.Metrics(ctx, "", time.Time{})
	if err != nil || m.Count < smallBank {
		return err
	}
	_, err = t.Line(ctx)
	return err
}

// standsAt reports whether an answer still holds, given when the latest task began.
// More turns soon outweigh a few, and take a week to outweigh many.
func (a answer) standsAt(latest time.Time) bool {
	behind := latest.Sub(a.Latest)
	if a.Turns < fewTurns {
		return behind >= 0 && behind < time.Hour
	}
	return behind >= 0 && behind < 7*day
}

// FreshLine is like [Tuner.Line], but always replays the latest turns.
func (t Tuner) FreshLine(ctx context.Context) (string, error) {
	result, err := t.Run(ctx, Request{latest: answerBills})
	if errors.Is(err, ErrUnpriced) {
		return "router tune: " + err.Error() + ".", nil
	} else if err != nil {
		return "", err
	}
	return result.Line(), t.Remember(ctx, result)
}
