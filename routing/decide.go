package routing

import (
	"cmp"
	"context"
	"fmt"
	"strings"
)

// Decide returns the route for a request, with its reasons. The suggester may
// be nil, and then no phase is guessed and nothing is learned.
//
// The decision can be used even when there is an error, which always comes from
// the suggester: what people asked for still holds, a failure still escalates,
// and the rest is left to the session.
func Decide(ctx context.Context, policy Policy, suggester Suggester, req Request) (Decision, error) {
	r := newResolver(policy, req)
	err := r.consult(ctx, suggester)
	for _, level := range ladder {
		r.climb(level)
	}
	r.priceSwitch()
	r.decision.Route = policy.Catalog.Fit(r.decision.Capped(req.EffortCap))
	return r.decision, err
}

// A resolver holds one decision while it is made.
type resolver struct {
	policy   Policy
	req      Request
	decision Decision

	routes    []Route    // that the router may pick by itself
	estimates []Estimate // one for each of routes
	support   Support    // for the estimates
	blind     bool       // the suggester failed
}

func newResolver(policy Policy, req Request) *resolver {
	r := &resolver{policy: policy, req: req}
	r.req.Unrouted = r.resolve(req.Unrouted.Or(policy.Defaults.Unrouted))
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
		Answer: Answer{Task: req.Task}, Chance: 1,
		Ladder: make([]Rung, 0, len(ladder)), Neighbours: []Neighbour{}, Candidates: []Candidate{},
	}
	return r
}

func (r *resolver) resolve(route Route) Route {
	if route.Model == SessionModel {
		route.Model = r.req.Unrouted.Model
	}
	if route.Effort == SessionEffort {
		route.Effort = r.req.Unrouted.Effort
	}
	return Route{r.policy.Resolve(route.Model), route.Effort}
}

func (r *resolver) off() bool { return r.req.Off || !r.policy.Enabled }

// leftAlone reports whether the task is for an agent that the router does not
// route by itself.
func (r *resolver) leftAlone() bool {
	_, listed := r.policy.Agents[r.req.Agent.Type]
	return r.req.Scope == SubAgent && (r.req.Agent.NeverRouted || !r.req.Agent.Builtin && !listed)
}

// consult settles the phase, and gathers the estimates for it.
func (r *resolver) consult(ctx context.Context, suggester Suggester) (err error) {
	d := &r.decision
	if r.off() || r.leftAlone() {
		d.PhaseReason = "the task is not routed"
		return nil
	}
	r.routes = r.candidateRoutes()
	known, why := r.knownPhase()
	q := Query{
		Task: r.req.Task, Project: r.req.Project, Phase: known, Previous: r.req.Previous, Brief: r.req.Brief,
		Routes: r.canonical(r.routes), Failed: r.canonical(r.req.Failed), Catalog: r.policy.Catalog,
	}
	var s Suggestion
	if suggester != nil {
		if s, err = suggester.Suggest(ctx, q); err != nil {
			s, r.blind, err = Suggestion{}, true, fmt.Errorf("suggest: %w", err)
		}
	}

	d.Phase, d.Guessed = q.Settle(s.Guess.Phase), known == ""
	d.Neighbours = append(d.Neighbours, s.Neighbours...)
	switch {
	case known != "":
		d.Confidence, d.PhaseReason = 1, why
	case d.Phase != "" && d.Phase != s.Guess.Phase:
		d.Confidence, d.PhaseReason = s.Guess.Confidence, fmt.Sprintf("the prompt carries on from %s", q.Previous)
	case s.Guess.Phase == Continue:
		d.PhaseReason = "the prompt has nothing of its own, and nothing came before it"
	default:
		d.Confidence, d.PhaseReason = s.Guess.Confidence, cmp.Or(s.Guess.Reason, "nothing suggests a phase")
	}

	if len(s.Estimates) != len(q.Routes) {
		s.Estimates, s.Support = unlearned(q, d.Phase), Support{}
	}
	r.support = s.Support
	for i, e := range s.Estimates {
		e.Route = r.routes[i]
		r.estimates = append(r.estimates, e)
	}
	return err
}

// knownPhase returns the phase that needs no guessing, if any, and who set it.
func (r *resolver) knownPhase() (Phase, string) {
	if r.req.Scope == SubAgent {
		agent := r.req.Agent.Type
		return r.policy.AgentPhase(agent), "the phase of " + agent + " agents"
	}
	for _, wish := range []Override{r.req.Pin, r.req.Declared} {
		if wish.Phase != "" {
			return wish.Phase, "set by " + wish.By
		}
	}
	return "", ""
}

func (r *resolver) canonical(routes []Route) []Route {
	out := make([]Route, len(routes))
	for i, route := range routes {
		out[i] = Route{r.policy.Catalog.Canonical(route.Model), route.Effort}
	}
	return out
}

// climb lets one level set whatever is still open, and records how it fared.
func (r *resolver) climb(level level) {
	d := &r.decision
	offer, reason := level.offer(r)
	rung := Rung{Source: level.source, Route: r.resolve(offer)}
	notes := []string{reason}

	if rung.Model != "" {
		if d.Model != "" {
			notes = append(notes, lost("model", rung.Model == d.Model, d.Source.Model))
		} else if bar := r.bar(level.source, rung.Model); bar != "" {
			notes = append(notes, bar)
		} else {
			d.Model, d.Source.Model, rung.WonModel = rung.Model, level.source, true
		}
	}
	if rung.Effort != "" {
		if d.Effort != "" {
			notes = append(notes, lost("effort", rung.Effort == d.Effort, d.Source.Effort))
		} else {
			d.Effort, d.Source.Effort, rung.WonEffort = rung.Effort, level.source, true
		}
	}
	if level.source == SourcePin && rung.Model != "" && d.Model == "" && r.modelLocked() {
		d.Waiting = rung.Model
	}
	rung.Reason = strings.Join(notes, "; ")
	d.Ladder = append(d.Ladder, rung)
}

func lost(part string, agrees bool, to Source) string {
	if agrees {
		return fmt.Sprintf("%s already set by %s", part, to)
	}
	return fmt.Sprintf("%s lost to %s", part, to)
}
