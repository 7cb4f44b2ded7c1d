package tune

import (
	"fmt"
	"strings"
	"time"

	"example.com/router/internal/textio"
)

// NoTurns is what to say in place of a result with no turns.
const NoTurns = "There is no session to replay here yet. router pretrain reads a repository's past sessions."

// Span says what was replayed, and against what.
func (r Result) Span(zone *time.Location) string {
	return fmt.Sprintf("%s in %s, %s to %s. Unrouted, on %s with a %s cache, they come to %s, and %s without sub-agents.",
		textio.Plural(r.Turns, "turn"), textio.Plural(r.Sessions, "session"),
		r.From.In(zone).Format(time.DateOnly), r.To.In(zone).Format(time.DateOnly),
		r.Baseline.Short(), r.Baseline.Cache, textio.USD(r.Baseline.Cost), textio.USD(r.Baseline.MainCost))
}

// Changes says in a few words what the option would have done.
func (o Option) Changes() string {
	var parts []string
	add := func(n int, thing, how string) {
		if n > 0 {
			parts = append(parts, textio.Plural(n, thing)+how)
		}
	}
	add(o.Moved, "turn", " on another model")
	add(o.Lifted, "turn", " at a higher effort")
	add(o.Lowered, "turn", " at a lower effort")
	add(o.Agents, "sub-agent", " on another route")
	add(o.Refreshes, "refresh", " of an idle cache")
	if o.HourCache {
		parts = append(parts, "the host keeps its cache for an hour")
	}
	if len(parts) == 0 {
		return "nothing"
	}
	return strings.Join(parts, ", ")
}

// Notes says what the figures rest on, and how far to trust them.
func (r Result) Notes() []string {
	notes := []string{fmt.Sprintf("These are estimates at list price. Each route is taken to need the same steps and to "+
		"end the same way; \"more steps\" gives a cheaper model %s more.", textio.Percent(extraSteps))}
	for _, ratio := range r.Measured {
		notes = append(notes, fmt.Sprintf("Measured on %s of rehearsals, and used in place of that: %s needs %.2f times "+
			"the work of %s.", textio.Plural(ratio.Pairs, "pair"), ratio.Family, ratio.Steps, ratio.Against))
	}
	if o, ok := r.Option(defaultSetting); ok && textio.Change(o.EffortSteps) != textio.Change(o.Change) {
		notes = append(notes, fmt.Sprintf("Effort is taken to change only how much is written. If it also changes the "+
			"number of steps, as in published benchmarks, %s is %s.", o.Name, textio.Change(o.EffortSteps)))
	}
	for _, bound := range r.Hindsight {
		if o, ok := r.Option(bound.Name); ok {
			notes = append(notes, fmt.Sprintf("On the main loop, %s is %s. The best possible in hindsight is %s.",
				o.Name, textio.Change(o.MainChange), textio.Change(bound.MainChange)))
		}
	}
	if r.AsRun.Recorded > 0 {
		notes = append(notes, fmt.Sprintf("Replayed as they ran, the sessions come to %s, against a recorded %s.",
			textio.USD(r.AsRun.Replayed), textio.USD(r.AsRun.Recorded)))
	}
	if r.Estimated {
		notes = append(notes, fmt.Sprintf("The price of %s is estimated from its family's.", r.Baseline.Model))
	}
	for _, model := range r.Unpriced {
		notes = append(notes, fmt.Sprintf("Work on %s has no known price, and is left out.", model))
	}
	return notes
}
