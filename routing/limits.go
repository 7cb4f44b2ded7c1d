package routing

import (
	"cmp"
	"fmt"
	"slices"
)

// replyRoom is the room in tokens that a window must leave for a reply.
const replyRoom = 32_000

var (
	// demandingPhases stay on the session's model in a main loop, unless outcomes support less.
	demandingPhases = []Phase{Plan, Reflect, Judge}
	// routinePhases are stepped down when a rate limit is about to run out.
	routinePhases = []Phase{Implement, Write, Explore, Verify, Mechanical}
)

// modelLocked reports whether the task is for a main loop whose model may not change.
func (r *resolver) modelLocked() bool { return r.req.Scope == MainLoop && !r.policy.MainModelSwitch }

// modelBarred returns why a level may not set a model, or "" if it may.
func (r *resolver) modelBarred(source Source, m Model) string {
	switch {
	case source == SourceOff || source == SourceExplicit || m == r.req.Unrouted.Model:
		return ""
	case r.req.Refused:
		return "the API refused this task's model"
	case source != SourcePin && !r.fitsWindow(m):
		return fmt.Sprintf("the context does not fit the window of %s", m)
	case source == SourceHeld:
		return ""
	case r.modelLocked():
		return "the main model stays until /route switch on"
	case r.req.Allowed != nil && !slices.Contains(r.req.Allowed, m):
		return fmt.Sprintf("%s is not available here", m)
	case source == SourcePin:
		return ""
	}

	effort := r.decision.Effort
	switch {
	case slices.Contains(r.req.CoolingDown, m):
		return fmt.Sprintf("%s is cooling down after the API refused it", m)
	case effort != "" && !slices.Contains(r.policy.Catalog.Efforts(m), effort):
		return fmt.Sprintf("%s does not take %s effort", m, effort)
	case source.Own() && r.decision.Brake != "" && r.cheaper(r.req.Unrouted.Model, m):
		return fmt.Sprintf("%s costs more, and %s", m, r.decision.Brake.cause())
	}
	return ""
}

// mayUse reports whether a level can set a model, the prompt cache considered.
func (r *resolver) mayUse(source Source, m Model) bool {
	if r.modelBarred(source, m) != "" {
		return false
	}
	_, pays := r.modelPays(source, m)
	return pays
}

// fitsWindow reports whether a model has room for the context and a reply and,
// at the start of a turn, for what one of this phase usually adds.
func (r *resolver) fitsWindow(m Model) bool {
	spec, _ := r.policy.Catalog.Lookup(m)
	needed := float64(r.req.Cache.Tokens + replyRoom)
	if r.req.Scope == MainLoop && r.req.Held == nil {
		needed += r.req.Habits.size(r.decision.Phase).growth
	}
	return spec.Window == 0 || needed <= float64(spec.Window)
}

// ownEffort returns the session's effort, or the host's default where it sends none.
func (r *resolver) ownEffort() Effort {
	return cmp.Or(r.req.Unrouted.Effort, r.policy.Defaults.Unrouted.Effort)
}

// ceiling returns the highest effort that the router may pick by itself.
func (r *resolver) ceiling() Effort {
	d := &r.decision
	own := r.ownEffort()
	routine := slices.Contains(routinePhases, d.Phase) && d.Stakes == "" && len(r.req.Failed) == 0
	switch {
	case d.Brake == BrakeRoutine && routine:
		usual := lower(own, cmp.Or(r.policy.Defaults.Phases[d.Phase].Effort, own))
		return usual.shifted(-1)
	case d.Brake != "":
		return own
	case r.req.Scope == MainLoop && r.policy.Prefer != PreferQuality:
		return higher(XHigh, own)
	}
	return Max
}

// floor returns the lowest effort that the router may pick by itself, which is
// none unless the prompt states high stakes.
func (r *resolver) floor() Effort {
	switch {
	case r.decision.Stakes == "":
		return ""
	case r.req.Scope == MainLoop && r.policy.Prefer == PreferCost:
		return r.ownEffort()
	}
	return lower(higher(High, r.ownEffort()), r.ceiling())
}

// needsStrongModel reports whether it takes outcomes, and not just the table or
// a trial, to give the task to a cheaper model than the session's.
func (r *resolver) needsStrongModel() bool {
	return r.decision.Stakes != "" || r.req.Scope == MainLoop && slices.Contains(demandingPhases, r.decision.Phase)
}

// candidateRoutes returns the routes that are estimated for the task.
func (r *resolver) candidateRoutes() []Route {
	var routes []Route
	for _, entry := range r.policy.CandidateList(r.req.Unrouted.Model) {
		entry = r.resolveEntry(entry)
		if r.modelBarred(SourceLearned, entry.Model) != "" {
			continue
		}
		levels := r.policy.Catalog.Efforts(entry.Model)
		if entry.Effort != "" || len(levels) == 0 {
			levels = []Effort{entry.Effort}
		}
		for _, effort := range levels {
			route := r.fit(Route{Model: entry.Model, Effort: effort})
			braked := r.decision.Brake != "" && route.Effort.Rank() > r.ownEffort().Rank()
			if !braked && !slices.Contains(routes, route) {
				routes = append(routes, route)
			}
		}
	}
	return routes
}

// mayPick reports whether the learned level may pick a candidate, now that the
// phase is known.
func (r *resolver) mayPick(route Route) bool {
	if route.Effort.Rank() > r.ceiling().Rank() || route.Effort.Rank() < r.floor().Rank() {
		return false
	}
	if r.decision.Stakes != "" && r.cheaper(route.Model, r.req.Unrouted.Model) {
		return false
	}
	if route.Model != r.decision.Model && !r.mayUse(SourceLearned, route.Model) {
		return false
	}
	_, pays := r.effortPays(SourceLearned, route)
	return pays
}

// cost returns the list price of a typical task on a route, in this context.
func (r *resolver) cost(route Route) float64 {
	return r.policy.Catalog.TypicalCost(route, r.req.Cache.Tokens)
}

// cheaper reports whether model a costs less than model b.
func (r *resolver) cheaper(a, b Model) bool {
	return a != "" && a != b && r.cost(Route{Model: a}) < r.cost(Route{Model: b})
}

func lower(a, b Effort) Effort {
	if b.Rank() < a.Rank() {
		return b
	}
	return a
}

func higher(a, b Effort) Effort {
	if b.Rank() > a.Rank() {
		return b
	}
	return a
}

// shifted returns the effort so many levels above e, as far as there are any.
func (e Effort) shifted(levels int) Effort {
	return efforts[min(max(e.Rank()+levels, 0), len(efforts)-1)]
}
