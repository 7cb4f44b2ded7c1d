// Package report says where the tokens and the money went, what the router has
// learned, and what it has saved or could save. All money is list price in USD.
//
// It reads the ledger's running sums and a few records, never the whole bank.
package report

import (
	"context"
	"time"

	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// Options says what to report on.
type Options struct {
	ledger.Filter

	// Here is the project whose text may be shown. From the others there are
	// only numbers.
	Here   string
	Gate   Gate
	Policy routing.Policy
	Saved  routing.Route // what a new session starts on
	Zone   *time.Location
}

// A Gate says what the user has excluded, and so must not be named.
type Gate interface {
	ExcludesProject(root string) bool
	ExcludesTrajectory(trajectories.Trajectory) bool
	ExcludesLesson(trajectories.Lesson) bool
}

// A Report sums up the user's own turns and sub-agents.
type Report struct {
	From       time.Time `json:"from,omitzero"`
	To         time.Time `json:"to,omitzero"`
	Total      Slice     `json:"total"`
	Sessions   int       `json:"sessions"`
	CacheShare float64   `json:"cacheShare"` // of the cost, for cache reads and writes
	Unpriced   int       `json:"unpriced"`   // tasks that used tokens with no known price

	Projects []Slice `json:"projects"`
	Phases   []Slice `json:"phases"`
	Models   []Slice `json:"models"`
	Efforts  []Slice `json:"efforts"`
	Period   string  `json:"period"` // of each slice of the timeline: day, week or month
	Timeline []Slice `json:"timeline"`
	Days     []Slice `json:"days"` // each that had any work, however long the timeline's periods are

	Costliest         []Task    `json:"costliest"` // in Options.Here
	CostliestSessions []Session `json:"costliestSessions"`
	Context           Context   `json:"context"`

	// What no total above includes.
	Judge         Expense `json:"judge"`
	SecondOpinion Expense `json:"secondOpinion"`
	KeepWarm      Warmth  `json:"keepWarm"`
	Rehearsals    Slice   `json:"rehearsals"`

	Learned     Learned     `json:"learned"`
	Advice      []Advice    `json:"advice"`
	AdviceTotal AdviceTotal `json:"adviceTotal"`

	Routed Estimate `json:"routed"` // what routing has saved
	Shadow Estimate `json:"shadow"` // what it would have saved in shadow mode
	Trial  Trial    `json:"trial"`
	// Assumption is what Routed, Shadow and Advice rest on.
	Assumption string `json:"assumption"`

	// AllowanceSpent is set while the router lifts nothing by itself.
	AllowanceSpent bool `json:"allowanceSpent"`
	// Tune is the answer of router tune in brief. [Build] leaves it to the caller.
	Tune string `json:"tune"`
}

// shown is how many tasks, sessions, lessons and pieces of advice a report lists.
const shown = 5

// A builder makes one report.
type builder struct {
	Options
	bank   *reasoningbank.Bank
	prices *ledger.Prices
	report Report

	work []*ledger.Sum // of turns and sub-agents, by project and label
}

// Build reports on a bank.
func Build(ctx context.Context, bank *reasoningbank.Bank, o Options) (Report, error) {
	b := &builder{Options: o, bank: bank, prices: bank.Prices(), report: Report{Assumption: assumption}}
	steps := []func(context.Context) error{
		b.addSpending, // first, since it gathers the work
		b.addSpan,
		b.addSessions,
		b.addCostliestTasks,
		b.addSavings,
		b.addAdvice,
		b.addLearned,
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return Report{}, err
		}
	}
	return b.report, nil
}

func (b *builder) addSpan(ctx context.Context) error {
	first, last, err := b.bank.Span(ctx, b.Filter)
	if err != nil || first.IsZero() {
		return err
	}
	b.report.From = first.In(b.Zone)
	b.report.To = last.In(b.Zone)
	return nil
}
