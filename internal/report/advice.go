package report

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// Advice is a route that the router would now prefer to the one that some kind of
// work took without it.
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

// AdviceTotal adds up all the advice.
type AdviceTotal struct {
	Tasks    int     `json:"tasks"`
	Cost     float64 `json:"cost"`
	Estimate float64 `json:"estimate"`
}

// A workload is the unrouted tasks of one kind and phase that took one route.
type workload struct {
	Advice // without To, Learned and Estimate
	sums   []*ledger.Sum
}

// workloads returns the costliest of those that recur, costliest first.
func (b *builder) workloads() []*workload {
	const (
		leastTasks = 3
		most       = 30 // each takes a question to the bank
	)
	byKey := map[Advice]*workload{}
	for _, s := range b.work {
		cost, priced := b.prices.Cost(s)
		hasPhase := s.Phase != "" && s.Phase != routing.Continue
		if !priced || !hasPhase || isRouted(s.Mode) || s.Retry || s.Aside || s.Model == "" {
			continue
		}
		key := Advice{Kind: trajectories.Kind(s.Kind), Phase: s.Phase, From: s.Route()}
		if byKey[key] == nil {
			byKey[key] = &workload{Advice: key}
		}
		w := byKey[key]
		w.Tasks += int(s.Tasks)
		w.Cost += cost
		w.sums = append(w.sums, s)
	}
	all := slices.SortedFunc(maps.Values(byKey), func(a, b *workload) int {
		return cmp.Or(
			cmp.Compare(b.Cost, a.Cost),
			cmp.Compare(a.Phase, b.Phase),
			cmp.Compare(a.From.String(), b.From.String()),
			cmp.Compare(a.Kind, b.Kind),
		)
	})
	all = slices.DeleteFunc(all, func(w *workload) bool { return w.Tasks < leastTasks })
	return all[:min(len(all), most)]
}

// addAdvice puts each workload to the real decision function, and keeps those that it
// would change.
func (b *builder) addAdvice(ctx context.Context) error {
	r := &b.report
	r.Advice = []Advice{}
	for _, w := range b.workloads() {
		from := b.Policy.Canonical(w.From.Or(b.Saved))
		d, err := b.decide(ctx, b.bank, w.Kind, w.Phase, from)
		if err != nil {
			return err
		}
		estimate, priced := b.costOn(w.sums, from.Effort, d.Route)
		if d.Route == from || !priced {
			continue
		}
		advice := w.Advice
		advice.To = d.Route
		advice.Learned = isLearned(d)
		advice.Estimate = estimate
		r.Advice = append(r.Advice, advice)
		r.AdviceTotal.Tasks += advice.Tasks
		r.AdviceTotal.Cost += advice.Cost
		r.AdviceTotal.Estimate += advice.Estimate
	}
	return nil
}

// costOn estimates what some sums, taken to have run at an effort, would have cost on a
// route. It reports false if that has no price.
func (b *builder) costOn(sums []*ledger.Sum, effort routing.Effort, route routing.Route) (float64, bool) {
	var total float64
	for _, s := range sums {
		label := *s.Label
		label.Effort = effort
		estimate, ok := b.prices.On(&ledger.Sum{Label: &label, Amounts: s.Amounts}, route)
		if !ok {
			return 0, false
		}
		total += estimate.Likely
	}
	return total, true
}

func isLearned(d routing.Decision) bool {
	return d.Source.Model == routing.SourceLearned || d.Source.Effort == routing.SourceLearned
}

// decide returns the route for any task of a kind and phase, with no trial. The
// evidence may be nil.
func (b *builder) decide(
	ctx context.Context, evidence routing.Suggester, kind trajectories.Kind, phase routing.Phase, unrouted routing.Route,
) (routing.Decision, error) {
	policy := b.Policy
	policy.Enabled = true
	policy.Explore = false
	req := routing.Request{Project: b.Here, Brief: true, Scope: routing.MainLoop, Unrouted: unrouted}
	if kind == trajectories.KindAgent {
		req.Scope = routing.SubAgent
		req.Agent.Builtin = true
	}
	return routing.Decide(ctx, policy, ofPhase{evidence: evidence, phase: phase}, req)
}

// ofPhase suggests for any task of a phase, as if that had been guessed.
type ofPhase struct {
	evidence routing.Suggester
	phase    routing.Phase
}

func (o ofPhase) Suggest(ctx context.Context, q routing.Query) (s routing.Suggestion, err error) {
	if o.evidence != nil {
		q.Phase = o.phase
		s, err = o.evidence.Suggest(ctx, q)
	}
	s.Guess = routing.Guess{Phase: o.phase}
	return s, err
}
