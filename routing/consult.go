package routing

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

func (r *resolver) off() bool { return r.req.Off || !r.policy.Enabled }

// leftAlone reports whether the task is for an agent that the router does not
// route by itself.
func (r *resolver) leftAlone() bool {
	if r.req.Scope != SubAgent {
		return false
	}
	_, listed := r.policy.Agents[r.req.Agent.Type]
	return r.req.Agent.NeverRouted || !r.req.Agent.Builtin && !listed
}

// whyIdle returns why the router chooses nothing by itself for this request, or
// "" if it does choose.
func (r *resolver) whyIdle() string {
	_, known := r.policy.Catalog.Lookup(r.req.Unrouted.Model)
	switch {
	case r.off() || r.leftAlone():
		return "the task is not routed"
	case r.req.Held != nil:
		return "the task is under way"
	case !known:
		return fmt.Sprintf("%s has no known family or price, so nothing is guessed", r.req.Unrouted.Model)
	}
	return ""
}

// consult settles the phase, and gathers the estimates for it.
func (r *resolver) consult(ctx context.Context, suggester Suggester) error {
	d := &r.decision
	if r.off() || r.leftAlone() {
		d.PhaseReason = r.whyIdle()
		return nil
	}
	if d.Phase, d.PhaseReason = r.declaredPhase(); d.Phase != "" {
		d.Confidence = 1
	}
	if why := r.whyIdle(); why != "" {
		r.keepPhase(why)
		return nil
	}

	d.Brake = r.req.brake()
	r.candidates = r.candidateRoutes()
	query := r.query()
	var s Suggestion
	var err error
	if suggester != nil {
		if s, err = suggester.Suggest(ctx, query); err != nil {
			s = Suggestion{}
			r.bankFailed = true
			err = fmt.Errorf("suggest: %w", err)
		}
	}
	if d.Phase == "" {
		r.takeGuess(query, s.Guess)
	}
	if len(s.Estimates) != len(query.Routes) {
		s.Estimates = unlearned(query, d.Phase)
		s.Support = Support{}
	}
	d.Neighbours = append(d.Neighbours, s.Neighbours...)
	d.Support = s.Support
	for i, estimate := range s.Estimates {
		estimate.Route = r.candidates[i]
		r.estimates = append(r.estimates, estimate)
	}
	return err
}

// declaredPhase returns the phase that needs no guessing, if any, and who set it.
func (r *resolver) declaredPhase() (Phase, string) {
	if r.req.Scope == SubAgent {
		agent := r.req.Agent.Type
		return r.policy.AgentPhase(agent), "the phase of " + agent + " agents"
	}
	for _, override := range []Override{r.req.Pin, r.req.Declared} {
		if override.Phase != "" {
			return override.Phase, "set by " + override.By
		}
	}
	return "", ""
}

// keepPhase settles the phase of a task for which no new guess is made.
func (r *resolver) keepPhase(why string) {
	d := &r.decision
	held := r.req.Held
	switch {
	case d.Phase != "":
	case held != nil && held.Guessed:
		d.Phase = held.Phase
		d.Guessed = true
		d.PhaseReason = "as guessed at the start"
	default:
		d.Guessed = true
		d.PhaseReason = why
	}
}

func (r *resolver) query() Query {
	return Query{
		Task:     r.req.Task,
		Project:  r.req.Project,
		Phase:    r.decision.Phase,
		Presumed: cmp.Or(r.mode(), r.req.Opinion),
		Previous: r.req.Previous,
		Brief:    r.req.Brief,
		Routes:   r.canonical(r.candidates),
		Failed:   r.canonical(r.req.Failed),
		Catalog:  r.policy.Catalog,
	}
}

// mode returns the phase of the host's mode, which says nothing of a sub-agent's task.
func (r *resolver) mode() Phase {
	if r.req.Scope == SubAgent {
		return ""
	}
	return r.req.Mode
}

func (r *resolver) canonical(routes []Route) []Route {
	canonical := make([]Route, len(routes))
	for i, route := range routes {
		canonical[i] = r.policy.Canonical(route)
	}
	return canonical
}

// takeGuess settles a phase that nobody declared.
func (r *resolver) takeGuess(query Query, guess Guess) {
	d := &r.decision
	d.Guessed = true
	d.Phase = query.Settle(guess.Phase)
	if r.req.Scope != SubAgent { // a sub-agent's prompt is the model's wording, not the user's
		d.Stakes = guess.Stakes
	}

	switch {
	case r.mode() != "":
		d.GuessedBy = ByHostMode
		guess = Guess{Phase: r.mode(), Confidence: 1, Reason: fmt.Sprintf("the session is in %s mode", r.mode())}
	case r.req.Opinion != "":
		d.GuessedBy = BySecondOpinion
		guess = secondOpinion(r.req.Opinion, guess)
	case guess.Phase != "" || guess.Reason != "":
		d.GuessedBy = ByLocalModel
	}
	d.Rivals = guess.Rivals

	switch {
	case d.Phase != "" && d.Phase != guess.Phase:
		d.Confidence = guess.Confidence
		d.PhaseReason = fmt.Sprintf("the prompt carries on from %s", query.Previous)
	case guess.Phase == Continue:
		d.PhaseReason = "the prompt has nothing of its own, and no work to carry on"
	default:
		d.Confidence = guess.Confidence
		d.PhaseReason = cmp.Or(guess.Reason, "nothing suggests a phase")
	}
}

// secondOpinion returns the guess that replaces a local one. It comes with no
// confidence of its own, so it has one only where the two agree.
func secondOpinion(phase Phase, local Guess) Guess {
	if phase == local.Phase {
		return Guess{Phase: phase, Confidence: local.Confidence, Reason: "it agrees with the local guess"}
	}
	return Guess{Phase: phase, Reason: "the local guess was " + string(cmp.Or(local.Phase, "unsure"))}
}

// OpinionMatters reports whether a second opinion on the phase could change d,
// the decision for req: the guess has a rival that the tables route differently.
func OpinionMatters(policy Policy, req Request, d Decision) bool {
	byTables := func(phase Phase) Route {
		guess := fixedGuess{Phase: phase, Stakes: d.Stakes}
		other, _ := Decide(context.Background(), policy, guess, req) // a fixedGuess cannot fail
		return other.Route
	}
	if len(d.Rivals) == 0 {
		return false
	}
	guessed := byTables(d.Phase)
	return slices.ContainsFunc(d.Rivals, func(rival Phase) bool { return byTables(rival) != guessed })
}

// A fixedGuess is a [Suggester] that always makes one guess and knows no outcomes.
type fixedGuess Guess

func (g fixedGuess) Suggest(context.Context, Query) (Suggestion, error) {
	return Suggestion{Guess: Guess(g)}, nil
}
