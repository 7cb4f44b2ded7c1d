package report

import (
	"cmp"
	"context"
	"slices"

	"example.com/router/routing"
	"example.com/router/trajectories"
)

const assumption = "Estimates scale each task's cost by the list prices and the effort index of the two routes. " +
	"They assume that it would have ended the same way, with the same cache hits, and take an unknown effort for your saved one."

// An Estimate compares some tasks with and without the router. One side was
// paid, and the other is worked out under the report's assumption.
type Estimate struct {
	Tasks   int     `json:"tasks"`
	Changed int     `json:"changed"` // tasks on which the two routes differ
	With    float64 `json:"with"`
	Without float64 `json:"without"`
}

func (e *Estimate) add(changed bool, with, without float64) {
	e.Tasks, e.With, e.Without = e.Tasks+1, e.With+with, e.Without+without
	if changed {
		e.Changed++
	}
}

// A habit is a kind of work, and the route that it took without the router.
type habit struct {
	kind  trajectories.Kind
	phase routing.Phase
	route routing.Route
}

// Advice is a route that the router would now prefer to a habit.
type Advice struct {
	Kind     trajectories.Kind `json:"kind"`
	Phase    routing.Phase     `json:"phase"`
	Tasks    int               `json:"tasks"`
	From     routing.Route     `json:"from"`
	To       routing.Route     `json:"to"`
	Learned  bool              `json:"learned"` // from outcomes, rather than from a table
	Cost     float64           `json:"cost"`
	Estimate float64           `json:"estimate"` // of the cost on To
}

// rescale estimates what a cost on one route would have been on another.
func (b *builder) rescale(cost float64, context int64, from, to routing.Route) float64 {
	catalog := b.Policy.Catalog
	typical := func(r routing.Route) float64 { return catalog.TypicalCost(catalog.Fit(r.Or(b.Saved)), context) }
	if typical(from) == 0 {
		return cost
	}
	return cost * typical(to) / typical(from)
}

func (b *builder) addToSavings(t *trajectories.Trajectory) {
	differs := func(other routing.Route) (routing.Route, bool) {
		other = other.Or(t.Route)
		other.Model = b.Policy.Catalog.Canonical(other.Model)
		return other, other != t.Route
	}
	if t.Mode == trajectories.ModeTrial || t.Mode == trajectories.ModeControl {
		b.arms[t.Session] = t.Mode
	}
	switch t.Mode {
	case trajectories.ModeRouted, trajectories.ModeTrial:
		unrouted, changed := differs(t.Unrouted)
		b.report.Routed.add(changed, t.Cost, b.rescale(t.Cost, t.Context, t.Route, unrouted))
		return
	case trajectories.ModeShadow:
		proposed, changed := differs(t.Proposed)
		b.report.Shadow.add(changed, b.rescale(t.Cost, t.Context, t.Route, proposed), t.Cost)
	}
	if t.Phase != "" && t.Phase != routing.Continue && t.Route.Model != "" && len(t.Failed) == 0 {
		b.habits.at(habit{t.Kind, t.Phase, t.Route}).add(t)
	}
}

// advise puts each habit to the real decision function, and returns those that
// it would change, the dearest first.
func (b *builder) advise(ctx context.Context, bank routing.Suggester) ([]Advice, error) {
	const leastTasks = 3 // fewer is no habit
	policy := b.Policy
	policy.Enabled, policy.Explore = true, false
	advice := []Advice{}
	for h, s := range b.habits {
		if s.Tasks < leastTasks {
			continue
		}
		req := routing.Request{Project: b.Here, Brief: true, Scope: routing.MainLoop, Unrouted: h.route.Or(b.Saved)}
		if h.kind == trajectories.KindAgent {
			req.Scope, req.Agent.Builtin = routing.SubAgent, true
		}
		d, err := routing.Decide(ctx, policy, ofPhase{bank, h.phase}, req)
		if err != nil {
			return nil, err
		}
		if d.Route != policy.Catalog.Fit(req.Unrouted) {
			advice = append(advice, Advice{
				Kind: h.kind, Phase: h.phase, Tasks: s.Tasks, From: h.route, To: d.Route, Cost: s.Cost,
				Learned:  d.Source.Model == routing.SourceLearned || d.Source.Effort == routing.SourceLearned,
				Estimate: b.rescale(s.Cost, 0, h.route, d.Route),
			})
		}
	}
	slices.SortFunc(advice, func(a, b Advice) int {
		return cmp.Or(cmp.Compare(b.Cost, a.Cost), cmp.Compare(a.Phase, b.Phase), cmp.Compare(a.From.String(), b.From.String()), cmp.Compare(a.Kind, b.Kind))
	})
	return advice[:min(len(advice), shown)], nil
}

// ofPhase suggests for any task of a phase, as if it had been guessed.
type ofPhase struct {
	routing.Suggester
	phase routing.Phase
}

func (o ofPhase) Suggest(ctx context.Context, q routing.Query) (routing.Suggestion, error) {
	q.Phase = o.phase
	s, err := o.Suggester.Suggest(ctx, q)
	s.Guess.Phase = o.phase
	return s, err
}
