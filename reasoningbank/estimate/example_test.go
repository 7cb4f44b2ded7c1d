package estimate_test

import (
	"fmt"

	"example.com/router/internal/host/claudecode/models"
	"example.com/router/reasoningbank/estimate"
	"example.com/router/routing"
	"example.com/router/trajectories"
)

// Failures on one task say much of a task like it, and little of any other.
func Example() {
	route := routing.Route{Model: "claude-sonnet-5-5", Effort: routing.Medium}
	pools := estimate.Pools{Shared: &estimate.Pool{}, Local: &estimate.Pool{}}
	failure := trajectories.Stated(trajectories.Failure, "rated by the user")
	var tally estimate.Tally
	for range 20 {
		pools.Add(&tally, estimate.Attempt{Phase: routing.Implement, Route: route, Verdict: failure})
	}

	q := routing.Query{Routes: []routing.Route{route}, Catalog: models.Catalog()}
	for _, similarity := range []float64{0.8, 0.1} {
		near := []estimate.Neighbour{{Similarity: similarity, SameProject: true, Tally: tally}}
		estimates, _ := pools.Estimate(q, routing.Implement, near)
		e := estimates[0]
		fmt.Printf("similarity %.1f: success %.1f on %.0f verdicts\n", similarity, e.Success, e.Evidence)
	}
	// Output:
	// similarity 0.8: success 0.1 on 22 verdicts
	// similarity 0.1: success 0.5 on 2 verdicts
}
