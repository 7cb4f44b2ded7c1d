package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"example.com/router/routing"
)

// meanPrice is what the average route's input is made to cost, in USD per million
// tokens. It lies among the prices of real models, so that the built-in table's
// entries fall within the ladder.
const meanPrice = 3

// means returns each route's mean outcome.
func (t *Table) means() []outcome {
	means, n := make([]outcome, len(t.names)), float64(len(t.tasks))
	for _, task := range t.tasks {
		for i, o := range task.outcomes {
			means[i].solved += o.solved / n
			means[i].cost += o.cost / n
		}
	}
	return means
}

// least returns the route whose mean outcome has the least of something.
func (t *Table) least(of func(outcome) float64) int {
	means := t.means()
	return slices.Index(means, slices.MinFunc(means, func(a, b outcome) int { return cmp.Compare(of(a), of(b)) }))
}

func (t *Table) strongest() int { return t.least(func(o outcome) float64 { return -o.solved }) }

// disguise returns a policy with the table's routes, in order, as its candidates.
// Models get neutral names, so that nothing known of the real ones can help, and
// prices in proportion to their mean cost. Without costs all have one price.
func (t *Table) disguise(policy routing.Policy) routing.Policy {
	policy.Catalog = policy.Catalog.Clone()
	policy.Candidates = t.neutralRoutes()
	costs := map[routing.Model][]float64{}
	var meanCost float64
	for i, mean := range t.means() {
		model := policy.Candidates[i].Model
		costs[model] = append(costs[model], mean.cost)
		meanCost += mean.cost / float64(len(t.names))
	}
	for model, own := range costs {
		price := float64(meanPrice)
		if meanCost > 0 {
			price *= average(own) / meanCost
		}
		policy.Catalog.Specs[model] = routing.Spec{
			Input:          price,
			Output:         5 * price,
			CacheRead:      price / 10,
			CacheWrite:     1.25 * price,
			CacheWriteHour: 2 * price,
			Efforts: slices.DeleteFunc(routing.Efforts(), func(e routing.Effort) bool {
				return !slices.Contains(policy.Candidates, routing.Route{Model: model, Effort: e})
			}),
		}
	}
	return policy
}

// neutralRoutes returns the table's routes, with their models numbered.
func (t *Table) neutralRoutes() []routing.Route {
	var models []string
	routes := make([]routing.Route, len(t.names))
	for i, name := range t.names {
		if at := strings.LastIndexByte(name, '@'); at >= 0 {
			if effort, err := routing.ParseEffort(name[at+1:]); err == nil {
				routes[i].Effort = effort
				name = name[:at]
			}
		}
		if !slices.Contains(models, name) {
			models = append(models, name)
		}
		routes[i].Model = routing.Model(fmt.Sprint("model-", 1+slices.Index(models, name)))
	}
	return routes
}

func average(xs []float64) (mean float64) {
	for _, x := range xs {
		mean += x / float64(len(xs))
	}
	return mean
}

// place returns which of the table's routes was decided on.
func (l lab) place(d routing.Decision) (int, error) {
	i := slices.Index(l.policy.Candidates, d.Route)
	if i < 0 {
		return 0, fmt.Errorf("the router chose %s, which is no route of the table", d.Route)
	}
	return i, nil
}
