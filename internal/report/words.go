package report

import (
	"fmt"
	"math"
	"path/filepath"
	"time"

	"example.com/router/internal/textio"
	"example.com/router/trajectories"
)

// The terminal and the page say the same things in the same words.

// Span says which tasks the report covers.
func (r Report) Span() string {
	return fmt.Sprintf("%s in %s, %s to %s. Money is list price: subscribers pay in quota instead.",
		textio.Plural(r.Total.Tasks, "task"), textio.Plural(r.Sessions, "session"), r.From.Format(time.DateOnly), r.To.Format(time.DateOnly))
}

// A Figure is one headline number.
type Figure struct{ Name, Value, Note string }

// Figures returns the headline numbers.
func (r Report) Figures() []Figure {
	t := r.Total
	cost := textio.Rounded(t.Tokens.Prompt()+t.Tokens.Output) + " tokens"
	if r.Unpriced > 0 {
		cost += fmt.Sprintf("; %s on unknown models left out", textio.Plural(r.Unpriced, "task"))
	}
	return []Figure{
		{"List price", textio.USD(t.Cost), cost},
		{"Prompt cache", textio.Percent(r.CacheShare), "of that, in reads and writes"},
		{"Succeeded", t.SuccessRate(), fmt.Sprintf("of %s with a verdict", textio.Count(t.Judged()))},
		{"Escalated", textio.Percent(float64(t.Escalations) / float64(max(t.Tasks, 1))), "of tasks followed a failure"},
	}
}

// SuccessRate writes the share of verdicts that are successes, if there are
// enough for that to mean something.
func (s Slice) SuccessRate() string {
	const leastVerdicts = 5
	if s.Judged() < leastVerdicts {
		return "-"
	}
	return textio.Percent(float64(s.Successes) / float64(s.Judged()))
}

// A Chart is one breakdown of the cost.
type Chart struct {
	Title string
	Bars  []Bar
}

// A Bar is a slice, and its cost as a share of the chart's dearest.
type Bar struct {
	Slice
	Length float64
}

func chart(title string, all []Slice) Chart {
	c, dearest := Chart{Title: title}, math.SmallestNonzeroFloat64
	for _, s := range all {
		dearest = max(dearest, s.Cost)
	}
	for _, s := range all {
		c.Bars = append(c.Bars, Bar{s, s.Cost / dearest})
	}
	return c
}

// Breakdowns returns the cost by project, phase, model and effort.
func (r Report) Breakdowns() []Chart {
	projects := chart("By project", folded(r.Projects))
	names := map[string]int{}
	for _, bar := range projects.Bars {
		names[filepath.Base(bar.Name)]++
	}
	for i, bar := range projects.Bars {
		name := filepath.Base(bar.Name)
		if names[name] > 1 {
			name = filepath.Join(filepath.Base(filepath.Dir(bar.Name)), name)
		}
		projects.Bars[i].Name = name
	}
	return []Chart{projects, chart("By phase", folded(r.Phases)), chart("By model", folded(r.Models)), chart("By effort", r.Efforts)}
}

// OverTime returns the cost by period.
func (r Report) OverTime() Chart { return chart("By "+r.Period, r.Timeline) }

// folded sums up the tail of a long list.
func folded(all []Slice) []Slice {
	const most = 12
	if len(all) <= most {
		return all
	}
	rest := Slice{Name: fmt.Sprintf("%d more", len(all)-most+1)}
	for _, s := range all[most-1:] {
		rest.merge(s)
	}
	return append(all[:most-1:most-1], rest)
}

// Savings says what routing has saved, as far as that is known.
func (r Report) Savings() []string {
	var lines []string
	if e := r.Routed; e.Tasks > 0 {
		lines = append(lines, fmt.Sprintf("Estimate: the router changed %s of %s. They cost %s in all, and about %s without it (%s).",
			textio.Count(e.Changed), textio.Plural(e.Tasks, "routed task"), textio.USD(e.With), textio.USD(e.Without), e.change()))
	} else {
		lines = append(lines, "No task has been routed yet.")
	}
	if e := r.Shadow; e.Tasks > 0 {
		lines = append(lines, fmt.Sprintf("Estimate: shadow mode would have changed %s of %s. They cost %s in all, and about %s routed (%s).",
			textio.Count(e.Changed), textio.Plural(e.Tasks, "task"), textio.USD(e.Without), textio.USD(e.With), e.change()))
	}
	return append(lines, r.Trial.String())
}

func (e Estimate) change() string {
	if e.Without == 0 {
		return "no cost was recorded"
	}
	return fmt.Sprintf("%+.0f%% with the router", 100*(e.With/e.Without-1))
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

// String gives the advice in a sentence.
func (a Advice) String() string {
	tasks, basis := textio.Plural(a.Tasks, string(a.Phase)+" turn"), "the tables"
	if a.Kind == trajectories.KindAgent {
		tasks = textio.Plural(a.Tasks, string(a.Phase)+" agent")
	}
	if a.Learned {
		basis = "your outcomes"
	}
	verdict := "would do"
	if a.Estimate > a.Cost {
		verdict = "is worth its higher price"
	}
	return fmt.Sprintf("%s on %s cost %s. Going by %s, %s %s: an estimated %s.",
		tasks, a.From.Short(), textio.USD(a.Cost), basis, a.To.Short(), verdict, textio.USD(a.Estimate))
}

// Knowledge counts what has been learned in a sentence.
func (r Report) Knowledge() string {
	s := fmt.Sprintf("%s, %s and %s", textio.Plural(r.Total.Judged(), "verdict"), textio.Plural(r.Learned.Commits, "commit"), textio.Plural(r.Learned.Lessons, "lesson"))
	if r.Learned.Teammates > 0 {
		s += fmt.Sprintf(", with %s from teammates", textio.Plural(r.Learned.Teammates, "task"))
	}
	return s + "."
}

// NoTasks is what a report says in place of its sums when there are none.
func (Report) NoTasks() string {
	return "No turn or sub-agent is recorded here yet. router pretrain reads a repository's past sessions, and router install learns from new ones."
}
