package report

import (
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize/english"

	"example.com/router/internal/textio"
	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// The terminal and the page say the same things in the same words.

// NoTasks is what a report says in place of its sums when there are none.
const NoTasks = "No turn or sub-agent is recorded here yet. " +
	"router pretrain reads a repository's past sessions, and router install learns from new ones."

// IsEmpty reports whether there is no work to report on.
func (r Report) IsEmpty() bool { return len(r.Projects) == 0 }

// Span says which tasks the report covers.
func (r Report) Span() string {
	return fmt.Sprintf("%s in %s, %s to %s. Money is list price: subscribers pay in quota instead.",
		textio.Plural(r.Total.Tasks, "task"), textio.Plural(r.Sessions, "session"),
		r.From.Format(time.DateOnly), r.To.Format(time.DateOnly))
}

// A Figure is one headline number.
type Figure struct{ Name, Value, Note string }

// Figures returns the headline numbers.
func (r Report) Figures() []Figure {
	t := r.Total
	escalated := float64(t.Escalations) / float64(max(t.Tasks, 1))
	return []Figure{
		{Name: "List price", Value: textio.USD(t.Cost), Note: t.TokenCount() + " tokens"},
		{Name: "Prompt cache", Value: textio.Percent(r.CacheShare), Note: "of that, in reads and writes"},
		{Name: "Succeeded", Value: t.Succeeded(), Note: fmt.Sprintf("of %s with a verdict", textio.Count(t.Judged()))},
		{Name: "Escalated", Value: textio.Percent(escalated), Note: "of tasks followed a failure"},
	}
}

// TokenCount writes the number of all tokens in a few characters.
func (s Slice) TokenCount() string { return textio.Rounded(s.Tokens.Prompt() + s.Tokens.Output) }

// Succeeded writes the share of verdicts that are successes, if there are enough for
// that to mean something.
func (s Slice) Succeeded() string {
	const leastVerdicts = 5
	if s.Judged() < leastVerdicts {
		return "-"
	}
	return textio.Percent(s.SuccessRate())
}

// PriceNotes names the models whose price is unknown or estimated.
func (r Report) PriceNotes() []string {
	var unpriced, estimated, notes []string
	for _, model := range r.Models {
		if model.Unpriced {
			unpriced = append(unpriced, model.Name)
		}
		if model.Estimated {
			estimated = append(estimated, model.Name)
		}
	}
	if len(unpriced) > 0 {
		notes = append(notes, fmt.Sprintf("Work on %s has no known price, and is left out of every cost and saving. "+
			"Give a price under catalog in the config.", english.WordSeries(unpriced, "and")))
	}
	if len(estimated) > 0 {
		notes = append(notes, fmt.Sprintf("The cost of %s is estimated, at the prices of the newest known model of the "+
			"family.", english.WordSeries(estimated, "and")))
	}
	return notes
}

// Label says which session it is, in a line.
func (s Session) Label() string {
	const shortID = 8 // bytes, which tell random IDs apart
	label := strings.ToValidUTF8(s.ID[:min(len(s.ID), shortID)], "") + " in " + filepath.Base(s.Project)
	if s.Text != "" {
		label += ": " + s.Text
	}
	return label
}

// A Section is some sentences under a title.
type Section struct {
	Title string
	Lines []string
	Note  string // what they rest on
}

// Findings returns what follows the charts, less any section with nothing to say.
func (r Report) Findings() []Section {
	savings := Section{Title: "Savings", Lines: r.Savings()}
	advice := Section{Title: "Routes that would do better", Lines: r.adviceLines(), Note: r.Assumption}
	if len(r.Advice) == 0 && r.Routed.Tasks+r.Shadow.Tasks > 0 {
		savings.Note = r.Assumption
	}
	all := []Section{
		{Title: "What context cost", Lines: r.contextLines()},
		savings,
		advice,
		{Title: "Spent by the router, on top of that", Lines: r.expenseLines()},
		{Title: "Changed by your outcomes", Lines: r.changeLines()},
		{Title: "Learned", Lines: append([]string{r.knowledge()}, r.Learned.Best...)},
	}
	var sections []Section
	for _, section := range all {
		if len(section.Lines) > 0 {
			sections = append(sections, section)
		}
	}
	return sections
}

func (r Report) contextLines() []string {
	if r.Total.Cost == 0 || r.Total.Tokens.Prompt() == 0 {
		return nil
	}
	c := r.Context
	amount := func(cost float64) string {
		return fmt.Sprintf("%s, or %s of the bill", textio.USD(cost), textio.Percent(cost/r.Total.Cost))
	}
	return []string{
		fmt.Sprintf("Expired caches: %s, to write %s tokens again after a pause.",
			amount(c.ExpiredCost), textio.Rounded(c.ExpiredTokens)),
		fmt.Sprintf("Large contexts: %s, for %s with over %s tokens.",
			amount(c.LargeCost), textio.Plural(c.LargeRequests, "request"), textio.Count(ledger.BandSize)),
	}
}

func (r Report) expenseLines() []string {
	var lines []string
	if r.Judge.Requests > 0 {
		lines = append(lines, "The judge: "+r.Judge.describe("request")+".")
	}
	if r.SecondOpinion.Requests > 0 {
		lines = append(lines, "Second opinions: "+r.SecondOpinion.describe("request")+".")
	}
	if w := r.KeepWarm; w.Requests > 0 {
		lines = append(lines, fmt.Sprintf("keepWarm: %s, for a gain of %s in rewrites that were avoided.",
			w.describe("refresh"), textio.USD(w.Gain)))
	}
	if s := r.Rehearsals; s.Tasks > 0 {
		lines = append(lines, fmt.Sprintf("Rehearsals: %s for %s.", textio.USD(s.Cost), textio.Plural(s.Tasks, "attempt")))
	}
	return lines
}

func (e Expense) describe(thing string) string {
	s := textio.USD(e.Cost) + " for " + textio.Plural(e.Requests, thing)
	if e.Unpriced {
		s += ", leaving out a model with no known price"
	}
	return s
}

// Savings says what routing has saved, as far as that is known.
func (r Report) Savings() []string {
	if r.IsEmpty() {
		return nil
	}
	var lines []string
	if e := r.Routed; e.Tasks > 0 {
		lines = append(lines, fmt.Sprintf("Estimate: the router changed %s of %s. They cost %s in all, and about %s "+
			"without it (%s).", textio.Count(e.Changed), textio.Plural(e.Tasks, "routed task"),
			textio.USD(e.With), textio.USD(e.Without), e.change()))
	} else if e.Unpriced == 0 {
		lines = append(lines, "No task has been routed yet.")
	}
	if e := r.Shadow; e.Tasks > 0 {
		lines = append(lines, fmt.Sprintf("Estimate: shadow mode would have changed %s of %s. They cost %s in all, and "+
			"about %s routed (%s).", textio.Count(e.Changed), textio.Plural(e.Tasks, "task"),
			textio.USD(e.Without), textio.USD(e.With), e.change()))
	}
	if n := r.Routed.Unpriced + r.Shadow.Unpriced; n > 0 {
		lines = append(lines, fmt.Sprintf("No saving is claimed on %s with no known price.", textio.Plural(n, "task")))
	}
	if r.AllowanceSpent {
		lines = append(lines, "For now, "+routing.BrakeAllowance.String()+".")
	}
	return append(lines, r.Trial.String())
}

func (e Estimate) change() string {
	if e.Without == 0 {
		return "no cost was recorded"
	}
	likely, scaled := textio.Change(e.With/e.Without-1), textio.Change(e.ChangeWithEffortSteps)
	if likely == scaled {
		return likely + " with the router"
	}
	return fmt.Sprintf("%s with the router, or %s if effort also changes the number of steps", likely, scaled)
}

// String says what the trial has measured, or why it has not.
func (t Trial) String() string {
	sides := fmt.Sprintf("%s against %d unrouted", textio.Plural(t.Routed, "routed session"), t.Unrouted)
	switch {
	case t.Routed+t.Unrouted == 0:
		return `To measure it, set "trial": 0.2 in the config, which leaves a random fifth of sessions unrouted.`
	case t.Cost == nil:
		return fmt.Sprintf("The trial does not have enough data yet: %s, and each side needs %d.", sides, MinSessions)
	}
	s := fmt.Sprintf("Measured on %s: a session's cost changed by %s", sides, t.Cost.in("%"))
	if t.Success == nil {
		return s + ". There are too few verdicts to compare success."
	}
	return fmt.Sprintf("%s, and the success rate by %s.", s, t.Success.in(" points"))
}

func (i Interval) in(unit string) string {
	s := fmt.Sprintf("%+.0f%s (95%% interval %+.0f to %+.0f", 100*i.Value, unit, 100*i.Low, 100*i.High)
	if i.Low <= 0 && i.High >= 0 {
		s += ", so it may be chance"
	}
	return s + ")"
}

func (r Report) adviceLines() []string {
	if len(r.Advice) == 0 {
		return nil
	}
	var lines []string
	for _, advice := range r.Advice[:min(len(r.Advice), shown)] {
		lines = append(lines, advice.String())
	}
	total, lead := r.AdviceTotal, "In total"
	if more := len(r.Advice) - shown; more > 0 {
		lead += fmt.Sprintf(", with %d more like these", more)
	}
	line := fmt.Sprintf("%s: %s that cost %s would cost an estimated %s", lead,
		textio.Plural(total.Tasks, "task"), textio.USD(total.Cost), textio.USD(total.Estimate))
	if r.Total.Cost > 0 {
		line += fmt.Sprintf(", which is %s on the whole bill", textio.Change((total.Estimate-total.Cost)/r.Total.Cost))
	}
	return append(lines, line+".")
}

// work names a kind of work, as in "plan turn".
func work(kind trajectories.Kind, phase routing.Phase) string {
	return string(phase) + " " + string(kind)
}

// String gives the advice in a sentence.
func (a Advice) String() string {
	basis := "the tables"
	if a.Learned {
		basis = "your outcomes"
	}
	verdict := "would do"
	if a.Estimate > a.Cost {
		verdict = "is worth its higher price"
	}
	return fmt.Sprintf("%s on %s cost %s. Going by %s, %s %s: an estimated %s.",
		textio.Plural(a.Tasks, work(a.Kind, a.Phase)), a.From.Short(), textio.USD(a.Cost),
		basis, a.To.Short(), verdict, textio.USD(a.Estimate))
}

func (r Report) changeLines() []string {
	if r.IsEmpty() {
		return nil
	}
	var lines []string
	for _, c := range r.Learned.Changes {
		lines = append(lines, fmt.Sprintf("Each %s now goes to %s, not %s: %s.",
			work(c.Kind, c.Phase), c.To.Short(), c.From.Short(), c.Reason))
	}
	if len(lines) == 0 {
		lines = append(lines, "No kind of work has moved: your outcomes so far give no reason to leave the tables.")
	}
	if l := r.Learned; l.Rerouted+l.Escalated+l.Trials > 0 {
		lines = append(lines, fmt.Sprintf("So far, outcomes have rerouted %s and escalated %s, with %s to learn more.",
			textio.Plural(l.Rerouted, "task"), textio.Plural(l.Escalated, "retry"), textio.Plural(l.Trials, "trial")))
	}
	return lines
}

// knowledge counts what has been learned in a sentence.
func (r Report) knowledge() string {
	s := fmt.Sprintf("%s, %s and %s", textio.Plural(r.Total.Judged(), "verdict"),
		textio.Plural(r.Learned.Commits, "commit"), textio.Plural(r.Learned.Lessons, "lesson"))
	if r.Learned.Teammates > 0 {
		s += fmt.Sprintf(", with %s from teammates", textio.Plural(r.Learned.Teammates, "task"))
	}
	return s + "."
}
