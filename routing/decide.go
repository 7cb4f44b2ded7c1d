package routing

import (
	"context"
	"fmt"
	"strings"
)

// Decide returns the route for a request, with its reasons. The suggester may
// be nil, and then no phase is guessed and nothing is learned. It is not asked
// within a task that is under way.
//
// The decision can be used even when there is an error, which always comes from
// the suggester: what people asked for still holds, a failure still escalates,
// and the rest is left to the session.
func Decide(ctx context.Context, policy Policy, suggester Suggester, req Request) (Decision, error) {
	r := newResolver(policy, req)
	err := r.consult(ctx, suggester)
	for _, level := range ladder {
		if level.source != SourceHeld || req.Held != nil {
			r.climb(level)
		}
	}
	r.decision.Route = r.fit(r.decision.Route)
	r.recordSwitch(r.price(r.decision.Route), true)
	return r.decision, err
}

// A resolver holds one decision while it is made.
type resolver struct {
	policy   Policy
	req      Request // with its routes resolved
	decision Decision

	candidates []Route    // that the router may pick by itself
	estimates  []Estimate // one for each of the candidates
	bankFailed bool       // the suggester returned an error
	pick       choice     // of the learned level

	modelSwitches map[Model]Switch // those that have been priced
}

func newResolver(policy Policy, req Request) *resolver {
	r := &resolver{policy: policy, req: req, modelSwitches: map[Model]Switch{}}
	r.req.Unrouted = r.resolve(r.withDefaults(req.Unrouted))
	r.req.Failed = make([]Route, len(req.Failed))
	for i, failed := range req.Failed {
		r.req.Failed[i] = r.resolve(failed)
	}
	if req.Scope == SubAgent {
		r.req.Pin = Override{}
	}
	if req.Declared.empty() && !r.leftAlone() {
		r.req.Declared, _ = policy.MatchPrompt(req.Task)
	}
	r.decision = Decision{
		Answer:     Answer{Task: req.Task},
		Chance:     1,
		Ladder:     make([]Rung, 0, len(ladder)),
		Neighbours: []Neighbour{},
		Candidates: []Candidate{},
	}
	return r
}

// withDefaults completes what the host would send, if it has named no model.
func (r *resolver) withDefaults(unrouted Route) Route {
	if unrouted.Model == "" {
		return unrouted.Or(r.policy.Defaults.Unrouted)
	}
	return unrouted
}

// resolve replaces an alias by a full id, and "session" by what the session has.
func (r *resolver) resolve(route Route) Route {
	if route.Model == SessionModel {
		route.Model = r.req.Unrouted.Model
	}
	if route.Effort == SessionEffort {
		route.Effort = r.req.Unrouted.Effort
	}
	route.Model = r.policy.Resolve(route.Model)
	return route
}

// resolveEntry resolves an entry of a table. The session's model stands in for
// another spelling of itself, and for an alias that means an older one of its family.
func (r *resolver) resolveEntry(entry Route) Route {
	route := r.resolve(entry)
	own := r.req.Unrouted.Model
	isAlias := route.Model != entry.Model
	if r.sameModel(route.Model, own) || isAlias && r.policy.Catalog.Older(route.Model, own) {
		route.Model = own
	}
	return route
}

func (r *resolver) sameModel(a, b Model) bool {
	return a == b || r.policy.Catalog.Canonical(a) == r.policy.Catalog.Canonical(b)
}

// fit returns a route as the host will send it.
func (r *resolver) fit(route Route) Route {
	return r.policy.Catalog.Fit(route.Capped(r.req.EffortCap))
}

// climb lets one level set whatever is still open, and records how it fared.
func (r *resolver) climb(level level) {
	offer, reason := level.offer(r)
	rung := Rung{Source: level.source, Route: r.resolve(offer)}
	notes := []string{reason}
	var note string
	if rung.WonModel, note = r.offerModel(rung); note != "" {
		notes = append(notes, note)
	}
	if rung.WonEffort, note = r.offerEffort(rung); note != "" {
		notes = append(notes, note)
	}
	rung.Reason = strings.Join(notes, "; ")
	r.credit(rung)
	r.decision.Ladder = append(r.decision.Ladder, rung)
}

// offerModel sets a rung's model if it may, and otherwise says why not.
func (r *resolver) offerModel(rung Rung) (won bool, note string) {
	d := &r.decision
	switch {
	case rung.Model == "":
		return false, ""
	case d.Source.Model != "":
		return false, lost("model", rung.Model == d.Model, d.Source.Model)
	}
	if why := r.modelBarred(rung.Source, rung.Model); why != "" {
		if rung.Source == SourcePin && r.modelLocked() {
			d.Waiting = rung.Model
		}
		return false, why
	}
	if s, pays := r.modelPays(rung.Source, rung.Model); !pays {
		r.recordSwitch(s, false)
		return false, "the model would not pay for the prompt cache that it loses"
	}
	d.Model = rung.Model
	return true, ""
}

// offerEffort sets a rung's effort if it may, and otherwise says why not.
func (r *resolver) offerEffort(rung Rung) (won bool, note string) {
	d := &r.decision
	// What the host sends by itself is an answer even if that is no effort at all.
	passesThrough := rung.Source == SourceSession || rung.Source == SourceOff && r.off()
	switch {
	case rung.Effort == "":
		return passesThrough && d.Source.Effort == "", ""
	case d.Source.Effort != "":
		return false, lost("effort", rung.Effort == d.Effort, d.Source.Effort)
	}
	route := Route{Model: d.Model, Effort: rung.Effort}.Or(r.req.Unrouted)
	if s, pays := r.effortPays(rung.Source, route); !pays {
		r.recordSwitch(s, false)
		return false, "the effort stays, to keep the prompt cache"
	}
	d.Effort = rung.Effort
	if route.Capped(r.req.EffortCap) != route {
		return true, fmt.Sprintf("the host sends %s at most", r.req.EffortCap)
	}
	return true, ""
}

func lost(part string, agrees bool, to Source) string {
	if agrees {
		return fmt.Sprintf("%s already set by %s", part, to)
	}
	return fmt.Sprintf("%s lost to %s", part, to)
}

// credit names the sources of what a rung has won, and takes over how it was picked.
func (r *resolver) credit(rung Rung) {
	if !rung.Won() {
		return
	}
	d := &r.decision
	from := Sources{Model: rung.Source, Effort: rung.Source}
	switch rung.Source {
	case SourceHeld:
		from = r.req.Held.Source
		if rung.WonEffort || from.Model == SourceLearned {
			d.Chance = r.req.Held.Chance
			d.Source.Trial = from.Trial
		}
	case SourceLearned:
		d.Escalated = len(r.req.Failed) > 0
		d.Source.Trial = r.pick.trial
	}
	d.Explored = d.Source.Trial
	if rung.WonModel {
		d.Source.Model = from.Model
	}
	if rung.WonEffort {
		d.Source.Effort = from.Effort
	}
}
