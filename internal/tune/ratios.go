package tune

import (
	"cmp"
	"context"
	"slices"
	"time"

	"example.com/router/reasoningbank"
	"example.com/router/reasoningbank/ledger"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// minPairs is how many pairs of attempts a ratio needs. Fewer say next to nothing.
const minPairs = 3

// A Ratio is how much work a family of models needed for the same rehearsed tasks as a
// costlier one: its cost, over what the other's attempts would have cost at its prices.
type Ratio struct {
	Family  string  `json:"family"`
	Against string  `json:"against"`
	Steps   float64 `json:"steps"`
	Pairs   int     `json:"pairs"`

	cost, otherCost float64
}

// familyOf names a model's family. A model that has none is its own.
func familyOf(catalog routing.Catalog, m routing.Model) string {
	spec, _ := catalog.Lookup(m)
	return cmp.Or(spec.Family, string(m))
}

// measuredRatios compares the rehearsals that tried one task on two families. They
// scale what a route costs, and have no part in choosing it.
func (t Tuner) measuredRatios(ctx context.Context, project string) ([]Ratio, error) {
	rehearsals, err := t.rehearsals(ctx, project)
	if err != nil {
		return nil, err
	}
	type taskKey struct{ project, text string }
	earlier := map[taskKey][]*trajectories.Trajectory{}
	ratios := []Ratio{}
	for i := range rehearsals {
		attempt := &rehearsals[i]
		if attempt.Cost == 0 || attempt.Origin != "" || attempt.Verdict.Outcome == trajectories.Unknown {
			continue
		}
		key := taskKey{attempt.Project, attempt.Task}
		for _, other := range earlier[key] {
			ratios = t.addPair(ratios, attempt, other)
		}
		earlier[key] = append(earlier[key], attempt)
	}
	return slices.DeleteFunc(ratios, func(r Ratio) bool { return r.Pairs < minPairs }), nil
}

func (t Tuner) rehearsals(ctx context.Context, project string) ([]trajectories.Trajectory, error) {
	const latest = 1000
	// Looking for them reads every trajectory, while counting them reads none.
	m, err := t.Bank.Metrics(ctx, project, time.Time{})
	if err != nil || m.Kinds[trajectories.KindRehearsal].Count == 0 {
		return nil, err
	}
	kind := string(trajectories.KindRehearsal)
	return t.Bank.Trajectories(ctx, reasoningbank.Filter{Project: project, Kind: kind, Limit: latest})
}

// addPair counts two attempts at one task in the ratio of their families.
func (t Tuner) addPair(ratios []Ratio, cheap, costly *trajectories.Trajectory) []Ratio {
	catalog := t.Config.Catalog
	cheapSpec, cheapKnown := catalog.Lookup(cheap.Route.Model)
	costlySpec, costlyKnown := catalog.Lookup(costly.Route.Model)
	if !cheapKnown || !costlyKnown || cheapSpec.Output == costlySpec.Output {
		return ratios
	}
	if cheapSpec.Output > costlySpec.Output {
		cheap, costly = costly, cheap
	}
	family, against := familyOf(catalog, cheap.Route.Model), familyOf(catalog, costly.Route.Model)
	sameWork, ok := t.Bank.Prices().On(ledger.SumOf(costly), cheap.Route)
	if family == against || !ok || sameWork.Likely <= 0 {
		return ratios
	}
	i := slices.IndexFunc(ratios, func(r Ratio) bool { return r.Family == family && r.Against == against })
	if i < 0 {
		i = len(ratios)
		ratios = append(ratios, Ratio{Family: family, Against: against})
	}
	r := &ratios[i]
	r.Pairs++
	r.cost += cheap.Cost
	r.otherCost += sameWork.Likely
	r.Steps = r.cost / r.otherCost
	return ratios
}
