package rehearse

import (
	"fmt"
	"slices"
	"strings"

	"example.com/router/routing"
)

// parseRoutes reads the routes to compare, each as MODEL[@EFFORT]. With none, they are
// the user's own and the likeliest cheaper and stronger ones.
func parseRoutes(policy routing.Policy, own routing.Route, specs []string) ([]routing.Route, error) {
	asked := likelyRoutes(policy, own)
	if len(specs) > 0 {
		asked = nil
	}
	for _, spec := range specs {
		route, err := policy.ParseRoute(strings.TrimSpace(spec))
		if err != nil {
			return nil, err
		}
		asked = append(asked, route)
	}

	var routes []routing.Route
	for _, route := range asked {
		spec, priced := policy.Catalog.Lookup(policy.Resolve(route.Model))
		if !priced {
			return nil, fmt.Errorf("%s has no price, so no budget could hold: give it one under catalog", route.Model)
		}
		route = route.Or(routing.Route{Effort: spec.DefaultEffort}).Or(own)
		route.Effort = policy.Canonical(route).Effort
		same := func(other routing.Route) bool { return policy.Canonical(other) == policy.Canonical(route) }
		if !slices.ContainsFunc(routes, same) {
			routes = append(routes, route)
		}
	}
	return routes, nil
}

func likelyRoutes(policy routing.Policy, own routing.Route) []routing.Route {
	cost := func(r routing.Route) float64 { return policy.Catalog.TypicalCost(policy.Canonical(r), 0) }
	routes := []routing.Route{own}
	onModelOf := func(phase routing.Phase) routing.Route {
		return routing.Route{Model: policy.Defaults.Phases[phase].Model, Effort: own.Effort}.Or(policy.Defaults.Unrouted)
	}

	for _, phase := range []routing.Phase{routing.Implement, routing.Mechanical} {
		if cheaper := onModelOf(phase); cost(cheaper) < cost(own) {
			routes = append(routes, cheaper)
			break
		}
	}

	efforts := policy.Catalog.Efforts(policy.Resolve(own.Model))
	above := slices.Index(efforts, own.Effort) + 1
	switch stronger := onModelOf(routing.Judge); {
	case cost(stronger) > cost(own):
		routes = append(routes, stronger)
	case above > 0 && above < len(efforts):
		routes = append(routes, routing.Route{Model: own.Model, Effort: efforts[above]})
	}
	return routes
}
